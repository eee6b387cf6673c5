//go:build cuda

package gpu

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gorgonia.org/cu"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver/device"
)

// multiplier keeps a dense matrix on the card, as the host stores it.
type multiplier struct {
	*client
	host   device.HostMultiplier
	kernel string
	x      cu.DevicePtr
	scales array[float64]
	faulty bool // a product disagreed with the host's, so the host does the rest
}

// cuda/multiply.cuh repeats these.
const multiplyThreads, functionsPerWarp = 256, 8

// Multiplier implements [device.Backend]. Sparse rows stay on the host, and so do rows that would take over
// half of the card's memory.
func (b *opened) Multiplier(ctx context.Context, x dataset.Matrix) (device.Multiplier, error) {
	m := &multiplier{client: b.card.newClient(), host: device.HostMultiplier{Threads: b.card.Threads, X: x}}
	err := m.do(func() {
		if m.measureFreeMemory(); x.Size() > int64(m.pool.available()/2) {
			return
		}
		switch x := x.(type) {
		case *dataset.Bytes:
			m.kernel, m.x, m.scales = "multiply_bytes", uploaded(ctx, m.client, x.Data).address(), uploaded(ctx, m.client, x.Scale)
		case *dataset.Dense[float32]:
			m.kernel, m.x = "multiply_float32", uploaded(ctx, m.client, x.Data).address()
		case *dataset.Dense[float64]:
			m.kernel, m.x = "multiply_float64", uploaded(ctx, m.client, x.Data).address()
		}
	})
	if err != nil {
		m.Close()
		return nil, err
	}
	if m.kernel == "" {
		return m.host, nil
	}
	return m, nil
}

func (m *multiplier) Name() string {
	if m.faulty {
		return m.host.Name()
	}
	return "float64"
}

// Multiply takes blocks of rows in turn.
func (m *multiplier) Multiply(ctx context.Context, rows []int32, w *linalg.Weights, out [][]float64) error {
	const blockProducts = 1 << 32 // multiply-adds in a launch, which keeps it short on any card
	functions := make([][]float64, w.Functions)
	for f := range functions {
		functions[f] = w.Function(f)
	}
	done := false
	err := m.do(func() {
		defer m.releaseFrom(len(m.buffers))
		room := (min(blockBytes, m.pool.available()/2) - int(w.Size())) / (4 + 8*w.Functions)
		block := min(len(rows), room, 1+blockProducts/len(w.Data))
		if done = !m.faulty && block > 0; !done {
			return
		}
		weights, index, values := uploaded(ctx, m.client, functions...), newArray[int32](m.client, block), newArray[float64](m.client, block*w.Functions)
		pieces := make([][]float64, w.Functions)
		for first := 0; first < len(rows) && m.err == nil; first += block {
			n := min(block, len(rows)-first)
			upload(ctx, m.client, index, rows[first:first+n])
			m.launch(m.kernel, grid{x: numeric.CeilDiv(n*warp, multiplyThreads), y: numeric.CeilDiv(w.Functions, functionsPerWarp)}, multiplyThreads,
				m.x, m.scales.address(), cu.DevicePtr(w.Width), index.address(), cu.DevicePtr(n), weights.address(), cu.DevicePtr(w.Functions), values.address())
			for f := range pieces {
				pieces[f] = out[f][first:][:n]
			}
			download(ctx, m.client, values, pieces...)
		}
	})
	if err != nil {
		return err
	}
	if m.faulty = m.faulty || done && !m.agrees(rows, functions, out); done && !m.faulty {
		return nil
	}
	return m.host.Multiply(ctx, rows, w, out)
}

// agrees compares some of a product's values with the host's, among them those at its corners.
func (m *multiplier) agrees(rows []int32, functions, out [][]float64) bool {
	const samples, rounding = 3, 0x1p-40 // of each dimension; and the error allowed, as a share of the norms' product
	buffer := m.host.X.NewBuffer()
	for _, k := range append(operand.Spaced(len(rows), samples), 0, len(rows)-1) {
		row := m.host.X.Row(int(rows[k]), buffer).Value
		for _, f := range append(operand.Spaced(len(functions), samples), 0, len(functions)-1) {
			if allowed := rounding * floats.Norm(row, 2) * floats.Norm(functions[f], 2); !(math.Abs(out[f][k]-floats.Dot(row, functions[f])) <= allowed) {
				return false
			}
		}
	}
	return true
}
