package linear

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/parallel"
)

// part is the share of a working set that one thread takes at a time in Newton's method, and what it found.
// The parts depend only on the set, so that no sum depends on the number of threads.
type part struct {
	set []variable
	sum []float64
	// entered and left list the variables that have become free, or stopped being so.
	entered, left []int32
	free          int
	// These are ‖β − β̄‖², and the step's Σ|Δβ| and ΔΣ|β|.
	distance, travel, growth float64
	// These describe the function along the step.
	curvature float64
	kinks     []kink

	hessian linalg.Symmetric
	vectors []float64 // scratch for the Hessian
}

// padding is the float64s that follow one thread's sum, so that a short one shares no cache line with another's.
const padding = 16

// divide cuts the set into parts, each large enough to outweigh adding up its vectors and its Hessian.
func (n *newton) divide() {
	const mostParts, perWeight = 16, 16
	s := n.solve
	count := min(mostParts, len(n.set)*(s.length+rowOverhead)/max(4*linalg.TaskProducts, perWeight*s.width))
	if s.width <= s.maxDirect {
		count = min(count, s.maxDirect*s.maxDirect/((s.width+1)*(s.width+1)))
	}
	count = max(1, count)
	n.parts = slices.Grow(n.parts[:0], count)[:count]
	for k := range n.parts {
		p := &n.parts[k]
		p.set, p.sum = n.set[k*len(n.set)/count:(k+1)*len(n.set)/count], linalg.Resize(p.sum, s.width+1+padding)[:s.width+1]
	}
}

// eachPart finishes even if the context ends, so that the sums stay true.
func (n *newton) eachPart(do func(*part)) {
	_ = parallel.For(context.Background(), n.threads, len(n.parts), func(_, k int) { do(&n.parts[k]) })
}

// multiply sets each variable's rate to (xᵢ, 1)·vector.
func (n *newton) multiply(set []variable, vector []float64) {
	const ahead = 2 * linalg.Lookahead
	rows, last := n.rows, vector[n.solve.width]
	for i := range set {
		if i+ahead < len(set) && set[i+ahead].row-set[i].row > 2*ahead { // The processor foresees neighbours.
			rows.Prefetch(set[i+ahead].row)
		}
		set[i].rate = rows.Dot(set[i].row, vector) + last
	}
}

// advance moves the levels along the step, and β and the sum with them. It reports whether any variable
// became free or stopped being so.
func (n *newton) advance(length float64) (changed bool) {
	n.eachPart(func(p *part) { n.advancePart(p, length) })
	n.distance, n.free = 0, 0
	for k := range n.parts {
		p := &n.parts[k]
		floats.Add(n.sum, p.sum)
		changed, n.distance, n.free = changed || len(p.entered)+len(p.left) > 0, n.distance+p.distance, n.free+p.free
		if !n.sampled {
			n.travel, n.size = n.travel+p.travel, n.size+p.growth
		}
	}
	return changed
}

func (n *newton) advancePart(p *part, length float64) {
	form, rows := n.solve.Form, n.rows
	clear(p.sum)
	p.entered, p.left = p.entered[:0], p.left[:0]
	var free int
	var imbalance, distance, travel, growth float64
	for i := range p.set {
		v := &p.set[i]
		v.level -= length * v.rate
		least, most := form.limits(v.cost)
		beta, isFree := n.slope(v.cost)*v.level, false
		switch {
		case beta <= least:
			beta = least
		case beta >= most:
			beta = most
		default:
			isFree = true
			free++
		}
		if change := beta - v.beta; change != 0 {
			if wasFree := n.isFree(v); isFree && !wasFree {
				p.entered = append(p.entered, int32(i))
			} else if wasFree && !isFree {
				p.left = append(p.left, int32(i))
			}
			rows.Add(v.row, p.sum, change)
			imbalance, travel, growth = imbalance+change, travel+math.Abs(change), growth+math.Abs(beta)-math.Abs(v.beta)
			v.beta = beta
		}
		distance += (beta - v.past) * (beta - v.past)
	}
	p.sum[n.solve.width], p.free, p.distance, p.travel, p.growth = imbalance, free, distance, travel, growth
}
