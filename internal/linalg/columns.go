package linalg

import (
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
)

// Compact returns x in the form that suits linear models. columns is nil, or lists the columns that the
// result keeps, if x is so wide that a weight for each would outweigh it.
func Compact(x dataset.Matrix) (compact dataset.Matrix, columns []int32) {
	rows, cols := x.Dims()
	s, isSparse := x.(*dataset.Sparse)
	const (
		// leastDensity is the share of non-zeros from which dense rows are no larger than sparse ones.
		leastDensity = 2.0 / 3
		// fewColumns take too little memory to be worth leaving out.
		fewColumns = 1 << 16
	)
	switch {
	case !known(x), isSparse && float64(len(s.Value)) >= leastDensity*float64(rows)*float64(cols):
		return densify(x), nil
	case isSparse && cols > max(fewColumns, len(s.Index)):
		if columns = slices.Compact(slices.Sorted(slices.Values(s.Index))); len(columns) == 0 {
			columns = []int32{0}
		}
		return Restrict(x, len(columns), columns), columns
	}
	return x, nil
}

// known reports whether x is of a type that [RowsOf] reads.
func known(x dataset.Matrix) bool {
	switch x.(type) {
	case *dataset.Dense[float32], *dataset.Dense[float64], *dataset.Bytes, *dataset.Sparse:
		return true
	}
	return false
}

func densify(x dataset.Matrix) dataset.Matrix {
	rows, cols := x.Dims()
	dense, buffer := &dataset.Dense[float64]{Rows: rows, Cols: cols, Data: make([]float64, rows*cols)}, x.NewBuffer()
	for i := range rows {
		row := x.Row(i, buffer)
		for k, value := range row.Value {
			dense.Data[i*cols+row.Column(k)] = value
		}
	}
	return dense
}

// Restrict returns x with only the listed columns, or if those are nil with only its first width. It
// copies x only if it must.
func Restrict(x dataset.Matrix, width int, columns []int32) dataset.Matrix {
	rows, cols := x.Dims()
	if s, isSparse := x.(*dataset.Sparse); columns == nil && isSparse && cols < width {
		return &dataset.Sparse{Rows: rows, Cols: width, Start: s.Start, Index: s.Index, Value: s.Value}
	}
	if columns == nil && cols == width && known(x) {
		return x
	}
	kept, buffer := &dataset.Sparse{Rows: rows, Cols: width, Start: make([]int64, rows+1)}, x.NewBuffer()
	kept.Index, kept.Value = make([]int32, 0, rows*RowLength(x)), make([]float64, 0, rows*RowLength(x))
	for i := range rows {
		row := x.Row(i, buffer)
		for k, value := range row.Value {
			at, found := row.Column(k), row.Column(k) < width
			if columns != nil {
				at, found = slices.BinarySearch(columns, int32(at))
			}
			if found {
				kept.Index, kept.Value = append(kept.Index, int32(at)), append(kept.Value, value)
			}
		}
		kept.Start[i+1] = int64(len(kept.Index))
	}
	return kept
}
