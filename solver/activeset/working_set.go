package activeset

import (
	"math"
	"slices"

	"github.com/svmgpu/svmgpu/internal/shortlist"
	"github.com/svmgpu/svmgpu/solver/dual"
)

const (
	// MaxSet is the largest working set worth solving, as that takes time cubic in its size.
	MaxSet = 1024
	// NewVariables is how many variables on their bounds join the free ones in a working set.
	NewVariables = 256
)

// WorkingSet returns the free variables, and the others that violate KKT most or come nearest to it.
// Unless allFree is set, the free ones too must earn their places by their violations.
func WorkingSet(s *dual.State, allFree bool) (set []int) {
	var lists [2][2]shortlist.List // by side, and then I_up and I_low
	for side := range s.Sides() {
		for direction := range 2 {
			lists[side][direction].Reset(NewVariables/2/s.Sides(), math.Inf(-1))
		}
	}
	for v, g := range s.Gradient {
		if allFree && s.Free(v) {
			set = append(set, v)
			continue
		}
		up, low := dual.Violation(s.Beta[v], s.Bound[v], g)
		for direction, violation := range [2]float64{up, low} {
			if list := &lists[s.Side(v)][direction]; violation > list.Bar {
				list.Add(violation, v)
			}
		}
	}
	for side := range s.Sides() {
		for direction := range 2 {
			for _, c := range lists[side][direction].Best() {
				set = append(set, int(c.Variable))
			}
		}
	}
	if !allFree { // A free variable may be on both lists.
		slices.Sort(set)
	}
	return slices.Compact(set)
}

// Restrict returns the problem of a working set, with the state's other variables fixed. k(i, j),
// for j ≤ i, is the kernel value of set[i] and set[j].
func Restrict(s *dual.State, set []int, k func(i, j int) float64) *Problem {
	p := &Problem{}
	for i, v := range set {
		p.Beta, p.Gradient = append(p.Beta, s.Beta[v]), append(p.Gradient, s.Gradient[v])
		p.Bound, p.Side, p.K = append(p.Bound, s.Bound[v]), append(p.Side, s.Side(v)), append(p.K, make([]float64, len(set)))
		for j := range i + 1 {
			p.K[i][j] = k(i, j)
			p.K[j][i] = p.K[i][j]
		}
	}
	return p
}
