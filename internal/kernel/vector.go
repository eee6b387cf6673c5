package kernel

import (
	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
)

func dot(a, b dataset.Vector) float64 {
	if aligned(a, b) {
		return floats.Dot(a.Value, b.Value)
	}
	product, _ := merge(a, b)
	return product
}

// distance returns ‖a−b‖².
func distance(a, b dataset.Vector) float64 {
	if !aligned(a, b) {
		_, squares := merge(a, b)
		return squares
	}
	// Four sums, so that the additions overlap.
	var s0, s1, s2, s3 float64
	x, y := a.Value, b.Value
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		d0, d1, d2, d3 := x[0]-y[0], x[1]-y[1], x[2]-y[2], x[3]-y[3]
		s0, s1, s2, s3 = s0+d0*d0, s1+d1*d1, s2+d2*d2, s3+d3*d3
	}
	for k := range x {
		s0 += (x[k] - y[k]) * (x[k] - y[k])
	}
	return s0 + s1 + s2 + s3
}

func aligned(a, b dataset.Vector) bool {
	return a.Index == nil && b.Index == nil && len(a.Value) == len(b.Value)
}

// merge returns a·b and ‖a−b‖² for vectors of any form.
func merge(a, b dataset.Vector) (product, squares float64) {
	for i, j := 0, 0; i < len(a.Value) || j < len(b.Value); {
		inA := i < len(a.Value) && (j == len(b.Value) || a.Column(i) <= b.Column(j))
		inB := j < len(b.Value) && (i == len(a.Value) || b.Column(j) <= a.Column(i))
		var x, y float64
		if inA {
			x = a.Value[i]
			i++
		}
		if inB {
			y = b.Value[j]
			j++
		}
		product += x * y
		squares += (x - y) * (x - y)
	}
	return product, squares
}
