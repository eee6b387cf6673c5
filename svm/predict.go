package svm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver"
)

// Predictions is a model's answer for some rows.
type Predictions struct {
	// Labels has the model's classes as Names, and each row's class in Codes.
	dataset.Labels
	// Values has a row of decision values for each row, with a column for each of
	// the model's Pairs. Only DecisionValues sets it.
	Values *dataset.Dense[float64]
	// ScaleTime is the time spent scaling the rows, and PredictTime all the rest.
	ScaleTime, PredictTime time.Duration
}

// Label returns the name of a row's class.
func (p *Predictions) Label(row int) string { return p.Names[p.Codes[row]] }

// Predictor runs a model on one backend, which holds the support vectors from
// the first call until Close. It is safe for concurrent use.
type Predictor struct {
	model     *Model
	backend   Backend
	evaluator *solver.Evaluator
	threads   int
	spare     int64
}

var errEmptyModel = errors.New("the model is empty: it must come from Fit or Load")

// Predictor returns a predictor that uses the given resources. The rows to be
// predicted are not counted against r.Memory.
func (m *Model) Predictor(r Resources) (*Predictor, error) {
	if m.classes == nil {
		return nil, errEmptyModel
	}
	if err := r.Validate(); err != nil {
		return nil, err
	}
	spare, err := r.spare(m.expansion.Vectors.Size())
	if err != nil {
		return nil, err
	}
	backend := r.backend(spare)
	return &Predictor{m, backend, solver.NewEvaluator(backend, &m.expansion, r.Threads), r.Threads, spare}, nil
}

// Backend returns the backend that p runs on.
func (p *Predictor) Backend() Backend { return p.backend }

// Close frees what the backend holds. No prediction may be under way.
func (p *Predictor) Close() { p.evaluator.Close() }

// Predict scales the rows of x as the training rows were scaled, and returns
// their classes. x must be as wide as the training data unless either is sparse,
// when the columns that one lacks are zeros.
func (p *Predictor) Predict(ctx context.Context, x dataset.Matrix) (*Predictions, error) {
	return p.predict(ctx, x, false)
}

// DecisionValues is Predict that also returns every pair's decision values.
func (p *Predictor) DecisionValues(ctx context.Context, x dataset.Matrix) (*Predictions, error) {
	return p.predict(ctx, x, true)
}

func (p *Predictor) predict(ctx context.Context, x dataset.Matrix, keepValues bool) (*Predictions, error) {
	started, m := time.Now(), p.model
	if err := m.checkRows(x); err != nil {
		return nil, err
	}
	rows, _ := x.Dims()
	out := &Predictions{Labels: dataset.Labels{Names: m.classes, Codes: make([]int32, rows)}}
	if pairs := len(m.intercepts); keepValues {
		if err := memory.Check(8*float64(rows)*float64(pairs), p.spare); err != nil {
			return nil, fmt.Errorf("keeping the decision values of %d rows and %d pairs %w", rows, pairs, err)
		}
		out.Values = &dataset.Dense[float64]{Rows: rows, Cols: pairs, Data: make([]float64, rows*pairs)}
	}

	scaling := time.Now()
	x, err := m.scaler.Apply(ctx, x, dataset.ScaleOptions{Threads: p.threads, Memory: p.spare})
	if err != nil {
		return nil, err
	}
	out.ScaleTime = time.Since(scaling)

	err = p.evaluator.Evaluate(ctx, x, func(first, count int, sums []float64) {
		// The only error is the context's, which is checked below.
		_ = parallel.Ranges(ctx, p.threads, count, rowsPerBallot, func(_, lo, hi int) {
			b := ballot{sums: sums[lo:], stride: count, rows: hi - lo, intercepts: m.intercepts}
			b.elect(len(m.classes), out.Codes[first+lo:])
			if keepValues {
				b.record(out.Values.Data[(first+lo)*len(m.intercepts):])
			}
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

func (m *Model) checkRows(x dataset.Matrix) error {
	if err := checkMatrix(x); err != nil {
		return err
	}
	_, sparse := x.(*dataset.Sparse)
	if _, cols := x.Dims(); cols != m.schema.Features && !sparse && !m.schema.Sparse {
		return fmt.Errorf("the rows have %d features, and the training data had %d", cols, m.schema.Features)
	}
	return nil
}
