package dual

import (
	"fmt"

	"github.com/svmgpu/svmgpu/internal/memory"
)

// Solution returns the decision function of a state with the given violating pair and tolerance.
func (s *State) Solution(groups [][]int32, pair ViolatingPair, tolerance Tolerance) Solution {
	solution := Solution{Gap: pair.Gap(), Tolerance: tolerance.Goal, Objective: s.Objective()}
	solution.Converged = solution.Gap < tolerance.Goal
	// Two evaluations of one sum differ by a few roundings of its terms, whatever the tolerance.
	const roundings = 4
	solution.Error = max(tolerance.Goal/2, min(tolerance.Rounding, tolerance.Excused), roundings*LeastRounding*tolerance.terms)
	support := s.Support(groups)
	solution.Rows, solution.Coef = support.Index, support.Coef

	for v, bound := range s.Bound {
		if bound == 0 {
			solution.HeldOut = append(solution.HeldOut, HeldOutValue{v, s.Gradient[v] - s.Linear[v]})
		}
	}
	thresholds := s.thresholds(pair, tolerance.terms)
	solution.Intercept = -thresholds[0]
	if s.PerSign {
		solution.Intercept = -(thresholds[0] + thresholds[1]) / 2
		solution.Margin = (thresholds[0] - thresholds[1]) / 2
	}
	return solution
}

// CheckModelSize refuses solutions whose terms and held-out values would not fit the budget, where zero
// means the default.
func CheckModelSize(terms int, budget int64) error {
	// A term is a float64 and an int32, held once in a solution and once in the model. A held-out value takes
	// no more. Up to fewTerms, which take 1.5 MiB, the budget is not checked.
	const bytesPerTerm, fewTerms = 2 * (8 + 4), 1 << 16
	if terms <= fewTerms {
		return nil
	}
	if err := memory.Check(bytesPerTerm*float64(terms), memory.Budget(budget)); err != nil {
		return fmt.Errorf("a model of %d coefficients %w", terms, err)
	}
	return nil
}
