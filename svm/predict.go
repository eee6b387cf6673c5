package svm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver/expansion"
	"github.com/svmgpu/svmgpu/svm/internal/calibration"
	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
)

// Predictions is a model's answer for some rows.
type Predictions struct {
	// Labels has the model's classes as Names, and each row's class in Codes.
	// For a regression it has only Targets, with each row's value.
	dataset.Labels
	// Values has a row of decision values for each row, with a column for each of
	// the model's Pairs. Only DecisionValues sets it.
	Values *dataset.Dense[float64]
	// Probabilities has a row for each row, with a column for each class. Only the
	// method of that name sets it.
	Probabilities *dataset.Dense[float64]
	// Warnings is about a record's cells. Only PredictRecord sets it.
	Warnings []diag.Warning
	// ScaleTime is the time spent scaling the rows, and PredictTime all the rest.
	ScaleTime, PredictTime time.Duration
}

// Rows returns how many rows were predicted.
func (p *Predictions) Rows() int { return p.Len() }

// Label returns the name of a row's class, or a regression's value as text.
func (p *Predictions) Label(row int) string {
	if p.Targets != nil {
		return strconv.FormatFloat(p.Targets[row], 'g', -1, 64)
	}
	return p.Names[p.Codes[row]]
}

// rowsPerVote is how many rows are voted on at a time, which keeps their votes in the L1 cache.
const rowsPerVote = 512

// detail is what a prediction adds to each row's answer.
type detail int

const (
	answersOnly detail = iota
	withValues
	withProbabilities
)

// Predictor runs a model on one backend, which holds the support vectors from
// the first call until Close. It is safe for concurrent use.
type Predictor struct {
	model     *Model
	backend   Backend
	evaluator *expansion.Evaluator
	threads   int
	spare     int64
}

var errEmptyModel = errors.New("the model is empty: it must come from Fit or Load")

// Predictor returns a predictor that uses the given resources.
func (m *Model) Predictor(r Resources) (*Predictor, error) {
	if m.parts.Intercepts == nil {
		return nil, errEmptyModel
	}
	if err := r.Validate(); err != nil {
		return nil, err
	}
	spare, err := r.budget()
	if err != nil {
		return nil, err
	}
	backend, functions := r.backend(spare), m.parts.Expansion
	if !m.parts.Type.IsRegressor() {
		functions.Intercepts, functions.Greatest = m.parts.Intercepts, m.parts.OneVsRest
	}
	if !m.parts.OneVsRest && functions.Weights == nil {
		for _, pair := range multiclass.Pairs(len(m.parts.Classes)) {
			functions.Votes = append(functions.Votes, [2]int32{int32(pair.First), int32(pair.Later)})
		}
	}
	return &Predictor{m, backend, expansion.NewEvaluator(backend, &functions, r.Threads), r.Threads, spare}, nil
}

// Backend returns the backend that p runs on.
func (p *Predictor) Backend() Backend { return p.backend }

// Close frees what the backend holds. No prediction may be under way.
func (p *Predictor) Close() { p.evaluator.Close() }

// Predict scales the rows of x as the training rows were scaled, and returns
// their classes or values. x must be as wide as the training data unless either is
// sparse, when the columns that one lacks are zeros.
func (p *Predictor) Predict(ctx context.Context, x dataset.Matrix) (*Predictions, error) {
	return p.predict(ctx, x, answersOnly)
}

// DecisionValues is Predict that also returns every pair's decision values.
func (p *Predictor) DecisionValues(ctx context.Context, x dataset.Matrix) (*Predictions, error) {
	return p.predict(ctx, x, withValues)
}

// Probabilities returns each class's probability, and the most probable class,
// which near a boundary may differ from Predict's. The model must have been fitted
// with Options.Probability.
func (p *Predictor) Probabilities(ctx context.Context, x dataset.Matrix) (*Predictions, error) {
	return p.predict(ctx, x, withProbabilities)
}

