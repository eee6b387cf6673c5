package qp

import (
	"github.com/svmgpu/svmgpu/solver"
)

// A variable whose bound is zero has no interior, so the path goes without it.

// withInterior returns a copy of a state's other variables, and the row of each.
func withInterior(whole *solver.State, groups [][]int32) (part *solver.State, rows []int32) {
	all := whole.RowList(groups)
	part = &solver.State{Problem: whole.Problem}
	for v, bound := range whole.Bound {
		if bound != 0 {
			part.Bound, part.Linear = append(part.Bound, bound), append(part.Linear, whole.Linear[v])
			part.Beta, rows = append(part.Beta, whole.Beta[v]), append(rows, all[v%len(all)])
		}
	}
	part.Gradient = make([]float64, len(rows))
	return part, rows
}

// putBack copies such a part into its whole, and computes the gradients that it lacks.
func putBack(part, whole *solver.State, batch *solver.Batch) {
	var heldOut []int
	for v, bound := range whole.Bound {
		if k := v - len(heldOut); bound != 0 {
			whole.Beta[v], whole.Gradient[v] = part.Beta[k], part.Gradient[k]
		} else {
			heldOut = append(heldOut, v)
		}
	}
	rows, support := whole.RowList(batch.Groups), whole.Support(batch.Groups)
	own, other := batch.X.NewBuffer(), batch.X.NewBuffer()
	for _, v := range heldOut {
		x := batch.X.Row(int(rows[v%len(rows)]), own)
		for k, row := range support.Index {
			whole.Gradient[v] += support.Coef[k] * batch.Kernel.Between(x, batch.X.Row(int(row), other), int(row))
		}
	}
}
