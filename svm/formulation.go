package svm

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// This file states each type as an instance of package solver's problem in β = yα,
// with LIBSVM's scaling, so that a tolerance means the same in both. wᵢ is a row's
// weight and W their sum.

// problems returns a problem for each of the model's decision functions.
func (s *split) problems(o Options) ([]dual.Problem, error) {
	switch o.Type {
	case OneClass:
		return []dual.Problem{s.oneClass(o.Nu)}, nil
	case EpsilonSVR:
		return []dual.Problem{s.epsilonSVR(o.C, *o.Epsilon)}, nil
	case NuSVR:
		return []dual.Problem{s.nuSVR(o.C, o.Nu)}, nil
	}
	problems := make([]dual.Problem, s.scheme.Count())
	for p, pair := range s.scheme.Functions() {
		b := s.binary(pair)
		if o.Type == CSVC {
			problems[p] = b.cSVC(o.C)
			continue
		}
		if most := 2 * min(b.negative, b.positive) / (b.negative + b.positive); o.Nu > most {
			return nil, diag.Nu.Wrap(fmt.Errorf("nu %v is infeasible: the sizes of %s allow at most %v",
				o.Nu, s.describe(pair), math.Floor(most*1e6)/1e6))
		}
		problems[p] = b.nuSVC(o.Nu)
	}
	return problems, nil
}

// cSVC minimises ½αᵀQα − Σα with yᵀα = 0 and 0 ≤ αᵢ ≤ c·wᵢ, where y is −1 on the
// negative side and +1 on the positive side.
func (b binary) cSVC(c float64) dual.Problem {
	fill := func(bound, linear, _ []float64) {
		b.weigh(bound, c)
		for v, signed := range bound {
			linear[v] = math.Copysign(1, -signed)
		}
	}
	return dual.Problem{Groups: b.groups, Fill: fill}
}

// nuSVC minimises ½αᵀQα with Σα = νW/2 on each side and 0 ≤ αᵢ ≤ wᵢ.
func (b binary) nuSVC(nu float64) dual.Problem {
	fill := func(bound, _, start []float64) {
		b.weigh(bound, 1)
		total := nu * (b.negative + b.positive) / 2
		pour(start, bound, -total)
		pour(start, bound, total)
	}
	return dual.Problem{Groups: b.groups, PerSign: true, Fill: fill}
}

// oneClass minimises ½αᵀKα with Σα = νW and 0 ≤ αᵢ ≤ wᵢ.
func (s *split) oneClass(nu float64) dual.Problem {
	var problem dual.Problem
	weight := 0.0
	for _, p := range s.parts { // Tune stratifies by the labels that it scores against.
		problem.Groups, weight = append(problem.Groups, p.groups...), weight+p.weight
	}
	problem.Fill = func(bound, _, start []float64) {
		n := 0
		for _, p := range s.parts {
			n += s.weigh(bound[n:], p, 1)
		}
		pour(start, bound, nu*weight)
	}
	return problem
}

// epsilonSVR minimises ½(α − α*)ᵀK(α − α*) + εΣ(α + α*) − zᵀ(α − α*) for the targets
// z, with Σα = Σα* and 0 ≤ αᵢ, α*ᵢ ≤ c·wᵢ.
func (s *split) epsilonSVR(c, epsilon float64) dual.Problem {
	all := s.parts[0]
	fill := func(bound, linear, _ []float64) {
		n, v := s.weigh(bound, all, c), 0
		for _, g := range all.groups {
			for _, row := range s.groups[g] {
				z := (s.targets[row] - s.target.Offset) / s.target.Scale
				bound[n+v], linear[v], linear[n+v] = -bound[v], epsilon-z, -epsilon-z
				v++
			}
		}
	}
	return dual.Problem{Groups: all.groups, Doubled: true, Fill: fill}
}

// nuSVR is epsilonSVR with no ε, and with Σα = Σα* = cνW/2.
func (s *split) nuSVR(c, nu float64) dual.Problem {
	problem := s.epsilonSVR(c, 0)
	fillTube := problem.Fill
	problem.PerSign = true
	problem.Fill = func(bound, linear, start []float64) {
		fillTube(bound, linear, start)
		total := c * nu * s.parts[0].weight / 2
		pour(start, bound, total)
		pour(start, bound, -total)
	}
	return problem
}

// pour fills the first variables that have the total's sign to their bounds, until they sum to it.
func pour(start, bound []float64, total float64) {
	for v := 0; v < len(bound) && total != 0; v++ {
		if bound[v] != 0 && (bound[v] > 0) == (total > 0) {
			start[v] = math.Copysign(min(math.Abs(total), math.Abs(bound[v])), total)
			total -= start[v]
		}
	}
}

// normalise turns the solutions of s.problems into decision functions.
//
// The free support vectors of a one-class model lie on its boundary, so an inexact solution
// would call half of them outliers. Raising the intercept by the KKT gap and the gradients' error
// bound keeps them inside. Only rows at their bounds are then outliers, and those have at most ν
// of the weight.
//
// A nu-SVC solution is divided by its margin ρ, which gives the C-SVC solution for C = 1/ρ.
func (s *split) normalise(t Type, solutions []dual.Solution) error {
	if solution := &solutions[0]; t == OneClass && solution.Converged {
		solution.Intercept += solution.Gap + solution.Error
	}
	if t != NuSVC {
		return nil
	}
	for p, pair := range s.scheme.Functions() {
		solution := &solutions[p]
		switch margin := solution.Margin; {
		case positive(margin) && numeric.Finite(solution.Objective/(margin*margin)) && (margin > solution.Tolerance || !solution.Converged):
			floats.Scale(1/margin, solution.Coef)
			for k := range solution.HeldOut {
				solution.HeldOut[k].Sum /= margin
			}
			solution.Intercept /= margin
			solution.Objective /= margin * margin
		case solution.Converged:
			return diag.Nu.Wrap(fmt.Errorf("%s overlap too much for this nu to leave a margin: raise nu", s.describe(pair)))
		}
	}
	return nil
}
