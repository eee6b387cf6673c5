package operand

import (
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
)

// columnMap gives the columns that a matrix uses consecutive places, so that an
// encoded sparse row is as wide as those and not as its largest index.
type columnMap struct {
	width  int
	used   []int32 // ascending; nil when every column keeps its own place
	places []int32 // each column's place or −1, where that table is not much larger than the data
}

func usedColumns(x dataset.Matrix) columnMap {
	sparse, ok := x.(*dataset.Sparse)
	if !ok {
		_, cols := x.Dims()
		return columnMap{width: cols}
	}
	if sparse.Cols > 8*len(sparse.Index) {
		used := append([]int32{}, sparse.Index...)
		slices.Sort(used)
		used = slices.Compact(used)
		return columnMap{width: len(used), used: used}
	}
	m := columnMap{used: []int32{}, places: slices.Repeat([]int32{-1}, sparse.Cols)}
	unseen := sparse.Cols
	for _, column := range sparse.Index {
		unseen, m.places[column] = unseen+int(m.places[column]), 0
		if unseen == 0 {
			return columnMap{width: sparse.Cols}
		}
	}
	for column, place := range m.places {
		if place == 0 {
			m.places[column] = int32(len(m.used))
			m.used = append(m.used, int32(column))
		}
	}
	m.width = len(m.used)
	return m
}

func (m *columnMap) identity() bool { return m.used == nil }

// place returns where a column is encoded, or −1 if it is not.
func (m *columnMap) place(column int) int {
	switch {
	case column < len(m.places):
		return int(m.places[column])
	case m.identity() && column < m.width:
		return column
	}
	return m.search(column)
}

func (m *columnMap) search(column int) int {
	if at, found := slices.BinarySearch(m.used, int32(column)); found {
		return at
	}
	return -1
}
