package cpu

import (
	"context"
	"fmt"
	"sync"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/internal/view"
	"github.com/svmgpu/svmgpu/solver"
)

// predictor holds an expansion's vectors as blocks, and the sums' terms by block.
type predictor[T simd.Float] struct {
	*variant[T]
	threads int
	blocks  []block[T]
	runs    [][]run
	scratch sync.Pool
}

// Predict implements [solver.Variant].
func (v *variant[T]) Predict(ctx context.Context, vectors *operand.Rows, sums []solver.Sum) (solver.Predictor, error) {
	size := int64(vectors.Count) * v.rowBytes(vectors.Encoding)
	for _, sum := range sums {
		size += int64(len(sum.Coef) * view.Size[simd.Term]())
	}
	p := &predictor[T]{variant: v, threads: v.Threads}
	// Small models spare the look at the machine's memory.
	if each := v.scratchBytes(vectors.Encoding); size+each*int64(v.Threads) > 1<<22 {
		budget := memory.Budget(v.Memory)
		if err := memory.Check(float64(size), budget); err != nil {
			return nil, fmt.Errorf("packing the support vectors %w", err)
		}
		p.threads = int(min(int64(v.Threads), max(1, (budget-size)/each)))
	}
	for s, sum := range sums {
		for k, index := range sum.Index {
			p.runs = addTerm(p.runs, s, int(index), sum.Coef[k])
		}
	}
	p.blocks = make([]block[T], len(p.runs))
	err := parallel.For(ctx, p.threads, len(p.blocks), func(_, b int) {
		v.newPacker(vectors).packBlock(&p.blocks[b], sequence(b*blockRows, min(blockRows, vectors.Count-b*blockRows)))
	})
	if err != nil {
		return nil, err
	}
	return p, nil
}

// Evaluate gives each thread a strip of rows at a time.
func (p *predictor[T]) Evaluate(ctx context.Context, x *operand.Rows, first, count int, values []float64) error {
	clear(values)
	return parallel.Ranges(ctx, p.threads, count, stripRows, func(_, lo, hi int) {
		s, _ := p.scratch.Get().(*scratch[T])
		if s == nil {
			s = p.newScratch(x)
		}
		s.rows, s.buf = x, x.X.NewBuffer()
		s.packStrip(&s.right, sequence(first+lo, hi-lo))
		for b := 0; b < len(p.blocks) && ctx.Err() == nil; b++ {
			s.kernelValues(&p.blocks[b], &s.right, s.values, stripRows)
			for _, run := range p.runs[b] {
				p.accumulate(values[run.target*count:][lo:hi], s.values, run.terms, s.spare)
			}
		}
		s.rows = nil
		p.scratch.Put(s)
	})
}

func (p *predictor[T]) Close() {}
