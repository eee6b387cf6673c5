// Package npy reads and writes NumPy's .npy arrays. It allocates nothing on a
// header's word alone: the caller confirms the size, or supplies the bytes.
package npy

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Magic starts every .npy file.
const Magic = "\x93NUMPY"

// Kind is the letter by which NumPy knows a family of types.
type Kind byte

// The kinds that this package decodes.
const (
	Bool     Kind = 'b'
	Unsigned Kind = 'u'
	Signed   Kind = 'i'
	Float    Kind = 'f'
	Bytes    Kind = 'S'
	Unicode  Kind = 'U'
)

// Type is an array's dtype.
type Type struct {
	Kind      Kind
	Size      int // in bytes
	BigEndian bool
}

// IsText reports strings, as against numbers.
func (t Type) IsText() bool { return t.Kind == Bytes || t.Kind == Unicode }

// Header describes the values that follow it.
type Header struct {
	Type Type
	// Fortran says that the first index varies fastest.
	Fortran bool
	Shape   []int
}

// Count returns the number of values, as a float so that it cannot wrap around.
func (h Header) Count() float64 {
	if slices.Contains(h.Shape, 0) {
		return 0
	}
	count := 1.0
	for _, n := range h.Shape {
		count *= float64(n)
	}
	return count
}

// Size returns the bytes that the values take.
func (h Header) Size() float64 { return h.Count() * float64(h.Type.Size) }

// The header's text is a Python dictionary with these three keys.
var (
	descrField = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|])([biufSU])([1-9]\d{0,5})['"]`)
	orderField = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	shapeField = regexp.MustCompile(`['"]shape['"]\s*:\s*\(((?:\s*\d+L?\s*,)*(?:\s*\d+L?)?)\s*\)`)
	digits     = regexp.MustCompile(`\d+`)

	errHeader = errors.New("its NumPy header is damaged")
	errType   = errors.New("its NumPy type is not plain numbers or text; convert it with astype(float), or astype(str) for labels")
)

// ReadHeader reads a header of any version, and leaves r at the first value.
func ReadHeader(r io.Reader) (Header, error) {
	text, err := readHeaderText(r)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return Header{}, errors.New("it ends inside its NumPy header")
	} else if err != nil {
		return Header{}, err
	}
	const mostDimensions = 64
	order, shape := orderField.FindStringSubmatch(text), shapeField.FindStringSubmatch(text)
	if order == nil || shape == nil || strings.Count(shape[1], ",") > mostDimensions {
		return Header{}, errHeader
	}
	h := Header{Fortran: order[1] == "True"}
	for _, dim := range digits.FindAllString(shape[1], -1) {
		n, err := strconv.Atoi(dim)
		if err != nil {
			return Header{}, errHeader
		}
		h.Shape = append(h.Shape, n)
	}
	h.Type, err = parseType(text)
	return h, err
}

func readHeaderText(r io.Reader) (string, error) {
	var lead [len(Magic) + 2]byte
	if _, err := io.ReadFull(r, lead[:]); err != nil {
		return "", err
	}
	var length [4]byte
	lengthSize := len(length)
	switch version := lead[len(Magic)]; {
	case string(lead[:len(Magic)]) != Magic:
		return "", errors.New("it is not a NumPy array")
	case version == 1:
		lengthSize = 2
	case version != 2 && version != 3:
		return "", fmt.Errorf("its NumPy format version, %d, is unknown", version)
	}
	if _, err := io.ReadFull(r, length[:lengthSize]); err != nil {
		return "", err
	}
	// Only records need a header too long for version 1.
	size := binary.LittleEndian.Uint32(length[:])
	if size >= 1<<16 {
		return "", errHeader
	}
	text := make([]byte, size)
	_, err := io.ReadFull(r, text)
	return string(text), err
}

func parseType(text string) (Type, error) {
	descr := descrField.FindStringSubmatch(text)
	if descr == nil {
		return Type{}, errType
	}
	size, _ := strconv.Atoi(descr[3]) // at most six digits
	t := Type{Kind: Kind(descr[2][0]), Size: size, BigEndian: descr[1] == ">"}
	if t.Kind == Unicode {
		t.Size *= 4
	}
	sizes := map[Kind][]int{Bool: {1}, Unsigned: {1, 2, 4, 8}, Signed: {1, 2, 4, 8}, Float: {2, 4, 8}}
	if !t.IsText() && !slices.Contains(sizes[t.Kind], size) {
		return Type{}, errType
	}
	return t, nil
}
