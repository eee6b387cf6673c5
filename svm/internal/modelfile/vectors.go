package modelfile

import (
	"fmt"

	"github.com/svmgpu/svmgpu/dataset"
)

// vectorsHeader describes how a model file holds its support vectors.
type vectorsHeader struct {
	Layout  string `json:"layout"`
	Rows    int    `json:"rows"`
	Columns int    `json:"columns"`
}

// omitted is the layout of support vectors that a file only counts.
const omitted = "omitted"

// putVectors adds the support vectors in the layout that they have in memory.
func putVectors(a *archiveWriter, x dataset.Matrix) vectorsHeader {
	var h vectorsHeader
	h.Rows, h.Columns = x.Dims()
	switch x := x.(type) {
	case *dataset.Dense[float32]:
		h.Layout = "float32"
		putArray(a, "vectors", x.Data, h.Rows, h.Columns)
	case *dataset.Dense[float64]:
		h.Layout = "float64"
		putArray(a, "vectors", x.Data, h.Rows, h.Columns)
	case *dataset.Bytes:
		h.Layout = "bytes"
		putArray(a, "vectors", x.Data, h.Rows, h.Columns)
		putArray(a, "vector_scales", x.Scale)
	case *dataset.Sparse:
		h.Layout = "sparse"
		putArray(a, "vector_starts", x.Start)
		putArray(a, "vector_columns", x.Index)
		putArray(a, "vector_values", x.Value)
	default:
		a.err = fmt.Errorf("a model file cannot hold support vectors of type %T", x)
	}
	return h
}

// getVectors reads the support vectors, and leaves validating them to the caller.
func getVectors(a *archiveReader, h vectorsHeader) dataset.Matrix {
	rows, cols := h.Rows, h.Columns
	switch {
	case h.Layout == omitted:
		return &dataset.Sparse{Cols: cols, Start: []int64{0}}
	case h.Layout == "sparse":
		starts, total := getStarts(a, "vector_starts", rows)
		return &dataset.Sparse{
			Rows: rows, Cols: cols, Start: starts,
			Index: getArray[int32](a, "vector_columns", total),
			Value: getArray[float64](a, "vector_values", total),
		}
	case rows == 0:
		// With no rows, nothing in the file would bound the width of a dense one.
	case h.Layout == "float32":
		return &dataset.Dense[float32]{Rows: rows, Cols: cols, Data: getArray[float32](a, "vectors", rows, cols)}
	case h.Layout == "float64":
		return &dataset.Dense[float64]{Rows: rows, Cols: cols, Data: getArray[float64](a, "vectors", rows, cols)}
	case h.Layout == "bytes":
		return &dataset.Bytes{
			Rows: rows, Cols: cols,
			Data:  getArray[uint8](a, "vectors", rows, cols),
			Scale: getArray[float64](a, "vector_scales", rows),
		}
	}
	if a.err == nil {
		a.err = fmt.Errorf("%d support vectors cannot have the layout %q", rows, h.Layout)
	}
	return nil
}
