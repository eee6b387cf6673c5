package linear

import (
	"context"
	"slices"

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

// startFromSamples moves zero weights near to the optimum by Newton's method on ever larger samples of the
// set, in which each variable stands for several. As the weights' error shrinks, σ grows.
func (m *member) startFromSamples(ctx context.Context, w *workspace, set []variable) {
	const growth = 2.5 // about the square root of the stride
	var samples [][]variable
	for larger := set; m.canSample(len(larger)); larger = samples[len(samples)-1] {
		sample := make([]variable, len(larger)/sampleStride)
		for i := range sample {
			sample[i] = larger[i*sampleStride]
			sample[i].cost *= sampleStride
		}
		samples = append(samples, sample)
	}
	for _, sample := range slices.Backward(samples) {
		n := m.newNewton(ctx, w, sample)
		n.sum, n.penalty, n.sampled = make([]float64, len(m.sum)), m.penalty*float64(len(set)/len(sample)), true
		n.moveToWeights()
		n.minimise(false)
		m.penalty *= growth
	}
	if samples != nil {
		m.newNewton(ctx, w, set).moveToWeights()
	}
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
