package cpu

import (
	"math"

	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/simd"
)

// Kernel values are computed in pieces of blockRows × strip. The strip's packed
// rows stay in the L2 cache while the block's panels pass through L1. Both are
// multiples of every micro-kernel's shape.
const (
	blockRows = 192
	strip     = 128
)

// values sets out[r*stride+c] to the kernel value of a's row r and b's row c. It
// also writes the rest of their last panels.
func (v *variant[T]) values(e *operand.Encoding, a *block[T], b panels[T], out []T, stride int) {
	depth, columns := v.words(e), roundUp(b.count, v.Columns)
	finish, degree := v.Power, 1
	switch e.Kernel.Kind {
	case kernel.RBF:
		finish = v.Exp2
	case kernel.Poly:
		degree = e.Kernel.Degree
	}
	for panel, live := range a.live {
		first := panel * v.Rows
		words, terms, out := a.words[first*a.stride:], a.terms[first:min(first+v.Rows, len(a.terms))], out[first*stride:]
		for c := 0; c < columns; c += v.Columns {
			v.multiply(words, a.stride, live, b.words[c*depth:], out[c:], stride)
		}
		finish(out, stride, columns, terms, b.scales, b.offsets, degree)
		if e.Kernel.Kind == kernel.Sigmoid {
			for r := range terms {
				for c, t := range out[r*stride:][:b.count] {
					out[r*stride+c] = T(math.Tanh(float64(t)))
				}
			}
		}
	}
}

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
func addTerm(runs [][]run, target, at int, weight float64) [][]run {
	for len(runs) <= at/blockRows {
		runs = append(runs, nil)
	}
	own := runs[at/blockRows]
	if len(own) == 0 || own[len(own)-1].target != target {
		own = append(own, run{target: target})
	}
	last := &own[len(own)-1]
	last.terms = append(last.terms, simd.Term{Offset: at % blockRows * strip, Weight: weight})
	runs[at/blockRows] = own
	return runs
}

// scratch is one goroutine's memory for products.
type scratch[T simd.Float] struct {
	*packer[T]
	left   block[T]
	right  panels[T]
	values []T // blockRows × strip
	spare  []float64
	marks  []mark
}

func (v *variant[T]) newScratch(rows *operand.Rows) *scratch[T] {
	return &scratch[T]{packer: v.newPacker(rows), values: make([]T, blockRows*strip), spare: make([]float64, strip)}
}
