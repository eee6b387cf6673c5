package cpu

import (
	"encoding/binary"
	"math"

	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/internal/view"
)

// format is how many of a row's elements share a word, which has the size of a
// kernel value. [simd.ISA] describes the integer ones.
type format int

const (
	floats format = 1
	pairs  format = 2
	quads  format = 4
)

// words returns the length of a packed row.
func (v *variant[T]) words(e *operand.Encoding) int { return ceilDiv(e.Width, int(v.format)) }

// packer packs the rows of one matrix, on one goroutine.
type packer[T simd.Float] struct {
	*variant[T]
	rows  *operand.Rows
	depth int // words in a row
	buf   []float64
	flat  []T      // a panel's rows, before they are transposed
	union []uint64 // the bits set in any of a panel's rows
}

func (v *variant[T]) newPacker(rows *operand.Rows) *packer[T] {
	return &packer[T]{variant: v, rows: rows, depth: v.words(rows.Encoding), buf: rows.X.NewBuffer()}
}

// encode writes a row's words to dst, and zeroes the rest of it.
func (p *packer[T]) encode(row int32, dst []T) {
	if p.format == floats {
		operand.Floats(p.rows, int(row), p.buf, dst)
		return
	}
	codes, out := p.rows.Bytes(int(row)), view.As[uint8](dst)
	if p.format == quads {
		clear(out[copy(out, codes):])
		return
	}
	for ; len(codes) >= 4; codes, out = codes[4:], out[8:] {
		x := uint64(binary.LittleEndian.Uint32(codes))
		x = (x | x<<16) & 0x0000ffff0000ffff
		binary.NativeEndian.PutUint64(out, (x|x<<8)&0x00ff00ff00ff00ff)
	}
	clear(out)
	for k, code := range codes {
		view.As[uint16](out)[k] = uint16(code)
	}
}

// block is the left side of a product: rows one after another, in whole panels of
// [simd.Kernels.Rows].
type block[T simd.Float] struct {
	words  []T
	stride int
	terms  [][2]T
	live   [][]int32 // for each panel, the words that are not zero in all its rows
}

// blockStride leaves a spare word, and is an odd number of cache lines so that a
// panel's rows fall in different sets of the cache.
func blockStride[T simd.Float](depth int) int {
	line := 64 / view.Size[T]()
	return (ceilDiv(depth+1, line) | 1) * line
}

// packBlock refills b with the given rows.
func (p *packer[T]) packBlock(b *block[T], rows []int32) {
	panels := ceilDiv(len(rows), p.Rows)
	b.stride = blockStride[T](p.depth)
	b.words, b.terms = resize(b.words, panels*p.Rows*b.stride), resize(b.terms, len(rows))
	b.live = resize(b.live, panels)
	clear(b.words[len(rows)*b.stride:])
	for r, row := range rows {
		words := b.words[r*b.stride:][:b.stride]
		p.encode(row, words)
		if p.format == quads {
			sum, _ := simd.ByteMoments(p.rows.Bytes(int(row)))
			words[b.stride-1] = T(math.Float32frombits(uint32(128 * sum)))
		}
		scale, offset := p.rows.Terms(int(row))
		b.terms[r] = [2]T{T(scale), T(offset)}
	}
	for panel := range panels {
		b.live[panel] = p.liveWords(b.words[panel*p.Rows*b.stride:][:p.Rows*b.stride], b.live[panel])
	}
}

func (p *packer[T]) liveWords(panel []T, live []int32) []int32 {
	bits := view.As[uint64](panel)
	n := len(bits) / p.Rows
	p.union = resize(p.union, n)
	union := p.union
	clear(union)
	for ; len(bits) > 0; bits = bits[2*n:] { // panels have an even number of rows
		even, odd := bits[:len(union)], bits[n:][:len(union)]
		for k := range union {
			union[k] |= even[k] | odd[k]
		}
	}
	var all uint32 // differences need every word
	if p.precision == operand.Direct {
		all = 1
	}
	halves, last := view.As[uint32](union), view.Size[T]()/4-1
	live, count := resize(live, p.depth), 0
	for k := range p.depth {
		live[count] = int32(k)
		if halves[k<<last]|halves[k<<last+last]|all != 0 {
			count++
		}
	}
	return live[:count]
}

// panels is the right side of a product: panels of [simd.Kernels.Columns] rows,
// each stored word by word, with the last one padded by rows of no effect.
type panels[T simd.Float] struct {
	words           []T
	scales, offsets []T
	count           int
}

// resize makes room for count rows.
func (s *panels[T]) resize(count, columns, depth int) {
	padded := roundUp(count, columns)
	*s = panels[T]{resize(s.words, padded*depth), resize(s.scales, padded), resize(s.offsets, padded), count}
}

// slice returns the rows from first, where a panel starts, up to first+count.
func (s *panels[T]) slice(first, count, depth int) panels[T] {
	return panels[T]{s.words[first*depth:], s.scales[first:], s.offsets[first:], min(count, s.count-first)}
}

// packPanels writes the given rows to s.
func (p *packer[T]) packPanels(s panels[T], rows []int32) {
	const group = 4 // rows transposed together; it divides every panel
	p.flat = resize(p.flat, group*p.depth)
	for first := 0; first < roundUp(len(rows), p.Columns); first += group {
		for r := first; r < first+group; r++ {
			words := p.flat[(r-first)*p.depth:][:p.depth]
			if r >= len(rows) {
				clear(words)
				s.scales[r], s.offsets[r] = 0, 0
				continue
			}
			p.encode(rows[r], words)
			scale, offset := p.rows.Terms(int(rows[r]))
			s.scales[r], s.offsets[r] = T(scale), T(offset)
		}
		if p.format == quads {
			for k, bits := 0, view.As[uint64](p.flat); k < len(bits); k++ {
				bits[k] ^= 0x8080808080808080
			}
		}
		out := s.words[first/p.Columns*p.Columns*p.depth+first%p.Columns:]
		transposeFour(out, p.Columns, p.flat, p.depth, p.depth)
	}
}

// transposeFour copies the first count elements of four rows of src into the first
// four columns of dst.
func transposeFour[T simd.Float](dst []T, dstStride int, src []T, srcStride, count int) {
	a, b, c, d := src[:count], src[srcStride:][:count], src[2*srcStride:][:count], src[3*srcStride:][:count]
	for k := range a {
		out := dst[k*dstStride : k*dstStride+4]
		out[0], out[1], out[2], out[3] = a[k], b[k], c[k], d[k]
	}
}
