package dataset

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/npy"
)

const zipMagic = "PK\x03\x04"

// archive is an open .npz file.
type archive struct {
	stopped func() error
	size    int64
	names   []string // of the arrays, in order
	members map[string]*zip.File
}

// readNpz reads the features in an archive, and their labels if it has them.
func readNpz(ctx context.Context, src source, o ReadOptions) (*Set, error) {
	a, err := openArchive(ctx, src, o.Memory)
	if err != nil {
		return nil, err
	}
	features, err := a.findFeatures(o.Like == nil)
	if err != nil {
		return nil, err
	}
	read := func(src source) (array, error) { return readArray(src, o.Memory) }
	x, err := withMember(a, features, read)
	if err != nil {
		return nil, err
	}
	labels, found := a.findLabels(features)
	if !found {
		return x.withoutLabels(features, o)
	}
	y, err := withMember(a, labels, read)
	if err != nil {
		return nil, err
	}
	return x.withLabels(y, quote(labels), o)
}

func openArchive(ctx context.Context, src source, budget int64) (*archive, error) {
	// A zip's directory is at its end, so a stream must be held whole.
	if src.whole == nil {
		content, err := io.ReadAll(io.LimitReader(src, budget/2+1))
		if err != nil {
			return nil, err
		}
		if err := memory.Check(2*float64(len(content)), budget); err != nil {
			return nil, fmt.Errorf("an archive in a stream %w", err)
		}
		src.whole, src.stored = bytes.NewReader(content), int64(len(content))
	}
	directory, err := zip.NewReader(src.whole, src.stored)
	if err != nil {
		return nil, fmt.Errorf("it is a damaged or truncated archive: %w", err)
	}
	a := &archive{stopped: ctx.Err, size: src.stored, members: map[string]*zip.File{}}
	for _, file := range directory.File {
		if name, isArray := strings.CutSuffix(file.Name, ".npy"); isArray && a.members[name] == nil {
			a.names, a.members[name] = append(a.names, name), file
		}
	}
	if a.names == nil {
		return nil, errors.New("it is a zip archive with no NumPy arrays; unpack it, or save a spreadsheet as CSV")
	}
	return a, nil
}

// findFeatures goes by name, and where there are only two arrays, by shape.
func (a *archive) findFeatures(training bool) (string, error) {
	named := slices.DeleteFunc(slices.Clone(a.names), func(name string) bool { return labelsNames(name) == nil })
	if len(named) > 1 {
		split := "test"
		if training {
			split = "train"
		}
		named = slices.DeleteFunc(named, func(name string) bool { return !strings.Contains(strings.ToLower(name), split) })
	} else if len(named) == 0 && len(a.names) <= 2 {
		first, err := withMember(a, a.names[0], func(src source) (npy.Header, error) { return npy.ReadHeader(src) })
		if len(first.Shape) < 2 {
			return a.names[len(a.names)-1], err
		}
		return a.names[0], err
	}
	if len(named) != 1 {
		return "", fmt.Errorf("it is unclear which of its arrays (%s) to read; name the features X and the labels y", quoteList(a.names))
	}
	return named[0], nil
}

func (a *archive) findLabels(features string) (name string, found bool) {
	candidates := labelsNames(features)
	if len(a.names) == 2 && (labelsNames(a.names[0]) == nil || labelsNames(a.names[1]) == nil) {
		candidates = a.names
	}
	for _, name := range candidates {
		if name != features && a.members[name] != nil {
			return name, true
		}
	}
	return "", false
}

// withMember opens one array for the length of one call to use.
func withMember[T any](a *archive, name string, use func(source) (T, error)) (result T, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("its array %s: %w", quote(name), err)
		}
	}()
	file := a.members[name]
	packed := int64(min(file.CompressedSize64, uint64(a.size)))
	if err := checkExpansion(float64(packed), float64(file.UncompressedSize64)); err != nil {
		return result, err
	}
	content, err := file.Open()
	if err != nil {
		return result, err
	}
	defer content.Close()
	guarded := &guardedReader{stopped: a.stopped, content: content, packed: func() int64 { return packed }}
	return use(source{Reader: bufio.NewReader(guarded), stored: packed})
}
