package decomposition

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/svmgpu/svmgpu/internal/locality"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// inOrder solves a batch with each group's neighbours side by side, if a backend can then skip most kernel
// values. The solutions come back in the batch's own order.
func inOrder(ctx context.Context, batch *dual.Batch, threads int, solve func(*dual.Batch) (*dual.Result, error)) (*dual.Result, error) {
	if !locality.Pays(batch.X, batch.Kernel) {
		return solve(batch)
	}
	started, ordered := time.Now(), *batch
	ordered.Groups, ordered.Problems = make([][]int32, len(batch.Groups)), slices.Clone(batch.Problems)
	n, _ := batch.X.Dims()
	orders := make([][]int32, len(batch.Groups))
	for g, rows := range batch.Groups {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		orders[g], ordered.Groups[g] = locality.Order(threads, batch.X, rows), make([]int32, len(rows))
		for k, position := range orders[g] {
			ordered.Groups[g][k] = rows[position]
		}
	}
	for p, problem := range batch.Problems {
		ordered.Problems[p].Fill = func(bound, linear, start []float64) {
			clear(bound)
			clear(linear)
			problem.Fill(bound, linear, start)
			variables, old := originalVariables(&problem, orders), make([]float64, len(bound))
			for _, values := range [][]float64{bound, linear, start} {
				copy(old, values)
				for v, original := range variables {
					values[v] = old[original]
				}
			}
		}
	}
	spent := time.Since(started)
	result, err := solve(&ordered)
	if err != nil {
		return nil, err
	}
	result.Work.Spend("prepare", spent)
	coefs := make([]float64, n)
	for p := range result.Solutions {
		restore(&result.Solutions[p], &batch.Problems[p], batch.Groups, orders, coefs)
	}
	return result, nil
}

// originalVariables returns, for each variable of an ordered problem, its number before.
func originalVariables(p *dual.Problem, orders [][]int32) (variables []int32) {
	for count := p.Variables(orders); len(variables) < count; { // twice if Doubled
		for _, g := range p.Groups {
			first := int32(len(variables))
			for _, position := range orders[g] {
				variables = append(variables, first+position)
			}
		}
	}
	return variables
}

// restore puts a solution's terms back in the problem's order. coefs has a zero for each row, before and after.
func restore(s *dual.Solution, p *dual.Problem, groups, orders [][]int32, coefs []float64) {
	for k, row := range s.Rows {
		coefs[row] = s.Coef[k]
	}
	s.Rows, s.Coef = s.Rows[:0], s.Coef[:0]
	for _, g := range p.Groups {
		for _, row := range groups[g] {
			if coefs[row] != 0 {
				s.Rows, s.Coef, coefs[row] = append(s.Rows, row), append(s.Coef, coefs[row]), 0
			}
		}
	}
	if len(s.HeldOut) > 0 {
		variables := originalVariables(p, orders)
		for k := range s.HeldOut {
			s.HeldOut[k].Variable = int(variables[s.HeldOut[k].Variable])
		}
		slices.SortFunc(s.HeldOut, func(a, b dual.HeldOutValue) int { return cmp.Compare(a.Variable, b.Variable) })
	}
}
