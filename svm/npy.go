package svm

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// This file handles only the .npy arrays that a model holds. Their type and
// shape are known before they are read, so a header is compared, never parsed,
// and nothing is allocated until the array's size has been confirmed.

// element is a type that a model's arrays hold.
type element interface {
	uint8 | int32 | int64 | float32 | float64
}

// npyChunk is how many elements are converted at a time, which bounds the copy
// that encoding/binary makes.
const npyChunk = 1 << 15

// npyHeader returns the version 1.0 header of a little-endian, row-major array
// of one or two dimensions, padded as NumPy pads it.
func npyHeader[T element](shape []int) []byte {
	var descr string
	switch any(T(0)).(type) {
	case uint8:
		descr = "|u1"
	case int32:
		descr = "<i4"
	case int64:
		descr = "<i8"
	case float32:
		descr = "<f4"
	case float64:
		descr = "<f8"
	}
	dims := fmt.Sprintf("%d,", shape[0])
	if len(shape) == 2 {
		dims += fmt.Sprintf(" %d", shape[1])
	}
	const magic, size = "\x93NUMPY\x01\x00", 128
	const textSize = size - len(magic) - 2
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", descr, dims)
	header := binary.LittleEndian.AppendUint16([]byte(magic), uint16(textSize))
	return fmt.Appendf(header, "%-*s\n", textSize-1, text)
}

func writeNpy[T element](w io.Writer, data []T, shape []int) error {
	if _, err := w.Write(npyHeader[T](shape)); err != nil {
		return err
	}
	for chunk := range slices.Chunk(data, npyChunk) {
		if err := binary.Write(w, binary.LittleEndian, chunk); err != nil {
			return err
		}
	}
	return nil
}

// readNpy reads an array of the given shape from r, which holds size bytes.
func readNpy[T element](r io.Reader, size int64, shape []int) ([]T, error) {
	want := npyHeader[T](shape)
	room, width := size-int64(len(want)), int64(binary.Size(T(0)))
	count := int64(1)
	for _, n := range shape {
		if n < 0 || n > 0 && count > room/int64(n) {
			return nil, fmt.Errorf("%d bytes cannot hold an array of shape %v", size, shape)
		}
		count *= int64(n)
	}
	if count*width != room {
		return nil, fmt.Errorf("%d bytes are not an array of shape %v", size, shape)
	}
	header := make([]byte, len(want))
	if _, err := io.ReadFull(r, header); err != nil {
		return nil, err
	}
	if !bytes.Equal(header, want) {
		return nil, errors.New("the header gives the wrong type or shape")
	}
	data := make([]T, count)
	for chunk := range slices.Chunk(data, npyChunk) {
		if err := binary.Read(r, binary.LittleEndian, chunk); err != nil {
			return nil, err
		}
	}
	return data, nil
}
