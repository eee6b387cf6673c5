package svm

import (
	"context"
	"slices"

	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver/dual"
	"github.com/svmgpu/svmgpu/svm/internal/calibration"
)

// calibrationFolds is LIBSVM's choice.
const calibrationFolds = 5

// calibrate fits each function's sigmoid to cross-validated decision values (Platt
// scaling). solved[f] has their solutions with fold f held out.
//
// Rows count by their own weights alone. A class weight is a cost, not a frequency, and
// would multiply the class's odds.
func calibrate(ctx context.Context, all *split, solved [][]dual.Solution, threads int) ([]calibration.Sigmoid, error) {
	list := all.scheme.List()
	sigmoids := make([]calibration.Sigmoid, len(list))
	return sigmoids, parallel.For(ctx, threads, len(list), func(_, p int) {
		var first int // the number of the first positive variable
		var rows []int32
		if list[p].First == Rest {
			rows = all.byFold()[0]
			first = slices.Index(rows, all.strata[list[p].Later][0])
		} else {
			rows, first = slices.Concat(all.strata[list[p].First], all.strata[list[p].Later]), len(all.strata[list[p].First])
		}
		values, weights := make([]float64, len(rows)), make([]float64, len(rows))
		for v, row := range rows {
			weights[v] = all.weight(row)
		}
		for _, solutions := range solved {
			for _, r := range solutions[p].HeldOut {
				values[r.Variable] = r.Sum + solutions[p].Intercept
			}
		}
		sigmoids[p] = calibration.Fit(values, weights, first, len(all.strata[list[p].Later]))
	})
}
