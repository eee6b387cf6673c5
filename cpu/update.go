package cpu

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
)

// groupUpdate is how one round's changes reach the gradients of one group's rows.
type groupUpdate[T simd.Float] struct {
	*group[T]
	targets []target[T]
	// missing are the distinct changed rows with no cache entry, in blocks.
	missing []int32
	worthy  []bool // is free in some problem, and so worth an entry
	slots   []int
	runs    [][]run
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
	updates, err := w.planUpdates(ctx, active)
	if err != nil {
		return err
	}
	defer w.work.Since("update", time.Now())
	for _, u := range updates {
		values := int64(len(u.missing)) * int64(u.count)
		w.countValues(values)
		w.demand += values
	}
	parts := cutUpdates(updates, w.threads)
	return parallel.For(ctx, w.threads, len(parts), func(worker, i int) {
		w.updateStrips(ctx, w.scratchOf(worker), parts[i].groupUpdate, parts[i].lo, parts[i].hi)
	})
}

// part is one thread's task: the strips lo to hi of a group.
type part[T simd.Float] struct {
	*groupUpdate[T]
	lo, hi int
}

// cutUpdates makes few parts, since each packs the missing rows anew, and makes the
// last ones small, so that the threads finish together.
func cutUpdates[T simd.Float](updates []*groupUpdate[T], threads int) (parts []part[T]) {
	const leastStrips, mostStrips = 4, 32 // whose packed rows stay in the last cache between blocks
	left := 0
	for _, u := range updates {
		left += len(u.strips)
	}
	least := min(leastStrips, ceilDiv(left, 2*threads))
	for _, u := range updates {
		for lo := 0; lo < len(u.strips); {
			size := min(max(least, left/(2*threads-1)), mostStrips, len(u.strips)-lo)
			parts = append(parts, part[T]{u, lo, lo + size})
			lo, left = lo+size, left-size
		}
	}
	return parts
}

func (w *workspace[T]) planUpdates(ctx context.Context, active []*problem[T]) ([]*groupUpdate[T], error) {
	defer w.work.Since("plan", time.Now())
	var updates []*groupUpdate[T]
	byGroup := make([]*groupUpdate[T], len(w.groups))
	// Problems with like groups change like rows, which then stay in the L2 cache.
	active = slices.Clone(active)
	slices.SortStableFunc(active, func(a, b *problem[T]) int { return cmp.Compare(a.meanGroup(), b.meanGroup()) })
	for _, p := range active {
		first := 0
		for _, g := range p.Groups {
			if byGroup[g] == nil {
				byGroup[g] = &groupUpdate[T]{group: &w.groups[g]}
				updates = append(updates, byGroup[g])
			}
			byGroup[g].targets = append(byGroup[g].targets, target[T]{problem: p, first: first})
			first += len(w.members[g])
		}
	}
	if len(w.arena.values) > 0 {
		if err := parallel.For(ctx, w.threads, len(active), func(_, i int) { active[i].listFree() }); err != nil {
			return nil, err
		}
	}
	err := parallel.For(ctx, w.threads, len(updates), func(worker, i int) {
		s := w.scratchOf(worker)
		if s.marks == nil {
			s.marks = make([]mark, w.rows.Count)
		}
		updates[i].plan(s.marks, w.blockRows())
	})
	if err != nil {
		return nil, err
	}
	// In one fixed order, since who finds the cache full affects the rounding.
	for _, u := range updates {
		u.slots = make([]int, len(u.missing))
		for k, row := range u.missing {
			u.slots[k] = noSlot
			if u.worthy[k] && u.cache.pageSize > 0 {
				u.slots[k] = w.arena.admit(&u.cache, row)
			}
		}
	}
	return updates, nil
}

func (p *problem[T]) meanGroup() (mean float64) {
	for _, g := range p.Groups {
		mean += float64(g)
	}
	return mean / float64(len(p.Groups))
}

func (p *problem[T]) listFree() {
	p.free = p.free[:0]
	if !p.strays && len(p.kept) > 0 {
		for _, v := range p.kept {
			p.free = append(p.free, p.row(v))
		}
		return
	}
	for v := range p.Beta {
		if p.Free(v) {
			p.free = append(p.free, p.row(int32(v)))
		}
	}
}

// mark is what plan notes about a row.
type mark struct {
	free    bool
	missing int32 // its place among the missing rows, plus one
	slot    int   // in the cache, plus one
}

// plan sorts the changes into hits and runs. marks has an entry for every row, and
// is zero before and after.
func (u *groupUpdate[T]) plan(marks []mark, blockRows int) {
	for _, t := range u.targets {
		for _, row := range t.free {
			marks[row].free = true
		}
	}
	for row, slot := range u.cache.slots {
		marks[row].slot = slot + 1
	}
	u.hits = u.hits[:0]
	for i := range u.targets {
		t, first := &u.targets[i], len(u.hits)
		for k, row := range t.changes.Index {
			if slot := marks[row].slot; slot > 0 {
				u.hits = append(u.hits, simd.Term{Offset: slot - 1, Weight: t.changes.Coef[k]})
				continue
			}
			if marks[row].missing == 0 {
				u.missing, u.worthy = append(u.missing, row), append(u.worthy, marks[row].free)
				marks[row].missing = int32(len(u.missing))
			}
			u.runs = addTerm(u.runs, blockRows, i, int(marks[row].missing-1), t.changes.Coef[k])
		}
		t.hits = u.hits[first:]
	}
	u.cache.evict(func(row int32) bool {
		marks[row].slot = 0
		return marks[row].free
	})
	for _, t := range u.targets {
		for _, row := range t.free {
			marks[row] = mark{}
		}
	}
	for _, row := range u.missing {
		marks[row] = mark{}
	}
}

// updateStrips updates the group's strips lo to hi. The hits come first, because a
// missing row may take the slot of one that is read for the last time.
func (w *workspace[T]) updateStrips(ctx context.Context, s *scratch[T], u *groupUpdate[T], lo, hi int) {
	add := func(t *target[T], at int, values []T, terms []simd.Term) {
		count := len(u.strips[at].rows)
		for first := t.first + at*stripRows; first < len(t.Gradient); first += len(t.rows) { // and its twins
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
	for b := 0; b < len(u.runs) && ctx.Err() == nil; b++ {
		first, end := b*w.blockRows(), min((b+1)*w.blockRows(), len(u.missing))
		s.packBlock(&s.left, u.missing[first:end])
		for at := lo; at < hi; at++ {
			s.kernelValues(&s.left, &u.strips[at], s.values, stripRows)
			for _, run := range u.runs[b] {
				add(&u.targets[run.target], at, s.values, run.terms)
			}
			for r, slot := range u.slots[first:end] {
				if slot != noSlot {
					copy(w.arena.values[slot+at*stripStep:][:stripRows], s.values[r*stripRows:])
				}
			}
		}
	}
}
