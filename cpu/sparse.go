package cpu

import (
	"math/bits"

	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/simd"
)

// sparseRows holds some rows' entries.
type sparseRows[T simd.Float] struct {
	entries []operand.Entry[T]
	starts  []int
}

func (s *sparseRows[T]) row(r int) []operand.Entry[T] { return s.entries[s.starts[r]:s.starts[r+1]] }

func (p *packer[T]) gather(s *sparseRows[T], rows []int32) {
	s.entries, s.starts = s.entries[:0], append(s.starts[:0], 0)
	for _, row := range rows {
		s.entries = operand.AppendEntries(s.entries, p.rows, int(row), p.buf)
		s.starts = append(s.starts, len(s.entries))
	}
}

// columnIndex lists, for each column that a strip uses, the rows that use it. A
// product then costs only the pairs of entries that share a column.
type columnIndex[T simd.Float] struct {
	slots    []columnSlot // a hash table, with linear probing
	shift    uint
	postings []operand.Entry[T] // with a row of the strip in place of the column
}

// columnSlot locates a column's postings. It is vacant if they end at zero.
type columnSlot struct{ column, start, end int32 }

// indexBytesPerEntry is about the most that an index needs for an entry.
const indexBytesPerEntry = 16 + 3*12

// find returns the column's slot, or the vacant one that it would take.
func (x *columnIndex[T]) find(column int32) *columnSlot {
	const golden = 0x9e3779b1 // 2³²/φ
	for at := int(uint32(column) * golden >> x.shift); ; at = (at + 1) & (len(x.slots) - 1) {
		if slot := &x.slots[at]; slot.end == 0 || slot.column == column {
			return slot
		}
	}
}

func (p *packer[T]) sparseStrip(s *strip[T], rows []int32) {
	if p.format.Precision == operand.Direct {
		p.gather(&s.sparseRows, rows)
		return
	}
	p.gather(&p.gathered, rows)
	x, entries := &s.index, p.gathered.entries
	size := bits.Len(uint(len(entries) + len(entries)/2))
	x.slots, x.shift, x.postings = resize(x.slots, 1<<size), uint(32-size), resize(x.postings, len(entries))
	clear(x.slots)
	for _, entry := range entries {
		slot := x.find(entry.Column)
		slot.column = entry.Column
		slot.end++
	}
	// Turn the counts into ends, and fill each list backwards.
	var total int32
	for at := range x.slots {
		if slot := &x.slots[at]; slot.end > 0 {
			total += slot.end
			slot.start, slot.end = total, total
		}
	}
	for r := range rows {
		for _, entry := range p.gathered.row(r) {
			slot := x.find(entry.Column)
			slot.start--
			x.postings[slot.start] = operand.Entry[T]{Column: int32(r), Value: entry.Value}
		}
	}
}

// sparseDots adds the products of one row with b's to out.
func (p *packer[T]) sparseDots(a []operand.Entry[T], b *strip[T], out []T) {
	if p.format.Precision == operand.Direct {
		for c := range b.rows {
			out[c] = -sparseDistance(a, b.row(c))
		}
		return
	}
	for _, entry := range a {
		slot := b.index.find(entry.Column)
		for _, posting := range b.index.postings[slot.start:slot.end] {
			out[posting.Column] += entry.Value * posting.Value
		}
	}
}

func sparseDistance[T simd.Float](a, b []operand.Entry[T]) (sum T) {
	for len(a) > 0 || len(b) > 0 {
		var d T
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Column < b[0].Column:
			d, a = a[0].Value, a[1:]
		case len(a) == 0 || b[0].Column < a[0].Column:
			d, b = b[0].Value, b[1:]
		default:
			d, a, b = a[0].Value-b[0].Value, a[1:], b[1:]
		}
		sum += d * d
	}
	return sum
}
