package main

import "github.com/svmgpu/svmgpu/svm"

type predictReport struct {
	Backend string   `json:"backend"`
	Device  string   `json:"device"`
	Rows    int      `json:"rows"`
	Classes []string `json:"classes"`
	timings
	PredictSeconds float64  `json:"predict_seconds"`
	Accuracy       *float64 `json:"accuracy,omitempty"`
	Confusion      [][]int  `json:"confusion,omitempty"`

	score *svm.Score
}

func newPredictReport(j *job, o *outcome) *predictReport {
	r := &predictReport{
		Backend: o.backend.Name(), Device: o.backend.Device(), Rows: len(o.Codes), Classes: o.Names,
		timings: j.timings(), PredictSeconds: o.PredictTime.Seconds(), score: o.score,
	}
	if o.score != nil {
		r.Accuracy, r.Confusion = new(o.score.Accuracy()), o.score.Confusion
	}
	return r
}

func (r *predictReport) summarise(s *summary) {
	s.linef("Data", "%s", count(r.Rows, "rows"))
	s.linef("Backend", "%s (%s)", r.Backend, r.Device)
	s.linef("Time", "%v, predict %s", r.timings, duration(r.PredictSeconds))
	if r.score != nil {
		s.score(r.score, r.Classes)
	}
}
