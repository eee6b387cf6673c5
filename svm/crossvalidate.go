package svm

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/solver/dual"
	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
)

// crossValidation fills in the points of a Tuning. Trials with the same scaled matrix
// and kernel are solved as one batch. They share kernel values, and each value of C is
// warm-started from the next smaller one.
type crossValidation struct {
	*Tuning
	splits   []*split // one for each fold
	positive int      // the class whose F1 is measured, or noClass
	// judge is given a fold's solved trials.
	judge func(ctx context.Context, e *engine, batch *dual.Batch, fold int, trials []*trial) error
	// roundGamma lets foldGamma round, where the folds have one matrix.
	roundGamma bool

	finished, running int // counts of trials
	fraction          float64
}

// trial is one point's fit without one fold.
type trial struct {
	*Point
	point, fold int
	problems    []dual.Problem
	solutions   []dual.Solution
	weightsOnly bool // as in dual.Result
}

func (t *trial) failed() bool { return t.Err != nil }

func (t *trial) converged() bool {
	return !slices.ContainsFunc(t.solutions, func(s dual.Solution) bool { return !s.Converged })
}

// comparePaths orders the trials of one kernel. It gives zero if they differ only in C.
func comparePaths(a, b *trial) int {
	epsilon := func(t *trial) float64 { return *cmp.Or(t.Options.Epsilon, new(0.0)) }
	return cmp.Or(a.fold-b.fold, cmp.Compare(a.Options.Nu, b.Options.Nu), cmp.Compare(epsilon(a), epsilon(b)))
}

// run tries every point. o has the options that they share. A point's error is recorded
// in the point, and not returned.
func (v *crossValidation) run(ctx context.Context, o Options) error {
	if o.Progress != nil {
		o.Progress = v.overall(o.Progress)
	}
	set := v.splits[0].training
	if rowByRow := o.Scaling == dataset.None || o.Scaling == dataset.Unit; rowByRow && set.Schema().Means == nil || o.Kernel == Precomputed {
		return v.runFolds(ctx, o, 0, len(v.splits), set.x, nil)
	}
	for fold := range v.splits {
		rows := v.trainingRows(fold)
		if err := v.runFolds(ctx, o, fold, fold+1, set.Refill(rows).X, rows); err != nil {
			return err
		}
	}
	return nil
}

func (v *crossValidation) trainingRows(heldOut int) []int32 {
	return v.splits[heldOut].rows(func(fold int) bool { return fold != heldOut })
}

// runFolds tries the folds from lo to hi, on x scaled as fitted to the given rows.
func (v *crossValidation) runFolds(ctx context.Context, o Options, lo, hi int, x dataset.Matrix, fitted []int32) error {
	e, err := newEngine(ctx, x, fitted, o)
	if err != nil {
		return err
	}
	defer e.gramCache.Close()
	_, features := e.x.Dims()
	var kernels []kernel.Func
	byKernel := map[kernel.Func][]*trial{}
	for fold := lo; fold < hi; fold++ {
		scale := sync.OnceValues(func() (float64, error) { return foldGamma(ctx, e, v.trainingRows(fold), v.roundGamma && fitted == nil) })
		for p := range v.Points {
			t := &trial{Point: &v.Points[p], point: p, fold: fold}
			var f kernel.Func
			if !t.failed() {
				t.problems, t.Err = v.splits[fold].problems(t.Options)
			}
			if !t.failed() {
				f, t.Err = t.Options.kernelFor(features, scale)
			}
			if byKernel[f] == nil {
				kernels = append(kernels, f)
			}
			byKernel[f] = append(byKernel[f], t)
		}
	}
	for k, f := range kernels {
		v.running, e.gramCache.Later = len(byKernel[f]), len(kernels)-1-k
		v.settle(ctx, e, f, slices.DeleteFunc(byKernel[f], (*trial).failed))
		v.finished += v.running
	}
	return ctx.Err()
}

// foldGamma returns [GammaScale] for a fold's training rows. Folds can share a batch only
// if their gammas are equal. So a fold that is large enough to gain by sharing rounds its
// gamma by up to 0.55%, which makes most of them equal without using any held-out row.
func foldGamma(ctx context.Context, e *engine, rows []int32, sharing bool) (float64, error) {
	const largeFold, stepsPerDoubling = 4000, 64
	gamma, err := scaleGamma(ctx, dataset.Take(e.x, rows, e.settings.Threads), e.settings.Threads)
	if sharing && len(rows) >= largeFold {
		gamma = math.Exp2(math.Round(stepsPerDoubling*math.Log2(gamma)) / stepsPerDoubling)
	}
	return gamma, err
}

