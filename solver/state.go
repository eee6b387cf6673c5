package solver

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/parallel"
)

// State is a problem's variables.
type State struct {
	*Problem
	Bound, Linear, Beta, Gradient []float64
	// Pending is the part of Kβ that Gradient lacks when the state is loaded.
	Pending Sum
}

// HostBytesPerVariable is the size of a State.
const HostBytesPerVariable = 4 * 8

// NewStates fills a state for each problem, with the Gradient still at q.
func NewStates(ctx context.Context, problems []Problem, groups [][]int32, threads int) ([]*State, error) {
	starts := make([]int, len(problems)+1)
	for i := range problems {
		starts[i+1] = starts[i] + 4*problems[i].Variables(groups)
	}
	all, states := memory.Make[float64](starts[len(problems)]), make([]*State, len(problems))
	return states, parallel.For(ctx, threads, len(states), func(_, i int) {
		own := all[starts[i]:starts[i+1]]
		clear(own) // a page that is first read, and then written, faults twice
		n := len(own) / 4
		s := &State{Problem: &problems[i], Bound: own[:n:n], Linear: own[n : 2*n : 2*n], Beta: own[2*n : 3*n : 3*n], Gradient: own[3*n:]}
		s.Fill(s.Bound, s.Linear, s.Beta)
		s.Restart(groups)
		states[i] = s
	})
}

// Restart sets the Gradient to q, with all of Kβ pending.
func (s *State) Restart(groups [][]int32) {
	copy(s.Gradient, s.Linear)
	s.Pending = s.Support(groups)
}

// CanRise reports whether β, which lies between 0 and the bound, is an up variable.
func CanRise(beta, bound float64) bool { return beta < bound || beta < 0 }

// CanFall reports whether β is a down variable.
func CanFall(beta, bound float64) bool { return beta > bound || beta > 0 }

// Free reports whether variable v is on neither of its bounds.
func (s *State) Free(v int) bool { return s.Beta[v] != 0 && s.Beta[v] != s.Bound[v] }

// Extremes are the gradients that decide optimality. Up is the least of an up
// variable and Down the greatest of a down one, or +Inf and −Inf where there is
// none, for each side. A PerSign problem has its negative bounds on side 1; any
// other has nothing there. A gradient that is not finite makes one of them NaN.
type Extremes struct {
	Up, Down [2]float64
}

// Gap returns the worst KKT violation.
func (e *Extremes) Gap() float64 { return max(0, e.Down[0]-e.Up[0], e.Down[1]-e.Up[1]) }

// Extremes measures the state.
func (s *State) Extremes() Extremes {
	up, down := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	check := 0.0
	beta, bound := s.Beta[:len(s.Gradient)], s.Bound[:len(s.Gradient)]
	for v, g := range s.Gradient {
		side := s.Side(v)
		check += 0 * g // NaN unless g is finite
		if g < up[side] && CanRise(beta[v], bound[v]) {
			up[side] = g
		}
		if g > down[side] && CanFall(beta[v], bound[v]) {
			down[side] = g
		}
	}
	up[0] += check
	return Extremes{up, down}
}

// Objective returns ½βᵀKβ + qᵀβ.
func (s *State) Objective() float64 {
	return (floats.Dot(s.Beta, s.Gradient) + floats.Dot(s.Beta, s.Linear)) / 2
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