func (p *Predictor) predict(ctx context.Context, x dataset.Matrix, extra detail) (*Predictions, error) {
	started, m := time.Now(), p.model
	if err := m.checkRows(x, p.threads); err != nil {
		return nil, err
	}
	rows, _ := x.Dims()
	out, err := m.newPredictions(rows, extra, p.spare)
	if err != nil {
		return nil, err
	}

	scaling := time.Now()
	x, err = m.parts.Scaler.Apply(ctx, x, dataset.ScaleOptions{Threads: p.threads, Memory: p.spare})
	if err != nil {
		return nil, err
	}
	out.ScaleTime = time.Since(scaling)

	err = p.evaluator.Evaluate(ctx, x, func(first, count int, sums []float64) {
		// The only error is the context's, which is checked below.
		_ = parallel.Ranges(ctx, p.threads, count, rowsPerVote, func(_, lo, hi int) {
			m.answer(out, first+lo, multiclass.Decisions{Sums: sums[lo:], Stride: count, Rows: hi - lo, Intercepts: m.parts.Intercepts})
		})
	})
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	out.PredictTime = time.Since(started) - out.ScaleTime
	return out, nil
}

func (m *Model) newPredictions(rows int, extra detail, budget int64) (out *Predictions, err error) {
	table := func(cols int, what string) (*dataset.Dense[float64], error) {
		if err := memory.Check(8*float64(rows)*float64(cols), budget); err != nil {
			return nil, fmt.Errorf("keeping the values of %d rows and %d %s %w", rows, cols, what, err)
		}
		return &dataset.Dense[float64]{Rows: rows, Cols: cols, Data: make([]float64, rows*cols)}, nil
	}
	switch {
	case extra == withProbabilities && m.parts.Sigmoids == nil && m.parts.Marks == nil:
		return nil, diag.Errorf("the model has no probabilities: they need a classifier that was fitted with %v", diag.Probability)
	case m.parts.Type.IsRegressor() && extra == withValues:
		return nil, errors.New("a regression has no decision values beside its predictions")
	case m.parts.Type.IsRegressor():
		return &Predictions{Labels: dataset.Labels{Targets: make([]float64, rows)}}, nil
	}
	out = &Predictions{Labels: dataset.Labels{Names: slices.Clone(m.parts.Classes), Codes: make([]int32, rows)}}
	switch extra {
	case withValues:
		out.Values, err = table(len(m.parts.Intercepts), "pairs")
	case withProbabilities:
		out.Probabilities, err = table(len(m.parts.Classes), "classes")
	}
	return out, err
}

// answer fills in the predictions from the row first on.
func (m *Model) answer(out *Predictions, first int, b multiclass.Decisions) {
	switch classes := len(m.parts.Classes); {
	case out.Targets != nil:
		m.parts.TargetScaling().Predict(b, out.Targets[first:])
	case out.Probabilities != nil && m.parts.Marks != nil:
		calibration.FromMarks(b, m.parts.Marks, out.Probabilities.Data[first*classes:])
		b.Vote(classes, out.Codes[first:])
	case out.Probabilities != nil && m.parts.OneVsRest:
		calibration.Normalise(b, m.parts.Sigmoids, out.Probabilities.Data[first*classes:], out.Codes[first:])
	case out.Probabilities != nil:
		calibration.Couple(b, m.parts.Sigmoids, classes, out.Probabilities.Data[first*classes:], out.Codes[first:])
	default:
		m.parts.Scheme().Choose(b, out.Codes[first:])
	}
	if out.Values != nil {
		b.Record(out.Values.Data[first*len(m.parts.Intercepts):])
	}
}

func (m *Model) checkRows(x dataset.Matrix, threads int) error {
	if err := dataset.Validate(x, threads); err != nil {
		return err
	}
	_, sparse := x.(*dataset.Sparse)
	if _, cols := x.Dims(); cols != m.parts.Schema.Features && !sparse && !m.parts.Schema.Sparse {
		return diag.DataErrorf("the rows have %d features, and the training data had %d", cols, m.parts.Schema.Features)
	}
	return nil
}
