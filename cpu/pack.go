package cpu

import (
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/simd"
)

// Kernel values are computed for a block of rows against a strip of rows at a time. The strip stays in the L2
// cache while the block passes through L1, one panel (BLIS's micro-panel) at a time. stripRows and blockRows
// are multiples of every micro-kernel's shape.
const stripRows = 128

// blockRows returns the most rows in a block. It is larger for sparse rows, to amortise scattering the strip
// into a columnTable, which is done again for each block.
func (v *variant[T]) blockRows() int {
	if v.format.Layout == operand.Sparse {
		return 768
	}
	return 192
}

// block is the left side of a product.
type block[T simd.Float] struct {
	rows         []int32
	scaleOffsets [][2]T // each row's scale and offset

	// The dense layout.
	words  []T
	stride int
	live   [][]int32 // for each panel, the indices of the words that are non-zero in any of its rows

	sparseRows[T]
}

// strip is the right side of a product.
type strip[T simd.Float] struct {
	rows            []int32
	scales, offsets []T // padded with zeros to a whole panel

	words []T // the dense layout
	cell  int // in the workspace's nearMap

	// With a Gram matrix: the rows' columns in it, and whether those are consecutive.
	indices     []int32
	consecutive bool

	sparseRows[T]
}

// packer packs and multiplies the rows of one matrix, on one goroutine.
type packer[T simd.Float] struct {
	*variant[T]
	rows  *operand.Rows
	depth int // words in a row
	buf   []float64
	flat  []T      // some rows before they are transposed, or a depth range's products
	union []uint64 // the bits set in any of a panel's rows
	table columnTable[T]
	gram  *gram[T] // if set, products are looked up in it
}

func (v *variant[T]) newPacker(rows *operand.Rows) *packer[T] {
	return &packer[T]{variant: v, rows: rows, depth: v.words(rows.Encoding), buf: rows.X.NewBuffer()}
}

// packBlock refills b with at most blockRows rows, and retains the slice rows.
func (p *packer[T]) packBlock(b *block[T], rows []int32) {
	b.rows, b.scaleOffsets = rows, resize(b.scaleOffsets, len(rows))
	for r, row := range rows {
		scale, offset := p.rows.Terms(int(row))
		b.scaleOffsets[r] = [2]T{T(scale), T(offset)}
	}
	switch {
	case p.gram != nil:
	case p.format.Layout == operand.Dense:
		p.denseBlock(b, rows)
	case p.format.Layout == operand.Sparse:
		p.packSparse(&b.sparseRows, rows)
	}
}

// packStrip refills s with at most stripRows rows, and retains the slice rows.
func (p *packer[T]) packStrip(s *strip[T], rows []int32) {
	padded := numeric.RoundUp(len(rows), p.Columns)
	s.rows, s.scales, s.offsets = rows, resize(s.scales, padded), resize(s.offsets, padded)
	clear(s.scales)
	clear(s.offsets)
	for r, row := range rows {
		scale, offset := p.rows.Terms(int(row))
		s.scales[r], s.offsets[r] = T(scale), T(offset)
	}
	switch {
	case p.gram != nil:
		p.gram.locate(s)
	case p.format.Layout == operand.Dense:
		p.denseStrip(s, rows)
	case p.format.Layout == operand.Sparse:
		p.packSparse(&s.sparseRows, rows)
	}
}

// scratch is one goroutine's memory for products.
type scratch[T simd.Float] struct {
	*packer[T]
	left   block[T]
	right  strip[T]
	values []T // blockRows × stripRows
	spare  []float64
	marks  []mark
}

func (v *variant[T]) newScratch(rows *operand.Rows) *scratch[T] {
	return &scratch[T]{packer: v.newPacker(rows), values: make([]T, v.blockRows()*stripRows), spare: make([]float64, stripRows)}
}
