package solver

import (
	"context"
	"time"

	"github.com/svmgpu/svmgpu/internal/parallel"
)

// finish appends the solutions of a synchronised wave to the result.
func (s *solve) finish(ctx context.Context, w wave) error {
	defer s.result.Work.Since("finish", time.Now())
	solutions := make([]Solution, len(w))
	err := parallel.For(ctx, s.Threads, len(w), func(_, i int) {
		solutions[i] = w[i].solution(s.batch.Groups, s.Tol)
	})
	s.result.Solutions = append(s.result.Solutions, solutions...)
	return err
}

func (m *member) solution(groups [][]int32, tol float64) Solution {
	solution := Solution{Gap: m.status.Gap()}
	solution.Converged = solution.Gap < tol
	support := m.Support(groups)
	solution.Rows, solution.Coef = support.Index, support.Coef

	var freeSum, freeCount [2]float64
	for v, beta := range m.Beta {
		if beta == 0 {
			continue
		}
		solution.Objective += beta * (m.Gradient[v] + m.linear[v]) / 2
		if beta != m.Bound[v] {
			side := m.Side(v)
			freeSum[side] += m.Gradient[v]
			freeCount[side]++
		}
	}
	// At the optimum a side's free variables share one gradient, its threshold.
	// With none, KKT allows the interval from Down to Up.
	threshold := func(side int) float64 {
		up, down := m.status.Up[side], m.status.Down[side]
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
	if m.PerSign {
		solution.Intercept = -(threshold(0) + threshold(1)) / 2
		solution.Margin = (threshold(0) - threshold(1)) / 2
	}
	return solution
}
