package svm

import (
	"context"
	"time"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/decomposition"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
	"github.com/svmgpu/svmgpu/solver/expansion"
	"github.com/svmgpu/svmgpu/solver/linear"
	"github.com/svmgpu/svmgpu/solver/qp"
	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
)

// engine solves and evaluates problems over one scaled matrix.
type engine struct {
	x           dataset.Matrix
	scaler      *dataset.Scaler
	backend     device.Backend
	settings    dual.Settings
	method, ran Solver // as asked for, and as last chosen
	kind        Type
	form        linear.Form
	recipe      *decomposition.Recipe
	memory      int64          // the budget for solving
	gramCache   dual.GramCache // of its batches; its user must close it
}

// newEngine scales x, as fitted to the given rows or, if they are nil, to all.
func newEngine(ctx context.Context, x dataset.Matrix, fitted []int32, o Options) (*engine, error) {
	spare, err := o.resources().budget()
	if err != nil {
		return nil, err
	}
	sample, limits := x, dataset.ScaleOptions{Threads: o.Threads, Memory: spare}
	if fitted != nil {
		sample = dataset.Take(x, fitted, o.Threads)
	}
	e := &engine{
		method:   o.Solver,
		kind:     o.Type,
		form:     o.form(),
		settings: dual.Settings{Tol: o.Tol, MaxTime: o.MaxTime, Threads: o.Threads, Progress: o.Progress, Trace: o.Trace},
	}
	if o.Recipe != nil {
		e.recipe = new(o.Recipe.seeded(o.Seed))
	}
	if e.scaler, err = dataset.FitScaler(ctx, o.Scaling, sample, limits); err != nil {
		return nil, err
	}
	if e.x, err = e.scaler.Apply(ctx, x, limits); err != nil {
		return nil, err
	}
	e.memory = max(MinMemory, spare-addedBytes(x, e.x))
	e.backend = o.resources().backend(e.memory)
	return e, nil
}

// addedBytes returns the memory that scaled holds beside x.
func addedBytes(x, scaled dataset.Matrix) int64 {
	if _, sharesData := scaled.(*dataset.Bytes); sharesData || scaled == x {
		return 0
	}
	return scaled.Size()
}

// solve hands a batch to a solver. hard says that some of the problems
// may have hard margins.
func (e *engine) solve(ctx context.Context, batch *dual.Batch, hard bool) (_ *dual.Result, err error) {
	if e.method == QP { // Its refusal must not wait for the search for a margin.
		if err := qp.Check(batch, e.memory); err != nil {
			return nil, err
		}
	}
	batch.GramCache = &e.gramCache
	settings := e.settings
	if hard {
		if batch, settings, err = e.bound(ctx, batch); err != nil {
			return nil, err
		}
	}
	switch e.ran = e.choose(batch, hard); {
	case e.ran == LinearSolver:
		return linear.Solve(ctx, e.backend, batch, settings, e.form)
	case e.recipe != nil:
		return e.recipe.Solve(ctx, e.backend, batch, settings)
	case e.method == PGD:
		return decomposition.PGD(ctx, e.backend, batch, settings)
	case e.method == QP:
		e.gramCache.Close() // which the search for a margin may have filled
		return qp.Solve(ctx, batch, settings, e.memory)
	}
	return e.solveBySMO(ctx, batch, settings)
}

// remaining returns the settings with the time that is left of a limit that began at the given time.
func remaining(settings dual.Settings, started time.Time) dual.Settings {
	if settings.MaxTime > 0 {
		settings.MaxTime = max(1, settings.MaxTime-time.Since(started))
	}
	return settings
}

// outOfTime reports whether MaxTime can have ended a solve that began at the given
// time. If not, only a recipe leaves a solution unconverged.
func (e *engine) outOfTime(started time.Time) bool {
	return e.settings.MaxTime > 0 && time.Since(started) >= e.settings.MaxTime
}

// evaluate passes the solutions' decision values at some rows of the batch to
// visit, in consecutive blocks.
func (e *engine) evaluate(ctx context.Context, batch *dual.Batch, solutions []dual.Solution, rows []int32, visit func(first int, b multiclass.Decisions)) error {
	sums, intercepts, vectors := expand(batch, solutions)
	emit := func(first, count int, values []float64) {
		visit(first, multiclass.Decisions{Sums: values, Stride: count, Rows: count, Intercepts: intercepts})
	}
	whole := &expansion.Expansion{Kernel: batch.Kernel, Vectors: batch.X}
	for _, solution := range solutions {
		whole.Sums = append(whole.Sums, solver.Sum{Index: solution.Rows, Coef: solution.Coef})
	}
	if !e.kind.IsRegressor() {
		whole.Intercepts = intercepts
	}
	if served, err := whole.EvaluateCached(ctx, e.settings.Threads, &e.gramCache, vectors, sums, rows, emit); served || err != nil {
		return err
	}
	compact := expansion.Expansion{Kernel: batch.Kernel, Sums: sums, Weights: weightsOf(e.settings.Threads, solutions)}
	if compact.Weights == nil {
		compact = expansionOver(e.settings.Threads, batch, sums, vectors)
		compact.Collapse(e.settings.Threads)
	}
	compact.Intercepts = whole.Intercepts
	evaluator := expansion.NewEvaluator(e.backend, &compact, e.settings.Threads)
	defer evaluator.Close()
	return evaluator.Evaluate(ctx, dataset.Take(batch.X, rows, e.settings.Threads), emit)
}
