package solver

import (
	"context"
	"fmt"
	"time"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/parallel"
)

// finish appends the solutions of a synchronised wave to the result.
func (s *solve) finish(ctx context.Context, w wave) error {
	defer s.result.Work.Since("finish", time.Now())
	solutions := make([]Solution, len(w))
	err := parallel.For(ctx, s.Threads, len(w), func(_, i int) {
		solutions[i] = w[i].Solution(s.batch.Groups, w[i].status.Extremes, s.Tol)
	})
	// A coefficient has a row here, and an index and a copy in a model. A reading, with
	// the room that its list has grown by, takes no more.
	const bytesPerTerm, fewTerms = 2 * (8 + 4), 1 << 16
	for _, solution := range solutions {
		s.terms += len(solution.Coef) + len(solution.HeldOut)
	}
	if s.terms > fewTerms {
		if err := memory.Check(bytesPerTerm*float64(s.terms), memory.Budget(s.backend.HostBudget())); err != nil {
			return fmt.Errorf("a model of %d coefficients %w", s.terms, err)
		}
	}
	if s.Trace != nil {
		s.finished = s.finished.With(w.states())
	}
	s.result.Solutions = append(s.result.Solutions, solutions...)
	return err
}

// Solution returns the decision function of a state with the given extremes.
func (s *State) Solution(groups [][]int32, extremes Extremes, tol float64) Solution {
	solution := Solution{Gap: extremes.Gap(), Objective: s.Objective()}
	solution.Converged = solution.Gap < tol
	support := s.Support(groups)
	solution.Rows, solution.Coef = support.Index, support.Coef

	var freeSum, freeCount [2]float64
	for v := range s.Beta {
		if s.Bound[v] == 0 {
			solution.HeldOut = append(solution.HeldOut, Reading{v, s.Gradient[v] - s.Linear[v]})
		}
		if s.Free(v) {
			side := s.Side(v)
			freeSum[side] += s.Gradient[v]
			freeCount[side]++
		}
	}
	// At the optimum a side's free variables share one gradient, its threshold.
	// With none, KKT allows the interval from Down to Up.
	threshold := func(side int) float64 {
		up, down := extremes.Up[side], extremes.Down[side]
		switch {
		case freeCount[side] > 0:
			return freeSum[side] / freeCount[side]
		case !finite(up):
			return down
		case !finite(down):
			return up
		}
		return (up + down) / 2
	}
	solution.Intercept = -threshold(0)
	if s.PerSign {
		solution.Intercept = -(threshold(0) + threshold(1)) / 2
		solution.Margin = (threshold(0) - threshold(1)) / 2
	}
	return solution
}
