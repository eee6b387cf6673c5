package cpu

import (
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/view"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// Computing dot products on demand is cheapest if few rows become support vectors. If many do, each product
// is computed two to six times, and it is cheaper to compute the Gram matrix once.
const (
	// Costs, in units of multiplying one word of a dense row: to store a value in the Gram matrix, and to
	// multiply one entry of a sparse row.
	storeCost, entryCost = 200, 8
	// workPerViolator is the products still to come, as a multiple of the Gram matrix's, if every row
	// violates the KKT conditions. The forecast scales it by the share of rows that do.
	workPerViolator = 2.5
	// slowestRate is a pessimistic count of the words multiplied in a second, to compare with a time limit.
	slowestRate = 5e9
	// minSpent is the share of the Gram matrix's cost that must be spent, or certain, before a forecast.
	// An earlier forecast would know less, and a later one would waste more products.
	minSpent = 0.25
)

// fetchCost is the cost of fetching a value for a problem larger than a working set.
// Memory is no faster beside wider vectors, which make words cheaper.
func (w *workspace[T]) fetchCost() float64 {
	const wideBytes, wide, narrow = 128, 300, 100 // in a row of a micro-kernel's output, as AVX-512 has; and the costs
	if w.Columns*view.Size[T]() >= wideBytes {
		return wide
	}
	return narrow
}

// gramPays forecasts whether the Gram matrix would save more than it costs. It
// depends on neither the thread count nor the time.
func (w *workspace[T]) gramPays() bool {
	var rows, firstSubmatrices float64
	for _, members := range w.members {
		rows += float64(len(members))
	}
	if w.gram != nil || w.near != nil || w.gramCache == nil || w.format.Layout == operand.Table || rows*rows*float64(view.Size[T]()) > float64(w.cache) {
		return false
	}
	cost := float64(w.words(w.rows.Encoding))
	if w.format.Layout == operand.Sparse {
		cost *= entryCost
	}
	// Without the matrix, small groups' rows are packed again for a few products each.
	const packCost = 64 // of a row, in its products
	repacked := cost * (1 + packCost*float64(len(w.members))/rows)
	saving := repacked
	for _, p := range w.problems {
		firstSet := float64(min(len(p.Beta), w.limits.NewVariables))
		firstSubmatrices += firstSet * firstSet
		if len(p.Beta) > w.limits.Size {
			saving = repacked - w.fetchCost()
		}
	}
	matrix := rows * rows / 2
	if limit := w.gramCache.MaxTime; limit > 0 && matrix*cost > slowestRate*limit.Seconds() {
		return false // a Gram matrix that the time limit cuts short is of no use
	}
	spent := max(float64(w.demand), firstSubmatrices+rows*float64(w.limits.NewVariables)) / matrix
	pays := func(violators float64) bool {
		rest := workPerViolator * violators
		return (rest+float64(w.gramCache.Later)*(spent+rest))*saving > cost+storeCost
	}
	return spent >= minSpent && pays(1) && pays(w.violators())
}

// violators estimates the share of the problems' rows that have yet to move.
func (w *workspace[T]) violators() (share float64) {
	for _, p := range w.problems {
		share += p.violators() / float64(len(w.problems))
	}
	return share
}

// violators estimates the share of p's rows that are at a bound and violate the KKT conditions. It takes each
// side's threshold (LIBSVM's ρ) to be the mean gradient of its kept variables, which are free.
func (p *problem[T]) violators() float64 {
	const samples = 256 // gives the share to within a few hundredths
	var sum, free [2]float64
	count, sample := 0, operand.Spaced(len(p.Beta), samples)
	for _, v := range p.kept {
		side := p.Side(int(v))
		sum[side] += p.Gradient[v]
		free[side]++
	}
	if len(p.kept) == 0 { // no threshold is known: assume all before the first steps, and none after
		return float64(1 - min(1, p.status.Steps))
	}
	for _, v := range sample {
		side := p.Side(v)
		up, low := dual.Violation(p.Beta[v], p.Bound[v], p.Gradient[v]-sum[side]/free[side])
		if !p.Free(v) && max(up, low) > 0 {
			count++
		}
	}
	return min(1, float64(count)/float64(len(sample))*float64(len(p.Beta))/float64(len(p.rows)))
}
