// Package expansion evaluates decision functions, which are sums of kernel values, on a backend.
package expansion

import (
	"context"
	"errors"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/device"
)

// Expansion is a list of sums over one set of vectors, such as the decision
// functions of every pair of classes. Each kernel value serves all the sums.
//
// For a precomputed kernel, Vectors has one column, with each vector's row in the
// training matrix, and the rows to evaluate hold their values with all of those.
type Expansion struct {
	Kernel  kernel.Func
	Vectors dataset.Matrix
	Sums    []solver.Sum
	// Intercepts, if the sums are decision functions, are what is added to each before its sign is
	// taken. They are not added here. A regression has none.
	Intercepts []float64
	// Votes, if set, has the class that each sum votes for when it is negative, and when it is not.
	// Then only the signs that decide a row's winner matter.
	Votes [][2]int32
	// Greatest says instead that the greatest decision value wins.
	Greatest bool
	// Weights, if set, are the sums of a linear kernel. They are evaluated in place of the vectors.
	Weights *linalg.Weights
}

// A block of results holds blockValues, or 8 MiB, in a multiple of minBlockRows, over which to spread the
// cost of reading the vectors.
const blockValues, minBlockRows = 1 << 20, 32

func blockRows(sums int) int { return max(1, blockValues/max(1, sums)/minBlockRows) * minBlockRows }

// Evaluator evaluates an expansion on a backend. It packs the vectors on first
// use, and is safe for concurrent use. One on the CPU needs no Close.
type Evaluator struct {
	backend   device.Backend
	expansion *Expansion
	threads   int

	mutex sync.Mutex
	// packed holds what [device.Choose] gave for each least precision.
	packed map[operand.Precision]*packedVectors
}

type packedVectors struct {
	device.Arithmetic
	rounding
	predictor device.Predictor // nil until some rows suit the encoding
}

// NewEvaluator returns an evaluator of e, which must not change afterwards.
// Zero threads means every core.
func NewEvaluator(backend device.Backend, e *Expansion, threads int) *Evaluator {
	return &Evaluator{backend: backend, expansion: e, threads: threads, packed: map[operand.Precision]*packedVectors{}}
}

// Evaluate calls emit for consecutive blocks of x's rows, in order: values[s*count+r]
// is sum s at row first+r, and is overwritten once emit returns. x may be narrower
// or wider than the vectors; missing columns are zero.
func (e *Evaluator) Evaluate(ctx context.Context, x dataset.Matrix, emit func(first, count int, values []float64)) error {
	if e.expansion.Weights != nil {
		return e.multiply(ctx, x, emit)
	}
	n, _ := x.Dims()
	vectorCount, _ := e.expansion.Vectors.Dims()
	var packed *packedVectors
	var rows *operand.Rows
	least := operand.Int8
	block := blockRows(len(e.expansion.Sums))
	if budget := e.backend.HostBudget(); budget > 0 { // With very many sums, even the fewest rows may not fit.
		block = int(min(int64(block), max(1, budget/4/int64(8*max(1, len(e.expansion.Sums))))))
	}
	return inBlocks(n, len(e.expansion.Sums), block, emit, func(first, count int, values []float64) (err error) {
		if e.expansion.Kernel.Kind == kernel.Precomputed {
			return e.lookUp(ctx, x, first, count, values)
		}
		for vectorCount > 0 {
			if rows == nil {
				if packed, rows, err = e.prepare(ctx, x, least); err != nil {
					return err
				}
			}
			if err := packed.predictor.Evaluate(ctx, rows, first, count, values); err != nil {
				return err
			}
			if numeric.Finite(floats.Sum(values)) {
				return e.expansion.settleSigns(ctx, e.threads, packed.errorBounds, rows, func(r int) int { return first + r }, values)
			}
			least, rows = packed.Safer(), nil // for rows far longer than any vector
		}
		return nil
	})
}

// inBlocks computes and emits the sums' values at consecutive blocks of n rows.
func inBlocks(n, sums, block int, emit func(first, count int, values []float64), compute func(first, count int, values []float64) error) error {
	block = min(n, block)
	values := make([]float64, block*sums)
	for first := 0; first < n; first += block {
		count := min(block, n-first)
		if err := compute(first, count, values[:count*sums]); err != nil {
			return err
		}
		emit(first, count, values[:count*sums])
	}
	return nil
}

// lookUp evaluates a precomputed kernel, which leaves a backend nothing to compute.
func (e *Evaluator) lookUp(ctx context.Context, x dataset.Matrix, first, count int, values []float64) error {
	vectors := e.expansion.Vectors
	n, _ := vectors.Dims()
	columns, buf := make([]int, n), vectors.NewBuffer()
	for v := range columns {
		columns[v] = int(floats.Sum(vectors.Row(v, buf).Value))
	}
	const taskRows = 64 // enough to outweigh handing a task to a thread
	return parallel.Ranges(ctx, e.threads, count, taskRows, func(_, lo, hi int) {
		buf := x.NewBuffer()
		for r := lo; r < hi; r++ {
			row := x.Row(first+r, buf)
			for s, sum := range e.expansion.Sums {
				total := 0.0
				for k, v := range sum.Index {
					total += sum.Coef[k] * e.expansion.Kernel.Between(row, dataset.Vector{}, columns[v])
				}
				values[s*count+r] = total
			}
		}
	})
}

// prepare returns the vectors and x in one encoding, of at least the given precision.
func (e *Evaluator) prepare(ctx context.Context, x dataset.Matrix, least operand.Precision) (*packedVectors, *operand.Rows, error) {
	for {
		packed, err := e.encoded(ctx, least)
		if errors.Is(err, device.ErrNoVariant) && least > operand.Float64 {
			return nil, nil, solver.ErrOverflow
		} else if err != nil {
			return nil, nil, err
		}
		rows, err := packed.Rows.Bind(ctx, x, e.threads)
		if err != nil {
			return nil, nil, err
		}
		switch {
		case rows == nil:
			least = packed.Rows.Precision + 1
		case rows.Kernel.Magnitude(rows.LargestNorm()) > packed.longest:
			least = packed.Safer()
		default:
			return packed, rows, e.pack(ctx, packed)
		}
	}
}

func (e *Evaluator) encoded(ctx context.Context, least operand.Precision) (*packedVectors, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if packed := e.packed[least]; packed != nil {
		return packed, nil
	}
	signals, err := e.expansion.signals(ctx, e.threads)
	if err != nil {
		return nil, err
	}
	chosen, err := device.Choose(ctx, e.backend, e.expansion.Vectors, e.expansion.Kernel, least, e.threads,
		func(sample operand.Sample) bool { return e.expansion.tolerates(signals, sample) })
	if err != nil {
		return nil, err
	}
	e.packed[least] = &packedVectors{Arithmetic: chosen, rounding: e.expansion.newRounding(chosen, signals)}
	return e.packed[least], nil
}

func (e *Evaluator) pack(ctx context.Context, packed *packedVectors) error {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if packed.predictor != nil {
		return nil
	}
	predictor, err := packed.Variant.Predict(ctx, packed.Rows, e.expansion.Sums)
	if err == nil {
		packed.predictor = predictor
	}
	return err
}

// Close frees what the backend holds. No Evaluate may be under way.
func (e *Evaluator) Close() {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for _, packed := range e.packed {
		if packed.predictor != nil {
			packed.predictor.Close()
		}
	}
	clear(e.packed)
}
