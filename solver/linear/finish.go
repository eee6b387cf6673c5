package linear

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// finish audits a wave, and stores its solutions.
func (s *solve) finish(ctx context.Context, wave []*member) error {
	defer s.result.Work.Since("finish", time.Now())
	err := s.each(ctx, wave, func(m *member, w *workspace) {
		solution := &s.result.Solutions[m.problem]
		*solution = m.solution()
		if m.sow(); solution.Converged {
			m.auditFault = m.audit(ctx, w, solution)
		}
	})
	states := make([]*dual.State, len(wave))
	for i, m := range wave {
		states[i], err = m.State, cmp.Or(err, m.auditFault)
		s.result.AuditError, s.result.Work.Steps = max(s.result.AuditError, m.auditError), s.result.Work.Steps+m.steps
		s.result.WeightsOnly = s.result.WeightsOnly || m.weightsOnly
		s.terms += len(s.result.Solutions[m.problem].Coef) + len(s.result.Solutions[m.problem].HeldOut)
	}
	s.tracker.Finish(states)
	return cmp.Or(err, dual.CheckModelSize(s.terms, s.budget))
}

func (m *member) solution() dual.Solution {
	s := m.solve
	if m.stalled() {
		m.Goal = m.Excused
	}
	m.zeroSum()
	solution := m.Solution(s.batch.Groups, m.pair, m.Tolerance)
	solution.Converged = m.converged()
	m.weightsOnly = !m.settled && !solution.Converged && s.keepWeights // Time ran out before the coefficients caught up.
	if s.Penalised || m.weightsOnly {
		solution.Intercept = m.intercept()
	}
	if s.Penalised {
		solution.Objective += solution.Intercept * total(m.Beta) / 2
	}
	if m.weightsOnly {
		solution.Objective = m.objective()
	}
	if s.keepWeights {
		solution.Weights = dataset.Vector{Index: s.columns, Value: m.weights[:s.width]}
	}
	return solution
}

// objective returns the dual objective of β from its own weights, where Newton's method has others.
func (m *member) objective() float64 {
	sum, scaled := m.sum[:m.solve.width], m.solve.InterceptScale*total(m.Beta)
	objective := (floats.Dot(sum, sum)+scaled*scaled)/2 + floats.Dot(m.Beta, m.Linear)
	for v, beta := range m.Beta {
		if beta != 0 {
			objective += beta * beta * m.solve.curvature(m.cost[v]) / 2
		}
	}
	return objective
}

// audit recomputes some gradients from the stored rows, once with the weights and once with the weights that
// the coefficients give. On unscaled rows with a large C, the terms of those cancel so much that float64 cannot
// sum them accurately. That is no fault if the solution keeps its weights.
func (m *member) audit(ctx context.Context, w *workspace, solution *dual.Solution) error {
	const probes, parts, valuesPerWeight = 24, 8, 16 // The last is the least in a part.
	s := m.solve
	count := min(parts, 1+len(solution.Rows)*s.length/max(linalg.TaskProducts, valuesPerWeight*s.width))
	w.sums = linalg.Resize(w.sums, count*(s.width+padding))
	clear(w.sums)
	sums := slices.Collect(slices.Chunk(w.sums, s.width+padding))
	if err := parallel.For(ctx, w.threads, count, func(_, k int) {
		lo, hi := k*len(solution.Rows)/count, (k+1)*len(solution.Rows)/count
		linalg.Combine(sums[k], s.rows, solution.Rows[lo:hi], solution.Coef[lo:hi])
	}); err != nil {
		return err
	}
	for _, sum := range sums[1:] {
		floats.Add(sums[0], sum)
	}
	rows, fault, worst := w.rowsOf(m), 0.0, 0.0
	for _, v := range operand.Spaced(len(rows), probes) {
		product := m.Gradient[v] - m.Linear[v]
		if m.Beta[v] != 0 {
			product -= m.Beta[v] * s.curvature(m.cost[v])
		}
		fault = max(fault, math.Abs(s.rows.Dot(rows[v], m.weights)-product))
		worst = max(worst, math.Abs(s.rows.Dot(rows[v], sums[0])-product))
	}
	worst = max(worst, math.Abs(s.rows.Dot(s.longestRow, sums[0])-s.rows.Dot(s.longestRow, m.weights)))
	allowed := max(m.Goal/2, m.Rounding)
	m.auditError = worst
	if terms := floats.Norm(m.Beta, 1) * s.longest * s.longest; worst > allowed && worst <= coefficientRounding*terms && s.keepWeights {
		m.auditError, m.weightsOnly = fault, true
	}
	switch {
	case !s.Penalised && !m.Feasible():
		return errors.New("the solver's steps broke a constraint of the problem")
	case !(m.auditError <= allowed):
		return &diag.ConvergenceError{Gap: m.auditError, Tolerance: m.Goal, Err: fmt.Errorf(
			"gradients are off by %.3g, against a tolerance of %.3g: scale the features, lower C, or raise the tolerance", m.auditError, m.Goal)}
	}
	return nil
}

// coefficientRounding is the most error that many updates of Σβᵢxᵢ explain, as a share of its terms.
const coefficientRounding = 0x1p-36
