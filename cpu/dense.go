package cpu

import (
	"encoding/binary"
	"math"

	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/internal/view"
)

// packing is how many of a row's elements share a word, which has the size of a
// kernel value. [simd.ISA] describes the integer ones.
type packing int

const (
	floats packing = 1
	pairs  packing = 2
	quads  packing = 4
)

// words returns the length of a packed row. For the sparse layout it is the mean.
func (v *variant[T]) words(e *operand.Encoding) int { return ceilDiv(e.Length, int(v.packing)) }

// encode writes a row's words to dst, and zeroes the rest of it.
func (p *packer[T]) encode(row int32, dst []T) {
	if p.packing == floats {
		operand.Floats(p.rows, int(row), p.buf, dst)
		return
	}
	codes, out := p.rows.Bytes(int(row)), view.As[uint8](dst)
	if p.packing == quads {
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

// blockStride leaves a spare word, and is an odd number of cache lines so that a
// panel's rows fall in different sets of the cache.
func blockStride[T simd.Float](depth int) int {
	line := 64 / view.Size[T]()
	return (ceilDiv(depth+1, line) | 1) * line
}

// denseBlock lays the rows one after another, in whole panels of [simd.Kernels.Rows].
func (p *packer[T]) denseBlock(b *block[T], rows []int32) {
	panels := ceilDiv(len(rows), p.Rows)
	b.stride = blockStride[T](p.depth)
	b.words, b.live = resize(b.words, panels*p.Rows*b.stride), resize(b.live, panels)
	clear(b.words[len(rows)*b.stride:])
	for r, row := range rows {
		words := b.words[r*b.stride:][:b.stride]
		p.encode(row, words)
		if p.packing == quads {
			sum, _ := simd.ByteMoments(p.rows.Bytes(int(row)))
			words[b.stride-1] = T(math.Float32frombits(uint32(128 * sum)))
		}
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
	if p.format.Precision == operand.Direct {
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

// denseStrip lays the rows out in panels of [simd.Kernels.Columns], each stored word
// by word, and the last padded with zeros.
func (p *packer[T]) denseStrip(s *strip[T], rows []int32) {
	const group = 4 // rows transposed together; it divides every panel
	padded := roundUp(len(rows), p.Columns)
	s.words, p.flat = resize(s.words, padded*p.depth), resize(p.flat, group*p.depth)
	for first := 0; first < padded; first += group {
		for r := first; r < first+group; r++ {
			if words := p.flat[(r-first)*p.depth:][:p.depth]; r < len(rows) {
				p.encode(rows[r], words)
			} else {
				clear(words)
			}
		}
		if p.packing == quads {
			for k, bits := 0, view.As[uint64](p.flat); k < len(bits); k++ {
				bits[k] ^= 0x8080808080808080
			}
		}
		out := s.words[first/p.Columns*p.Columns*p.depth+first%p.Columns:]
		transposeFour(out, p.Columns, p.flat, p.depth, p.depth)
	}
}

// denseDots multiplies one panel of a by all of b's.
func (p *packer[T]) denseDots(a *block[T], first int, b *strip[T], out []T, stride int) {
	words, live := a.words[first*a.stride:], a.live[first/p.Rows]
	for c := 0; c < len(b.rows); c += p.Columns {
		p.multiply(words, a.stride, live, b.words[c*p.depth:], out[c:], stride)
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
