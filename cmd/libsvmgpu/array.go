package main

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/svmgpu/svmgpu/dataset"
)

// array describes row-major numbers that one side lends to the other.
type array struct {
	Address uintptr `json:"address"`
	// Type is a name that Go and NumPy share, such as "float64".
	Type  string `json:"type"`
	Shape []int  `json:"shape"`
}

// borrow returns the numbers of the caller's array without copying them, or nil if a is nil. It
// panics if they are of another type.
func borrow[T dataset.Number](a *array) []T {
	if a == nil {
		return nil
	}
	if want := reflect.TypeFor[T]().Name(); a.Type != want {
		panic(fmt.Sprintf("an array of %s was given for one of %s", a.Type, want))
	}
	count := 1
	for _, size := range a.Shape {
		count *= size
	}
	return unsafe.Slice(*(**T)(unsafe.Pointer(&a.Address)), count)
}

// lend describes numbers that stay in place until the job is released. With no shape they are a vector.
func lend[T dataset.Number](j *job, values []T, shape ...int) *array {
	if shape == nil {
		shape = []int{len(values)}
	}
	a := &array{Type: reflect.TypeFor[T]().Name(), Shape: shape}
	if len(values) > 0 {
		j.pins.Pin(&values[0])
		a.Address = uintptr(unsafe.Pointer(&values[0]))
	}
	return a
}

// matrix is dense, or else has Indices and Indptr and is in compressed sparse rows.
type matrix struct {
	Rows    int    `json:"rows"`
	Cols    int    `json:"cols"`
	Data    *array `json:"data"`
	Indices *array `json:"indices"`
	Indptr  *array `json:"indptr"`
}

func (m *matrix) borrow() dataset.Matrix {
	switch {
	case m == nil:
		return nil
	case m.Indptr != nil:
		return &dataset.Sparse{Rows: m.Rows, Cols: m.Cols, Start: borrow[int64](m.Indptr), Index: borrow[int32](m.Indices), Value: borrow[float64](m.Data)}
	case m.Data.Type == "float32":
		return &dataset.Dense[float32]{Rows: m.Rows, Cols: m.Cols, Data: borrow[float32](m.Data)}
	case m.Data.Type == "uint8":
		return &dataset.Bytes{Rows: m.Rows, Cols: m.Cols, Data: borrow[uint8](m.Data), Scale: slices.Repeat([]float64{1}, m.Rows)}
	}
	return &dataset.Dense[float64]{Rows: m.Rows, Cols: m.Cols, Data: borrow[float64](m.Data)}
}

// lendMatrix describes x in float64.
func lendMatrix(j *job, x dataset.Matrix) *matrix {
	m := &matrix{}
	m.Rows, m.Cols = x.Dims()
	if sparse, ok := x.(*dataset.Sparse); ok {
		m.Data, m.Indices, m.Indptr = lend(j, sparse.Value), lend(j, sparse.Index), lend(j, sparse.Start)
		return m
	}
	values, buf := make([]float64, 0, m.Rows*m.Cols), x.NewBuffer()
	for i := range m.Rows {
		values = append(values, x.Row(i, buf).Value...)
	}
	m.Data = lend(j, values, m.Rows, m.Cols)
	return m
}
