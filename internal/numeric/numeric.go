// Package numeric has the small pieces of arithmetic that several packages need.
package numeric

import "math"

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// OneIf returns 1 or 0. It compiles to no branch.
func OneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// CeilDiv returns how many units cover n.
func CeilDiv(n, unit int) int { return (n + unit - 1) / unit }

// RoundUp returns the least multiple of the unit that is at least n.
func RoundUp(n, unit int) int { return CeilDiv(n, unit) * unit }

// Range returns count consecutive row numbers.
func Range(first, count int) []int32 {
	rows := make([]int32, count)
	for i := range rows {
		rows[i] = int32(first + i)
	}
	return rows
}
