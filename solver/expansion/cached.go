package expansion

import (
	"context"

	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// EvaluateCached is like [Evaluator.Evaluate] at the rows at of the cache's matrix, but reads the cached
// dot products. It does nothing and reports false if there are none, or if they are not accurate enough.
// e.Vectors must be that whole matrix, and compact must be e.Sums with indices into vectors.
func (e *Expansion) EvaluateCached(ctx context.Context, threads int, s *dual.GramCache, vectors []int32, compact []solver.Sum, at []int32,
	emit func(first, count int, values []float64),
) (served bool, err error) {
	if s.Gram == nil || s.Gram.Rows().Kernel != e.Kernel {
		return false, nil
	}
	rows := s.Gram.Rows()
	kept := device.Arithmetic{Rows: rows, Sample: rows.Sample()}
	signals, err := e.signals(ctx, threads)
	if err != nil || !e.tolerates(signals, kept.Sample) {
		return false, err
	}
	bounds := e.newRounding(kept, signals)
	if e.Kernel.Magnitude(rows.LargestNorm()) > bounds.longest {
		return false, nil
	}
	evaluate, err := s.Gram.Predict(ctx, vectors, compact)
	if err != nil {
		return false, err
	}
	return true, inBlocks(len(at), len(compact), blockRows(len(compact)), emit, func(first, count int, values []float64) error {
		if err := evaluate(at[first:first+count], values); err != nil {
			return err
		}
		return e.settleSigns(ctx, threads, bounds.errorBounds, rows, func(r int) int { return int(at[first+r]) }, values)
	})
}
