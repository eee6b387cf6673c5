package svm

import (
	"context"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/solver"
)

// engine solves and evaluates problems over one scaled matrix.
type engine struct {
	x        dataset.Matrix
	scaler   *dataset.Scaler
	backend  Backend
	settings solver.Settings
}

// newEngine scales x, as fitted to the given rows or, if they are nil, to all.
func newEngine(ctx context.Context, x dataset.Matrix, fitted []int32, o Options) (*engine, error) {
	spare, err := o.resources().spare(x.Size())
	if err != nil {
		return nil, err
	}
	sample, limits := x, dataset.ScaleOptions{Threads: o.Threads, Memory: spare}
	if fitted != nil {
		sample = x.Take(fitted)
	}
	e := &engine{settings: solver.Settings{Tol: o.Tol, MaxTime: o.MaxTime, Threads: o.Threads, Progress: o.Progress}}
	if e.scaler, err = dataset.FitScaler(ctx, o.Scaling, sample, limits); err != nil {
		return nil, err
	}
	if e.x, err = e.scaler.Apply(ctx, x, limits); err != nil {
		return nil, err
	}
	e.backend = o.resources().backend(max(leastWorkBytes, spare-addedBytes(x, e.x)))
	return e, nil
}

// addedBytes returns the memory that scaled holds beside x.
func addedBytes(x, scaled dataset.Matrix) int64 {
	if _, sharesData := scaled.(*dataset.Bytes); sharesData || scaled == x {
		return 0
	}
	return scaled.Size()
}

// solve is the package's only call of a solver.
func (e *engine) solve(ctx context.Context, batch *solver.Batch) (*solver.Result, error) {
	return solver.SMO(ctx, e.backend, batch, e.settings)
}

// evaluate passes the solutions' decision values at some rows of the batch to
// visit, in consecutive blocks.
func (e *engine) evaluate(ctx context.Context, batch *solver.Batch, solutions []solver.Solution, rows []int32, visit func(first int, b ballot)) error {
	expansion, intercepts, _ := expand(batch, solutions)
	evaluator := solver.NewEvaluator(e.backend, &expansion, e.settings.Threads)
	defer evaluator.Close()
	return evaluator.Evaluate(ctx, batch.X.Take(rows), func(first, count int, sums []float64) {
		visit(first, ballot{sums: sums, stride: count, rows: count, intercepts: intercepts})
	})
}
