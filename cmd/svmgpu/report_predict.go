package main

type predictReport struct {
	Backend string   `json:"backend"`
	Device  string   `json:"device"`
	Rows    int      `json:"rows"`
	Classes []string `json:"classes,omitempty"`
	timings
	PredictSeconds float64 `json:"predict_seconds"`
	figures

	outcome *outcome
}

func newPredictReport(j *job, o *outcome) *predictReport {
	return &predictReport{
		Backend: o.backend.Name(), Device: o.backend.Device(), Rows: o.Rows(), Classes: o.Names,
		timings: j.timings(), PredictSeconds: o.PredictTime.Seconds(), figures: o.figures(), outcome: o,
	}
}

func (r *predictReport) summarise(s *summary) {
	s.linef("Data", "%s", count(r.Rows, "rows"))
	s.linef("Backend", "%s (%s)", r.Backend, r.Device)
	s.linef("Time", "%v, predict %s", r.timings, duration(r.PredictSeconds))
	s.outcome(r.outcome)
}
