package cpu

import (
	"context"
	"fmt"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/internal/locality"
	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/numeric"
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
	threads         int
	blocks          []block[T]
	byBlock         [][]targetTerms
	bySum           [][]simd.Term  // in place of byBlock, if there are many sums
	boxes           []locality.Box // of the blocks, if most of their kernel values are negligible
	reach           float64
	scratch, tables sync.Pool
	gram            *gram[T] // if set, it holds the vectors' products with the rows to be evaluated
}

// Predict implements [device.Variant].
func (v *variant[T]) Predict(ctx context.Context, vectors *operand.Rows, sums []solver.Sum) (device.Predictor, error) {
	p := &predictor[T]{variant: v}
	return p, p.pack(ctx, vectors, numeric.Range(0, vectors.Count), sums)
}

// checkMemory checks that the packed vectors and sums fit the budget, and sets p.threads to the number of
// threads whose scratch fits beside them.
func (p *predictor[T]) checkMemory(e *operand.Encoding, vectors int, sums []solver.Sum) error {
	var size int64
	if p.gram == nil {
		size = int64(vectors) * p.rowBytes(e)
	}
	if hasManySums(vectors, len(sums)) {
		size += int64(vectors * stripRows * view.Size[T]())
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
	size := p.blockRows()
	switch {
	case hasManySums(len(vectors), len(sums)):
		p.bySum, p.blocks = termsBySum(sums), make([]block[T], numeric.CeilDiv(len(vectors), size))
	case p.gram == nil && p.format.Layout == operand.Dense && locality.Pays(x.X, x.Kernel):
		size = 4 * nearBlockRows // trades the boxes' tightness against the cost of comparing them
		order, places := locality.Order(p.threads, x.X, vectors), make([]int32, len(vectors))
		for k, position := range order {
			order[k], places[position] = vectors[position], int32(k)
		}
		p.divide(sums, size, places)
		vectors, p.boxes, p.reach = order, make([]locality.Box, len(p.blocks)), locality.Reach(x.Kernel, p.format.Precision)
	default:
		p.divide(sums, size, numeric.Range(0, len(vectors)))
	}
	var words []T
	each := size * blockStride[T](p.words(x.Encoding))
	if whole := min(len(p.blocks), len(vectors)/size); p.gram == nil && p.format.Layout == operand.Dense {
		words = memory.Make[T](whole * each)
	}
	return parallel.For(ctx, p.threads, len(p.blocks), func(_, b int) {
		packer := p.newPacker(x)
		if packer.gram = p.gram; (b+1)*each <= len(words) {
			p.blocks[b].words = words[b*each:][:each:each]
		}
		rows := vectors[b*size : min((b+1)*size, len(vectors))]
		if packer.packBlock(&p.blocks[b], rows); p.boxes != nil {
			_, width := x.X.Dims()
			p.boxes[b] = locality.Enclose(x.X, rows, width)
		}
	})
}

// divide sorts the sums' terms into blocks of so many vectors, in which vector v has the number places[v].
func (p *predictor[T]) divide(sums []solver.Sum, size int, places []int32) {
	for s, sum := range sums {
		for k, v := range sum.Index {
			p.byBlock = addTerm(p.byBlock, size, s, int(places[v]), sum.Coef[k])
		}
	}
	p.blocks = make([]block[T], len(p.byBlock))
}

// Evaluate implements [device.Predictor].
func (p *predictor[T]) Evaluate(ctx context.Context, x *operand.Rows, first, count int, values []float64) error {
	at := numeric.Range(first, count)
	if p.boxes == nil || count <= stripRows {
		return p.evaluate(ctx, x, at, values)
	}
	// Neighbours share a strip, so that its box is far from most blocks'.
	order, ordered := locality.Order(p.threads, x.X, at), make([]float64, len(values))
	for k, position := range order {
		at[k] = int32(first) + position
	}
	err := p.evaluate(ctx, x, at, ordered)
	for start := 0; start < len(values); start += count {
		for k, position := range order {
			values[start+int(position)] = ordered[start+k]
		}
	}
	return err
}

// evaluate computes every sum at the listed rows of x. Threads take a strip of rows each. If there is only
// one strip, they divide the vectors instead, into parts that do not depend on the thread count.
func (p *predictor[T]) evaluate(ctx context.Context, x *operand.Rows, at []int32, values []float64) error {
	// Each part packs the strip again and has its own copy of values, so these limit that overhead.
	const mostParts, leastBlocks, mostValues = 8, 4, 1 << 14
	if clear(values); p.bySum != nil {
		return p.evaluateMany(ctx, x, at, values)
	}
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
	s := p.scratchFor(x, at)
	var box locality.Box
	if len(p.boxes) > 0 {
		box = locality.Enclose(x.X, at, len(p.boxes[0]))
	}
	for b := lo; b < hi && ctx.Err() == nil; b++ {
		if box != nil && box.Beyond(p.boxes[b], p.reach) {
			continue
		}
		s.kernelValues(&p.blocks[b], &s.right, s.values, stripRows)
		for _, t := range p.byBlock[b] {
			p.accumulate(values[t.target*stride:][:len(at)], s.values, t.terms, s.spare)
		}
	}
	s.rows = nil
	p.scratch.Put(s)
}

// scratchFor returns scratch from the pool, with the listed rows of x packed as its strip.
func (p *predictor[T]) scratchFor(x *operand.Rows, at []int32) *scratch[T] {
	s, _ := p.scratch.Get().(*scratch[T])
	if s == nil {
		s = p.newScratch(x)
	}
	if s.rows, s.gram = x, p.gram; p.packing == reals {
		s.buf = x.X.NewBuffer()
	}
	s.packStrip(&s.right, at)
	return s
}

func (p *predictor[T]) Close() {}
