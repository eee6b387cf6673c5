package cpu

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/shortlist"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/device"
)

// setSolver is the memory for optimising one working set at a time.
type setSolver[T simd.Float] struct {
	lists     [][4]shortlist.List
	set       []int32 // variables
	submatrix submatrix[T]
	smo       smo[T]
	descent   descent[T]
	terms     []simd.Term // scratch for updateFromSubmatrix
	sums      []float64
	demand    int64            // this solver's part of workspace.demand
	spent     [3]time.Duration // in selection, submatrices and steps
}

// optimise runs the first part of a round: it picks and solves each problem's
// working set, and leaves the changes for update. With fewer problems than threads,
// the spare threads help to select the sets and to compute their submatrices.
func (w *workspace[T]) optimise(ctx context.Context, active []*problem[T], tasks []device.Task) error {
	if len(active) == 0 {
		return nil
	}
	solvers := min(len(w.solvers), len(active))
	helpers := w.threads / solvers
	w.swapSetCaches()
	// The largest go first, so that the threads finish together.
	order := numeric.Range(0, len(active))
	slices.SortStableFunc(order, func(a, b int32) int { return len(active[b].kept) - len(active[a].kept) })

	start, failures := time.Now(), make([]error, solvers)
	err := parallel.For(ctx, solvers, len(active), func(worker, i int) {
		if w.solvers[worker] == nil {
			w.solvers[worker] = &setSolver[T]{}
		}
		own := threadRange{first: worker * helpers, threads: helpers}
		failures[worker] = cmp.Or(failures[worker], w.solveSet(ctx, w.solvers[worker], own, active[order[i]], tasks[order[i]]))
	})
	w.recordStages(time.Since(start))
	return cmp.Or(err, cmp.Or(failures...))
}

// threadRange is the threads that work on one problem. They use the workspace's scratch from index first on.
type threadRange struct{ first, threads int }

func (w *workspace[T]) solveSet(ctx context.Context, s *setSolver[T], c threadRange, p *problem[T], task device.Task) (err error) {
	began := time.Now()
	if !task.Deadline.IsZero() && began.After(task.Deadline) {
		p.changes, p.saved, p.status.Changed, p.status.Steps = solver.Sum{}, nil, 0, 0
		return nil
	}
	if task.Method == device.MiniBatchPG {
		s.set = append(s.set[:0], task.Members...)
	} else {
		s.lists = resize(s.lists, c.threads)
		if w.near != nil && task.ViolatorsOnly && len(p.Beta) > w.limits.Size {
			s.set, err = w.pickNeighbours(ctx, s, p, task)
		} else {
			s.set, err = p.pick(ctx, append(s.set[:0], p.kept...), task, nil, s.lists)
		}
		if err != nil {
			return err
		}
	}
	picked := time.Now()
	s.demand += int64(len(s.set)*len(s.set)-len(p.kept)*len(p.kept)) / 2
	if err := w.fillSubmatrix(ctx, &s.submatrix, c, p, s.set); err != nil {
		return err
	}
	filled := time.Now()
	var beta []float64
	if task.Method == device.SMO {
		s.smo.load(w.Kernels, p, s.set, &s.submatrix)
		p.status.Steps, beta = s.smo.run(task), s.smo.beta
	} else {
		s.descent.load(w.variant, p, s.set, &s.submatrix)
		p.status.Steps, beta = s.descent.run(task), s.descent.Beta
	}
	solved := time.Now()
	whole := len(s.set) == len(p.Beta) && task.Method == device.SMO
	if whole {
		w.updateFromSubmatrix(s, p, beta, w.scratchOf(c.first).spare)
	}
	indices := p.commit(s.set, beta, task.Keep, !whole)
	if p.saved, p.skipCache = nil, task.SkipCache; !task.SkipCache {
		p.saved, err = w.setCaches[0].save(ctx, &s.submatrix, indices, c.threads)
	}
	s.spent[0] += picked.Sub(began)
	s.spent[1] += filled.Sub(picked) + time.Since(solved)
	s.spent[2] += solved.Sub(filled)
	return err
}

// recordStages collects the solvers' counts, and divides the elapsed time among the stages in proportion to
// the time that the solvers spent in each.
func (w *workspace[T]) recordStages(elapsed time.Duration) {
	var spent [3]float64
	for _, s := range w.solvers {
		if s != nil {
			for stage, d := range s.spent {
				spent[stage] += float64(d)
			}
			w.countValues(s.submatrix.computed.Swap(0))
			w.demand += s.demand
			s.spent, s.demand = [3]time.Duration{}, 0
		}
	}
	for stage, name := range []string{"select", "submatrices", "steps"} {
		w.work.Spend(name, time.Duration(float64(elapsed)*spent[stage]/max(1, spent[0]+spent[1]+spent[2])))
	}
}

// commit stores the working set's new β, lists the changes if asked to, and keeps up to keep of the newest
// free variables for the next round. It returns the kept variables' indices in the set.
func (p *problem[T]) commit(set []int32, beta []float64, keep int, listChanges bool) (indices []int32) {
	if p.changes, p.status.Changed = (solver.Sum{}), 0; listChanges {
		p.changes = solver.Sum{Index: make([]int32, 0, len(set)), Coef: make([]float64, 0, len(set))}
	}
	indices = make([]int32, 0, len(set))
	for index, v := range set {
		if change := beta[index] - p.Beta[v]; change != 0 {
			if p.Beta[v], p.status.Changed = beta[index], p.status.Changed+1; listChanges {
				p.changes.Index, p.changes.Coef = append(p.changes.Index, p.row(v)), append(p.changes.Coef, change)
			}
		}
		p.taken[v] = false
		if p.Free(int(v)) {
			indices = append(indices, int32(index))
		}
	}
	p.unkeptFree = p.unkeptFree || len(indices) > keep
	indices = indices[max(0, len(indices)-keep):]
	p.kept = p.kept[:0]
	for _, index := range indices {
		p.kept, p.taken[set[index]] = append(p.kept, set[index]), true
	}
	p.status.Kept = len(p.kept)
	return indices
}
