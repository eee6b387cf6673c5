package qp

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/solver/activeset"
)

// crossoverRounds limits the working sets. It is several times what a start so near the optimum needs.
const crossoverRounds = 16

// crossover finishes with the active-set method where a polish cannot. That happens on a degenerate
// problem, in which some variable is on its bound with a multiplier of zero, so that the path never
// shows whether it is free. If the result is not optimal, the state is unchanged.
func (p *path) crossover(ctx context.Context, pinned []float64) {
	trial := p.snapped(pinned)
	for v, beta := range trial.Beta {
		trial.Beta[v] = trial.clip(v, beta)
	}
	trial.snap()
	for side, need := range trial.shortfall() {
		trial.Shed(side, -need, epsilon*floats.Norm(trial.Beta, 1))
	}
	for range crossoverRounds {
		trial.updateGradient()
		set := activeset.WorkingSet(trial.State, true)
		if p.accept(trial.State); p.solved || len(set) > activeset.MaxSet {
			return
		}
		part := activeset.Restrict(trial.State, set, func(i, j int) float64 { return p.matrix.at(set[i], set[j]) })
		part.Solve(ctx, p.measureTolerance(trial.State).Goal/2)
		for i, v := range set {
			trial.Beta[v] = part.Beta[i]
		}
	}
}
