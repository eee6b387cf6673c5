package cpu

import "github.com/svmgpu/svmgpu/internal/simd"

// accumulate adds the terms' rows of values, each a whole strip long, to at most a
// strip of sums. spare is scratch for a strip of sums.
func (v *variant[T]) accumulate(sums []float64, values []T, terms []simd.Term, spare []float64) {
	for ; len(sums) >= v.AccumulateWidth; sums, values = sums[v.AccumulateWidth:], values[v.AccumulateWidth:] {
		v.Accumulate(sums, values, terms)
	}
	switch {
	case len(sums) > v.AccumulateWidth/16:
		clear(spare[copy(spare, sums):])
		v.Accumulate(spare, values, terms)
		copy(sums, spare)
	case len(sums) > 0:
		simd.AccumulateAny(sums, values, terms)
	}
}

// run is the terms that one target takes from one block's values.
type run struct {
	target int
	terms  []simd.Term
}

// addTerm records that a target takes row at of a list of blocks, with a weight.
// A target's terms must be added together.
func addTerm(runs [][]run, blockRows, target, at int, weight float64) [][]run {
	for len(runs) <= at/blockRows {
		runs = append(runs, nil)
	}
	own := runs[at/blockRows]
	if len(own) == 0 || own[len(own)-1].target != target {
		own = append(own, run{target: target})
	}
	last := &own[len(own)-1]
	last.terms = append(last.terms, simd.Term{Offset: at % blockRows * stripRows, Weight: weight})
	runs[at/blockRows] = own
	return runs
}
