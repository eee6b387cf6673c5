package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/view"
)

// Write writes a little-endian, row-major array, as numpy.save does.
func Write[T Number](w io.Writer, data []T, shape []int) error {
	if _, err := w.Write(encodeHeader(typeOf[T](), shape)); err != nil {
		return err
	}
	// Chunks bound the copy that encoding/binary makes.
	for chunk := range slices.Chunk(data, 1<<15) {
		if err := binary.Write(w, binary.LittleEndian, chunk); err != nil {
			return err
		}
	}
	return nil
}

// Read reads what [Write] wrote for the given type and shape, and nothing else,
// from r, which holds size bytes.
func Read[T Number](r io.Reader, size int64, shape []int) ([]T, error) {
	h := Header{Type: typeOf[T](), Shape: shape}
	want := encodeHeader(h.Type, shape)
	room := size - int64(len(want))
	if slices.ContainsFunc(shape, func(n int) bool { return n < 0 }) || h.Size() != float64(room) {
		return nil, fmt.Errorf("%d bytes are not an array of shape %v", size, shape)
	}
	header := make([]byte, len(want))
	if _, err := io.ReadFull(r, header); err != nil {
		return nil, err
	}
	if !slices.Equal(header, want) {
		return nil, errors.New("the header gives the wrong type or shape")
	}
	data := memory.Make[T](int(h.Count()))
	raw := view.As[byte](data)
	if _, err := io.ReadFull(r, raw); err != nil {
		return nil, err
	}
	toHostOrder(raw, h.Type.Size, h.Type.BigEndian)
	return data, nil
}

// typeOf relies on the names of Go's types starting with NumPy's letters.
func typeOf[T Number]() Type {
	return Type{Kind: Kind(fmt.Sprintf("%T", T(0))[0]), Size: view.Size[T]()}
}

// encodeHeader returns a version 1.0 header, padded so that the values are aligned.
func encodeHeader(t Type, shape []int) []byte {
	const lead, alignment = len(Magic) + 4, 64
	order := '<'
	if t.Size == 1 {
		order = '|'
	}
	dims := strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", ", ")
	if len(shape) == 1 {
		dims += ","
	}
	text := fmt.Sprintf("{'descr': '%c%c%d', 'fortran_order': False, 'shape': (%s), }", order, t.Kind, t.Size, dims)
	length := (lead+len(text)+alignment)/alignment*alignment - lead
	header := binary.LittleEndian.AppendUint16([]byte(Magic+"\x01\x00"), uint16(length))
	return fmt.Appendf(header, "%-*s\n", length-1, text)
}
