package solver

import (
	"context"

	"github.com/svmgpu/svmgpu/internal/parallel"
)

// State is a problem's variables.
type State struct {
	*Problem
	Bound, Beta, Gradient []float64
}

// Side returns which of the problem's fixed sums variable v belongs to.
func (s *State) Side(v int) int {
	if s.PerSign && s.Bound[v] < 0 {
		return 1
	}
	return 0
}

// Support returns Kβ as a sum over rows of the matrix, without its zero terms.
func (s *State) Support(groups [][]int32) (support Sum) {
	n, v := s.Rows(groups), 0
	for _, g := range s.Groups {
		for _, row := range groups[g] {
			beta := s.Beta[v]
			if s.Twinned {
				beta += s.Beta[n+v]
			}
			if beta != 0 {
				support.Index, support.Coef = append(support.Index, row), append(support.Coef, beta)
			}
			v++
		}
	}
	return support
}

// Supports returns each state's Support.
func Supports(ctx context.Context, states []*State, groups [][]int32, threads int) ([]Sum, error) {
	supports := make([]Sum, len(states))
	return supports, parallel.For(ctx, threads, len(states), func(_, i int) { supports[i] = states[i].Support(groups) })
}