// settle scores trials in one batch. If that fails or runs out of time, each unfinished
// point is retried in a batch of its own, so that only the points at fault get an error.
func (v *crossValidation) settle(ctx context.Context, e *engine, f kernel.Func, trials []*trial) {
	if len(trials) == 0 || ctx.Err() != nil {
		return
	}
	left, err := v.attempt(ctx, e, f, trials)
	if alone := !slices.ContainsFunc(trials, func(t *trial) bool { return t.Point != trials[0].Point }); alone {
		if len(left) > 0 {
			left[0].Err = err
		}
		return
	}
	for p := range v.Points {
		v.settle(ctx, e, f, slices.DeleteFunc(slices.Clone(left), func(t *trial) bool { return t.Point != &v.Points[p] || t.failed() }))
	}
}

// attempt solves and scores trials. It returns those that it could not, and why.
func (v *crossValidation) attempt(ctx context.Context, e *engine, f kernel.Func, trials []*trial) (left []*trial, why error) {
	batch := &dual.Batch{X: e.x, Kernel: f, Groups: v.splits[0].batchGroups()}
	slices.SortStableFunc(trials, func(a, b *trial) int { return cmp.Or(comparePaths(a, b), cmp.Compare(a.Options.C, b.Options.C)) })
	for k, t := range trials {
		for _, p := range t.problems {
			if k > 0 && comparePaths(trials[k-1], t) == 0 {
				p.WarmStartFrom = len(t.problems)
			}
			batch.Problems = append(batch.Problems, p)
		}
	}
	started := time.Now()
	result, err := e.solve(ctx, batch, slices.ContainsFunc(trials, func(t *trial) bool { return t.Options.HardMargin() }))
	if err != nil {
		return trials, v.splits[0].nameInseparable(err)
	}
	outOfTime := e.outOfTime(started)
	byFold, rest := make([][]*trial, len(v.splits)), result.Solutions
	for _, t := range trials {
		solutions := rest[:len(t.problems)]
		t.solutions, t.weightsOnly, rest = solutions, result.WeightsOnly, rest[len(solutions):]
		if outOfTime && !t.converged() {
			left = append(left, t)
		} else if err := v.splits[t.fold].normalise(t.Options.Type, solutions); err != nil {
			t.Err = err
		} else {
			byFold[t.fold] = append(byFold[t.fold], t)
		}
	}
	for fold, solved := range byFold {
		if err := v.judge(ctx, e, batch, fold, solved); err != nil {
			return trials, err
		}
	}
	return left, ErrTimeLimit
}

// score evaluates a fold's trials at its held-out rows. They share one pass over the
// union of their support vectors.
func (v *crossValidation) score(ctx context.Context, e *engine, batch *dual.Batch, fold int, trials []*trial) error {
	if len(trials) == 0 {
		return nil
	}
	s := v.splits[fold]
	rows := s.rows(func(f int) bool { return f == fold })
	truth, functions := s.heldOut(rows, v.positive), len(trials[0].solutions)
	var solutions []dual.Solution
	var scorers []scorer
	for _, t := range trials {
		solutions, scorers = append(solutions, t.solutions...), append(scorers, scorer{heldOut: truth, metric: v.Metric})
		t.solutions = nil
	}
	err := e.evaluate(ctx, batch, solutions, rows, func(first int, b multiclass.Decisions) {
		for k := range scorers {
			scorers[k].take(first, b.Functions(k*functions, functions))
		}
	})
	if err != nil {
		return err
	}
	for k, t := range trials {
		if t.FoldScores[fold], err = scorers[k].score(); err != nil {
			t.Err = err
		}
	}
	return nil
}

// overall turns a batch's progress into that of the whole search.
func (v *crossValidation) overall(report func(Progress)) func(Progress) {
	return func(p Progress) {
		total := len(v.Points) * len(v.splits)
		p.Solved, p.Problems = v.finished+v.running*p.Solved/p.Problems, total
		v.fraction = max(v.fraction, (float64(v.finished)+p.Fraction*float64(v.running))/float64(total))
		p.Fraction = v.fraction
		report(p)
	}
}
