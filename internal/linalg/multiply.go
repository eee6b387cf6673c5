package linalg

import (
	"context"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
)

var kernels = &simd.Available()[0].Float64

const (
	// Padding is a multiple of the rows and the columns of every instruction set's [simd.Product].
	Padding = 48
	// TaskProducts is the multiply-adds that outweigh handing a task to a thread.
	TaskProducts = 1 << 16
	// Lookahead is how many rows ahead to prefetch.
	Lookahead = 4
)

// Multiply sets out[f][k] to the dot product of row rows[k] of x and function f's weights. x must be as wide
// as the weights. A value does not depend on the other rows, or on the threads.
func Multiply(ctx context.Context, threads int, x dataset.Matrix, rows []int32, w *Weights, out [][]float64) error {
	grain := numeric.RoundUp(numeric.CeilDiv(TaskProducts, (RowLength(x)+simd.LeastForVectors)*w.Functions), Padding)
	reader, scratch := RowsOf(x, nil), make([][]float64, parallel.Workers(threads))
	return parallel.Ranges(ctx, threads, len(rows), grain, func(worker, lo, hi int) {
		switch s, isSparse := reader.(sparse); {
		case w.Functions == 1:
			reader.Dots(rows[lo:hi], w.Data, out[0][lo:])
		case isSparse:
			s.multiply(rows, lo, hi, w, out)
		default:
			if scratch[worker] == nil {
				scratch[worker] = make([]float64, min(Padding, numeric.RoundUp(len(rows), kernels.Rows))*(w.Width+kernels.Columns))
			}
			multiplyDense(reader, rows, lo, hi, w, out, scratch[worker])
		}
	})
}

func (s sparse) multiply(rows []int32, lo, hi int, w *Weights, out [][]float64) {
	data, sums := w.Data[:len(w.Data)+Slack], new([simd.SparseWidth]float64)
	for k := lo; k < hi; k++ {
		index, value := s.row(rows[k])
		for first := 0; first < w.Functions; first += simd.SparseWidth {
			simd.SparseProducts(index, value, data[first:], w.Functions, sums)
			for f := first; f < min(first+simd.SparseWidth, w.Functions); f++ {
				out[f][k] = sums[f-first]
			}
		}
	}
}

// multiplyDense widens a block of rows at a time, and multiplies it by each panel of weights.
func multiplyDense(x Rows, rows []int32, lo, hi int, w *Weights, out [][]float64, scratch []float64) {
	panels, lanes, depth := w.packed(), kernels.Columns, sequence(w.Width)
	block := len(scratch) / (w.Width + lanes)
	widened, tile := scratch[:block*w.Width], scratch[block*w.Width:]
	for ; lo < hi; lo += block {
		count := min(block, hi-lo)
		for r := range count {
			if lo+r+Lookahead < hi {
				x.Prefetch(rows[lo+r+Lookahead])
			}
			x.Vector(rows[lo+r], widened[r*w.Width:])
		}
		for first := 0; first < w.Functions; first += lanes {
			for r := 0; r < count; r += kernels.Rows {
				kernels.Product(widened[r*w.Width:], w.Width, depth, panels[first*w.Width:], tile[r*lanes:], lanes)
			}
			for c, values := range out[first:min(first+lanes, w.Functions)] {
				values, at := values[lo:][:count], c
				for r := range values {
					values[r], at = tile[at], at+lanes
				}
			}
		}
	}
}

// sequence returns the numbers from 0 to n − 1, which must not be modified.
func sequence(n int) []int32 {
	if n <= len(firstNumbers) {
		return firstNumbers[:n]
	}
	return numeric.Range(0, n)
}

var firstNumbers = numeric.Range(0, 1024)
