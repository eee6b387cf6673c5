package cpu

import (
	"math"

	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/simd"
)

// kernelValues sets out[r*stride+c] to the kernel value of a's row r and b's row c.
// It may also write the rest of their last panels.
func (p *packer[T]) kernelValues(a *block[T], b *strip[T], out []T, stride int) {
	f := p.rows.Kernel
	finish, degree := p.Power, 1
	switch f.Kind {
	case kernel.RBF:
		finish = p.Exp2
	case kernel.Poly:
		degree = f.Degree
	}
	gathered := p.format.Layout == operand.Sparse && p.format.Precision != operand.Direct
	if gathered {
		p.sparseDots(a, b, out, stride)
	}
	for first := 0; first < len(a.rows); first += p.Rows {
		end, out := min(first+p.Rows, len(a.rows)), out[first*stride:]
		if !gathered {
			p.dots(a, first, end, b, out, stride)
		}
		finish(out, stride, len(b.scales), a.terms[first:end], b.scales, b.offsets, degree)
		if f.Kind == kernel.Sigmoid {
			for r := range end - first {
				for c, t := range out[r*stride:][:len(b.rows)] {
					out[r*stride+c] = T(math.Tanh(float64(t)))
				}
			}
		}
	}
}

// dots multiplies one panel of a, its rows from first to end, by b.
func (p *packer[T]) dots(a *block[T], first, end int, b *strip[T], out []T, stride int) {
	if p.format.Layout == operand.Dense {
		p.denseDots(a, first, b, out, stride)
		return
	}
	for r := first; r < end; r++ {
		out := out[(r-first)*stride:][:len(b.scales)]
		clear(out)
		for c, row := range b.rows {
			if p.format.Layout == operand.Sparse {
				out[c] = -sparseDistance(a.row(r), b.row(c))
			} else {
				out[c] = T(p.rows.TableRow(int(a.rows[r]))[row])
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
	last.terms = append(last.terms, simd.Term{Offset: at % blockRows * stripRows, Weight: weight})
	runs[at/blockRows] = own
	return runs
}

// scratch is one goroutine's memory for products.
type scratch[T simd.Float] struct {
	*packer[T]
	left   block[T]
	right  strip[T]
	values []T // blockRows × strip
	spare  []float64
	marks  []mark
}

func (v *variant[T]) newScratch(rows *operand.Rows) *scratch[T] {
	return &scratch[T]{packer: v.newPacker(rows), values: make([]T, blockRows*stripRows), spare: make([]float64, stripRows)}
}
