package decomposition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver/dual"
)

const (
	// A probe is a gradient that the audit recomputes, at the cost of a float64 kernel value for each
	// support vector. These are their numbers at the end of a wave, and during it.
	finalProbes, interimProbes = 24, 4
	// The probes come from at most auditProblems problems, so that each support vector, once decoded,
	// serves several probes.
	auditProblems = 8
	// auditShare is the error allowed in a probe, as a share of the tolerance or of the gap if that is
	// larger. Other gradients may be off by twice as much, and a gap is the difference of two.
	auditShare = 1.0 / 4
)

func (s *solve) interimAudit(ctx context.Context, w wave) error {
	if err := s.workspace.Sync(ctx); err != nil {
		return err
	}
	if err := s.measureTolerances(ctx, w, false); err != nil {
		return err
	}
	_, err := s.audit(ctx, w, interimProbes)
	return err
}

// finalAudit checks the constraints and the gradients of a synchronised wave.
func (s *solve) finalAudit(ctx context.Context, w wave) error {
	if err := s.checkFeasible(ctx, w); err != nil {
		return err
	}
	miss, err := s.audit(ctx, w, finalProbes)
	if err == nil {
		s.result.AuditError = max(s.result.AuditError, miss)
	}
	return err
}

// audit recomputes some of a synchronised wave's gradients from the original rows. It returns the
// worst error, and an inexactError if one is more than its problem can bear. An error that float64
// cannot avoid raises the problem's goal instead.
func (s *solve) audit(ctx context.Context, w wave, probes int) (worst float64, err error) {
	defer s.result.Work.Since("audit", time.Now())
	problems := s.auditedProblems(w)
	sums, variables := make([]dual.ExactSum, len(problems)), make([][]int, len(problems))
	err = parallel.For(ctx, s.Threads, len(problems), func(_, i int) {
		sums[i], variables[i] = s.chooseProbes(w[problems[i]], max(2, probes/len(problems)))
	})
	if err = cmp.Or(err, dual.EvaluateExactly(ctx, s.Threads, s.batch.Kernel, s.Rows.Reader, sums)); err != nil {
		return 0, err
	}
	for i, sum := range sums {
		m, miss := w[problems[i]], 0.0
		for j, v := range variables[i] {
			miss = max(miss, math.Abs(sum.Values[j]+m.Linear[v]-m.Gradient[v]))
		}
		worst = max(worst, miss)
		switch needed := miss / auditShare; {
		case needed <= max(m.Goal, m.status.Gap()):
		case s.Rows.Precision.Wide() && miss <= m.Rounding && needed <= m.Excused/auditShare:
			m.Goal, m.leastGoal = needed, needed
		default:
			return worst, &inexactError{drift: true, cause: &diag.ConvergenceError{Gap: miss, Tolerance: m.Goal, Err: fmt.Errorf(
				"gradients are off by %.3g even in %s, against a tolerance of %.3g: scale the features, lower C, or raise the tolerance",
				miss, s.Rows.Precision.ValueType(), m.Goal)}}
		}
	}
	return worst, nil
}

// auditedProblems picks problems from all over the wave, and the two most exposed
// to rounding: those with the longest row and with the largest coefficients for their tolerance.
func (s *solve) auditedProblems(w wave) []int {
	if len(w) <= auditProblems {
		return operand.Spaced(len(w), len(w))
	}
	groupNorms := make([]float64, len(s.batch.Groups))
	for g, rows := range s.batch.Groups {
		for _, row := range rows {
			groupNorms[g] = max(groupNorms[g], s.Rows.Norm(int(row)))
		}
	}
	norms, weights := make([]float64, len(w)), make([]float64, len(w))
	_ = parallel.For(context.Background(), s.Threads, len(w), func(_, i int) { // never cancelled
		for _, g := range w[i].Groups {
			norms[i] = max(norms[i], groupNorms[g])
		}
		weights[i] = math.Sqrt(floats.Dot(w[i].Beta, w[i].Beta)) / w[i].Goal
	})
	problems := append(operand.Spaced(len(w), auditProblems-2), floats.MaxIdx(norms), floats.MaxIdx(weights))
	slices.Sort(problems)
	return slices.Compact(problems)
}

// chooseProbes returns the variables to probe, and the sum Kβ to evaluate at their rows. It takes the
// longest row, and evenly spaced support vectors, which decide the solution and have the largest terms.
func (s *solve) chooseProbes(m *member, probes int) (sum dual.ExactSum, variables []int) {
	sum.Sum = m.Support(s.batch.Groups)
	spaced := operand.Spaced(len(sum.Index), probes-1)
	probe := func(v int, row int32) {
		variables = append(variables, v)
		sum.Add(int(row), s.Rows.Reader()(int(row)))
	}
	v, longest, longestRow := 0, 0, s.batch.Groups[m.Groups[0]][0]
	for _, g := range m.Groups {
		for _, row := range s.batch.Groups[g] {
			if len(spaced) > 0 && row == sum.Index[spaced[0]] {
				probe(v, row)
				spaced = spaced[1:]
			}
			if s.Rows.Norm(int(row)) > s.Rows.Norm(int(longestRow)) {
				longest, longestRow = v, row
			}
			v++
		}
	}
	probe(longest, longestRow)
	return sum, variables
}

var errInfeasible = errors.New("the backend's steps broke a constraint of the problem")

// checkFeasible checks the constraints of a synchronised wave. A failure is an inexactError, because
// another precision runs other code and so may succeed.
func (s *solve) checkFeasible(ctx context.Context, w wave) error {
	feasible := make([]bool, len(w))
	if err := parallel.For(ctx, s.Threads, len(w), func(_, i int) { feasible[i] = w[i].Feasible() }); err != nil {
		return err
	}
	if slices.Contains(feasible, false) {
		return &inexactError{cause: errInfeasible}
	}
	return nil
}
