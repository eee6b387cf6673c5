package dual

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver"
)

// ExactSum is a sum to evaluate at a few rows in plain float64, with direct differences.
type ExactSum struct {
	solver.Sum
	at     []dataset.Vector
	rows   []int     // their numbers, which a precomputed kernel needs
	Values []float64 // the results
}

// Add asks for the sum at one more row.
func (e *ExactSum) Add(row int, vector dataset.Vector) {
	e.rows, e.at = append(e.rows, row), append(e.at, vector)
}

// RowReader returns a function that decodes a matrix's rows into a buffer of its own. A row is valid
// until the next call of that function.
type RowReader func() func(i int) dataset.Vector

// PlainReader reads a matrix as it is.
func PlainReader(x dataset.Matrix) RowReader {
	return func() func(int) dataset.Vector {
		buf := x.NewBuffer()
		return func(i int) dataset.Vector { return x.Row(i, buf) }
	}
}

// exactTerms is how many terms of a sum make one thread's task.
const exactTerms = 128

// EvaluateExactly fills in the sums' values. Each depends only on its own sum and row, and not on
// the others or the threads. A vector, once decoded, serves all of its sum's rows.
func EvaluateExactly(ctx context.Context, threads int, f kernel.Func, vectors RowReader, sums []ExactSum) error {
	type chunk struct {
		*ExactSum
		first  int
		values []float64
	}
	var chunks []chunk
	for i := range sums {
		sum := &sums[i]
		sum.Values = make([]float64, len(sum.at))
		for first := 0; first < len(sum.Index); first += exactTerms {
			chunks = append(chunks, chunk{sum, first, slices.Clone(sum.Values)})
		}
	}
	err := parallel.For(ctx, threads, len(chunks), func(_, i int) {
		p, read := chunks[i], vectors()
		for k := p.first; k < min(len(p.Index), p.first+exactTerms); k++ {
			vector := read(int(p.Index[k]))
			for j, row := range p.at {
				p.values[j] += p.Coef[k] * f.Between(vector, row, p.rows[j])
			}
		}
	})
	for _, p := range chunks {
		floats.Add(p.Values, p.values)
	}
	return err
}
