package linear

import (
	"context"

	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/numeric"
)

// Far from the optimum, a sample of the rows points the way as well as all of them do.

// sampleStride is how many times smaller each sample is than the next. It is odd, so that it takes both
// variables of a regression's rows alike.
const sampleStride = 7

// canSample reports whether a sample of so many variables is large enough to place the weights.
func (m *member) canSample(variables int) bool {
	const leastRows, rowsPerFeature = 1000, 30
	return variables/sampleStride > leastRows+rowsPerFeature*(m.solve.width+1)
}

// startFromSamples is the first round of a large problem. It moves zero weights near to the optimum by Newton's
// method on ever larger samples, in which each variable stands for several. As the weights' error shrinks,
// σ grows. β stays zero until adopt.
func (m *member) startFromSamples(ctx context.Context, w *workspace) {
	const growth = 2.5 // about the square root of the stride
	stride, rows := sampleStride, w.rowsOf(m)
	for m.canSample(len(m.Beta) / stride) {
		stride *= sampleStride
	}
	w.set = linalg.Resize(w.set, len(m.Beta)/sampleStride+1)
	for ; stride > 1; stride /= sampleStride {
		sample := w.set[:0]
		for v := 0; v < len(m.Beta); v += stride {
			if m.cost[v] != 0 {
				sample = append(sample, variable{row: rows[v%len(rows)], cost: m.cost[v] * float64(stride), level: -m.Linear[v]})
			}
		}
		n := m.newNewton(ctx, w, sample)
		n.sum, n.penalty, n.sampled = make([]float64, len(m.sum)), m.penalty*float64(stride), true
		n.moveToWeights()
		n.minimise(false)
		m.penalty *= growth
	}
	m.unadopted = true
}

// adopt gives the variables from lo to hi the best β for weights that came from a sample, and returns their
// share of the sum. products has their rows' dot products with the weights.
func (m *member) adopt(rows []int32, lo int, products []float64) (sum []float64) {
	form, width, intercept := m.solve.Form, m.solve.width, m.intercept()
	sum = make([]float64, width+1, width+1+padding)
	for k, product := range products {
		v := lo + k
		if cost := m.cost[v]; cost != 0 {
			least, most := form.limits(cost)
			if m.Beta[v] = min(max(-(product+intercept+m.Linear[v])*form.slope(m.penalty, cost), least), most); m.Beta[v] != 0 {
				m.rows.Add(rows[v-len(rows)*numeric.OneIf(v >= len(rows))], sum, m.Beta[v])
				sum[width] += m.Beta[v]
			}
		}
	}
	return sum
}

// moveToWeights changes the levels from those of zero weights to those of the member's.
func (n *newton) moveToWeights() {
	n.eachPart(func(p *part) {
		n.multiply(p.set, n.weights)
		for i := range p.set {
			p.set[i].level -= p.set[i].rate
		}
	})
}

// thinning returns how to sample the larger side for the first round of coordinate descent: the sign of its
// bounds, and a stride. Where one side is much larger, as under one-vs-rest, few of its rows become support vectors.
func (m *member) thinning() (sign float64, stride int) {
	const leastRows, perSmallerSide, rowsPerFeature = 512, 2, 4
	var counts [2]int
	for _, cost := range m.cost {
		counts[numeric.OneIf(cost > 0)] += numeric.OneIf(cost != 0)
	}
	larger := numeric.OneIf(counts[1] > counts[0])
	return float64(2*larger - 1), max(1, counts[larger]/max(leastRows, perSmallerSide*counts[1-larger], rowsPerFeature*m.solve.width))
}
