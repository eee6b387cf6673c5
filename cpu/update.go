package cpu

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
)

// groupUpdate is how one round's changes reach the gradients of one group's rows.
type groupUpdate[T simd.Float] struct {
	*group[T]
	targets  []target[T]
	freeRows [][]int32 // each problem's free rows, which are worth a cache entry
	// missing are the distinct changed rows with no cache entry, in blocks.
	missing   []int32
	cacheable []bool          // for each missing row, whether it should be cached
	slots     []int           // for each missing row, its new slot or noSlot
	byBlock   [][]targetTerms // for each block of missing rows, what the targets add from it
	blockRows int
	near      []cellSet // for each block, the cells that it affects; nil without a nearMap
}

// target is a problem that holds the group.
type target[T simd.Float] struct {
	*problem[T]
	first int         // the variable of the group's first row
	hits  []simd.Term // its changes whose rows are cached
}

// update adds K × the changes to the problems' gradients. It goes group by group,
// so that each kernel value is computed once for all of them.
func (w *workspace[T]) update(ctx context.Context, active []*problem[T]) error {
	if !slices.ContainsFunc(active, func(p *problem[T]) bool { return len(p.changes.Index) > 0 }) {
		return nil
	}
	updates, err := w.planUpdates(ctx, active)
	if err != nil {
		return err
	}
	defer w.work.Since("update", time.Now())
	var values atomic.Int64
	parts := partitionUpdates(updates, w.threads)
	err = parallel.For(ctx, w.threads, len(parts), func(worker, i int) {
		values.Add(w.updateStrips(ctx, w.scratchOf(worker), parts[i].groupUpdate, parts[i].lo, parts[i].hi))
	})
	w.countValues(values.Load())
	w.demand += values.Load()
	return err
}

// updateTask is one thread's task: the strips lo to hi of a group.
type updateTask[T simd.Float] struct {
	*groupUpdate[T]
	lo, hi int
}

// partitionUpdates divides the updates into tasks. It makes few, since each packs the missing rows again, and
// makes the last ones small, so that the threads finish together.
func partitionUpdates[T simd.Float](updates []*groupUpdate[T], threads int) (parts []updateTask[T]) {
	// Fewer strips would not repay the packing; more would not stay in the last-level cache between blocks.
	const leastStrips, mostStrips = 4, 32
	left := 0
	for _, u := range updates {
		left += len(u.strips)
	}
	least := min(leastStrips, numeric.CeilDiv(left, 2*threads))
	for _, u := range updates {
		for lo := 0; lo < len(u.strips); {
			size := min(max(least, left/(2*threads-1)), mostStrips, len(u.strips)-lo)
			parts = append(parts, updateTask[T]{u, lo, lo + size})
			lo, left = lo+size, left-size
		}
	}
	return parts
}

// updateStrips updates the gradients of the group's strips lo to hi, and counts the kernel values that it
// computed. The cache hits come first, because a
// missing row may overwrite the slot of a hit that has just been evicted.
func (w *workspace[T]) updateStrips(ctx context.Context, s *scratch[T], u *groupUpdate[T], lo, hi int) (values int64) {
	add := func(t *target[T], at int, values []T, terms []simd.Term) {
		count := len(u.strips[at].rows)
		for first := t.first + at*stripRows; first < len(t.Gradient); first += len(t.rows) { // twice if Doubled
			w.accumulate(t.Gradient[first:first+count], values, terms, s.spare)
		}
	}
	for at := lo; at < hi; at++ {
		for i := range u.targets {
			if t := &u.targets[i]; len(t.hits) > 0 {
				add(t, at, w.arena.values[at*stripStep:], t.hits)
			}
		}
	}
	for b := 0; b < len(u.byBlock) && ctx.Err() == nil; b++ {
		first, end, packed := b*u.blockRows, min((b+1)*u.blockRows, len(u.missing)), false
		for at := lo; at < hi; at++ {
			if u.near != nil && !u.near[b].has(u.strips[at].cell) {
				continue
			}
			if !packed {
				s.packBlock(&s.left, u.missing[first:end])
				packed = true
			}
			values += int64((end - first) * len(u.strips[at].rows))
			s.kernelValues(&s.left, &u.strips[at], s.values, stripRows)
			for _, t := range u.byBlock[b] {
				add(&u.targets[t.target], at, s.values, t.terms)
			}
			for r, slot := range u.slots[first:end] {
				if slot != noSlot {
					copy(w.arena.values[slot+at*stripStep:][:stripRows], s.values[r*stripRows:])
				}
			}
		}
	}
	return values
}

// updateFromSubmatrix is update for a problem that is its own working set, and so has all its kernel values at
// hand. beta is the set's new β.
func (w *workspace[T]) updateFromSubmatrix(s *setSolver[T], p *problem[T], beta, spare []float64) {
	s.terms, s.sums = s.terms[:0], resize(s.sums, len(s.set))
	for index, v := range s.set {
		if change := beta[index] - p.Beta[v]; change != 0 {
			s.terms = append(s.terms, simd.Term{Offset: index * s.submatrix.stride, Weight: change})
		}
	}
	clear(s.sums)
	for first := 0; first < len(s.set); first += stripRows {
		w.accumulate(s.sums[first:min(first+stripRows, len(s.set))], s.submatrix.values[first:], s.terms, spare)
	}
	for index, v := range s.set {
		p.Gradient[v] += s.sums[index]
	}
}
