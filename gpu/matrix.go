//go:build cuda

package gpu

import (
	"context"
	"fmt"
	"time"

	"gorgonia.org/cu"

	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/view"
)

// pitch returns the bytes in an encoded row on the device.
func pitch(e *operand.Encoding) int {
	if e.Precision == operand.Int8 {
		return roundUp(e.Width, slab)
	}
	return roundUp(e.Width*e.Precision.ValueSize(), slab)
}

// matrixBytes returns the device memory for each row of a matrix.
func matrixBytes(e *operand.Encoding) int { return pitch(e) + 2*e.Precision.ValueSize() }

func (c *client) newMatrix(e *operand.Encoding, count int) matrix {
	if pitch(e) > stageBytes {
		c.fail(fmt.Errorf("%d columns in use are too many for the cuda backend", e.Width))
	}
	return matrix{rows: c.alloc(count * pitch(e)), terms: c.alloc(count * 2 * e.Precision.ValueSize())}
}

func newProduct(e *operand.Encoding, a, b matrix) product {
	return product{a, b, int64(pitch(e)), int64(e.Kernel.Kind), int64(e.Kernel.Degree)}
}

// uploadRows encodes count rows, from first on, straight into the staging memory
// and queues them for m, so that encoding overlaps with the transfer.
func (v *variant) uploadRows(ctx context.Context, c *client, m matrix, rows *operand.Rows, first, count int) {
	defer c.work.Since("upload", time.Now())
	if v.precision.Wide() {
		sendRows[float64](ctx, c, m, rows, first, count)
	} else {
		sendRows[float32](ctx, c, m, rows, first, count)
	}
	if v.split {
		const threads = 256
		c.launch("split_rows", grid{x: ceilDiv(count*warp, threads)}, threads,
			m.rows, m.terms, cu.DevicePtr(count), cu.DevicePtr(pitch(rows.Encoding)))
	}
}

func sendRows[T float32 | float64](ctx context.Context, c *client, m matrix, rows *operand.Rows, first, count int) {
	size := pitch(rows.Encoding)
	c.send(ctx, m.rows, count, size, func(at int, out []byte) {
		buf := rows.X.NewBuffer()
		for i := first + at; len(out) > 0; i, out = i+1, out[size:] {
			if rows.Precision == operand.Int8 {
				clear(out[copy(out, rows.Bytes(i)):size])
			} else {
				operand.Floats(rows, i, buf, view.As[T](out[:size]))
			}
		}
	})
	c.send(ctx, m.terms, count, view.Size[[2]T](), func(at int, out []byte) {
		terms := view.As[[2]T](out)
		for k := range terms {
			scale, offset := rows.Terms(first + at + k)
			terms[k] = [2]T{T(scale), T(offset)}
		}
	})
}
