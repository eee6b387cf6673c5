package main

import (
	"errors"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/backend"
	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/svm"
)

// samples are training data. Classes are known by their numbers.
type samples struct {
	X matrix `json:"x"`
	// Y holds each row's class as int32 if there are Classes, and otherwise its target as float64.
	Y       *array `json:"y"`
	Classes int    `json:"classes"`
	Weights *array `json:"weights"`
}

func (s samples) set() *dataset.Set {
	set := &dataset.Set{X: s.X.borrow()}
	if s.Classes > 0 {
		set.Labels = dataset.Labels{Names: classNumbers(s.Classes), Codes: borrow[int32](s.Y)}
	} else {
		set.Labels.Targets = borrow[float64](s.Y)
	}
	for _, weight := range borrow[float64](s.Weights) { // As in scikit-learn, a negative one leaves its row out.
		set.Weights = append(set.Weights, max(0, weight))
	}
	return set
}

func classNumbers(classes int) (names []string) {
	for class := range classes {
		names = append(names, strconv.Itoa(class))
	}
	return names
}

// byClass returns a weight for each class's number as Options.ClassWeights takes them.
func byClass(weights []float64) map[string]float64 {
	named := map[string]float64{}
	for class, name := range classNumbers(len(weights)) {
		named[name] = weights[class]
	}
	return named
}

type fitRequest struct {
	Samples      samples    `json:"samples"`
	Parameters   parameters `json:"parameters"`
	ClassWeights *array     `json:"class_weights"`
	Resources    resources  `json:"resources"`
}

type fitted struct {
	Model  *model `json:"model"`
	Rounds int    `json:"rounds"`
	Steps  int64  `json:"steps"`
	placed
}

var errNoTube = diag.DataErrorf("the targets cannot all lie within epsilon of the fit, as an infinite C requires")

func (r *fitRequest) brief() bool {
	return r.Resources.Backend != backend.CUDA && isSmall(r.Samples.X.borrow())
}

func (r *fitRequest) run(j *job) (any, error) {
	o, err := r.Parameters.options()
	if err != nil {
		return nil, err
	}
	o.ClassWeights, o.Progress = byClass(borrow[float64](r.ClassWeights)), j.report
	set := r.Samples.set()
	where, err := r.Resources.forFit(&o, set, 1)
	if err != nil {
		return nil, err
	}
	m, report, err := svm.Fit(j.ctx, set, o)
	if err != nil && o.C == hardTubeC && !errors.As(err, new(*diag.DataError)) {
		err = errors.Join(errNoTube, err)
	}
	if err != nil && where.Backend == backend.CPU { // which has no faults of its own to report
		err = diag.InData("", err)
	}
	if err != nil {
		return nil, err
	}
	lent, err := lendFitted(j, m, r.Parameters)
	return fitted{lent, report.Work.Rounds, report.Work.Steps, where}, err
}

// lendFitted describes a model to the caller that gave its training rows.
func lendFitted(j *job, m *svm.Model, p parameters) (*model, error) {
	if p.Linear {
		return lendHyperplanes(j, m)
	}
	if m.Options().C == hardTubeC && floats.Norm(m.Coefficients()[0].Coef, math.Inf(1)) > math.Sqrt(hardTubeC) {
		return nil, errNoTube
	}
	return lendArrays(j, m, true)
}
