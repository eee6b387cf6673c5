package libsvm

import (
	"errors"
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/svm/internal/calibration"
	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// Table holds a model's decision functions as LIBSVM and scikit-learn do in memory. The
// first class of a pair is the positive one, which is the opposite of this module's rule.
type Table struct {
	// Counts has the number of support vectors in each class. They are in that order. A
	// model with no classes to tell apart has one count.
	Counts []int32
	// Coefficients is a row-major matrix with a column for each support vector, and a row for
	// each class but the vector's own. It has at least one row.
	Coefficients []float64
	// Intercepts, ProbA and ProbB have a value for each pair. Only a calibrated model has the
	// last two.
	Intercepts, ProbA, ProbB []float64
}

// NewTable returns a one-vs-one model's table, with any scaling of the target folded in. It also returns
// the support vectors in the order of its columns, and their training rows if they are known. Where a
// model has only its weights, those stand in for the vectors.
func NewTable(m *trained.Model) (t Table, vectors dataset.Matrix, support []int32, err error) {
	if m.OneVsRest {
		return t, nil, nil, errors.New("LIBSVM's arrays cannot hold a one-vs-rest model")
	}
	if m.WeightsOnly {
		m = fromWeights(m)
	}
	coefficients, byClass, err := coefficientTable(m)
	if err != nil {
		return t, nil, nil, err
	}
	order := slices.Concat(byClass...)
	var rows []int32
	t.Coefficients = make([]float64, (len(byClass)-1)*len(order))
	for column, v := range order {
		if rows = append(rows, int32(v)); !m.WeightsOnly && !m.Imported {
			support = append(support, m.Support[v])
		}
		for row, coef := range coefficients[v] {
			t.Coefficients[row*len(order)+column] = coef
		}
	}
	if !m.Type.IsClassifier() {
		byClass = byClass[:1]
	}
	for _, own := range byClass {
		t.Counts = append(t.Counts, int32(len(own)))
	}
	t.Intercepts, t.ProbA, t.ProbB = pairValues(m)
	if vectors = m.Expansion.Vectors; len(rows) != len(coefficients) || !slices.IsSorted(rows) {
		vectors = vectors.Take(rows)
	}
	return t, vectors, support, nil
}

// Suits reports whether the table's sizes agree with m's classes and support vectors.
func (t Table) Suits(m *trained.Model) bool {
	vectors, _ := m.Expansion.Vectors.Dims()
	lists, total := 1, 0
	if m.Type.IsClassifier() {
		lists = len(m.Classes)
	}
	for _, count := range t.Counts {
		if count < 0 {
			return false
		}
		total += int(count)
	}
	return len(t.Counts) == lists && total == vectors && len(t.Coefficients) == max(1, lists-1)*vectors &&
		len(t.Intercepts) == m.Functions() && len(t.ProbA) == len(t.ProbB)
}

// Fill gives m the decision functions of a table that suits it.
func (t Table) Fill(m *trained.Model) {
	starts := []int{0}
	for class, count := range t.Counts {
		starts = append(starts, starts[class]+int(count))
	}
	vectors := starts[len(t.Counts)]
	if len(t.Counts) == 1 { // The only pair's later class is empty.
		starts = append(starts, vectors)
	}
	fillSums(m, starts, func(v, column int) float64 { return t.Coefficients[column*vectors+v] })
	for _, intercept := range t.Intercepts {
		m.Intercepts = append(m.Intercepts, sign(m.Type)*intercept)
	}
	for p, a := range t.ProbA {
		m.Sigmoids = append(m.Sigmoids, calibration.Sigmoid{A: a, B: -t.ProbB[p]})
	}
}

// fillSums gives m the terms of its decision functions. The vectors of class c are from starts[c] up to
// starts[c+1].
func fillSums(m *trained.Model, starts []int, coefficient func(v, column int) float64) {
	m.Expansion.Sums = make([]solver.Sum, m.Functions())
	for p, pair := range multiclass.Pairs(len(starts) - 1) {
		sum := &m.Expansion.Sums[p]
		for _, class := range []int{pair.First, pair.Later} {
			for v := starts[class]; v < starts[class+1]; v++ {
				if coef := coefficient(v, coefficientColumn(class, pair)); coef != 0 {
					sum.Index, sum.Coef = append(sum.Index, int32(v)), append(sum.Coef, sign(m.Type)*coef)
				}
			}
		}
	}
}

// pairValues returns the fields of those names in m's table.
func pairValues(m *trained.Model) (intercepts, probA, probB []float64) {
	for _, intercept := range m.Intercepts {
		intercepts = append(intercepts, sign(m.Type)*m.TargetScaling().Apply(intercept))
	}
	for _, s := range m.Sigmoids {
		probA, probB = append(probA, s.A), append(probB, -s.B)
	}
	return intercepts, probA, probB
}
