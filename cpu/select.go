package cpu

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/shortlist"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// minScan is the fewest variables worth a thread of their own.
const minScan = 4096

// scan splits a problem's variables into at most threads parts, and visits them in parallel.
func (p *problem[T]) scan(ctx context.Context, threads int, visit func(part, lo, hi int)) error {
	grain := max(minScan, numeric.CeilDiv(len(p.Beta), threads))
	return parallel.Ranges(ctx, threads, len(p.Beta), grain, func(_, lo, hi int) { visit(lo/grain, lo, hi) })
}

// measure updates the status's violating pair.
func (p *problem[T]) measure(ctx context.Context, threads int) {
	all := p.ViolatingPairOf(0, 0)
	var mutex sync.Mutex
	_ = p.scan(ctx, threads, func(_, lo, hi int) { // the caller sees a cancellation
		part := p.ViolatingPairOf(lo, hi)
		mutex.Lock()
		defer mutex.Unlock()
		all = all.With(part)
	})
	p.status.ViolatingPair = all
}

// pick appends to set the most violating variables outside it, as [device.Task] asks.
// lists has, for each thread, a list for the I_up and one for the I_low of each side. If within is
// not nil, only its variables may join.
func (p *problem[T]) pick(ctx context.Context, set []int32, task device.Task, within []span, lists [][4]shortlist.List) ([]int32, error) {
	count := 2 * p.Sides()
	// With ViolatorsOnly, a variable is left out if it is further than this share of the gap from violating.
	const nearShare = 0.25
	newVariables, slack := task.NewVariables, math.Inf(1)
	if task.ViolatorsOnly {
		slack = p.status.Gap() * nearShare
	}
	bar := func(opposite float64) float64 { return min(opposite, math.MaxFloat64) - slack }
	for part := range lists {
		for side := range p.Sides() {
			lists[part][2*side].Reset(newVariables/count, bar(-p.status.Low[side]))
			lists[part][2*side+1].Reset(newVariables/count, bar(p.status.Up[side]))
		}
	}
	visit := func(part, lo, hi int) {
		own := lists[part] // a copy, to avoid false sharing
		for v := range p.Violators(lo, hi, func(side int) (up, low float64) { return own[2*side].Bar, own[2*side+1].Bar }) {
			side := 2 * p.Side(v)
			up, low := dual.Violation(p.Beta[v], p.Bound[v], p.Gradient[v])
			if list := &own[side]; up > list.Bar && !p.taken[v] {
				list.Add(up, v)
			}
			if list := &own[side+1]; low > list.Bar && !p.taken[v] {
				list.Add(low, v)
			}
		}
		lists[part] = own
	}
	var err error
	if within == nil {
		err = p.scan(ctx, len(lists), visit)
	}
	for _, s := range within {
		visit(0, s.lo, s.hi)
	}
	kept := len(set)
	for l := range count {
		all := &lists[0][l]
		for _, other := range lists[1:] {
			all.Merge(&other[l])
		}
		for _, c := range all.Best() {
			if !p.taken[c.Variable] { // a free variable may be on two lists
				p.taken[c.Variable] = true
				set = append(set, c.Variable)
			}
		}
	}
	slices.Sort(set[kept:]) // the lists' order depends on the threads
	return set, err
}
