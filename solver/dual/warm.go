package dual

import (
	"cmp"
	"math"

	"github.com/svmgpu/svmgpu/internal/numeric"
)

// ValueRange returns the range of the decision values.
func (s *State) ValueRange() float64 {
	least, most := math.Inf(1), math.Inf(-1)
	for v, g := range s.Gradient {
		if value := g - s.Linear[v]; value < least || value > most {
			least, most = min(least, value), max(most, value)
		}
	}
	return most - least
}

// MaxWarmStartScale is the scale past which a start overshoots by more than it saves, and its rounding
// shows in Σβ.
const MaxWarmStartScale = 32

// SafeSource reports whether a problem with the given tolerance may start from this state. A solution depends
// on its start by about the tolerance. So the decision values must span many tolerances, or the training rows
// of this state would bias the values at the other's held-out rows.
func (s *State) SafeSource(tolerance float64) bool {
	const leastRange = 300
	return s.ValueRange() >= leastRange*tolerance
}

// WarmStart sets β to scale times the source's, clips it to the bounds, and restores the fixed sums. It
// derives the gradients from the source's, and leaves those corrections Pending.
func (s *State) WarmStart(source *State, scale float64, groups [][]int32) {
	var excess [2]float64 // of each side's Σβ
	size := 0.0
	for v, start := range s.Beta {
		beta, bound := scale*source.Beta[v], s.Bound[v]
		if beta == 0 && start == 0 {
			continue
		}
		if math.Abs(beta) >= (1-roundoff)*math.Abs(bound) {
			beta = bound
		}
		s.Beta[v], size = beta, size+math.Abs(beta)
		excess[s.Side(v)] += beta - start
	}
	for side, amount := range excess {
		s.Shed(side, amount, roundoff*size)
	}
	moves := State{Problem: s.Problem, Beta: s.Gradient}
	for v, beta := range s.Beta {
		if moves.Beta[v] = beta - scale*source.Beta[v]; math.Abs(moves.Beta[v]) <= 2*roundoff*math.Abs(beta) {
			moves.Beta[v] = 0
		}
	}
	s.Pending = moves.Support(groups)
	for v, q := range s.Linear {
		s.Gradient[v] = q + scale*(source.Gradient[v]-source.Linear[v])
	}
}

// roundoff is the relative error of a few operations.
const roundoff = 1e-15

// WarmStartScale returns what to multiply a source's β by. Variables on their bounds mostly
// stay there when the bounds grow, and free ones mostly stay as they are, so the more
// numerous decide. The sums of a PerSign problem grow with its bounds.
func (s *State) WarmStartScale(source *State) float64 {
	var ratio, bounded, all float64
	for v, beta := range source.Beta {
		if beta != 0 {
			ratio, all = cmp.Or(ratio, s.Bound[v]/source.Bound[v]), all+1
			bounded += float64(numeric.OneIf(beta == source.Bound[v]))
		}
	}
	if bounded > all/2 || s.PerSign {
		return ratio
	}
	return 1
}

// Shed lowers a side's Σβ by the excess, to within the slack. It shrinks free variables
// while any are left, and then moves whichever have room.
func (s *State) Shed(side int, excess, slack float64) {
	for _, anyWillDo := range []bool{false, true} {
		for v := 0; v < len(s.Beta) && math.Abs(excess) > slack; v++ {
			if beta, bound := s.Beta[v], s.Bound[v]; s.Side(v) == side && (anyWillDo || s.Free(v) && beta*excess > 0) {
				step := min(max(-excess, room(beta, bound, false)), room(beta, bound, true))
				s.Beta[v], excess = Moved(beta, bound, step), excess+step
			}
		}
	}
}
