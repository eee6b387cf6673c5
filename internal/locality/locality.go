// Package locality finds the kernel values that are too small to matter. Under a narrow RBF kernel, most are.
// If the rows are ordered so that neighbours lie together, the boxes around two runs of rows can prove that
// of all their values at once.
package locality

import (
	"math"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/operand"
)

// Reach returns the squared distance past which an RBF value is negligible in a precision.
//
// Leaving out values under θ changes a sum by at most θ times the sizes of its coefficients. In float64, θ is
// an eighth of the rounding that the tolerance allows for anyway. In float32 it is 2⁻¹⁶ of one value's rounding.
func Reach(f kernel.Func, precision operand.Precision) float64 {
	if precision.Wide() {
		return 55 * math.Ln2 / f.Gamma
	}
	return 40 * math.Ln2 / f.Gamma
}

const (
	// LeastRows is the fewest rows that repay being ordered.
	LeastRows = 4096
	// mostColumns is the widest rows whose boxes are worth comparing. In many dimensions, boxes overlap.
	mostColumns = 256
)

// Pays reports whether most of the kernel values among x's rows are negligible, by a sample.
func Pays(x dataset.Matrix, f kernel.Func) bool {
	const sampleRows = 48
	n, cols := x.Dims()
	if f.Kind != kernel.RBF || n < LeastRows || cols > mostColumns {
		return false
	}
	var sample []dataset.Vector
	far, least := 0, math.Exp(-f.Gamma*Reach(f, operand.Float32))
	for _, i := range operand.Spaced(n, sampleRows) {
		row := x.Row(i, x.NewBuffer())
		for _, other := range sample {
			if f.Eval(row, other) < least {
				far++
			}
		}
		sample = append(sample, row)
	}
	return 2*far > sampleRows*(sampleRows-1)/2
}

// Box is the least and the greatest value in each column of some rows.
type Box [][2]float64

// Enclose returns the box around the listed rows, of which there must be some. Columns past its width are
// ignored, which can only make boxes seem nearer.
func Enclose(x dataset.Matrix, rows []int32, width int) Box {
	box, buffer, dense := make(Box, width), x.NewBuffer(), make([]float64, width)
	for k, i := range rows {
		row := x.Row(int(i), buffer)
		if row.Index != nil || len(row.Value) != width {
			clear(dense)
			for at, value := range row.Value {
				if column := row.Column(at); column < width {
					dense[column] = value
				}
			}
			row.Value = dense
		}
		for j, value := range row.Value {
			if side := &box[j]; k == 0 {
				*side = [2]float64{value, value}
			} else if value < side[0] {
				side[0] = value
			} else if value > side[1] {
				side[1] = value
			}
		}
	}
	return box
}

// Beyond reports whether the squared distance between any two points of the boxes exceeds the reach.
func (b Box) Beyond(other Box, reach float64) bool {
	other = other[:len(b)]
	for j, side := range b {
		gap := side[0] - other[j][1]
		if gap <= 0 {
			gap = other[j][0] - side[1]
		}
		if gap > 0 {
			if reach -= gap * gap; reach < 0 {
				return true
			}
		}
	}
	return false
}

// CentreDistance returns a number that rises with the distance between the boxes' centres.
func (b Box) CentreDistance(other Box) (squares float64) {
	for j, side := range b {
		difference := side[0] + side[1] - other[j][0] - other[j][1]
		squares += difference * difference
	}
	return squares
}
