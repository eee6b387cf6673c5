package main

import (
	"errors"

	"github.com/svmgpu/svmgpu/svm"
)

// searchRequest fits each point without each fold.
type searchRequest struct {
	Samples samples      `json:"samples"`
	Points  []parameters `json:"points"`
	Folds   []struct {
		Rows         *array `json:"rows"`
		ClassWeights *array `json:"class_weights"`
	} `json:"folds"`
	RoundGamma bool      `json:"round_gamma"`
	Resources  resources `json:"resources"`
}

// trial is one point's fit without one fold, and its predictions for that fold's rows.
type trial struct {
	Model   *model            `json:"model"`
	Outputs map[string]*array `json:"outputs"`
}

type searched struct {
	// Trials has a list of the folds for each point. A trial that failed is null.
	Trials [][]*trial `json:"trials"`
	placed
}

// maxKeptValues is the most decision values that a search returns, which take 256 MiB. Beyond that, a
// scorer that needs them has each model predict again.
const maxKeptValues = 1 << 25

func (r *searchRequest) run(j *job) (any, error) {
	set, result := r.Samples.set(), searched{}
	search := svm.FoldSearch{RoundGamma: r.RoundGamma}
	for _, p := range r.Points {
		o, err := p.options()
		if err != nil {
			return nil, err
		}
		o.Progress = j.report
		search.Points, result.Trials = append(search.Points, o), append(result.Trials, make([]*trial, len(r.Folds)))
	}
	heldOut := 0
	for _, fold := range r.Folds {
		rows := borrow[int32](fold.Rows)
		search.Folds, heldOut = append(search.Folds, svm.Fold{Rows: rows, ClassWeights: borrow[float64](fold.ClassWeights)}), heldOut+len(rows)
	}
	if len(search.Points) == 0 {
		return nil, errors.New("the search has no points")
	}
	first := &search.Points[0]
	var err error
	if result.placed, err = r.Resources.forFit(first, set, len(r.Points)*len(r.Folds)); err != nil {
		return nil, err
	}
	for p := range search.Points {
		o := &search.Points[p]
		o.Backend, o.Threads, o.Memory, o.Solver = first.Backend, first.Threads, first.Memory, first.Solver
	}
	pairs := max(1, r.Samples.Classes*(r.Samples.Classes-1)/2)
	search.Values = !r.Points[0].Linear && float64(pairs)*float64(heldOut)*float64(len(r.Points)) <= maxKeptValues
	search.Visit = func(point, fold int, m *svm.Model, predicted *svm.Predictions) {
		lent, err := lendFitted(j, m, r.Points[point])
		if err != nil { // The caller repeats a trial that failed, and so learns why.
			return
		}
		outputs := map[string]*array{"labels": lendOutput(j, first.Type, predicted, "labels")}
		if predicted.Values != nil {
			outputs["values"] = lendOutput(j, first.Type, predicted, "values")
		}
		result.Trials[point][fold] = &trial{lent, outputs}
	}
	_, err = search.Run(j.ctx, set)
	return result, err
}
