// Package dual states the dual problem of an SVM, and what is common to all its solvers: its
// variables, its optimality conditions, its tolerance and its solution.
//
// Every formulation is an instance of one problem. With β = yα, the textbook
// dual (minimise ½αᵀQα + pᵀα with yᵀα fixed and 0 ≤ α ≤ C) loses its labels:
//
//	minimise ½βᵀKβ + qᵀβ   with Σβ fixed and βᵢ between 0 and bᵢ,
//
// where qᵢ = yᵢpᵢ and the signed bound is bᵢ = yᵢCᵢ. The gradient is g = Kβ + q.
// I_up is the set of variables that have room to rise, and I_low the set that have room to fall
// (Keerthi, Shevade, Bhattacharyya and Murthy, 2001). β is optimal when no variable in I_up has a
// smaller gradient than one in I_low. So the gap, max g over I_low − min g over I_up, is the worst
// KKT violation. LIBSVM's papers write it as m(α) − M(α).
package dual

import (
	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
)

// Batch is a set of problems over one matrix and one kernel.
type Batch struct {
	X      dataset.Matrix
	Kernel kernel.Func
	// Groups are disjoint, non-empty lists of rows of X, such as the classes.
	// Problems that hold the same group share its kernel values.
	Groups    [][]int32
	Problems  []Problem
	GramCache *GramCache // or nil
}

// Problem is one dual problem. Its rows are those of its groups, in order.
type Problem struct {
	Groups []int
	// Doubled gives each of the n rows two variables, i and n+i, as regression needs.
	Doubled bool
	// PerSign fixes Σβ for each sign of the bound apart, as the nu formulations need.
	PerSign bool
	// Fill writes each variable's signed bound b, its linear term q, and a feasible
	// start, into zeroed slices. It is called when the problem's turn comes, so that
	// a large batch needs little memory, and may run beside other problems' Fill.
	//
	// A bound of zero holds a row out: it has no say in the solution, which
	// reports its value there.
	Fill func(bound, linear, start []float64)
	// WarmStartFrom, if positive, offers the solution of an earlier problem as a start: the one
	// that many positions before this in the batch. It must have the same variables and signs.
	WarmStartFrom int
}

// Solution is a problem's decision function, Σ Coef[k]·K(X[Rows[k]], x) + Intercept.
type Solution struct {
	Rows      []int32 // in the problem's order
	Coef      []float64
	Intercept float64
	// Weights is Σ Coef[k]·X[Rows[k]], if the solver kept that. It may be more accurate than the
	// coefficients. All of a batch's have the same Index.
	Weights dataset.Vector
	HeldOut []HeldOutValue // at each variable whose bound is zero
	// Margin is half the distance between the two signs' thresholds of a PerSign
	// problem (LIBSVM's r), and zero for any other.
	Margin    float64
	Objective float64
	// In a converged solution Gap is under Tolerance, and the gap in exact arithmetic is under twice
	// that.
	Gap, Tolerance float64
	// Error is the most by which a decision value at a training row may differ from the solver's.
	Error     float64
	Converged bool
}

// HeldOutValue is a decision function's value at a variable's row, less the Intercept.
type HeldOutValue struct {
	Variable int
	Sum      float64
}

// Rows returns how many rows problem p has.
func (p *Problem) Rows(groups [][]int32) int {
	n := 0
	for _, g := range p.Groups {
		n += len(groups[g])
	}
	return n
}

// RowList returns problem p's rows.
func (p *Problem) RowList(groups [][]int32) []int32 {
	rows := make([]int32, 0, p.Rows(groups))
	for _, g := range p.Groups {
		rows = append(rows, groups[g]...)
	}
	return rows
}

// Variables returns how many variables problem p has.
func (p *Problem) Variables(groups [][]int32) int {
	if p.Doubled {
		return 2 * p.Rows(groups)
	}
	return p.Rows(groups)
}

// Sides returns how many sums the problem holds fixed.
func (p *Problem) Sides() int {
	if p.PerSign {
		return 2
	}
	return 1
}
