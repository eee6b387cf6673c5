package main

import (
	"math"
	"strconv"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/svm"
)

// parameters are a model's options, in which a zero is a value and not the default.
type parameters struct {
	Type   svm.Type   `json:"type"`
	Kernel svm.Kernel `json:"kernel"`
	// C is text because JSON has no infinity, and Gamma because it may be a rule.
	C           string   `json:"C"`
	Gamma       string   `json:"gamma"`
	Nu          float64  `json:"nu"`
	Epsilon     *float64 `json:"epsilon"`
	Degree      int      `json:"degree"`
	Coef0       float64  `json:"coef0"`
	Tol         float64  `json:"tol"`
	Probability bool     `json:"probability"`
	Seed        uint64   `json:"seed"`

	// Linear says that the model is wanted as hyperplanes, as for LinearSVC and LinearSVR.
	Linear         bool           `json:"linear"`
	Loss           svm.Loss       `json:"loss"`
	Multiclass     svm.Multiclass `json:"multiclass"`
	InterceptScale float64        `json:"intercept_scale"`
	NoIntercept    bool           `json:"no_intercept"`
}

// hardTubeC stands in for a regression's infinite C. If every target can lie within the tube, no
// coefficient comes near it, and so the solution is the same. If not, the fit is refused.
const hardTubeC = 1e100

func (p parameters) options() (o svm.Options, err error) {
	o = svm.Options{
		Type: p.Type, Kernel: p.Kernel, Nu: p.Nu, Epsilon: p.Epsilon, Degree: p.Degree, Coef0: p.Coef0,
		Tol: p.Tol, Probability: p.Probability, Seed: p.Seed,
		Loss: p.Loss, Multiclass: p.Multiclass, InterceptScale: p.InterceptScale, NoIntercept: p.NoIntercept,
	}
	if o.Uses("degree") && o.Degree == 0 {
		return o, diag.Degree.Errorf("must be at least 1")
	}
	if o.Uses("gamma") {
		var gamma svm.GammaSetting
		if err := gamma.UnmarshalText([]byte(p.Gamma)); err != nil {
			return o, err
		}
		o.Gamma, o.GammaRule = gamma.Value, gamma.Rule
	}
	if o.Uses("C") {
		o.C, err = strconv.ParseFloat(p.C, 64)
	}
	if o.Type == svm.EpsilonSVR && math.IsInf(o.C, 1) {
		o.C = hardTubeC
	}
	return o, diag.C.Wrap(err)
}

func parametersOf(o svm.Options) parameters {
	return parameters{
		Type: o.Type, Kernel: o.Kernel, C: strconv.FormatFloat(o.C, 'g', -1, 64), Gamma: strconv.FormatFloat(o.Gamma, 'g', -1, 64),
		Nu: o.Nu, Epsilon: o.Epsilon, Degree: o.Degree, Coef0: o.Coef0, Probability: o.Probability,
		Loss: o.Loss, Multiclass: o.Multiclass, InterceptScale: o.InterceptScale, NoIntercept: o.NoIntercept,
	}
}
