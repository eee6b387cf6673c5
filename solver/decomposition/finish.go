package decomposition

import (
	"context"
	"math"
	"time"

	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// finish appends the solutions of a synchronised wave to the result.
func (s *solve) finish(ctx context.Context, w wave) error {
	defer s.result.Work.Since("finish", time.Now())
	solutions := make([]dual.Solution, len(w))
	err := parallel.For(ctx, s.Threads, len(w), func(_, i int) {
		solutions[i] = w[i].Solution(s.batch.Groups, w[i].status.ViolatingPair, w[i].Tolerance)
	})
	for _, solution := range solutions {
		s.terms += len(solution.Coef) + len(solution.HeldOut)
	}
	if err := dual.CheckModelSize(s.terms, s.backend.HostBudget()); err != nil {
		return err
	}
	s.tracker.Finish(w.states())
	s.result.Solutions = append(s.result.Solutions, solutions...)
	return err
}

// vanishingShare, float32's roundoff, is the least goal for a problem whose signal may be zero and that
// Newton steps cannot take, as a share of a gradient's terms. SMO would need millions of steps for each
// further digit.
const vanishingShare = 0x1p-24

// measureTolerances sets the tolerance of each member of a synchronised wave. While a problem is
// unfinished its signal says little, so then its goal may only be loosened, for rounding.
func (s *solve) measureTolerances(ctx context.Context, w wave, finished bool) error {
	if s.Absolute {
		return nil
	}
	f := s.batch.Kernel
	longest := f.Magnitude(s.Rows.LargestNorm())
	return parallel.For(ctx, s.Threads, len(w), func(_, i int) {
		m, terms := w[i], 0.0
		support, goal := m.Support(s.batch.Groups), m.Goal
		for k, row := range support.Index {
			terms += math.Abs(support.Coef[k]) * f.Magnitude(s.Rows.Norm(int(row)))
		}
		if m.Tolerance = m.MeasureTolerance(s.Tol, terms*longest, m.status.ViolatingPair); !finished && m.Goal <= max(goal, s.Tol) {
			m.Goal = goal
		}
		m.Goal = max(m.Goal, m.leastGoal)
		if m.Goal < s.Tol && m.MayVanish() && !m.suitsNewton() {
			m.Goal = max(m.Goal, min(s.Tol, vanishingShare*terms*longest))
		}
	})
}
