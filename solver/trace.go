package solver

import (
	"math"
	"time"
)

// TracePoint describes a solve at one moment. It covers the problems begun so far.
type TracePoint struct {
	Iteration int // rounds, or the recipe's epochs, or interior-point iterations
	Time      time.Duration
	Objective float64 // summed over the problems
	Gap       float64 // the worst among them
	Support   int     // variables that are not zero
	// MinAlpha and MaxAlpha bound those variables' α = |β|.
	MinAlpha, MaxAlpha float64
	Balance            float64 // the problems' yᵀα = Σβ that is farthest from zero
}

// With returns the point with more problems' states included.
func (p TracePoint) With(states []*State) TracePoint {
	for _, state := range states {
		extremes, sum := state.Extremes(), 0.0
		p.Objective, p.Gap = p.Objective+state.Objective(), max(p.Gap, extremes.Gap())
		for _, beta := range state.Beta {
			if alpha := math.Abs(beta); alpha != 0 {
				if p.Support++; p.Support == 1 {
					p.MinAlpha = alpha
				}
				p.MinAlpha, p.MaxAlpha, sum = min(p.MinAlpha, alpha), max(p.MaxAlpha, alpha), sum+beta
			}
		}
		if math.Abs(sum) > math.Abs(p.Balance) {
			p.Balance = sum
		}
	}
	return p
}
