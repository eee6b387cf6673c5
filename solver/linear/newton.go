package linear

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/numeric"
)

// Each round of Newton's method is a step of the proximal point method: it adds ‖β − β̄‖²/2σ to the dual
// objective, where β̄ is the last round's β. That is the augmented Lagrangian method on the primal (Yan and
// Li, 2020, for SVMs). Given weights (w, b), the best βᵢ is then
//
//	sᵢuᵢ, clipped to its bounds,   where uᵢ = β̄ᵢ/σ − (xᵢ·w + b + qᵢ)   and   1/sᵢ = 1/σ + the loss's curvature.
//
// What remains is to minimise a convex, piecewise quadratic function of (w, b). Its gradient is the
// residual (w − Σβᵢxᵢ, κb − Σβᵢ), where κ is the intercept's penalty. Its Hessian is diag(I, κ) plus
// Σ sᵢ(xᵢ, 1)(xᵢ, 1)ᵀ over only the free variables. Newton's method with an exact line search ends after
// finitely many steps. The KKT violations are then at most |β − β̄|/σ, so a growing σ closes the gap.

// newton minimises that function for one σ.
type newton struct {
	*member
	*workspace
	ctx context.Context
	set []variable
	// These shadow the member's, so that a sample of its rows can have its own.
	sum     []float64
	penalty float64
	sampled bool

	residual, direction []float64
	free, taken         int     // variables, and steps
	distance            float64 // ‖β − β̄‖²
}

func (m *member) newNewton(ctx context.Context, w *workspace, set []variable) *newton {
	n := &newton{member: m, workspace: w, ctx: ctx, set: set, sum: m.sum, penalty: m.penalty}
	n.residual, n.direction = make([]float64, len(m.sum)), make([]float64, len(m.sum))
	n.divide()
	n.forget()
	return n
}

// proximalStep is a round of Newton's method. It stores β.
func (m *member) proximalStep(ctx context.Context, w *workspace, set []variable) {
	const easySteps = 5
	n := m.newNewton(ctx, w, set)
	// With so large a σ, or so small a gap, this round is probably the last, and must be exact.
	m.settled = n.minimise(m.solve.Squared || m.penalty*m.Goal > m.meanCost || m.pair.Gap() < penaltyGrowth*m.Goal)
	m.store(set)
	violation := 0.0
	for i := range set {
		violation = max(violation, math.Abs(set[i].beta-set[i].past)/m.penalty)
	}
	// A larger σ is needed only if the proximal term keeps the gap open, and a much larger one if the round was
	// easy and gained little.
	if violation > m.Goal/4 {
		if m.penalty *= penaltyGrowth; violation > m.pair.Gap()/4 && m.rounds > 0 && n.taken < easySteps {
			m.penalty *= penaltyGrowth
		}
	}
}

// slope returns sᵢ for a variable with the given cost.
func (f Form) slope(penalty, cost float64) float64 {
	if f.Squared {
		return 1 / (1/penalty + f.curvature(cost))
	}
	return penalty
}

func (n *newton) slope(cost float64) float64 { return n.solve.slope(n.penalty, cost) }

// minimise takes Newton steps, and reports whether the residual has vanished. Unless it must be exact, it
// stops once the function is much nearer to its minimum than β is to β̄ (Rockafellar, 1976).
func (n *newton) minimise(exact bool) (settled bool) {
	const mostSteps, inexactShare = 300, 1e-3
	n.advance(n.predict())
	// A step that frees and bounds no variable should be the last. If the next is not much shorter, only
	// rounding is left.
	for lastDecrement := math.Inf(1); n.taken < mostSteps && n.ctx.Err() == nil; n.taken++ {
		decrement := 0.0
		if !n.measureResidual(0) {
			n.findDirection()
			decrement = -floats.Dot(n.residual, n.direction)
		}
		switch stuck := !(decrement > 0 && decrement < lastDecrement/2); {
		case stuck && n.refresh():
			lastDecrement = math.Inf(1)
			continue
		case stuck && n.measureResidual(sumRounding):
			return true
		case !(decrement > 0), !exact && decrement < inexactShare*n.distance/n.penalty:
			return false
		}
		length := n.search(decrement)
		floats.AddScaled(n.weights, length, n.direction)
		n.steps++
		if lastDecrement = decrement; n.advance(length) {
			lastDecrement = math.Inf(1)
		}
	}
	return false
}

