package main

import (
	"fmt"

	"github.com/svmgpu/svmgpu/svm"
)

type fitReport struct {
	Type           svm.Type   `json:"type"`
	Backend        string     `json:"backend"`
	Device         string     `json:"device"`
	Solver         svm.Solver `json:"solver"`
	Precision      string     `json:"precision"`
	Arithmetic     string     `json:"arithmetic"`
	Rows           int        `json:"rows"`
	Features       int        `json:"features"`
	Classes        []string   `json:"classes,omitempty"`
	Gamma          *float64   `json:"gamma"`
	SupportVectors int        `json:"support_vectors"`
	Objective      float64    `json:"objective"`
	Gap            float64    `json:"gap"`
	Tolerance      float64    `json:"tolerance"`
	Converged      bool       `json:"converged"`
	AuditError     float64    `json:"audit_error"`
	timings
	FitSeconds   float64 `json:"fit_seconds"`
	Rounds       int     `json:"rounds"`
	Steps        int64   `json:"steps"`
	KernelValues int64   `json:"kernel_values"`
	Launches     int64   `json:"launches"`
	BytesUp      int64   `json:"bytes_up"`
	BytesDown    int64   `json:"bytes_down"`
	DeviceBytes  int64   `json:"device_bytes"`
	Stages       []stage `json:"stages"`
	*testReport

	options svm.Options
	tested  *outcome
}

type stage struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// testReport is what --test or --holdout adds.
type testReport struct {
	TestRows       int     `json:"test_rows"`
	PredictSeconds float64 `json:"predict_seconds"`
	testFigures
}

// testFigures converts from figures.
type testFigures struct {
	Accuracy  *float64 `json:"test_accuracy,omitempty"`
	LogLoss   *float64 `json:"-"`
	MSE       *float64 `json:"test_mse,omitempty"`
	R2        *float64 `json:"test_r2,omitempty"`
	Inliers   *float64 `json:"test_inliers,omitempty"`
	Confusion [][]int  `json:"confusion,omitempty"`
}

func supportVectors(model *svm.Model) int {
	rows, _ := model.SupportVectors().Dims()
	return max(rows, len(model.SupportIndices())) // A file may have left the vectors out.
}

func newFitReport(j *job, rows int, model *svm.Model, fit *svm.Report, tested *outcome) *fitReport {
	work := fit.Work
	r := &fitReport{
		Backend: fit.Backend, Device: fit.Device, Solver: fit.Solver, Precision: fit.Precision, Arithmetic: fit.Arithmetic,
		Rows: rows, Features: model.Schema().Features, Classes: model.Classes(),
		SupportVectors: supportVectors(model),
		Objective:      fit.Objective, Gap: fit.Gap, Tolerance: fit.Tolerance, Converged: fit.Converged, AuditError: fit.AuditError,
		timings: j.timings(), FitSeconds: fit.FitTime.Seconds(),
		Rounds: work.Rounds, Steps: work.Steps, KernelValues: work.KernelValues, Launches: work.Launches,
		BytesUp: work.BytesUp, BytesDown: work.BytesDown, DeviceBytes: work.DeviceBytes,
		Type: model.Options().Type, options: model.Options(), tested: tested,
	}
	if r.options.Uses("gamma") {
		r.Gamma = &r.options.Gamma
	}
	for _, s := range work.Stages {
		r.Stages = append(r.Stages, stage{s.Name, s.Time.Seconds()})
	}
	if tested != nil {
		r.testReport = &testReport{tested.Rows(), tested.PredictTime.Seconds(), testFigures(tested.figures())}
	}
	return r
}

func (r *fitReport) summarise(s *summary) {
	data := count(r.Rows, "rows") + ", " + count(r.Features, "features")
	if r.Type.IsClassifier() {
		data += fmt.Sprintf(", %d classes", len(r.Classes))
	}
	s.linef("Data", "%s", data)
	s.linef("Model", "%s", r.options.Describe())
	s.linef("Backend", "%s (%s), %v, %s", r.Backend, r.Device, r.Solver, r.Arithmetic)
	state := "converged"
	if !r.Converged {
		state = "not converged"
	}
	s.linef("Solution", "%s, objective %.8g, gap %.3g, %s", count(r.SupportVectors, "support vectors"), r.Objective, r.Gap, state)
	if r.testReport == nil {
		s.linef("Time", "%v, fit %s", r.timings, duration(r.FitSeconds))
		return
	}
	s.linef("Time", "%v, fit %s, predict %s", r.timings, duration(r.FitSeconds), duration(r.PredictSeconds))
	s.outcome(r.tested)
}
