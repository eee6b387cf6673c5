package cpu

import (
	"context"
	"math/bits"

	"github.com/svmgpu/svmgpu/internal/locality"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
)

// nearMap says which cells of rows have kernel values with each other that are not negligible. A cell is a
// strip, or in a very large batch a few consecutive strips.
type nearMap struct {
	boxes []locality.Box
	words int      // in a cell's set
	near  []uint64 // for each cell, the set of those near it
	// stripsPerCell is counted through all the groups' strips. position has each row's in them.
	stripsPerCell int
	position      []int32
}

const (
	// mostCells bounds the map, whose cost is their square.
	mostCells = 4096
	// nearBlockRows is the rows in a block where there is a map: few, so that they are near few cells. It is
	// a multiple of every micro-kernel's rows.
	nearBlockRows = 12
)

// mapNeighbours sets w.near, if most pairs of cells are far apart.
func (w *workspace[T]) mapNeighbours(ctx context.Context) error {
	x := w.rows.X
	if w.format.Layout != operand.Dense || !locality.Pays(x, w.rows.Kernel) {
		return nil
	}
	m := &nearMap{stripsPerCell: numeric.CeilDiv(len(w.strips), mostCells), position: make([]int32, w.rows.Count)}
	cells := numeric.CeilDiv(len(w.strips), m.stripsPerCell)
	m.words = numeric.CeilDiv(cells, 64)
	m.near = make([]uint64, cells*m.words)
	_, width := x.Dims()
	boxes, reach := make([]locality.Box, cells), locality.Reach(w.rows.Kernel, w.format.Precision)
	err := parallel.Ranges(ctx, w.threads, len(w.strips), m.stripsPerCell, func(_, lo, hi int) {
		var rows []int32
		for k, s := range w.strips[lo:hi] {
			for r, row := range s.rows {
				m.position[row] = int32((lo+k)*stripRows + r)
			}
			rows, s.cell = append(rows, s.rows...), lo/m.stripsPerCell
		}
		boxes[lo/m.stripsPerCell] = locality.Enclose(x, rows, width)
	})
	if err != nil {
		return err
	}
	err = parallel.For(ctx, w.threads, cells, func(_, a int) {
		for b, box := range boxes[:a+1] {
			if !box.Beyond(boxes[a], reach) {
				m.near[a*m.words+b/64] |= 1 << (b % 64)
			}
		}
	})
	count := 0
	m.boxes = boxes
	for a := range cells {
		for word, set := range m.near[a*m.words:][:a/64+1] {
			for ; set != 0; set &= set - 1 {
				if b := 64*word + bits.TrailingZeros64(set); b <= a {
					m.near[b*m.words+a/64] |= 1 << (a % 64)
					count += 2
				}
			}
		}
	}
	if 2*count < cells*cells {
		w.near = m
	}
	return err
}

func (m *nearMap) cell(row int32) int { return int(m.position[row]) / stripRows / m.stripsPerCell }

// cellSet is a set of cells.
type cellSet []uint64

func (s cellSet) has(cell int) bool { return s[cell/64]>>(cell%64)&1 != 0 }

// around returns the cells that are near any of the rows.
func (m *nearMap) around(rows []int32) cellSet {
	set, last := make(cellSet, m.words), -1
	for _, row := range rows {
		if cell := m.cell(row); cell != last {
			for word, near := range m.near[cell*m.words:][:m.words] {
				set[word] |= near
			}
			last = cell
		}
	}
	return set
}