// predict begins a round with the step that would be exact if the same variables stayed free. The new β̄ and σ
// would otherwise throw many of them onto their bounds. It moves the weights, and returns the step's length.
func (n *newton) predict() (length float64) {
	const trust = 2 // the most that a gradient may move, in gaps
	if n.rounds == 0 {
		return 0
	}
	n.measureResidual(0)
	n.eachPart(func(p *part) {
		clear(p.sum)
		p.entered = n.appendFree(p.entered[:0], p)
		for _, i := range p.entered {
			v := &p.set[i]
			change := n.slope(v.cost)*v.level - v.beta
			if n.rows.Add(v.row, p.sum, change); n.hasIntercept() {
				p.sum[n.solve.width] += change
			}
		}
	})
	for k := range n.parts {
		floats.Sub(n.residual, n.parts[k].sum)
		n.free += len(n.parts[k].entered)
	}
	if n.free == 0 {
		return 0
	}
	if n.findDirection(); !numeric.Finite(floats.Sum(n.direction)) {
		return 0
	}
	n.eachPart(func(p *part) { n.multiply(p.set, n.direction) })
	largest := math.SmallestNonzeroFloat64
	for i := range n.set {
		largest = max(largest, math.Abs(n.set[i].rate))
	}
	length = min(1, trust*n.pair.Gap()/largest)
	floats.AddScaled(n.weights, length, n.direction)
	return length
}

const (
	// residualShare is the most that the residual may add to a gradient, as a share of the tolerance.
	// A factorised step removes nearly all of it, so then there is no reason to leave more than polishedShare.
	residualShare, polishedShare = 1.0 / 8, 1e-9
	// sumRounding is the error that rounding explains in the sum, as a share of its terms.
	sumRounding = 0x1p-42
	// imbalanceShare is the most that Σβ may be, as a share of Σ|β|. It is far less than a feasible solution may have.
	imbalanceShare = 1e-10
)

// measureResidual sets the residual. It reports whether that is negligible, or else under the given share of
// the sum's terms.
func (n *newton) measureResidual(share float64) bool {
	s := n.solve
	floats.SubTo(n.residual, n.weights, n.sum)
	if n.residual[s.width] = n.interceptPenalty()*n.weights[s.width] - n.sum[s.width]; !n.hasIntercept() {
		n.residual[s.width] = 0
	}
	imbalance, square := math.Abs(n.residual[s.width]), s.longest*s.longest+s.InterceptScale*s.InterceptScale
	effect := s.longest*floats.Norm(n.residual[:s.width], 2) + imbalance*square
	negligible := residualShare * n.Goal
	if share == 0 && min(n.free, s.width) <= s.maxDirect {
		negligible = polishedShare * n.Goal
	}
	return effect <= max(negligible, share*n.size*square) && (s.Penalised || imbalance <= imbalanceShare*n.size)
}

// refresh computes the sum anew if β has been much larger than it is, so that the rounding of the updates
// would show. It reports whether it did.
func (n *newton) refresh() bool {
	const mostTravel = 64
	if n.sampled {
		return false
	}
	n.store(n.set)
	if n.size = floats.Norm(n.Beta, 1); n.travel <= mostTravel*n.size {
		return false
	}
	support := n.Support(n.solve.batch.Groups)
	clear(n.sum)
	linalg.Combine(n.sum, n.rows, support.Index, support.Coef)
	n.sum[n.solve.width], n.travel = total(n.Beta), 0
	return true
}

func (n *newton) hasIntercept() bool { return !n.solve.Penalised || n.solve.InterceptScale > 0 }

// interceptPenalty returns κ.
func (n *newton) interceptPenalty() float64 {
	if scale := n.solve.InterceptScale; n.solve.Penalised && scale > 0 {
		return 1 / (scale * scale)
	}
	return 0
}
