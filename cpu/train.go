package cpu

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// Train implements [device.Variant].
func (v *variant[T]) Train(ctx context.Context, rows *operand.Rows, groups [][]int32, gramCache *dual.GramCache) (device.Workspace, error) {
	w := &workspace[T]{variant: v, rows: rows, members: groups, gramCache: gramCache, setCaches: [2]*setCache[T]{{}, {}}, scratch: make([]*scratch[T], v.Threads)}
	if err := w.open(ctx); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// open cuts each group into strips and divides the memory. It packs the strips,
// unless the Gram cache has their products.
func (w *workspace[T]) open(ctx context.Context) error {
	defer w.work.Since("pack", time.Now())
	padded := 0
	w.groups = make([]group[T], len(w.members))
	for g, members := range w.members {
		w.groups[g] = group[T]{count: len(members), strips: make([]strip[T], numeric.CeilDiv(len(members), stripRows))}
		for k := range w.groups[g].strips {
			s := &w.groups[g].strips[k]
			s.rows = members[k*stripRows : min(len(members), (k+1)*stripRows)]
			w.strips = append(w.strips, s)
		}
		padded += numeric.RoundUp(len(members), w.Columns)
	}
	size, budget := int64(padded)*w.rowBytes(w.rows.Encoding)+w.rows.Size(), memory.Budget(w.Memory)
	if err := memory.Check(float64(size), budget); err != nil {
		return fmt.Errorf("packing %d rows of %d features %w", w.rows.Count, w.rows.Width, err)
	}
	w.shares = w.divideMemory(w.rows, budget-size)
	w.solvers = make([]*setSolver[T], w.submatrices)
	if w.gramCache != nil {
		if kept, ok := w.gramCache.Gram.(*gram[T]); ok && kept.rows.SameProducts(w.rows.Encoding) {
			return w.adopt(ctx, kept)
		}
		w.gramCache.Close()
	}
	if err := cmp.Or(w.mapNeighbours(ctx), w.reserveStrips(padded), w.openCache()); err != nil {
		return err
	}
	return w.packStrips(ctx)
}

func (w *workspace[T]) reserveStrips(padded int) error {
	if w.format.Layout != operand.Dense {
		return nil
	}
	depth := w.words(w.rows.Encoding)
	if err := w.packed.reserve(padded * depth); err != nil {
		return err
	}
	words := w.packed.values
	for _, s := range w.strips {
		n := numeric.RoundUp(len(s.rows), w.Columns) * depth
		s.words, words = words[:n:n], words[n:]
	}
	return nil
}

func (w *workspace[T]) packStrips(ctx context.Context) error {
	return parallel.For(ctx, w.threads, len(w.strips), func(worker, i int) {
		w.scratchOf(worker).packStrip(w.strips[i], w.strips[i].rows)
	})
}

func (w *workspace[T]) scratchOf(worker int) *scratch[T] {
	if w.scratch[worker] == nil {
		w.scratch[worker] = w.newScratch(w.rows)
	}
	s := w.scratch[worker]
	s.gram = w.gram
	return s
}
