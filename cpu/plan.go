package cpu

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
)

// planUpdates sorts a round's changes by group, into cached rows and rows to compute.
func (w *workspace[T]) planUpdates(ctx context.Context, active []*problem[T]) ([]*groupUpdate[T], error) {
	defer w.work.Since("plan", time.Now())
	var updates []*groupUpdate[T]
	byGroup := make([]*groupUpdate[T], len(w.groups))
	// Problems with similar groups change many of the same rows, which stay in L2 if they go together.
	active = slices.DeleteFunc(slices.Clone(active), func(p *problem[T]) bool { return len(p.changes.Index) == 0 && len(p.kept) == 0 })
	slices.SortStableFunc(active, func(a, b *problem[T]) int { return cmp.Compare(a.meanGroup, b.meanGroup) })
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
		w.collectFreeRows(active, byGroup)
	}
	err := parallel.For(ctx, w.threads, len(updates), func(worker, i int) {
		s := w.scratchOf(worker)
		if s.marks == nil {
			s.marks = make([]mark, w.rows.Count)
		}
		if updates[i].blockRows = w.blockRows(); w.near != nil {
			updates[i].listInOrder(s.marks, w.near)
		}
		updates[i].plan(s.marks)
	})
	if err != nil {
		return nil, err
	}
	// Slots are assigned on one thread, in a fixed order. Which rows are cached decides the order of the
	// sums, and so their rounding, which must not depend on the threads.
	for _, u := range updates {
		u.slots = make([]int, len(u.missing))
		for k, row := range u.missing {
			u.slots[k] = noSlot
			if u.cacheable[k] && u.cache.pageSize > 0 {
				u.slots[k] = w.arena.admit(&u.cache, row)
			}
		}
	}
	return updates, nil
}

// collectFreeRows gives each update the free rows of the problems that hold its group. It counts the active
// problems, and the sources of warm starts even if they have finished.
func (w *workspace[T]) collectFreeRows(active []*problem[T], byGroup []*groupUpdate[T]) {
	want := func(problems []*problem[T], isSource bool) {
		for _, p := range problems {
			for _, g := range p.Groups {
				if u := byGroup[g]; u != nil && p.IsSource == isSource {
					u.freeRows = append(u.freeRows, p.free)
				}
			}
		}
	}
	want(w.problems, true)
	want(active, false)
}

func meanOf(groups []int) (mean float64) {
	for _, g := range groups {
		mean += float64(g)
	}
	return mean / float64(len(groups))
}

// listFree sets p.free. It scans all the variables unless p.kept is known to list the free ones.
func (p *problem[T]) listFree() {
	p.free = p.free[:0]
	if !p.unkeptFree && len(p.kept) > 0 {
		for _, v := range p.kept {
			p.free = append(p.free, p.row(v))
		}
		return
	}
	p.unkeptFree = false
	for v, beta := range p.Beta {
		if beta != 0 && p.Free(v) {
			p.free, p.unkeptFree = append(p.free, p.row(int32(v))), p.unkeptFree || !p.taken[v]
		}
	}
}

// mark is what plan notes about a row.
type mark struct {
	free    bool
	missing int32 // its index among the missing rows, plus one
	slot    int   // its slot in the cache, plus one
}

// listInOrder lists the changed rows as missing, with neighbours together, and finds the cells near each block.
func (u *groupUpdate[T]) listInOrder(marks []mark, near *nearMap) {
	for i := range u.targets {
		u.missing = append(u.missing, u.targets[i].changes.Index...)
	}
	slices.SortFunc(u.missing, func(a, b int32) int { return int(near.position[a] - near.position[b]) })
	u.missing = slices.Compact(u.missing)
	u.cacheable, u.blockRows = make([]bool, len(u.missing)), nearBlockRows
	for k, row := range u.missing {
		marks[row].missing = int32(k + 1)
	}
	for rows := range slices.Chunk(u.missing, u.blockRows) {
		u.near = append(u.near, near.around(rows))
	}
}

// plan sorts the targets' changes into cache hits and missing rows, and evicts the rows that are no longer
// free. marks has an entry for every row, and is all zero before and after.
func (u *groupUpdate[T]) plan(marks []mark) {
	for _, rows := range u.freeRows {
		for _, row := range rows {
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
				u.missing, u.cacheable = append(u.missing, row), append(u.cacheable, marks[row].free && !t.skipCache)
				marks[row].missing = int32(len(u.missing))
			}
			u.byBlock = addTerm(u.byBlock, u.blockRows, i, int(marks[row].missing-1), t.changes.Coef[k])
		}
		t.hits = u.hits[first:]
	}
	u.cache.evict(func(row int32) bool {
		marks[row].slot = 0
		return marks[row].free
	})
	for _, rows := range u.freeRows {
		for _, row := range rows {
			marks[row] = mark{}
		}
	}
	for _, row := range u.missing {
		marks[row] = mark{}
	}
}
