// Package linalg is the float64 linear algebra of linear models: products of a matrix's rows with
// weights, and the symmetric matrices of Newton's method.
package linalg

import (
	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/internal/view"
)

// Rows reads a matrix's rows where they lie. The vectors given to it have an element for every column.
type Rows interface {
	// Dot returns the dot product of row i and w.
	Dot(i int32, w []float64) float64
	// Dots sets out[k] to the dot product of row rows[k] and w.
	Dots(rows []int32, w, out []float64)
	// Add adds row i to w, so many times.
	Add(i int32, w []float64, times float64)
	// Vector returns row i, which may use the buffer.
	Vector(i int32, buffer []float64) dataset.Vector
	// Prefetch says that row i will soon be read.
	Prefetch(i int32)
	// Locate says that row i will soon be prefetched.
	Locate(i int32)
}

// RowsOf returns x's rows, which must be stored in one of package dataset's types. A dense matrix's rows
// have the centre subtracted, unless it is nil.
func RowsOf(x dataset.Matrix, centre []float64) Rows {
	switch x := x.(type) {
	case *dataset.Dense[float32]:
		return newDense(x.Data, x.Cols, nil, centre)
	case *dataset.Dense[float64]:
		return newDense(x.Data, x.Cols, nil, centre)
	case *dataset.Bytes:
		return newDense(x.Data, x.Cols, x.Scale, centre)
	}
	return sparse{x.(*dataset.Sparse)}
}

// RowLength returns how many values an average row of x stores.
func RowLength(x dataset.Matrix) int {
	rows, cols := x.Dims()
	if x, ok := x.(*dataset.Sparse); ok {
		return 1 + len(x.Value)/max(1, rows)
	}
	return cols
}

type dense[T simd.Stored] struct {
	kernels        simd.RowKernels[T]
	data           []T
	cols           int
	scales, centre []float64 // scales may be nil
}

func newDense[T simd.Stored](data []T, cols int, scales, centre []float64) Rows {
	if centre == nil {
		centre = make([]float64, cols)
	}
	return &dense[T]{simd.RowKernelsFor[T](cols), data, cols, scales, centre}
}

func (d *dense[T]) row(i int32) (values []T, scale float64) {
	if scale = 1; d.scales != nil {
		scale = d.scales[i]
	}
	return d.data[int(i)*d.cols:][:d.cols], scale
}

func (d *dense[T]) Dot(i int32, w []float64) float64 {
	values, scale := d.row(i)
	return d.kernels.Dot(values, scale, d.centre, w[:d.cols])
}

func (d *dense[T]) Dots(rows []int32, w, out []float64) {
	if d.cols >= simd.LeastForVectors {
		dots(d, rows, w, out)
		return
	}
	centre, w := d.centre[:d.cols], w[:d.cols]
	for k, i := range rows { // A call for each row would cost more than its arithmetic.
		values, scale := d.row(i)
		sum := 0.0
		for j, weight := range w {
			sum += (float64(values[j])*scale - centre[j]) * weight
		}
		out[k] = sum
	}
}

func dots(x Rows, rows []int32, w, out []float64) {
	for k, i := range rows {
		if k+Lookahead < len(rows) && rows[k+Lookahead] != i+Lookahead {
			x.Prefetch(rows[k+Lookahead])
		}
		out[k] = x.Dot(i, w)
	}
}

func (d *dense[T]) Add(i int32, w []float64, times float64) {
	values, scale := d.row(i)
	d.kernels.Add(values, scale, d.centre, w[:d.cols], times)
}

func (d *dense[T]) Vector(i int32, buffer []float64) dataset.Vector {
	clear(buffer[:d.cols])
	d.Add(i, buffer, 1)
	return dataset.Vector{Value: buffer[:d.cols]}
}

func (d *dense[T]) Prefetch(i int32) {
	values, _ := d.row(i)
	prefetch(values)
}

func (*dense[T]) Locate(int32) {}

// prefetch asks for the start of a row. The processor follows a longer one by itself.
func prefetch[T any](values []T) {
	const mostBytes = 1024
	bytes := view.As[uint8](values)
	simd.Prefetch(bytes[:min(len(bytes), mostBytes)])
}

type sparse struct{ *dataset.Sparse }

func (s sparse) row(i int32) (index []int32, value []float64) {
	lo, hi := s.Start[i], s.Start[i+1]
	return s.Index[lo:hi], s.Value[lo:hi]
}

func (s sparse) Dot(i int32, w []float64) float64 {
	index, value := s.row(i)
	return simd.SparseDot(index, value, w[:s.Cols])
}

func (s sparse) Dots(rows []int32, w, out []float64) { dots(s, rows, w, out) }

func (s sparse) Add(i int32, w []float64, times float64) {
	index, value := s.row(i)
	simd.SparseAdd(index, value, w[:s.Cols], times)
}

func (s sparse) Vector(i int32, _ []float64) dataset.Vector { return s.Row(int(i), nil) }

func (s sparse) Prefetch(i int32) {
	index, value := s.row(i)
	prefetch(index)
	prefetch(value)
}

func (s sparse) Locate(i int32) { prefetch(s.Start[i:][:1]) }
