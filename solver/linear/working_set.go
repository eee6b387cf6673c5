package linear

import (
	"math"

	"github.com/svmgpu/svmgpu/internal/linalg"
)

// variable is a member of a working set.
type variable struct {
	row, index int32
	beta, cost float64
	// past is an earlier β: that of the last pass, or Newton's β̄.
	past float64
	// For coordinate descent, level is the linear term qᵢ, and rate the step for a gradient of 1, or zero until
	// that is needed. For Newton's method they are uᵢ, and how fast it falls along the step.
	level, rate float64
	// violation is the largest of its recent gradients under coordinate descent, in tolerances.
	violation float32
}

func (m *member) isFree(v *variable) bool {
	return v.beta != 0 && (v.beta != v.cost || m.solve.Squared)
}

// workspace is one thread's memory.
type workspace struct {
	threads int // that it may use
	listed  []int32
	set     []variable
	sums    []float64
	parts   []part
	systems
}

// workspaceBytesPerVariable is the size of a workspace's rows, set and lists.
const workspaceBytesPerVariable = 4 + 56 + 2*16 + 8

// rowsOf returns the member's rows, which are valid until the next call.
func (w *workspace) rowsOf(m *member) []int32 {
	groups := m.solve.batch.Groups
	if len(m.Groups) == 1 {
		return groups[m.Groups[0]]
	}
	w.listed = linalg.Resize(w.listed, m.Rows(groups))[:0]
	for _, g := range m.Groups {
		w.listed = append(w.listed, groups[g]...)
	}
	return w.listed
}

// chooseSet returns the variables that may move in the next round. At first that is all of them. Then it is
// those that would leave their bounds if their gradients moved by part of their last move, or of the gap if that
// is less. The longer the gap has failed to halve, the more it takes.
func (w *workspace) chooseSet(m *member) []variable {
	// Coordinate descent loses little by missing a variable, where Newton's method may stray far.
	const moveShare, newtonGapShare, descentGapShare = 0.5, 0.3, 0.05
	rows, intercept, thinned, stride := w.rowsOf(m), m.intercept(), 0.0, 1
	if m.rounds == 0 && m.penalty == 0 && m.cold() {
		thinned, stride = m.thinning()
	}
	widening, reach := math.Exp2(float64(m.roundsSince)), newtonGapShare*m.pair.Gap()
	if m.penalty == 0 {
		reach = descentGapShare * m.pair.Gap()
	}
	if reach = widening * max(reach, m.Goal/4); m.rounds == 0 {
		widening, reach = math.Inf(1), math.Inf(1)
	}
	limits := func(int) (up, low float64) { return intercept - reach, -intercept - reach }
	if cap(w.set) < len(m.Beta) && stride == 1 { // Counting costs less than growing.
		count := 0
		for range m.Violators(0, len(m.Beta), limits) {
			count++
		}
		w.set = linalg.Resize(w.set, count)
	}
	set := w.set[:0]
	for v := range m.Violators(0, len(m.Beta), limits) {
		beta := m.Beta[v]
		g, cost := m.Gradient[v]+intercept, m.cost[v]
		// A variable at zero stays there while its gradient has the sign of its bound, and one at the bound
		// while it has the other sign.
		slack := g * math.Copysign(1, cost)
		if beta != 0 {
			if slack = -slack; beta != m.Bound[v] {
				slack = 0
			}
		}
		if slack >= min(reach, widening*moveShare*(m.moved[v]+m.meanMove+m.Goal)) || cost == 0 || stride > 1 && cost*thinned > 0 && v%stride != 0 {
			continue
		}
		row := v
		if v >= len(rows) {
			row -= len(rows)
		}
		level, past := m.Linear[v], 0.0
		if m.penalty > 0 {
			level, past = beta*(1/m.penalty+m.solve.curvature(cost))-g, beta
		}
		set = append(set, variable{row: rows[row], index: int32(v), beta: beta, cost: cost, level: level, past: past})
	}
	w.set = set
	return set
}

// store copies a working set's β into the state.
func (m *member) store(set []variable) {
	for i := range set {
		m.Beta[set[i].index] = set[i].beta
	}
}
