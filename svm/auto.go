package svm

import (
	"context"
	"errors"
	"time"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/solver/decomposition"
	"github.com/svmgpu/svmgpu/solver/dual"
	"github.com/svmgpu/svmgpu/solver/linear"
)

// choose resolves Auto for a batch. It goes by counts alone, so that equal inputs give equal models.
func (e *engine) choose(batch *dual.Batch, hard bool) Solver {
	switch {
	case e.method != Auto:
		return e.method
	case e.form != linear.Form{}, e.suitsLinearSolver(batch) && !hard && !suitsGramMatrix(batch):
		return LinearSolver
	}
	return SMO
}

// solveBySMO runs SMO. Under Auto, the linear solver takes a batch on which that fails, since weights keep
// the digits that a sum of kernel values loses.
func (e *engine) solveBySMO(ctx context.Context, batch *dual.Batch, settings dual.Settings) (*dual.Result, error) {
	started := time.Now()
	result, err := decomposition.SMO(ctx, e.backend, batch, settings)
	if !errors.As(err, new(*diag.ConvergenceError)) || e.method != Auto || !e.suitsLinearSolver(batch) || e.outOfTime(started) {
		return result, err
	}
	e.gramCache.Close()
	e.ran = LinearSolver
	return linear.Solve(ctx, e.backend, batch, remaining(settings, started), e.form)
}

func (e *engine) suitsLinearSolver(batch *dual.Batch) bool {
	return Options{Type: e.kind, Kernel: batch.Kernel.Kind}.suitsLinearSolver()
}

// suitsGramMatrix reports whether a batch's rows are few and long, or its problems many and small. SMO then
// computes each dot product once, and its steps cost less than a row does, however many it needs.
func suitsGramMatrix(batch *dual.Batch) bool {
	// The Gram matrix may have so many values for each row of each problem. Sparse products are slower.
	const denseValues, sparseValues = 750, 100
	const fewRows = 2048 // in a problem, for which it is one working set
	rows, features := batch.X.Dims()
	held := 0
	for _, p := range batch.Problems {
		held += p.Rows(batch.Groups)
	}
	cheap := rows*rows/2 <= denseValues*held
	if _, sparse := batch.X.(*dataset.Sparse); sparse {
		cheap = rows*rows/2 <= sparseValues*held || rows <= fewRows
	}
	return cheap && held/len(batch.Problems) <= min(2*features, fewRows)
}
