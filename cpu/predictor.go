package cpu

import (
	"context"
	"fmt"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/internal/view"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/device"
)

// predictor holds an expansion's vectors as blocks, and the sums' terms by block.
type predictor[T simd.Float] struct {
	*variant[T]
	threads int
	blocks  []block[T]
	byBlock [][]targetTerms
	scratch sync.Pool
	gram    *gram[T] // if set, it holds the vectors' products with the rows to be evaluated
}

// Predict implements [device.Variant].
func (v *variant[T]) Predict(ctx context.Context, vectors *operand.Rows, sums []solver.Sum) (device.Predictor, error) {
	p := &predictor[T]{variant: v}
	return p, p.pack(ctx, vectors, sequence(0, vectors.Count), sums)
}

// checkMemory checks that the packed vectors and sums fit the budget, and sets p.threads to the number of
// threads whose scratch fits beside them.
func (p *predictor[T]) checkMemory(e *operand.Encoding, vectors int, sums []solver.Sum) error {
	var size int64
	if p.gram == nil {
		size = int64(vectors) * p.rowBytes(e)
	}
	for _, sum := range sums {
		size += int64(len(sum.Coef) * view.Size[simd.Term]())
	}
	p.threads = p.Threads
	const uncheckedBytes = 1 << 22 // too little to be worth asking the system what memory is available
	if each := p.scratchBytes(e); size+each*int64(p.Threads) > uncheckedBytes {
		budget := memory.Budget(p.Memory)
		if err := memory.Check(float64(size), budget); err != nil {
			return fmt.Errorf("packing the support vectors %w", err)
		}
		p.threads = int(min(int64(p.Threads), max(1, (budget-size)/each)))
	}
	return nil
}

// pack packs the listed rows of x as the vectors. The sums' indices refer to that list.
func (p *predictor[T]) pack(ctx context.Context, x *operand.Rows, vectors []int32, sums []solver.Sum) error {
	if err := p.checkMemory(x.Encoding, len(vectors), sums); err != nil {
		return err
	}
	for s, sum := range sums {
		for k, index := range sum.Index {
			p.byBlock = addTerm(p.byBlock, p.blockRows(), s, int(index), sum.Coef[k])
		}
	}
	p.blocks = make([]block[T], len(p.byBlock))
	var words []T
	each := p.blockRows() * blockStride[T](p.words(x.Encoding))
	if whole := min(len(p.blocks), len(vectors)/p.blockRows()); p.gram == nil && p.format.Layout == operand.Dense {
		words = memory.Make[T](whole * each)
	}
	return parallel.For(ctx, p.threads, len(p.blocks), func(_, b int) {
		packer := p.newPacker(x)
		if packer.gram = p.gram; (b+1)*each <= len(words) {
			p.blocks[b].words = words[b*each:][:each:each]
		}
		packer.packBlock(&p.blocks[b], vectors[b*p.blockRows():min((b+1)*p.blockRows(), len(vectors))])
	})
}

// Evaluate implements [device.Predictor].
func (p *predictor[T]) Evaluate(ctx context.Context, x *operand.Rows, first, count int, values []float64) error {
	return p.evaluate(ctx, x, sequence(first, count), values)
}

// evaluate computes every sum at the listed rows of x. Threads take a strip of rows each. If there is only
// one strip, they divide the vectors instead, into parts that do not depend on the thread count.
func (p *predictor[T]) evaluate(ctx context.Context, x *operand.Rows, at []int32, values []float64) error {
	// Each part packs the strip again and has its own copy of values, so these limit that overhead.
	const mostParts, leastBlocks, mostValues = 8, 4, 1 << 14
	clear(values)
	parts := min(mostParts, len(p.blocks)/leastBlocks)
	if len(at) > stripRows || len(values) > mostValues || parts < 2 {
		return parallel.Ranges(ctx, p.threads, len(at), stripRows, func(_, lo, hi int) {
			p.add(ctx, x, at[lo:hi], 0, len(p.blocks), values[lo:], len(at))
		})
	}
	partial := make([]float64, parts*len(values))
	err := parallel.ForOnce(ctx, p.threads, parts, func(_, k int) {
		p.add(ctx, x, at, k*len(p.blocks)/parts, (k+1)*len(p.blocks)/parts, partial[k*len(values):], len(at))
	})
	for k := range parts {
		floats.Add(values, partial[k*len(values):][:len(values)])
	}
	return err
}

// add evaluates the terms of blocks lo to hi at the listed rows of x, at most stripRows of them. It adds sum
// s at row at[r] to values[s*stride+r].
func (p *predictor[T]) add(ctx context.Context, x *operand.Rows, at []int32, lo, hi int, values []float64, stride int) {
	s, _ := p.scratch.Get().(*scratch[T])
	if s == nil {
		s = p.newScratch(x)
	}
	if s.rows, s.gram = x, p.gram; p.packing == reals {
		s.buf = x.X.NewBuffer()
	}
	s.packStrip(&s.right, at)
	for b := lo; b < hi && ctx.Err() == nil; b++ {
		s.kernelValues(&p.blocks[b], &s.right, s.values, stripRows)
		for _, t := range p.byBlock[b] {
			p.accumulate(values[t.target*stride:][:len(at)], s.values, t.terms, s.spare)
		}
	}
	s.rows = nil
	p.scratch.Put(s)
}

func (p *predictor[T]) Close() {}
