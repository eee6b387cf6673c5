package svm

import (
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/solver"
)

// assemble builds a model from a batch's solutions, whose slices it takes over.
// A row that supports several pairs is kept once.
func assemble(set *dataset.Set, batch *solver.Batch, solutions []solver.Solution) *Model {
	support, place := distinctRows(batch, solutions)
	m := &Model{
		classes:    slices.Clone(set.Labels.Names),
		schema:     set.Schema(),
		expansion:  solver.Expansion{Kernel: batch.Kernel, Sums: make([]solver.Sum, len(solutions))},
		intercepts: make([]float64, len(solutions)),
		support:    support,
	}
	m.schema.Columns = slices.Clone(m.schema.Columns)
	for p, solution := range solutions {
		for k, row := range solution.Rows {
			solution.Rows[k] = place[row]
		}
		m.expansion.Sums[p] = solver.Sum{Index: solution.Rows, Coef: solution.Coef}
		m.intercepts[p] = solution.Intercept
	}
	if len(support) > 0 {
		m.expansion.Vectors = batch.X.Take(support)
	} else {
		m.expansion.Vectors = &dataset.Sparse{Cols: m.schema.Features, Start: []int64{0}}
	}
	if set.Origin != nil {
		for k, row := range support {
			m.support[k] = set.Origin[row]
		}
	}
	return m
}

// distinctRows lists the rows that any solution uses, group by group, and gives
// each such row's place in the list.
func distinctRows(batch *solver.Batch, solutions []solver.Solution) (rows, place []int32) {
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
