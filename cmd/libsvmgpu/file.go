package main

import (
	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

type saveRequest struct {
	Model model  `json:"model"`
	Path  []byte `json:"path"` // which need not be UTF-8
}

func (r *saveRequest) run(*job) (any, error) {
	m, err := r.Model.build()
	if err != nil {
		return nil, err
	}
	return nil, m.Save(string(r.Path))
}

type loadRequest struct {
	Path []byte `json:"path"`
}

type loaded struct {
	// Model has the file, which alone holds every step of a prediction, and either of the other forms
	// that suits it.
	Model  *model          `json:"model"`
	Scaler *dataset.Scaler `json:"scaler"`
	// LowerBound is as in [dataset.Schema].
	LowerBound bool `json:"lower_bound"`
}

func (r *loadRequest) run(j *job) (any, error) {
	m, err := svm.Load(string(r.Path))
	if err != nil {
		return nil, err
	}
	o := m.Options()
	lent := describe(m)
	switch oneVsOne := o.Multiclass == svm.OneVsOne; {
	case suitsHyperplanes(m):
		lent, err = lendHyperplanes(j, m)
	case oneVsOne:
		lent, err = lendArrays(j, m, false)
	}
	if err != nil {
		return nil, err
	}
	file, err := m.MarshalBinary()
	if err != nil {
		return nil, err
	}
	lent.File = lend(j, file)
	return loaded{lent, m.Scaler(), m.Schema().LowerBound}, nil
}

// suitsHyperplanes reports whether a model is one of LinearSVC's or LinearSVR's kind, and its hyperplanes
// say all that it predicts.
func suitsHyperplanes(m *svm.Model) bool {
	o := m.Options()
	likeLinear := o.Loss != svm.Hinge || o.InterceptScale > 0 || o.NoIntercept
	return o.Kernel == svm.Linear && (o.Multiclass == svm.OneVsRest || likeLinear && len(m.Classes()) <= 2) &&
		!o.Probability && o.Scaling != dataset.Unit
}
