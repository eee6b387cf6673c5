package dataset

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/svmgpu/svmgpu/internal/memory"
)

// An IDX file is two zero bytes, a type code, the number of dimensions, each
// dimension as a big-endian uint32, and then the values.
const (
	idxMagic        = "\x00\x00"
	idxUnsignedByte = 0x08
)

// idxArray is an IDX file with all but its first dimension flattened.
type idxArray struct {
	rank, rows, cols int
	data             []uint8
}

// readIDX reads the images in src, and the labels that lie beside path.
func readIDX(ctx context.Context, path string, src source, o ReadOptions) (*Set, error) {
	if err := o.refuseTableOptions("an IDX file"); err != nil {
		return nil, err
	}
	images, err := readIDXArray(src, o.Memory)
	if err != nil {
		return nil, err
	}
	if images.rank == 1 {
		return nil, errors.New("this IDX file holds labels; give the images file, which finds them beside it")
	}
	if err := o.checkWidth(images.cols); err != nil {
		return nil, err
	}
	if err := memory.Check(float64(images.rows)*float64(images.cols+bytesPerRow), o.Memory); err != nil {
		return nil, fmt.Errorf("the data %w", err)
	}
	scale := slices.Repeat([]float64{1.0 / 255}, images.rows)
	set := &Set{X: &Bytes{Rows: images.rows, Cols: images.cols, Data: images.data, Scale: scale}}

	labelsPath, err := findIDXLabels(path)
	if err != nil {
		if o.Like != nil {
			return set, nil
		}
		return nil, err
	}
	labels, err := withSource(ctx, labelsPath, func(src source) (idxArray, error) { return readIDXArray(src, o.Memory) })
	if err != nil {
		return nil, fmt.Errorf("its labels file %s: %w", labelsPath, err)
	}
	if labels.cols != 1 || labels.rows != images.rows {
		return nil, fmt.Errorf("it has %d images, and %s has %d labels", images.rows, labelsPath, len(labels.data))
	}
	set.Labels = NumericLabels(labels.data)
	return set, nil
}

// LabelsFile returns the file beside path from which [Read] would take labels, or
// "" if there is none. It goes by names, and opens nothing.
func LabelsFile(path string) string {
	labels, _ := findIDXLabels(path)
	return labels
}

var idxImagesName = regexp.MustCompile(`images([-._])idx\d`)

// findIDXLabels looks beside an images file, under any compression.
func findIDXLabels(imagesPath string) (string, error) {
	dir, name := filepath.Split(imagesPath)
	if !idxImagesName.MatchString(name) {
		return "", errors.New(`cannot find its labels: an IDX file needs "images-idx3" in its name, and a file beside it with "labels-idx1" in that place`)
	}
	expected := dir + idxImagesName.ReplaceAllString(name, "labels${1}idx1")
	suffixes := []string{"", ".gz", ".bz2", ".zst"}
	own := filepath.Ext(expected)
	if !slices.Contains(suffixes, own) {
		own = ""
	}
	for _, suffix := range append([]string{own}, suffixes...) {
		path := strings.TrimSuffix(expected, own) + suffix
		if _, err := os.Stat(path); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("its labels file %s is missing", expected)
}

func readIDXArray(src source, budget int64) (idxArray, error) {
	array, err := readIDXHeader(src, budget)
	if err != nil {
		return idxArray{}, err
	}
	// Believe the header only as far as the file's size makes likely. That is one
	// allocation for real images; past it, the buffer grows as data arrives.
	const likelyRatio, leastStep = 16, 1 << 16
	claimed := array.rows * array.cols
	for len(array.data) < claimed {
		have := len(array.data)
		grown := memory.Make[uint8](int(min(int64(claimed), max(likelyRatio*src.stored, 2*int64(have), leastStep))))
		copy(grown, array.data)
		array.data = grown
		if n, err := io.ReadFull(src, grown[have:]); endedEarly(err) {
			return idxArray{}, fmt.Errorf("the IDX header claims %d values, and the file holds %d; it is truncated", claimed, have+n)
		} else if err != nil {
			return idxArray{}, err
		}
	}
	// Reading to the end also verifies a compressed file's checksum.
	if _, err := src.ReadByte(); err == nil {
		return idxArray{}, fmt.Errorf("the IDX header claims %d values, and the file holds more", claimed)
	} else if !errors.Is(err, io.EOF) {
		return idxArray{}, err
	}
	return array, nil
}

func readIDXHeader(src source, budget int64) (idxArray, error) {
	field := func(into any) error {
		err := binary.Read(src, binary.BigEndian, into)
		if endedEarly(err) {
			return errors.New("the file ends inside its IDX header")
		}
		return err
	}
	var head struct {
		Magic      [2]byte
		Type, Rank uint8
	}
	if err := field(&head); err != nil {
		return idxArray{}, err
	}
	if string(head.Magic[:]) != idxMagic || head.Type != idxUnsignedByte || head.Rank == 0 {
		return idxArray{}, errors.New("it is not an IDX file of unsigned bytes")
	}
	dims := make([]uint32, head.Rank)
	if err := field(dims); err != nil {
		return idxArray{}, err
	}
	rows, cols := float64(dims[0]), 1.0
	for _, dim := range dims[1:] {
		cols *= float64(dim)
	}
	if slices.Contains(dims, 0) || rows > MaxRows || cols > MaxCols {
		return idxArray{}, fmt.Errorf("the IDX header claims the impossible shape %v", dims)
	}
	if err := memory.Check(rows*cols, budget); err != nil {
		return idxArray{}, fmt.Errorf("the IDX header claims the shape %v, which %w", dims, err)
	}
	return idxArray{rank: len(dims), rows: int(rows), cols: int(cols)}, nil
}
