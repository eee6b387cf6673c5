package cpu

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
)

// submatrix is the kernel values of a working set among themselves. Its rows are padded
// with zeros to a whole panel.
type submatrix[T simd.Float] struct {
	region[T]
	stride   int
	rows     []int32
	strips   []strip[T]
	computed atomic.Int64
}

// submatrixStride leaves room for a micro-kernel's full width of output to start at the last column.
func (v *variant[T]) submatrixStride(size int) int {
	return blockStride[T](size + max(v.Columns, v.GatherWidth))
}

// submatrixValues includes room to write a whole last panel of rows, and to read a whole strip.
func (v *variant[T]) submatrixValues(size int) int {
	return (size+v.Rows)*v.submatrixStride(size) + stripRows
}

// fillSubmatrix computes t for a working set. The values among the kept variables, which come first, are
// copied from p.saved if it has them. The other columns are computed strip by strip, down to the diagonal,
// and then mirrored below it.
func (w *workspace[T]) fillSubmatrix(ctx context.Context, t *submatrix[T], c threadRange, p *problem[T], set []int32) error {
	size, old := len(set), len(p.kept)
	if len(p.saved) == 0 {
		old = 0
	}
	t.stride = w.submatrixStride(size)
	if len(t.values) < w.submatrixValues(size) {
		const headroom = 4 // so that a growing set seldom reserves again
		if err := t.reserve(w.submatrixValues(min(headroom*size, len(p.Beta), w.limits.Size))); err != nil {
			return err
		}
	}
	t.rows = resize(t.rows, size)
	for index, v := range set {
		t.rows[index] = p.row(v)
	}
	added := size - old
	strips := numeric.CeilDiv(added, stripRows)
	t.strips = append(t.strips, make([]strip[T], max(0, strips-len(t.strips)))...)
	err := parallel.Ranges(ctx, c.threads, added, stripRows, func(worker, lo, hi int) {
		w.scratchOf(c.first+worker).packStrip(&t.strips[lo/stripRows], t.rows[old+lo:old+hi])
	})
	if err != nil {
		return err
	}
	rows := w.blockRows() / 2
	err = parallel.Ranges(ctx, c.threads, size, rows, func(worker, lo, hi int) {
		s := w.scratchOf(c.first + worker)
		s.packBlock(&s.left, t.rows[lo:hi])
		var near cellSet
		if w.near != nil {
			near = w.near.around(t.rows[lo:hi])
		}
		for k := max(0, lo-old) / stripRows; k < strips; k++ {
			if columns := t.strips[k].rows; near != nil && !slices.ContainsFunc(columns, func(row int32) bool { return near.has(w.near.cell(row)) }) {
				for r := lo; r < hi; r++ {
					clear(t.values[r*t.stride+old+k*stripRows:][:len(columns)])
				}
				continue
			}
			t.computed.Add(int64((hi - lo) * len(t.strips[k].rows)))
			s.kernelValues(&s.left, &t.strips[k], t.values[lo*t.stride+old+k*stripRows:], t.stride)
		}
		for r := lo; r < hi; r++ {
			row := t.values[r*t.stride:][:numeric.RoundUp(size, w.Columns)]
			clear(row[size:])
			if r < old {
				copy(row, p.saved[r*old:][:old])
			}
		}
	})
	if err != nil {
		return err
	}
	return parallel.Ranges(ctx, c.threads, added, stripRows/2, func(_, lo, hi int) {
		w.transpose(t.values[(old+lo)*t.stride:], t.stride, t.values[old+lo:], t.stride, old+lo/stripRows*stripRows, hi-lo)
	})
}
