package dual

import (
	"context"
	"iter"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/solver"
)

// State is a problem's variables.
type State struct {
	*Problem
	Bound, Linear, Beta, Gradient []float64
	// Pending is the part of Kβ that Gradient lacks when the state is loaded.
	Pending solver.Sum
	// Kept are the variables that a warm start puts in the first working set.
	Kept []int32
	// IsSource says that a problem of the next Load warm-starts from this one, and so needs the
	// same kernel rows.
	IsSource bool

	start totals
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
		s.start = s.totals()
		s.Restart(groups)
		states[i] = s
	})
}

// Restart sets the Gradient to q, with all of Kβ pending.
func (s *State) Restart(groups [][]int32) {
	copy(s.Gradient, s.Linear)
	s.Pending, s.Kept = s.Support(groups), nil
}

// Violation returns the keys by which a variable is ranked for a working set: −g if it is in I_up
// and g if it is in I_low, or −Inf for a set that it is not in. A pair of variables violates the KKT
// conditions by the sum of one's up and the other's low. It has no branch, as that would be
// mispredicted in every scan.
func Violation(beta, bound, g float64) (up, low float64) {
	return excluded[numeric.OneIf(beta < bound)|numeric.OneIf(beta < 0)] - g, excluded[numeric.OneIf(beta > bound)|numeric.OneIf(beta > 0)] + g
}

var excluded = [2]float64{math.Inf(-1), 0}

// Free reports whether variable v is on neither of its bounds.
func (s *State) Free(v int) bool { return s.Beta[v] != 0 && s.Beta[v] != s.Bound[v] }

// ViolatingPair is the gradients of the maximal violating pair of each side, which decide optimality. A
// side is the variables that share one fixed sum: a PerSign problem has its negative bounds on side 1,
// and any other problem has only side 0. Up is the least gradient in I_up, −m(α), and Low the greatest in
// I_low, −M(α). They are +Inf and −Inf where the set is empty. A gradient that is not finite makes one of
// them NaN.
type ViolatingPair struct {
	Up, Low [2]float64
}

// Gap returns the worst KKT violation.
func (e ViolatingPair) Gap() float64 { return max(0, e.Low[0]-e.Up[0], e.Low[1]-e.Up[1]) }

// ViolatingPair returns the maximal violating pair among all the variables.
func (s *State) ViolatingPair() ViolatingPair { return s.ViolatingPairOf(0, len(s.Gradient)) }

// ViolatingPairOf returns the maximal violating pair among the variables in [lo, hi).
func (s *State) ViolatingPairOf(lo, hi int) ViolatingPair {
	none := [2]float64{math.Inf(-1), math.Inf(-1)}
	bestUp, bestLow, check := none, none, 0.0
	for v := range s.Violators(lo, hi, func(side int) (up, low float64) { return bestUp[side], bestLow[side] }) {
		side, g := s.Side(v), s.Gradient[v]
		up, low := Violation(s.Beta[v], s.Bound[v], g)
		check += 0 * g // NaN unless g is finite
		if up > bestUp[side] {
			bestUp[side] = up
		}
		if low > bestLow[side] {
			bestLow[side] = low
		}
	}
	return ViolatingPair{[2]float64{check - bestUp[0], -bestUp[1]}, bestLow}
}

// Violators yields, in order, every variable in [lo, hi) whose gradient is not finite or whose
// [Violation] exceeds its side's limits. It may yield others too. The caller may raise the limits
// meanwhile.
func (s *State) Violators(lo, hi int, limits func(side int) (up, low float64)) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; lo < hi; lo += simd.ScreenWidth {
			up, low := limits(0)
			otherUp, otherLow := limits(s.Sides() - 1)
			passed := simd.Screen(s.Beta[lo:hi], s.Bound[lo:hi], s.Gradient[lo:hi], [2][2]float64{{-up, low}, {-otherUp, otherLow}})
			for ; passed != 0; passed &= passed - 1 {
				if !yield(lo + bits.TrailingZeros64(passed)) {
					return
				}
			}
		}
	}
}

// With returns the violating pair of e's variables and other's together.
func (e ViolatingPair) With(other ViolatingPair) ViolatingPair {
	for side := range e.Up {
		e.Up[side], e.Low[side] = min(e.Up[side], other.Up[side]), max(e.Low[side], other.Low[side])
	}
	return e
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
func (s *State) Support(groups [][]int32) (support solver.Sum) {
	n, v, count := s.Rows(groups), 0, 0
	for _, beta := range s.Beta {
		count += numeric.OneIf(beta != 0)
	}
	if count == 0 {
		return support
	}
	// Every term is written and only one that is not zero is kept, as a branch would be mispredicted.
	index, coef, kept := make([]int32, count+1), make([]float64, count+1), 0
	for _, g := range s.Groups {
		for _, row := range groups[g] {
			beta := s.Beta[v]
			if s.Doubled {
				beta += s.Beta[n+v]
			}
			index[kept], coef[kept] = row, beta
			kept, v = kept+numeric.OneIf(beta != 0), v+1
		}
	}
	return solver.Sum{Index: index[:kept], Coef: coef[:kept]}
}
