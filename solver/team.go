package solver

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// minTeamVariables, in a problem and in its largest working set, make enough parts for a team.
const minTeamVariables = 1024

// teamed reports whether the batch is too few problems to fill the backend, and large enough
// to gain from teams. It looks at no wave or round, so that the number of GPUs cannot matter.
func (s *solve) teamed(limits WorkingSet) bool {
	large := func(p Problem) bool { return min(p.Variables(s.batch.Groups), limits.Size) >= minTeamVariables }
	return len(s.batch.Problems) <= limits.Teams && slices.ContainsFunc(s.batch.Problems, large)
}

// CheckTeam has a team solve a small problem in one round, and measures in plain float64
// how far the result is from feasible and optimal.
func CheckTeam(ctx context.Context, variant Variant) Check {
	const tolerance = 1e-5
	check := Check{Arithmetic: "team-" + variant.Format().Precision.ValueType()}
	t := newCheckTile()
	n := t.x.Rows
	state := &State{Problem: &Problem{Groups: []int{0}}, Beta: make([]float64, n)}
	for v, bound := range t.beta.Coef {
		sign := float64(v%2*2 - 1)
		state.Bound, state.Linear = append(state.Bound, sign*bound), append(state.Linear, -sign)
	}
	state.Gradient = slices.Clone(state.Linear)
	task := Task{Team: true, Fresh: 2 * n, Tolerance: tolerance, MaxSteps: 100 * n}
	if check.Err = t.run(ctx, variant, state, task); check.Err != nil {
		return check
	}

	rise, fall := math.Inf(-1), math.Inf(-1)
	for v, beta := range state.Beta {
		up, down := Urgency(beta, state.Bound[v], floats.Dot(t.values.Data[v*n:][:n], state.Beta)+state.Linear[v])
		rise, fall = max(rise, up), max(fall, down)
		check.Error = max(check.Error, math.Abs(2*beta/state.Bound[v]-1)-1)
	}
	check.Error = max(check.Error, rise+fall, math.Abs(floats.Sum(state.Beta)))
	if solved := check.Error <= 10*tolerance; !solved {
		check.Err = fmt.Errorf("%s misses the optimum by %.2g", check.Arithmetic, check.Error)
	}
	return check
}
