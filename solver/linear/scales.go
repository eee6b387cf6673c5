package linear

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A few features on a much larger scale than the rest, such as prices beside words, shorten every step of
// coordinate descent, and spread the eigenvalues that conjugate gradients must cover.

// columnSquares adds weight × x² to each column's sum, for a row x.
func (m *member) columnSquares(sums []float64, row int32, weight float64, buffer []float64) {
	x := m.rows.Vector(row, buffer)
	for k, value := range x.Value {
		sums[x.Column(k)] += weight * value * value
	}
}

// ordinary returns the columns' sums in rising order, without the few largest.
func ordinary(sums []float64) []float64 {
	const fewColumns = 128
	sorted := slices.DeleteFunc(slices.Clone(sums), func(sum float64) bool { return sum == 0 })
	slices.Sort(sorted)
	return sorted[:len(sorted)-min(fewColumns, len(sorted)/4)]
}

// badlyScaled reports whether a few features make up nearly all the length of some of the set's rows.
func (m *member) badlyScaled(set []variable) bool {
	const sampleRows, leastShare = 256, 1e-3
	sums, buffer := make([]float64, m.solve.width), m.solve.x.NewBuffer()
	for _, v := range set[:min(len(set), sampleRows)] {
		m.columnSquares(sums, v.row, 1, buffer)
	}
	return floats.Sum(ordinary(sums)) < leastShare*floats.Sum(sums)
}
