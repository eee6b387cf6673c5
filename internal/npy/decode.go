package npy

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/view"
)

// Number is a type that arrays of numbers convert to and from.
type Number interface {
	uint8 | uint16 | uint32 | uint64 | int8 | int16 | int32 | int64 | float32 | float64
}

// Numbers converts an array of numbers to T, in row-major order. raw holds exactly
// h.Size() bytes from the start of an allocation, and is consumed: the result
// shares it where no conversion is needed.
func Numbers[T Number](h Header, raw []byte) []T {
	toHostOrder(raw, h.Type.Size, h.Type.BigEndian)
	switch (Type{Kind: h.Type.Kind, Size: h.Type.Size}) {
	case Type{Kind: Unsigned, Size: 2}:
		return convert[T](h, view.As[uint16](raw))
	case Type{Kind: Unsigned, Size: 4}:
		return convert[T](h, view.As[uint32](raw))
	case Type{Kind: Unsigned, Size: 8}:
		return convert[T](h, view.As[uint64](raw))
	case Type{Kind: Signed, Size: 1}:
		return convert[T](h, view.As[int8](raw))
	case Type{Kind: Signed, Size: 2}:
		return convert[T](h, view.As[int16](raw))
	case Type{Kind: Signed, Size: 4}:
		return convert[T](h, view.As[int32](raw))
	case Type{Kind: Signed, Size: 8}:
		return convert[T](h, view.As[int64](raw))
	case Type{Kind: Float, Size: 2}:
		return convert[T](h, widenHalves(view.As[uint16](raw)))
	case Type{Kind: Float, Size: 4}:
		return convert[T](h, view.As[float32](raw))
	case Type{Kind: Float, Size: 8}:
		return convert[T](h, view.As[float64](raw))
	}
	return convert[T](h, raw)
}

// Strings is [Numbers] for text, in the order stored. Bytes are taken as UTF-8.
func Strings(h Header, raw []byte) []string {
	if h.Type.Kind == Unicode {
		toHostOrder(raw, 4, h.Type.BigEndian)
	}
	var all []string
	for padded := range slices.Chunk(raw, h.Type.Size) {
		text := string(padded)
		if h.Type.Kind == Unicode {
			text = string(view.As[rune](padded))
		}
		all = append(all, strings.TrimRight(text, "\x00"))
	}
	return all
}

func toHostOrder(raw []byte, size int, bigEndian bool) {
	if hostIsBig := binary.NativeEndian.Uint16([]byte{0, 1}) == 1; bigEndian != hostIsBig {
		for value := range slices.Chunk(raw, size) {
			slices.Reverse(value)
		}
	}
}

func convert[To, From Number](h Header, from []From) []To {
	transposed := h.Fortran && len(h.Shape) > 1 && len(from) > 0
	if same, ok := any(from).([]To); ok && !transposed {
		return same
	}
	to := memory.Make[To](len(from))
	if !transposed {
		for k, v := range from {
			to[k] = To(v)
		}
		return to
	}
	// A band of rows stays in the cache while each column passes through it.
	const band = 64
	rows, cols := h.Shape[0], len(from)/h.Shape[0]
	for lo := 0; lo < rows; lo += band {
		for j := range cols {
			column := from[fortranIndex(j, h.Shape[1:])*rows:]
			for i := lo; i < min(lo+band, rows); i++ {
				to[i*cols+j] = To(column[i])
			}
		}
	}
	return to
}

// fortranIndex turns a row-major offset into a column-major one.
func fortranIndex(offset int, shape []int) (index int) {
	for _, n := range slices.Backward(shape) {
		index, offset = index*n+offset%n, offset/n
	}
	return index
}

// widenHalves moves each float16's fields to their places in a float32. The
// multiplication then corrects the exponent's bias, and normalises subnormals.
func widenHalves(halves []uint16) []float32 {
	const sign, exponent = 0x8000, 0x7c00
	wide := memory.Make[float32](len(halves))
	for k, half := range halves {
		bits := uint32(half&sign)<<16 | uint32(half&^sign)<<13
		if half&exponent == exponent {
			bits |= 0xff << 23
		}
		wide[k] = math.Float32frombits(bits) * 0x1p112
	}
	return wide
}
