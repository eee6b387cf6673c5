package svm

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/solver/dual"
	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
)

// Fold is some rows that are held out while all the others train.
type Fold struct {
	Rows []int32
	// ClassWeights, if set, has a positive weight for each class, in place of the options' own.
	ClassWeights []float64
}

// FoldSearch is the work of [Tune] for a caller that has folds and a score of its own.
type FoldSearch struct {
	// Points are options that differ only in their [Parameters], and have no Scaling or Probability.
	Points []Options
	// Folds share no row. A row that is in none of them always trains.
	Folds []Fold
	// RoundGamma rounds [GammaScale] in a large fold as Tune does, so that folds can share a batch.
	RoundGamma bool
	// Values asks for a classifier's decision values beside its labels.
	Values bool
	// Visit is given each point's model without each fold, and its predictions for that fold's rows.
	// It is called from the goroutine that called Run, in no fixed order.
	Visit func(point, fold int, model *Model, heldOut *Predictions)
}

// Run solves the points and folds as shared batches. Every row of the set must have some weight. It
// returns an error, or nil, for each point. One that failed may have been visited for some folds.
func (f FoldSearch) Run(ctx context.Context, set *dataset.Set) ([]error, error) {
	if len(f.Points) == 0 || len(f.Folds) == 0 {
		return nil, errors.New("a search needs a point and a fold")
	}
	v := &crossValidation{Tuning: &Tuning{}, roundGamma: f.RoundGamma}
	for _, o := range f.Points {
		if o.Probability || o.Scaling != dataset.None {
			return nil, diag.Errorf("a search over given folds takes neither %v nor %v", diag.Scaling, diag.Probability)
		}
		v.Points = append(v.Points, Point{Options: o.withDefaults().pruned(), Err: o.Validate()})
	}
	valid := slices.IndexFunc(v.Points, func(p Point) bool { return p.Err == nil })
	if valid < 0 {
		return nil, v.Points[0].Err
	}
	o := v.Points[valid].Options
	var err error
	if v.splits, err = f.split(ctx, set, o); err != nil {
		return nil, err
	}
	v.judge = func(ctx context.Context, e *engine, batch *dual.Batch, fold int, trials []*trial) error {
		return f.visit(ctx, e, batch, v.splits[fold], trials)
	}
	if err := v.run(ctx, o); err != nil {
		return nil, err
	}
	errs := make([]error, len(v.Points))
	for p, point := range v.Points {
		errs[p] = point.Err
	}
	return errs, nil
}

func (f FoldSearch) split(ctx context.Context, set *dataset.Set, o Options) ([]*split, error) {
	t, err := newTraining(ctx, set, o)
	if err != nil {
		return nil, err
	}
	rows, _ := set.X.Dims()
	if kept, _ := t.X.Dims(); kept != rows {
		return nil, diag.DataErrorf("a search over given folds needs every row to have some weight")
	}
	never := len(f.Folds)
	foldOf := slices.Repeat([]int{never}, rows)
	for k, fold := range f.Folds {
		for _, row := range fold.Rows {
			if row < 0 || int(row) >= rows || foldOf[row] != never {
				return nil, diag.DataErrorf("fold %d has row %d, which is out of range or held out twice", k, row)
			}
			foldOf[row] = k
		}
	}
	folds := len(f.Folds)
	if slices.Contains(foldOf, never) {
		folds++
	}
	c := newCells(t.strata, foldOf, folds)
	splits := make([]*split, len(f.Folds))
	for k, fold := range f.Folds {
		own := *t
		if weights := fold.ClassWeights; weights != nil {
			if len(weights) != len(t.strata) || slices.ContainsFunc(weights, func(w float64) bool { return !positive(w) }) {
				return nil, diag.ClassWeights.Errorf("of fold %d must be %d positive numbers", k, len(t.strata))
			}
			own.classWeights, o.Balanced = weights, false
		}
		splits[k] = newSplit(&own, c, k, nil, o)
		if len(fold.Rows) == 0 || slices.ContainsFunc(splits[k].parts, func(p part) bool { return len(p.groups) == 0 }) {
			return nil, diag.DataErrorf("fold %d is empty, or leaves a class with no rows to train on", k)
		}
	}
	return splits, nil
}

// visit predicts a fold's rows for all of its trials in one pass, and then hands over each model.
func (f FoldSearch) visit(ctx context.Context, e *engine, batch *dual.Batch, s *split, trials []*trial) error {
	if len(trials) == 0 {
		return nil
	}
	rows, functions, extra := f.Folds[s.held].Rows, len(trials[0].solutions), answersOnly
	if f.Values && !e.kind.IsRegressor() {
		extra = withValues
	}
	// The models are assembled one at a time, as each has a copy of its support vectors. Any of them
	// can turn another's decision values into predictions.
	model := assemble(s, batch, trials[0].solutions, trials[0].weightsOnly, trials[0].Options)
	var solutions []dual.Solution
	predictions := make([]*Predictions, len(trials))
	for k, t := range trials {
		var err error
		if predictions[k], err = model.newPredictions(len(rows), extra, e.memory/int64(len(trials))); err != nil {
			return err
		}
		solutions = append(solutions, t.solutions...)
	}
	err := e.evaluate(ctx, batch, solutions, rows, func(first int, b multiclass.Decisions) {
		for k := range trials {
			model.answer(predictions[k], first, b.Functions(k*functions, functions))
		}
	})
	for k, t := range trials {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if k > 0 {
			model = assemble(s, batch, t.solutions, t.weightsOnly, t.Options)
		}
		if t.solutions = nil; !t.failed() {
			t.Err = model.parts.CheckFinite()
		}
		if !t.failed() {
			f.Visit(t.point, t.fold, model, predictions[k])
		}
	}
	return nil
}
