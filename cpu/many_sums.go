package cpu

import (
	"cmp"
	"context"

	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/solver"
)

// hasManySums reports whether the threads must share the sums, and not the rows. The pairs of 91 classes or more
// leave room for the values of only a few rows at a time. A strip's kernel values take no more memory than its
// sums do, provided that the vectors are no more than the sums.
func hasManySums(vectors, sums int) bool {
	const manySums = 4096
	return sums >= manySums && vectors <= sums
}

// termsBySum returns each sum's terms in a table of every vector's values with one strip.
func termsBySum(sums []solver.Sum) [][]simd.Term {
	terms := make([][]simd.Term, len(sums))
	for s, sum := range sums {
		terms[s] = make([]simd.Term, len(sum.Index))
		for k, v := range sum.Index {
			terms[s][k] = simd.Term{Offset: int(v) * stripRows, Weight: sum.Coef[k]}
		}
	}
	return terms
}

// evaluateMany computes all of a strip's kernel values, and then each sum in one go.
func (p *predictor[T]) evaluateMany(ctx context.Context, x *operand.Rows, at []int32, values []float64) error {
	const blocksPerTask, sumsPerTask = 4, 256
	table, _ := p.tables.Get().(*[]T)
	if table == nil {
		table = new(make([]T, len(p.blocks)*p.blockRows()*stripRows))
	}
	defer p.tables.Put(table)
	for first := 0; first < len(at); first += stripRows {
		rows := at[first:min(first+stripRows, len(at))]
		err := parallel.Ranges(ctx, p.threads, len(p.blocks), blocksPerTask, func(_, lo, hi int) {
			s := p.scratchFor(x, rows)
			for b := lo; b < hi; b++ {
				s.kernelValues(&p.blocks[b], &s.right, (*table)[b*p.blockRows()*stripRows:], stripRows)
			}
			s.rows = nil
			p.scratch.Put(s)
		})
		err = cmp.Or(err, parallel.Ranges(ctx, p.threads, len(p.bySum), sumsPerTask, func(_, lo, hi int) {
			spare := make([]float64, stripRows)
			for s := lo; s < hi; s++ {
				p.accumulate(values[s*len(at)+first:][:len(rows)], *table, p.bySum[s], spare)
			}
		}))
		if err != nil {
			return err
		}
	}
	return nil
}
