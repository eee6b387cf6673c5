package svm

import (
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/dual"
	"github.com/svmgpu/svmgpu/solver/expansion"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// assemble builds a model from the decision functions of a split.
func assemble(s *split, batch *dual.Batch, solutions []dual.Solution, weightsOnly bool, o Options) *Model {
	m := trained.Model{Type: o.Type, C: o.C, Nu: o.Nu, Epsilon: o.Epsilon, Description: trained.Description{Schema: s.Schema().Clone()}}
	m.SquaredLoss, m.InterceptScale, m.NoIntercept, m.OneVsRest = o.Loss == SquaredHinge, o.InterceptScale, o.NoIntercept, s.scheme.OneVsRest
	var sums []solver.Sum
	sums, m.Intercepts, m.Support = expand(batch, solutions)
	m.Expansion = expansionOver(o.Threads, batch, sums, m.Support)
	if m.WeightsOnly = weightsOnly; weightsOnly || m.Expansion.PrefersWeights(len(solutions[0].Weights.Value)) {
		m.Expansion.Weights = weightsOf(o.Threads, solutions)
	}
	m.Expansion.Collapse(o.Threads)
	if m.OneVsRest {
		m.SupportByClass = make([]int, s.scheme.Classes)
		for _, row := range m.Support {
			m.SupportByClass[s.Labels.Codes[row]]++
		}
	}
	if o.Kernel == Precomputed {
		m.Expansion.Vectors = columnVectors(gather(s.columns, m.Support))
	}
	if s.Origin != nil {
		m.Support = gather(s.Origin, m.Support)
	}
	switch {
	case o.Type.IsClassifier():
		m.Classes = slices.Clone(s.Labels.Names)
	case o.Type == OneClass:
		m.Classes = trained.OneClassNames()
	case o.ScaleTarget:
		m.Target = new(s.target)
	}
	return &Model{parts: m}
}

// expand numbers the distinct support vectors of the solutions. It returns each solution
// as a sum over those numbers, and each vector's row in the batch. The sums share the
// solutions' coefficients.
func expand(batch *dual.Batch, solutions []dual.Solution) (sums []solver.Sum, intercepts []float64, rows []int32) {
	rows, place := distinctRows(batch, solutions)
	sums, intercepts = make([]solver.Sum, len(solutions)), make([]float64, len(solutions))
	for p, solution := range solutions {
		sums[p] = solver.Sum{Index: gather(place, solution.Rows), Coef: solution.Coef}
		intercepts[p] = solution.Intercept
	}
	return sums, intercepts, rows
}

// expansionOver returns the sums with a copy of their support vectors, the given rows of the batch.
func expansionOver(threads int, batch *dual.Batch, sums []solver.Sum, rows []int32) expansion.Expansion {
	e := expansion.Expansion{Kernel: batch.Kernel, Sums: sums}
	switch _, cols := batch.X.Dims(); {
	case batch.Kernel.Kind == Precomputed:
		e.Vectors = columnVectors(rows)
	case len(rows) == 0:
		e.Vectors = noVectors(cols)
	default:
		e.Vectors = dataset.Take(batch.X, rows, threads)
	}
	return e
}

// weightsOf returns the solutions' weights, or nil if the solver kept none.
func weightsOf(threads int, solutions []dual.Solution) *linalg.Weights {
	if len(solutions[0].Weights.Value) == 0 {
		return nil
	}
	vectors := make([][]float64, len(solutions))
	for p, solution := range solutions {
		vectors[p] = solution.Weights.Value
	}
	weights := linalg.SideBySide(threads, vectors)
	weights.Columns = solutions[0].Weights.Index
	return weights
}

func noVectors(cols int) dataset.Matrix { return &dataset.Sparse{Cols: cols, Start: []int64{0}} }

// distinctRows lists the rows that any solution uses, group by group, and gives
// each such row's place in the list.
func distinctRows(batch *dual.Batch, solutions []dual.Solution) (rows, place []int32) {
	n, _ := batch.X.Dims()
	place = make([]int32, n)
	uses := 0
	for _, solution := range solutions {
		uses += len(solution.Rows)
		for _, row := range solution.Rows {
			place[row] = 1
		}
	}
	// Every row is written and only a used one is kept, as a branch would be
	// mispredicted.
	rows = make([]int32, min(n, uses)+1)
	var count int32
	for _, group := range batch.Groups {
		for _, row := range group {
			used := place[row]
			rows[count], place[row] = row, count
			count += used
		}
	}
	return rows[:count], place
}
