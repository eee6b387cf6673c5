package main

import (
	"fmt"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

type fitReport struct {
	Backend        string   `json:"backend"`
	Device         string   `json:"device"`
	Solver         string   `json:"solver"`
	Precision      string   `json:"precision"`
	Arithmetic     string   `json:"arithmetic"`
	Rows           int      `json:"rows"`
	Features       int      `json:"features"`
	Classes        []string `json:"classes"`
	Gamma          *float64 `json:"gamma"`
	SupportVectors int      `json:"support_vectors"`
	Objective      float64  `json:"objective"`
	Gap            float64  `json:"gap"`
	Converged      bool     `json:"converged"`
	AuditError     float64  `json:"audit_error"`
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
}

type stage struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
}

// testReport is what --test adds.
type testReport struct {
	TestRows       int     `json:"test_rows"`
	TestAccuracy   float64 `json:"test_accuracy"`
	PredictSeconds float64 `json:"predict_seconds"`
	Confusion      [][]int `json:"confusion"`

	score *svm.Score
}

func newFitReport(j *job, rows int, model *svm.Model, fit *svm.Report, tested *outcome) *fitReport {
	work := fit.Work
	r := &fitReport{
		Backend: fit.Backend, Device: fit.Device, Solver: "smo", Precision: fit.Precision, Arithmetic: fit.Arithmetic,
		Rows: rows, Features: model.Schema().Features, Classes: model.Classes(),
		SupportVectors: len(model.SupportIndices()),
		Objective:      fit.Objective, Gap: fit.Gap, Converged: fit.Converged, AuditError: fit.AuditError,
		timings: j.timings(), FitSeconds: fit.FitTime.Seconds(),
		Rounds: work.Rounds, Steps: work.Steps, KernelValues: work.KernelValues, Launches: work.Launches,
		BytesUp: work.BytesUp, BytesDown: work.BytesDown, DeviceBytes: work.DeviceBytes,
		options: model.Options(),
	}
	if r.options.Kernel != svm.Linear {
		r.Gamma = &r.options.Gamma
	}
	for _, s := range work.Stages {
		r.Stages = append(r.Stages, stage{s.Name, s.Time.Seconds()})
	}
	if tested != nil {
		score := tested.score
		r.testReport = &testReport{score.Rows, score.Accuracy(), tested.PredictTime.Seconds(), score.Confusion, score}
	}
	return r
}

func (r *fitReport) summarise(s *summary) {
	s.linef("Data", "%s, %s, %d classes", count(r.Rows, "rows"), count(r.Features, "features"), len(r.Classes))
	s.linef("Model", "%s", describeModel(r.options))
	s.linef("Backend", "%s (%s), %s", r.Backend, r.Device, r.Arithmetic)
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
	s.score(r.score, r.Classes)
}

func describeModel(o svm.Options) string {
	text := fmt.Sprintf("c-svc, %v kernel, C %g", o.Kernel, o.C)
	for _, parameter := range []struct {
		name  string
		value float64
	}{{"gamma", o.Gamma}, {"degree", float64(o.Degree)}, {"coef0", o.Coef0}} {
		if parameter.value != 0 {
			text += fmt.Sprintf(", %s %.6g", parameter.name, parameter.value)
		}
	}
	if o.Scaling != dataset.None {
		text += fmt.Sprintf(", %v scaling", o.Scaling)
	}
	return text
}
