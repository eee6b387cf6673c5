package linalg

import (
	"context"
	"sync"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
)

// Weights holds the weight vectors of several functions side by side, so that one pass over a row
// serves them all. They must not change once they have been multiplied.
type Weights struct {
	// Columns lists the column of each of the Width weights of a function, or is nil if those are
	// the first columns.
	Columns          []int32
	Width, Functions int
	// Data[j*Functions+f] is weight j of function f.
	Data []float64

	pack   sync.Once
	panels []float64
}

// Slack is the spare capacity that Data needs if there are several functions, as a micro-kernel reads past it.
const Slack = simd.SparseWidth

// NewWeights returns weights that are all zero.
func NewWeights(width, functions int) *Weights {
	size := width * functions
	return &Weights{Width: width, Functions: functions, Data: memory.Make[float64](size + Slack)[:size]}
}

// SideBySide returns the weights of the given vectors, which have one length. It does not copy a lone one.
func SideBySide(threads int, vectors [][]float64) *Weights {
	if len(vectors) == 1 {
		return &Weights{Width: len(vectors[0]), Functions: 1, Data: vectors[0]}
	}
	w := NewWeights(len(vectors[0]), len(vectors))
	w.Set(threads, vectors)
	return w
}

// Set copies in a vector for each function.
func (w *Weights) Set(threads int, vectors [][]float64) {
	const cachedWeights = 4096                                                                                                     // are written while they stay in the first-level cache
	_ = parallel.Ranges(context.Background(), threads, w.Width, numeric.CeilDiv(cachedWeights, w.Functions), func(_, lo, hi int) { // never cancelled
		for f, vector := range vectors {
			for j, weight := range vector[lo:hi] {
				w.Data[(lo+j)*w.Functions+f] = weight
			}
		}
	})
}

// Function returns a copy of one function's weights.
func (w *Weights) Function(f int) []float64 {
	vector := make([]float64, w.Width)
	for j := range vector {
		vector[j] = w.Data[j*w.Functions+f]
	}
	return vector
}

// Size returns the bytes that the weights take.
func (w *Weights) Size() int64 { return 8*int64(len(w.Data)) + 4*int64(len(w.Columns)) }

// packed returns the weights as the panels that [simd.Product] takes.
func (w *Weights) packed() []float64 {
	w.pack.Do(func() {
		lanes := kernels.Columns
		w.panels = make([]float64, numeric.RoundUp(w.Functions, lanes)*w.Width)
		for j := range w.Width {
			for f := 0; f < w.Functions; f += lanes {
				copy(w.panels[f*w.Width+j*lanes:], w.Data[j*w.Functions:][f:min(f+lanes, w.Functions)])
			}
		}
	})
	return w.panels
}

// Combine adds Σ coef[k] × row index[k] to w, and returns w.
func Combine(w []float64, rows Rows, index []int32, coef []float64) []float64 {
	for k, row := range index {
		if k+Lookahead < len(index) && index[k+Lookahead]-row > 4*Lookahead { // The processor foresees neighbours.
			rows.Prefetch(index[k+Lookahead])
		}
		rows.Add(row, w, coef[k])
	}
	return w
}
