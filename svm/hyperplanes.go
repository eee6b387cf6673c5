package svm

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/memory"
)

// MaxDenseWeights is the most weights that [Hyperplanes] lists for sparse support
// vectors before it leaves out the features that none of them has.
const MaxDenseWeights = 1 << 24

// Hyperplanes holds a linear model's decision functions, one for each of its Pairs. Function
// p at a row x is Weights[p]·x + Intercepts[p], which for a regression is its
// prediction. x is the row as it was read, since a scaling by columns and that of the
// target are folded in. Only under [dataset.Unit] must it be scaled first.
type Hyperplanes struct {
	// Columns is each weight's column, or nil if there is a weight for every feature.
	Columns    []int32
	Weights    [][]float64
	Intercepts []float64
	// Margins is each boundary's distance from where its function is ±1, among the
	// scaled features. It is infinite for weights that are all zero.
	Margins []float64
}

// Hyperplanes returns the weights of a model with the linear kernel.
func (m *Model) Hyperplanes() (*Hyperplanes, error) {
	if m.parts.Expansion.Kernel.Kind != Linear {
		return nil, errors.New("only a model with the linear kernel has weights")
	}
	h := &Hyperplanes{Intercepts: slices.Clone(m.parts.Intercepts)}
	vectors, width := m.parts.Expansion.Vectors, m.parts.Schema.Features
	kept := m.parts.Expansion.Weights
	var columns []int32 // that have weights; nil means all
	if kept != nil {
		columns = kept.Columns
	} else {
		vectors, columns = linalg.Compact(vectors)
	}
	place := func(column int) (int, bool) { return column, true }
	if columns != nil && width > MaxDenseWeights/len(m.parts.Intercepts) {
		h.Columns = slices.Clone(columns)
		width, place = len(columns), func(column int) (int, bool) { return slices.BinarySearch(columns, int32(column)) }
	}
	if err := memory.Check(8*float64(width)*float64(len(m.parts.Intercepts)), memory.Budget(0)); err != nil {
		return nil, fmt.Errorf("listing the weights %w", err)
	}
	target := m.parts.TargetScaling()
	for p, sum := range m.parts.Expansion.Sums {
		var w []float64
		if _, cols := vectors.Dims(); kept == nil {
			w = linalg.Combine(make([]float64, cols), linalg.RowsOf(vectors, nil), sum.Index, sum.Coef)
		} else {
			w = kept.Function(p)
		}
		if columns != nil && h.Columns == nil {
			listed := w
			w = make([]float64, width)
			for k, column := range columns {
				w[column] = listed[k]
			}
		}
		h.Margins = append(h.Margins, 1/math.Sqrt(floats.Dot(w, w)))
		b := h.Intercepts[p] + unscale(w, m.parts.Scaler, place)
		floats.Scale(target.Scale, w)
		h.Weights, h.Intercepts[p] = append(h.Weights, w), target.Offset+target.Scale*b
	}
	return h, nil
}

// unscale turns weights for scaled features into those for raw ones, and returns what
// that adds to the intercept: w(x − offset)/divisor = w′x − w′·offset.
func unscale(w []float64, s dataset.Scaler, place func(column int) (int, bool)) (shift float64) {
	divisors := dataset.Vector{Value: s.Divisor}
	if len(s.Index) > 0 {
		divisors.Index = s.Index
	}
	for k, divisor := range divisors.Value {
		at, ok := place(divisors.Column(k))
		if !ok || at < 0 || at >= len(w) {
			continue
		}
		if w[at] /= divisor; len(s.Offset) > 0 {
			shift -= w[at] * s.Offset[k]
		}
	}
	return shift
}
