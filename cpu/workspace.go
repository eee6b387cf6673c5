package cpu

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// workspace is a batch's packed rows, and a wave of its problems.
type workspace[T simd.Float] struct {
	*variant[T]
	shares
	rows      *operand.Rows
	members   [][]int32 // each group's rows
	groups    []group[T]
	strips    []*strip[T] // of all the groups
	near      *nearMap    // nil unless most kernel values are negligible
	problems  []*problem[T]
	arena     arena[T]
	gram      *gram[T] // nil until it is computed; gramCache owns it
	gramCache *dual.GramCache
	demand    int64         // kernel values needed so far, counted as if the working-set caches always had room
	scratch   []*scratch[T] // one for each thread, made on first use
	solvers   []*setSolver[T]
	packed    region[T]
	setCaches [2]*setCache[T] // of this round and the last
	work      solver.Work
}

// group is a set of rows that some problems share.
type group[T simd.Float] struct {
	count  int
	strips []strip[T]
	cache  rowCache
	hits   []simd.Term // backs the hits of this group's targets
}

// problem is a loaded problem.
type problem[T simd.Float] struct {
	*dual.State
	rows      []int32 // each variable's row; if Doubled, variables i and len(rows)+i share one
	status    device.Status
	meanGroup float64 // the mean of its group numbers, which sorts similar problems together

	taken      []bool     // for each variable, whether it is in the working set or kept for the next
	kept       []int32    // the variables kept for the next working set, oldest first
	unkeptFree bool       // some free variables may be missing from kept
	saved      []T        // the kept variables' kernel values among themselves, if there was room
	changes    solver.Sum // of β, by row, that the gradients have yet to take in
	free       []int32    // the rows of the free variables
	skipCache  bool       // the last task's SkipCache
}

func newProblem[T simd.Float](state *dual.State, groups [][]int32) *problem[T] {
	p := &problem[T]{
		State: state, rows: state.RowList(groups), status: device.Status{Kept: len(state.Kept)}, meanGroup: meanOf(state.Groups),
		taken: make([]bool, len(state.Beta)), kept: slices.Clone(state.Kept), changes: state.Pending,
		unkeptFree: len(state.Pending.Index)+len(state.Kept) > 0,
	}
	for _, v := range p.kept {
		p.taken[v] = true
	}
	return p
}

func (p *problem[T]) row(v int32) int32 {
	if int(v) >= len(p.rows) {
		return p.rows[int(v)-len(p.rows)]
	}
	return p.rows[v]
}

func (w *workspace[T]) WorkingSet() device.WorkingSet { return w.limits }

func (w *workspace[T]) Admit(problems []dual.Problem) (int, error) {
	var total int64
	for i := range problems {
		variables := problems[i].Variables(w.members)
		// To the solver's own bytes, a variable adds its entries in rows, taken and free.
		const perVariable, perProblem = dual.HostBytesPerVariable + 4 + 1 + 4, 1024
		perMember := 48 + 24*len(problems[i].Groups) // a change is a term in each group's update
		total += int64(perVariable*variables + perMember*min(variables, w.limits.Size) + perProblem)
		if i == 0 && total > w.states {
			// A problem that is too large for its share may take the kernel cache's too.
			if err := memory.Check(float64(total), w.states+w.cache); err != nil {
				return 0, fmt.Errorf("a problem of %d variables %w", variables, err)
			}
			w.arena.free()
		}
		if i > 0 && total > w.states {
			return i, nil
		}
	}
	return len(problems), nil
}

func (w *workspace[T]) Load(ctx context.Context, states []*dual.State) ([]device.Status, error) {
	start, first := time.Now(), w.problems == nil
	if !slices.ContainsFunc(w.problems, func(p *problem[T]) bool { return p.IsSource }) {
		w.emptyCache()
	}
	w.problems = make([]*problem[T], len(states))
	err := parallel.For(ctx, w.threads, len(states), func(_, i int) { w.problems[i] = newProblem[T](states[i], w.members) })
	if err != nil {
		return nil, err
	}
	if err := w.openSetCaches(); err != nil {
		return nil, err
	}
	w.work.Since("pack", start)
	if first {
		if err := w.computeGramIfItPays(ctx); err != nil {
			return nil, err
		}
	}
	return w.finishRound(ctx, w.problems)
}

func (w *workspace[T]) Step(ctx context.Context, tasks []device.Task) ([]device.Status, error) {
	active := make([]*problem[T], len(tasks))
	for t, task := range tasks {
		active[t] = w.problems[task.Problem]
	}
	if err := w.optimise(ctx, active, tasks); err != nil {
		return nil, err
	}
	statuses, err := w.finishRound(ctx, active)
	if err == nil {
		err = w.computeGramIfItPays(ctx)
	}
	return statuses, err
}

// finishRound brings the gradients up to date, and measures the problems.
func (w *workspace[T]) finishRound(ctx context.Context, active []*problem[T]) ([]device.Status, error) {
	if err := w.update(ctx, active); err != nil {
		return nil, err
	}
	defer w.work.Since("select", time.Now())
	statuses := make([]device.Status, len(active))
	return statuses, parallel.For(ctx, w.threads, len(active), func(_, i int) {
		active[i].measure(ctx, max(1, w.threads/len(active)))
		statuses[i] = active[i].status
	})
}

// Sync has nothing to do: the workspace works in the states themselves.
func (w *workspace[T]) Sync(context.Context) error { return nil }

// countValues counts kernel values, unless their products were looked up.
func (w *workspace[T]) countValues(count int64) {
	if w.gram == nil {
		w.work.KernelValues += count
	}
}

func (w *workspace[T]) Work() solver.Work { return w.work }

func (w *workspace[T]) Close() {
	w.packed.free()
	w.setCaches[0].free()
	w.setCaches[1].free()
	w.arena.free()
	for _, s := range w.solvers {
		if s != nil {
			s.submatrix.free()
		}
	}
	*w = workspace[T]{}
}
