package linear

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/internal/linalg"
)

// solveIteratively finds Newton's direction roughly, by conjugate gradients, which need only products
// with H. Any number of their steps gives a direction of descent.
func (n *newton) solveIteratively() {
	const reduction, mostSteps = 10, 1000
	n.eachPart(func(p *part) { p.entered = n.appendFree(p.entered[:0], p) })
	size, scales := len(n.residual), n.preconditioner()
	residual, scaled, step, product := make([]float64, size), make([]float64, size), make([]float64, size), make([]float64, size)
	clear(n.direction)
	floats.ScaleTo(residual, -1, n.residual)
	first, last := 0.0, math.Inf(1)
	for k := 0; k < mostSteps && n.ctx.Err() == nil; k++ {
		squares := floats.Dot(residual, floats.MulTo(scaled, scales, residual))
		if k == 0 {
			first = squares
		}
		if !(squares > first/(reduction*reduction)) {
			return
		}
		floats.AddScaledTo(step, scaled, squares/last, step)
		n.multiplyByHessian(product, step)
		length := squares / floats.Dot(step, product)
		floats.AddScaled(n.direction, length, step)
		floats.AddScaled(residual, -length, product)
		last = squares
		n.steps++
	}
}

// preconditioner returns the factors that bring H's largest diagonal elements down to the rest. Scaling
// every feature would spread out the many eigenvalues that are 1.
func (n *newton) preconditioner() []float64 {
	width := n.solve.width
	n.eachPart(func(p *part) {
		clear(p.sum)
		buffer := n.solve.x.NewBuffer()
		for _, i := range p.entered {
			slope := n.slope(p.set[i].cost)
			n.columnSquares(p.sum, p.set[i].row, slope, buffer)
			p.sum[width] += slope
		}
	})
	diagonal := make([]float64, width+1)
	for k := range n.parts {
		floats.Add(diagonal, n.parts[k].sum)
	}
	limit := 1.0
	if sums := ordinary(diagonal); len(sums) > 0 {
		limit += sums[len(sums)-1]
	}
	for j, sum := range diagonal {
		diagonal[j] = min(1, limit/(1+sum))
	}
	if !n.hasIntercept() {
		diagonal[width] = 0
	}
	return diagonal
}

func (n *newton) multiplyByHessian(product, vector []float64) {
	rows, width := n.rows, n.solve.width
	n.eachPart(func(p *part) {
		clear(p.sum)
		for k, i := range p.entered {
			if k+linalg.Lookahead < len(p.entered) {
				rows.Prefetch(p.set[p.entered[k+linalg.Lookahead]].row)
			}
			v := &p.set[i]
			times := n.slope(v.cost) * (rows.Dot(v.row, vector) + vector[width])
			rows.Add(v.row, p.sum, times)
			p.sum[width] += times
		}
	})
	copy(product, vector)
	product[width] *= n.interceptCurvature()
	for k := range n.parts {
		floats.Add(product, n.parts[k].sum)
	}
}
