package expansion

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver"
)

// PrefersWeights reports whether weights of the given width would be faster than the vectors of a linear kernel,
// and not much larger.
func (e *Expansion) PrefersWeights(width int) bool {
	const smallBytes, perVectorByte = 1 << 16, 4
	vectors, _ := e.Vectors.Dims()
	return width > 0 && vectors >= len(e.Sums) && 8*float64(width)*float64(len(e.Sums)) <= float64(max(smallBytes, perVectorByte*e.Vectors.Size()))
}

// Collapse gives an expansion of the linear kernel its Weights, if it has none and prefers them.
func (e *Expansion) Collapse(threads int) {
	if e.Kernel.Kind != kernel.Linear || e.Weights != nil || !e.PrefersWeights(1) {
		return
	}
	x, columns := linalg.Compact(e.Vectors)
	_, width := x.Dims()
	if !e.PrefersWeights(width) {
		return
	}
	rows, weights := linalg.RowsOf(x, nil), make([][]float64, len(e.Sums))
	_ = parallel.For(context.Background(), threads, len(e.Sums), func(_, s int) { // never cancelled
		weights[s] = linalg.Combine(make([]float64, width), rows, e.Sums[s].Index, e.Sums[s].Coef)
	})
	e.Weights = linalg.SideBySide(threads, weights)
	e.Weights.Columns = columns
}

// multiply evaluates the weights, with one matrix product for each block of rows.
func (e *Evaluator) multiply(ctx context.Context, x dataset.Matrix, emit func(first, count int, values []float64)) error {
	w := e.expansion.Weights
	multiplier, err := e.backend.Multiplier(ctx, linalg.Restrict(x, w.Width, w.Columns))
	if err != nil {
		return err
	}
	defer multiplier.Close()
	n, _ := x.Dims()
	out := make([][]float64, w.Functions)
	const cachedValues, leastRows = 1 << 15, 4 * linalg.Padding // in a block
	return inBlocks(n, w.Functions, max(leastRows, cachedValues/w.Functions), emit, func(first, count int, values []float64) error {
		for f := range out {
			out[f] = values[f*count:][:count]
		}
		if err := multiplier.Multiply(ctx, numeric.Range(first, count), w, out); err != nil || numeric.Finite(floats.Sum(values)) {
			return err
		}
		return solver.ErrOverflow
	})
}
