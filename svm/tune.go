package svm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/svm/internal/splitter"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// DefaultFolds stands in for a zero in [Search].
const DefaultFolds = 5

// Search says what [Tune] tries. The zero value cross-validates the options as
// they are.
type Search struct {
	Grid   Grid
	Metric Metric
	// Positive names the class whose [F1] is measured. If it is empty and there are two
	// classes, it is 1, true or yes when the other class is its opposite, and otherwise
	// the rarer class by weight. With more classes, empty means the macro average.
	Positive string
	// Folds is the number of folds; 0 means DefaultFolds. If the set has Groups, each
	// group stays in one fold. Otherwise the folds are stratified.
	Folds int
	// Shuffle deals rows or groups to the folds at random, as Options.Seed decides.
	// Otherwise the folds are the same as scikit-learn's.
	Shuffle bool
	// Refit fits the best point to the whole set, for Tuning.Model. Options.Progress
	// then starts again from zero.
	Refit bool
}

// Validate reports a search that no data could satisfy. [Tune] calls it.
func (s Search) Validate(o Options) error {
	if s.Folds < 0 || s.Folds == 1 {
		return diag.Folds.Wrap(fmt.Errorf("cross-validation needs at least 2 folds, not %d", s.Folds))
	}
	if s.Positive != "" && s.Metric != F1 {
		return diag.Positive.Errorf("applies only to %v", diag.Metric.Is("f1"))
	}
	_, badMetric := s.Metric.resolve(o.Type)
	_, badGrid := s.Grid.Points(o)
	return cmp.Or(badGrid, badMetric)
}

// Point is one combination of a grid's values, and how it fared.
type Point struct {
	// Options refits the point when passed to [Fit].
	Options Options
	// Score is the mean of FoldScores. Neither is set if Err is.
	Score      float64
	FoldScores []float64
	Err        error
}

// ErrTimeLimit is the Err of a point that did not converge within Options.MaxTime.
var ErrTimeLimit = solver.ErrTimeLimit

// Tuning is the result of [Tune].
type Tuning struct {
	Metric Metric
	// Positive is the class whose F1 was measured, or empty if the score is not of one class.
	Positive string
	// Points is in the grid's order.
	Points []Point
	// Time is what the search took, without the refit.
	Time time.Duration
	// Model and Report are the best point's fit, if Search.Refit asked for it.
	Model  *Model
	Report *Report
}

// Ranked returns the points from the best to those that failed. Equal ones keep the
// grid's order.
func (t *Tuning) Ranked() []Point {
	return slices.SortedStableFunc(slices.Values(t.Points), func(a, b Point) int {
		switch {
		case a.Err != nil && b.Err != nil:
			return 0
		case a.Err != nil:
			return 1
		case b.Err != nil:
			return -1
		case t.Metric == MSE:
			return cmp.Compare(a.Score, b.Score)
		}
		return cmp.Compare(b.Score, a.Score)
	})
}

// Best returns the first of the ranked points.
func (t *Tuning) Best() Point { return t.Ranked()[0] }

// Tune cross-validates each point of a grid over the options. Scaling, gamma,
// balanced class weights and the means for missing values come from each fold's
// training rows alone. A one-class model is scored against labels of 1 for
// inliers and -1 for outliers.
//
// A point that fails, or that o.MaxTime ends, is marked and the rest go on; Tune
// fails only if all do. Its progress counts a fit for each point and fold.
func Tune(ctx context.Context, set *dataset.Set, o Options, s Search) (*Tuning, error) {
	started := time.Now()
	if err := s.Validate(o); err != nil {
		return nil, err
	}
	tuning := &Tuning{}
	tuning.Metric, _ = s.Metric.resolve(o.Type)
	grid, _ := s.Grid.Points(o)
	splits, err := s.split(ctx, set, grid[0])
	if err != nil {
		return nil, err
	}
	for _, options := range grid {
		tuning.Points = append(tuning.Points, Point{Options: options, FoldScores: make([]float64, len(splits))})
	}
	v := &crossValidation{Tuning: tuning, splits: splits, roundGamma: true}
	v.judge = v.score
	if v.positive, err = splits[0].positiveClass(s.Positive); err != nil {
		return nil, err
	}
	if tuning.Metric == F1 && v.positive != noClass {
		tuning.Positive = splits[0].Labels.Names[v.positive]
	}
	if err := v.run(ctx, grid[0]); err != nil {
		return nil, err
	}
	for i := range tuning.Points {
		if p := &tuning.Points[i]; p.Err == nil {
			p.Score = meanScore(p.FoldScores)
		} else {
			p.FoldScores = nil
		}
	}
	if err := tuning.Best().Err; err != nil {
		return nil, fmt.Errorf("every point failed; the first: %w", err)
	}
	tuning.Time = time.Since(started)
	if s.Refit {
		if tuning.Model, tuning.Report, err = Fit(ctx, set, tuning.Best().Options); err != nil {
			return nil, err
		}
	}
	return tuning, nil
}

// meanScore rounds a mean, so that the order of a sum does not break a tie.
func meanScore(scores []float64) float64 {
	const digits = 13 // of float64's 16, which leaves room for the rounding errors of a sum
	mean, _ := strconv.ParseFloat(strconv.FormatFloat(stat.Mean(scores, nil), 'g', digits, 64), 64)
	return mean
}

// split returns the training rows of each fold.
func (s Search) split(ctx context.Context, set *dataset.Set, o Options) ([]*split, error) {
	folds := cmp.Or(s.Folds, DefaultFolds)
	t, err := newTraining(ctx, set, o)
	if err != nil {
		return nil, err
	}
	if o.Type == OneClass {
		t.Labels = t.Labels.AsClasses()
		if t.strata, err = groupInliers(t.Labels); err != nil {
			return nil, err
		}
	}
	dealer := splitter.New(t.strata, rowsByCode(t.Groups))
	if err := dealer.Check(folds); err != nil {
		return nil, err
	}
	var foldOf []int
	if s.Shuffle {
		foldOf = dealer.Shuffled(folds, o.Seed)
	} else {
		foldOf = dealer.Ordered(folds)
	}
	c := newCells(t.strata, foldOf, folds)
	if o.Type.IsClassifier() {
		if err := c.checkSpread(t.Labels.Names, "cross-validation"); err != nil {
			return nil, err
		}
	}
	splits := make([]*split, folds)
	for fold := range splits {
		splits[fold] = newSplit(t, c, fold, nil, o)
	}
	return splits, nil
}

// groupInliers returns the outliers' rows and the inliers'.
func groupInliers(labels dataset.Labels) ([][]int32, error) {
	if names := trained.OneClassNames(); len(labels.Names) != 2 || labels.Find(names[0]) != 0 || labels.Find(names[1]) != 1 {
		return nil, diag.DataErrorf("tuning one-class needs rows labelled 1 (inliers) and -1 (outliers) to score against")
	}
	return groupByClass(labels)
}
