package svm

import (
	"context"
	"slices"

	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver"
)

// calibrationFolds is LIBSVM's choice.
const calibrationFolds = 5

// calibrate fits each pair's sigmoid to decision values at rows that the function
// was not trained on. solved[f] has the pairs' solutions without fold f.
func calibrate(ctx context.Context, e *engine, all *split, batch *solver.Batch, solved [][]solver.Solution) ([]sigmoid, error) {
	classes := len(all.parts)
	against, weights := make([][][]float64, classes), make([][]float64, classes)
	for class, p := range all.parts {
		var err error
		if against[class], err = heldOutValues(ctx, e, all.cells, batch, solved, class); err != nil {
			return nil, err
		}
		weights[class] = make([]float64, len(all.strata[class]))
		all.weigh(weights[class], p, 1)
	}
	list := pairList(classes)
	sigmoids := make([]sigmoid, len(list))
	return sigmoids, parallel.For(ctx, e.settings.Threads, len(list), func(_, p int) {
		first, later := list[p].First, list[p].Later
		sigmoids[p] = fitSigmoid(
			slices.Concat(against[first][later], against[later][first]),
			slices.Concat(weights[first], weights[later]), len(weights[first]))
	})
}

// heldOutValues returns, for each other class, its pair's values at this class's
// rows, cell by cell. A class's own pairs need only some of the support vectors.
func heldOutValues(ctx context.Context, e *engine, c *cells, batch *solver.Batch, solved [][]solver.Solution, class int) ([][]float64, error) {
	classes := len(c.ofStratum)
	var rows []int32
	var firstSolution []int // of each row's fold
	var solutions []solver.Solution
	for _, g := range c.ofStratum[class] {
		rows = append(rows, c.groups[g]...)
		firstSolution = append(firstSolution, slices.Repeat([]int{len(solutions)}, len(c.groups[g]))...)
		for other := range classes {
			var solution solver.Solution // empty against the class itself
			if other != class {
				solution = solved[c.fold[g]][pairOf(class, other, classes)]
			}
			solutions = append(solutions, solution)
		}
	}
	against := slices.Collect(slices.Chunk(make([]float64, classes*len(rows)), len(rows)))
	return against, e.evaluate(ctx, batch, solutions, rows, func(first int, b ballot) {
		for other, values := range against {
			for r := range b.rows {
				values[first+r] = b.value(firstSolution[first+r]+other, r)
			}
		}
	})
}
