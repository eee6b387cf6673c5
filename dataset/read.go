package dataset

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/svmgpu/svmgpu/internal/memory"
)

// bytesPerRow is about what a row costs beside its features, while it is read.
const bytesPerRow = 32

// Read loads a file, whose content decides its format and compression (gzip,
// bzip2 or zstd):
//
//   - IDX images become [Bytes] divided by 255, with labels from the file beside them;
//   - LIBSVM text becomes [Sparse];
//   - a table becomes a float64 [Dense].
//
// An error is one line that starts with the path, and gives the line, column and
// text of a bad value. If ctx ends, Read returns its error.
func Read(ctx context.Context, path string, o ReadOptions) (*Set, error) {
	if err := o.Validate(); err != nil {
		return nil, err
	}
	o.Memory = memory.Budget(o.Memory)
	set, err := withSource(ctx, path, func(src source) (*Set, error) {
		if startsWith(src.Reader, idxMagic) {
			return readIDX(ctx, path, src, o)
		}
		return readText(src, o)
	})
	if err == nil {
		return set, nil
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == path {
		err = pathErr.Err
	}
	return nil, fmt.Errorf("%s: %w", path, err)
}

func readText(src source, o ReadOptions) (*Set, error) {
	text := newBlockReader(src)
	head, err := text.next()
	if err != nil {
		return nil, err
	}
	if isLIBSVM(head, o.Like) {
		return readLIBSVM(head, text, o)
	}
	return readTable(head, text, o)
}
