package decomposition

import (
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver/activeset"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// SMO converges very slowly on an ill-conditioned problem, above all at a tight tolerance. Where the free
// variables are few enough, the host then solves the working sets with package activeset.

// minStepsBeforeNewton keeps small problems with SMO for as long as its steps cost little.
const minStepsBeforeNewton = 50_000

// needsNewton reports whether Newton steps should take over. On a set of size n they cost about as much
// as n² SMO steps, so that many must first have failed to halve the gap, in rounds that used over half of
// their allowed steps. Once begun, Newton steps go on for as long as they make progress.
func (s *schedule) needsNewton() bool {
	size := min(s.variables, s.status.Kept+activeset.NewVariables)
	if s.newtonFailed || s.rank > 0 {
		return s.rank > 0
	}
	return s.newtonRounds > 0 || size <= activeset.MaxSet && s.stepsSince > max(minStepsBeforeNewton, size*size) && s.effortSince > float64(s.roundsSince)/2
}

// suitsNewton reports whether Newton steps could take over.
func (m *member) suitsNewton() bool {
	free := 0
	for v := range m.Beta {
		free += numeric.OneIf(m.Free(v))
	}
	return !m.newtonFailed && min(m.variables, free+activeset.NewVariables) <= activeset.MaxSet
}

// newtonRound optimises one working set of each member that needs Newton steps, and leaves the change
// Pending. The wave must be synchronised.
func (s *solve) newtonRound(ctx context.Context, w wave) error {
	w = slices.DeleteFunc(slices.Clone(w), func(m *member) bool { return !m.needsNewton() })
	if len(w) == 0 {
		return nil
	}
	defer s.result.Work.Since("newton", time.Now())
	steps := make([]int, len(w))
	err := parallel.For(ctx, s.Threads, len(w), func(_, i int) { steps[i] = s.newton(ctx, w[i]) })
	s.result.Work.Rounds++
	for _, count := range steps {
		s.result.Work.Steps += int64(count)
	}
	return err
}

func (s *solve) newton(ctx context.Context, m *member) (steps int) {
	if s.MaxTime > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, s.deadline())
		defer cancel()
	}
	var beta []float64
	if m.rank > 0 {
		beta = s.solveLowRank(ctx, m)
		if beta == nil {
			m.rank = 0
			return 0
		}
		m.newtonFailed, m.rank, m.usedRank = false, 0, m.rank
		m.countNewtonRound()
	} else if beta, steps = s.solveActiveSet(ctx, m); beta == nil {
		m.newtonFailed = true
		return 0
	}
	change := dual.State{Problem: m.Problem, Beta: floats.SubTo(make([]float64, len(beta)), beta, m.Beta)}
	copy(m.Beta, beta)
	m.Pending = change.Support(s.batch.Groups)
	m.newtonFailed = m.newtonFailed || len(m.Pending.Index) == 0
	return steps
}

// solveActiveSet returns β with one working set optimised, or nil if that set is too large.
func (s *solve) solveActiveSet(ctx context.Context, m *member) (beta []float64, steps int) {
	set := activeset.WorkingSet(m.State, true)
	if m.usedRank > 0 && len(set) > 2*m.usedRank+activeset.NewVariables { // So many are free only because rows repeat, and a few can stand for them.
		set = activeset.WorkingSet(m.State, false)
	}
	if m.countNewtonRound(); len(set) > activeset.MaxSet {
		return nil, 0
	}
	all, rows := m.RowList(s.batch.Groups), make([]int32, len(set))
	for i, v := range set {
		rows[i] = all[v%len(all)]
	}
	p := activeset.Restrict(m.State, set, s.kernelMatrix(rows))
	steps, beta = p.Solve(ctx, m.Goal/2), slices.Clone(m.Beta)
	for i, v := range set {
		beta[v] = p.Beta[i]
	}
	return beta, steps
}

// kernelMatrix returns the kernel values among the listed rows, in plain float64.
func (s *solve) kernelMatrix(rows []int32) func(i, j int) float64 {
	vectors := make([]dataset.Vector, len(rows))
	for i, row := range rows {
		vectors[i] = s.Rows.Reader()(int(row))
	}
	return func(i, j int) float64 { return s.batch.Kernel.Between(vectors[j], vectors[i], int(rows[i])) }
}
