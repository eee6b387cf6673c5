//go:build cuda

package gpu

import (
	"context"
	"fmt"

	"gorgonia.org/cu"

	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver"
)

// predictor is an expansion on the device.
type predictor struct {
	*client
	variant     *variant
	vectors     matrix
	vectorCount int
	sumCount    int
	start       array[int64]
	index       array[int32]
	coef        array[float64]
}

// Predict implements [solver.Variant].
func (v *variant) Predict(ctx context.Context, vectors *operand.Rows, sums []solver.Sum) (solver.Predictor, error) {
	if vectors.Count > maxGrid*tile {
		return nil, fmt.Errorf("the cuda backend predicts from at most %d support vectors, not %d: use the cpu backend", maxGrid*tile, vectors.Count)
	}
	p := &predictor{client: v.device.newClient(), variant: v, vectorCount: vectors.Count, sumCount: len(sums)}
	start := make([]int64, len(sums)+1)
	indices, coefs := make([][]int32, len(sums)), make([][]float64, len(sums))
	for s, sum := range sums {
		start[s+1], indices[s], coefs[s] = start[s]+int64(len(sum.Index)), sum.Index, sum.Coef
	}
	err := p.do(func() {
		p.measureFreeMemory()
		p.vectors = v.uploadRows(ctx, p.client, vectors, 0, vectors.Count)
		p.start = uploaded(ctx, p.client, start)
		p.index = uploaded(ctx, p.client, indices...)
		p.coef = uploaded(ctx, p.client, coefs...)
	})
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

const combineThreads = 128

// blockBytes bounds the memory for a block of rows. More would not be faster.
const blockBytes = 256 << 20

// Evaluate takes blocks of rows in turn: it stores their kernel values with all
// the vectors, and combines those into the sums.
func (p *predictor) Evaluate(ctx context.Context, x *operand.Rows, first, count int, values []float64) error {
	return p.do(func() {
		defer p.releaseFrom(len(p.buffers))
		c, precision := p.client, p.variant.precision
		perRow := rowBytes(x, first, count) + p.vectorCount*precision.ValueSize() + 8*p.sumCount
		// Half of the memory is left for the device's other users.
		block := min(count, max(2, min(blockBytes, p.pool.available()/2)/perRow))
		block = min(block, maxGrid*combineThreads)
		if block < count && block > tile {
			block -= block % tile
		}
		stride := roundUp(block, 2)
		stored := p.alloc(p.vectorCount * stride * precision.ValueSize())
		out := newArray[float64](c, p.sumCount*block)
		counts := newArray[int64](c, 2)
		jobs := uploaded(ctx, c, []job{{
			a: selection{count: counts}, b: selection{count: counts.from(1)}, out: stored, stride: int64(stride),
		}})

		pieces, shared := make([][]float64, p.sumCount), len(p.buffers)
		for done := 0; done < count && p.err == nil; done += block {
			n := min(block, count-done)
			p.releaseFrom(shared)
			rows := p.variant.uploadRows(ctx, c, x, first+done, n)
			products := uploaded(ctx, c, []product{newProduct(x.Encoding, p.vectors, rows)})
			upload(ctx, c, counts, []int64{int64(p.vectorCount), int64(n)})
			p.launch("store_"+p.variant.suffix, grid{x: ceilDiv(n, tile), y: ceilDiv(p.vectorCount, tile)}, productThreads,
				products.address(), jobs.address())
			p.launch("combine_"+precision.ValueType(), grid{x: p.sumCount, y: ceilDiv(n, combineThreads)}, combineThreads,
				stored, cu.DevicePtr(stride), cu.DevicePtr(n), p.start.address(), p.index.address(), p.coef.address(), out.address())
			for s := range pieces {
				pieces[s] = values[s*count+done:][:n]
			}
			download(ctx, c, out, pieces...)
		}
	})
}
