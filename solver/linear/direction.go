package linear

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
)

// Newton's direction d solves Hd = −residual. H has a row for each feature, but is the identity plus a
// term for each free variable. So the system to factorise has the smaller of the two sizes.

const (
	// largestSystem is the largest worth factorising.
	largestSystem = 2048
	// systemBytes is the memory for each element of one: a factor, two Gram matrices and a Hessian.
	systemBytes = 4 * 8
	// Up to narrow features, the Hessian is cheap, and more accurate than the Gram matrix.
	narrow = 128
)

// systems holds the matrices that one Newton step leaves for the next.
type systems struct {
	factor linalg.Symmetric
	// updates counts the variables that the parts' Hessians have gained or lost since they were formed. It is
	// negative if they are out of date.
	updates int
	// gram has the dot products of some rows, and gramIndex says where each row is in it.
	gram, nextGram linalg.Symmetric
	gramIndex      map[int32]int
}

func (s *systems) forget() { s.updates, s.gramIndex = -1, nil }

func (n *newton) findDirection() {
	switch free, width := n.free, n.solve.width; {
	case width <= narrow || width <= n.solve.maxDirect && 3*free >= 2*width:
		n.solveByFeatures()
		return
	case free <= n.solve.maxDirect:
		n.solveByVariables()
	default:
		n.solveIteratively()
	}
	n.updates = -1
}

// interceptCurvature returns κ. With no free variable it raises that a little, so that H is definite. The
// intercept's step is then far too long, which the line search mends.
func (n *newton) interceptCurvature() float64 {
	const damping = 1e-9
	if n.free > 0 {
		return n.interceptPenalty()
	}
	return max(n.interceptPenalty(), damping*n.slope(n.meanCost))
}

// solveByFeatures factorises H itself.
func (n *newton) solveByFeatures() {
	width := n.solve.width
	for k := range n.parts {
		if n.updates >= 0 {
			n.updates += len(n.parts[k].entered) + len(n.parts[k].left)
		}
	}
	// Past this, forming the sum anew is cheaper, and it sheds the rounding of the terms that have left.
	if n.updates >= n.free {
		n.updates = -1
	}
	n.eachPart(func(p *part) {
		if n.updates < 0 {
			p.hessian.Reset(width + 1)
			p.entered, p.left = n.appendFree(p.entered[:0], p), nil
		}
		n.addTerms(p, p.entered, 1)
		n.addTerms(p, p.left, -1)
	})
	n.updates = max(0, n.updates)
	n.factor.Reset(width + 1)
	for k := range n.parts {
		n.factor.Add(&n.parts[k].hessian)
	}
	for j := range width {
		n.factor.Row(j)[j] = 1 + max(0, n.factor.Row(j)[j])
	}
	last := n.factor.Row(width)
	if last[width] += n.interceptCurvature(); !n.hasIntercept() {
		clear(last)
		last[width] = 1
	}
	n.factor.Factor()
	floats.ScaleTo(n.direction, -1, n.residual)
	n.factor.Solve(n.direction)
}

func (n *newton) appendFree(list []int32, p *part) []int32 {
	for i := range p.set {
		if n.isFree(&p.set[i]) {
			list = append(list, int32(i))
		}
	}
	return list
}

// addTerms adds sign × sᵢ(xᵢ, 1)(xᵢ, 1)ᵀ to a part's Hessian, for the listed variables.
func (n *newton) addTerms(p *part, list []int32, sign float64) {
	rows, width := n.rows, n.solve.width
	if x, sparse := n.solve.x.(*dataset.Sparse); sparse {
		for _, i := range list {
			row, scale, last := x.Row(int(p.set[i].row), nil), sign*n.slope(p.set[i].cost), p.hessian.Row(width)
			for k, column := range row.Index {
				simd.SparseAdd(row.Index[:k+1], row.Value, p.hessian.Row(int(column)), scale*row.Value[k])
			}
			rows.Add(p.set[i].row, last, scale)
			last[width] += scale
		}
		return
	}
	stride := p.hessian.Stride()
	for chunk := range slices.Chunk(list, linalg.OuterRows) {
		p.vectors = linalg.Resize(p.vectors, linalg.OuterRows*stride)
		clear(p.vectors[:len(chunk)*stride])
		for k, i := range chunk {
			if k+linalg.Lookahead < len(chunk) {
				rows.Prefetch(p.set[chunk[k+linalg.Lookahead]].row)
			}
			root := math.Sqrt(n.slope(p.set[i].cost))
			rows.Add(p.set[i].row, p.vectors[k*stride:], root)
			p.vectors[k*stride+width] = root
		}
		p.hessian.AddOuter(p.vectors, len(chunk), sign)
	}
}

// solveByVariables eliminates d. With X the free variables' rows, S their slopes and (r, ρ) the residual, the
// fall λ in their β solves (S⁻¹ + XXᵀ)λ = δ − Xr, where δ is the intercept's step, and κδ + Σλ = −ρ. Then
// d = (−r − Xᵀλ, δ).
func (n *newton) solveByVariables() {
	rows, width := n.rows, n.solve.width
	var free []*variable
	for i := range n.set {
		if n.isFree(&n.set[i]) {
			free = append(free, &n.set[i])
		}
	}
	n.updateGram(free)
	n.factor.Reset(len(free))
	n.factor.Add(&n.gram)
	fall, perIntercept := make([]float64, len(free)), make([]float64, len(free))
	for i, v := range free {
		n.factor.Row(i)[i] += 1 / n.slope(v.cost)
		fall[i], perIntercept[i] = -rows.Dot(v.row, n.residual), 1
	}
	n.factor.Factor()
	n.factor.Solve(fall)
	floats.ScaleTo(n.direction, -1, n.residual)
	if n.hasIntercept() {
		n.factor.Solve(perIntercept)
		n.direction[width] = -(n.residual[width] + floats.Sum(fall)) / (n.interceptCurvature() + floats.Sum(perIntercept))
		floats.AddScaled(fall, n.direction[width], perIntercept)
	}
	for i, v := range free {
		rows.Add(v.row, n.direction, -fall[i])
	}
}

// updateGram makes gram the free variables' dot products, of which it has most already.
func (n *newton) updateGram(free []*variable) {
	rows, index, was := n.rows, make(map[int32]int, len(free)), make([]int, len(free))
	n.nextGram.Reset(len(free))
	var added []int
	for i, v := range free {
		at, known := n.gramIndex[v.index]
		if index[v.index], was[i] = i, at; !known {
			added, was[i] = append(added, i), -1
			continue
		}
		for j, other := range was[:i+1] { // The set's order never changes, so other ≤ at.
			if other >= 0 {
				n.nextGram.Row(i)[j] = n.gram.Row(at)[other]
			}
		}
	}
	scattered := make([][]float64, n.threads)
	_ = parallel.For(context.Background(), n.threads, len(added), func(worker, k int) { // never cancelled
		i := added[k]
		if scattered[worker] == nil {
			scattered[worker] = make([]float64, n.solve.width)
		}
		row := scattered[worker]
		rows.Add(free[i].row, row, 1)
		for j, v := range free {
			if j <= i || was[j] >= 0 {
				n.nextGram.Row(max(i, j))[min(i, j)] = rows.Dot(v.row, row)
			}
		}
		if n.centre != nil {
			clear(row)
		} else {
			rows.Add(free[i].row, row, -1)
		}
	})
	n.gram, n.nextGram, n.gramIndex = n.nextGram, n.gram, index
}
