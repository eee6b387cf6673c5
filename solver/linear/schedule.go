package linear

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/solver"
)

// schedule follows one problem from round to round. The constants in this file set only how fast a solve is,
// and never its answer.
type schedule struct {
	rounds int
	steps  int64
	// penalty is the σ of Newton's method, and zero while coordinate descent has the problem.
	penalty float64
	// Coordinate descent has taken so many passes and multiply-adds, and its last pass saw this gap.
	passes         int
	spent, passGap float64
	// settled says that β is feasible and that the weights are its own, so that the gap means what it should.
	settled   bool
	unadopted bool // the weights are a sample's, and β has yet to follow them
	expired   bool // time ran out

	firstGap, halvedGap     float64 // the second is the gap when it last halved
	roundsSince             int     // then
	meanMove, lastIntercept float64 // of the last round
}

const (
	// penaltyGrowth is the factor by which σ grows in a round.
	penaltyGrowth = 5
	// stallRounds without halving the gap make a stall. They leave σ time to cross float64's whole precision.
	stallRounds = 60
)

// cold reports whether the member begins at zero, where its gradients are known.
func (m *member) cold() bool { return m.Pending.Index == nil }

func (m *member) stalled() bool { return m.roundsSince > stallRounds }

func (m *member) converged() bool {
	return m.settled && m.pair.Gap() < m.Goal || m.stalled() && m.pair.Gap() < m.Excused // The audit judges the second.
}

func (m *member) finished() bool { return m.converged() || m.expired }

// review takes stock once the gradients are up to date. The tolerance depends on the solution, so it is
// measured when the gap seems to be under it, or has stopped falling.
func (m *member) review() {
	gap := m.pair.Gap()
	if m.roundsSince++; m.rounds <= 2 || gap <= m.halvedGap/2 && gap > m.Goal/2 {
		m.halvedGap, m.roundsSince = gap, 0
	}
	if m.unadopted { // The next round moves the weights by the sample's error, which the gap does not show.
		m.unadopted, m.roundsSince = false, 2
	}
	if s := m.solve; !s.Absolute && (gap < m.Goal || m.roundsSince > 1) {
		if measured := m.MeasureTolerance(s.Tol, m.terms(), m.pair); gap < m.Goal || measured.Goal > m.Goal {
			m.settled = m.settled && (m.penalty == 0 || measured.Goal > m.Goal/2) // The old goal judged the residual.
			m.Tolerance = measured
		}
	}
}

// optimise runs one round on the member's working set. If time runs out, it leaves β feasible.
func (m *member) optimise(ctx context.Context, w *workspace) {
	if m.rounds == 0 && m.penalty > 0 && m.cold() && m.canSample(len(m.Beta)) {
		m.startFromSamples(ctx, w)
		m.rounds++
		return
	}
	set := w.chooseSet(m)
	if m.penalty > 0 {
		m.proximalStep(ctx, w, set)
	} else if crawled := m.descend(ctx, set); crawled {
		m.switchToNewton()
	}
	if m.expired = m.solve.outOfTime(); m.expired && !m.settled {
		m.balance(set, m.sum, m.sum[m.solve.width])
		if m.store(set); !m.solve.keepWeights { // Then the model is its coefficients, whose weights these are.
			copy(m.weights, m.sum)
			m.weights[m.solve.width] *= m.solve.InterceptScale * m.solve.InterceptScale
		}
	}
	m.rounds++
}

// suitsNewton reports whether Newton's method should have the problem from the start. Coordinate descent
// needs more passes as the rows outnumber the features, and Newton's method does not.
func (m *member) suitsNewton() bool {
	const fewFeatures, rowsPerFeature = 32, 500
	const oneSided = 16 // the thinning past which coordinate descent has far fewer rows to visit
	width, rows := m.solve.width, len(m.Beta)
	if _, stride := m.thinning(); stride > oneSided {
		rows /= stride
	} else if width <= fewFeatures {
		return true
	}
	return width <= m.solve.maxDirect && rows >= rowsPerFeature*width
}

// newtonCost estimates the multiply-adds, at the pace of coordinate descent's, that Newton's method needs
// for a working set of the given size, of which some variables are free.
func (m *member) newtonCost(size, free int) float64 {
	const (
		steps, formings = 150, 3 // of the system, in all the rounds; the steps count their passes' overheads
		blockedFaster   = 4      // how much faster products of matrices are
		iterations      = 100    // of conjugate gradients, in a step
	)
	length, order := float64(m.solve.length), float64(min(free, m.solve.width))
	if order > float64(m.solve.maxDirect) {
		return steps * (float64(size) + iterations*float64(free)) * length
	}
	forming := float64(free) * length * order / 2
	if m.solve.length < m.solve.width/2 && free > m.solve.width {
		forming = float64(free) * length * length / 2
	}
	if m.solve.Squared { // It needs a few steps in all, as the objective is smooth already.
		return formings*forming/blockedFaster + steps/10*(float64(size)*length+order*order*order/6/blockedFaster)
	}
	return formings*forming + steps*(float64(size)*length+order*order*order/6/blockedFaster)
}

// switchToNewton starts Newton's method at the member's weights.
func (m *member) switchToNewton() {
	m.sum = append([]float64{}, m.weights...)
	m.sum[m.solve.width], m.size = total(m.Beta), floats.Norm(m.Beta, 1)
	m.penalty, m.settled = m.firstPenalty(), false
}

// firstPenalty returns a σ at which a variable crosses its whole range as its gradient moves by about half the
// gap, so that the objective is smooth on the scale of the first steps.
//
// Where the classes are separable, β stays far under its bounds, near the reciprocal of a row's squared length.
// So σ starts within a factor of that, and grows if it must. A problem that is large enough to sample is seldom
// separable, and there the factor only keeps the identity from vanishing in the Hessian's rounding.
func (m *member) firstPenalty() float64 {
	const smallFactor, largeFactor = 1e3, 1e9
	const squaredBoost = 1e3 // The squared loss needs no smoothing.
	gap, factor := m.firstGap/2, smallFactor
	if m.passGap > 0 {
		gap = min(gap, m.passGap)
	}
	if m.solve.Squared {
		gap /= squaredBoost
	}
	if m.canSample(len(m.Beta)) {
		factor = largeFactor
	}
	return min(m.meanCost/max(gap, m.Goal/2), factor/m.meanSquare)
}

// fault returns why the member cannot go on, or nil.
func (m *member) fault() error {
	switch gap := m.pair.Gap(); {
	case !numeric.Finite(gap):
		return solver.ErrOverflow
	case m.stalled() && !m.finished():
		return &diag.ConvergenceError{Gap: gap, Tolerance: m.Goal, Err: fmt.Errorf(
			"%w at a gap of %.3g, against a tolerance of %.3g: scale the features, lower C, or raise the tolerance", solver.ErrStalled, gap, m.Goal)}
	}
	return nil
}
