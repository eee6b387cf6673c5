package dataset

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// source is an open file's content, unpacked if the file is compressed.
type source struct {
	*bufio.Reader
	// stored is the size on disk, or 0 for a pipe.
	stored int64
}

// withSource opens a file for the length of one call to use.
func withSource[T any](ctx context.Context, path string, use func(source) (T, error)) (result T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return result, err
	}
	defer file.Close()
	// Closing the file is what ends a read that waits on a pipe.
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	info, err := file.Stat()
	if err != nil {
		return result, err
	}
	content, err := unpack(bufio.NewReaderSize(file, 1<<16))
	if err != nil {
		return result, explainCut(err)
	}
	defer content.Close()
	return use(source{Reader: bufio.NewReader(guardedReader{ctx.Err, content}), stored: info.Size()})
}

// unpack recognises compression by its magic bytes.
func unpack(file *bufio.Reader) (io.ReadCloser, error) {
	// zstdWindow is the most that the zstd command accepts unless told otherwise.
	const zstdWindow = 128 << 20
	switch {
	case startsWith(file, "\x1f\x8b"):
		return gzip.NewReader(file)
	case startsWith(file, "BZh"):
		return io.NopCloser(bzip2.NewReader(file)), nil
	case startsWith(file, "\x28\xb5\x2f\xfd"):
		decoder, err := zstd.NewReader(file, zstd.WithDecoderMaxWindow(zstdWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	return io.NopCloser(file), nil
}

func startsWith(r *bufio.Reader, magic string) bool {
	// An error here comes back on the next read.
	head, _ := r.Peek(len(magic))
	return bytes.Equal(head, []byte(magic))
}

// guardedReader stops when its context ends, and keeps a truncated archive from
// passing for the short last read that io.ReadFull reports with the same error.
type guardedReader struct {
	stopped func() error
	content io.Reader
}

func (r guardedReader) Read(p []byte) (int, error) {
	if err := r.stopped(); err != nil {
		return 0, err
	}
	n, err := r.content.Read(p)
	return n, explainCut(err)
}

func explainCut(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the compressed data ends early; the file is truncated")
	}
	return err
}

// endedEarly reports that io.ReadFull reached the end of an intact source.
func endedEarly(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}
