package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
)

// suite runs workloads on engines, one process at a time.
type suite struct {
	// engines has the backends before the peers.
	engines  []engine
	data     finder
	scratch  string
	repeat   int
	jsonPath string
	progress io.Writer
	report   *report
}

func (s *suite) backends() []engine {
	return slices.DeleteFunc(slices.Clone(s.engines), engine.isPeer)
}

// note records a fact about the whole run.
func (s *suite) note(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	s.report.Notes = append(s.report.Notes, note)
	fmt.Fprintln(s.progress, note)
}

func (s *suite) run(ctx context.Context, workloads []workload) error {
	if len(s.engines) == 0 {
		return errors.New("no backend or peer is available")
	}
	// Saving now finds a bad path before the first long run.
	if err := s.report.save(s.jsonPath); err != nil {
		return err
	}
	for _, w := range workloads {
		located, missing := s.data.locate(ctx, w)
		first, declined := len(s.report.Results), false
		for _, e := range s.engines {
			if e.isPeer() && declined {
				break
			}
			r := result{Workload: w.Name, Like: w.Like, Engine: e.name, Peer: e.isPeer()}
			if missing != nil {
				r.Status, r.Detail = failed, missing.Error()
			} else {
				s.measure(ctx, e, located, len(s.backends()) < len(s.engines), &r)
			}
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			declined = !r.Peer && (r.Status == refused || missing != nil)
			fmt.Fprintln(s.progress, r)
			s.report.Results = append(s.report.Results, r)
			compare(s.report.Results[first:])
			if err := s.report.save(s.jsonPath); err != nil {
				return err
			}
		}
		// What bench holds hides the peak memory of its smaller children.
		for _, r := range s.report.Results[first:] {
			if r.Measured != nil {
				r.Measured.predictions = nil
			}
		}
	}
	return nil
}

// compare sets the backends' results on one workload beside the first peer's.
func compare(results []result) {
	peer := slices.IndexFunc(results, func(r result) bool { return r.Peer && r.Measured != nil })
	for i, r := range results {
		if peer >= 0 && !r.Peer && r.Measured != nil {
			results[i].Agreement = agree(r.Measured, results[peer])
		}
	}
}

// longRun is the seconds past which a fit varies too little to be worth repeating.
const longRun = 15

// measure fills in r.
func (s *suite) measure(ctx context.Context, e engine, w workload, withPredictions bool, r *result) {
	r.Status = measured
	m, err := s.repeatRuns(ctx, e, w, r)
	if err == nil {
		err = e.examine(ctx, w, s.scratch, withPredictions, m)
	}
	if err == nil {
		r.Measured = m
		return
	}
	r.Status, r.Detail = failed, err.Error()
	if child, ok := errors.AsType[*childError](err); ok && child.refused {
		r.Status = refused
	}
}

// repeatRuns returns the typical run, and notes in r if any of a backend's is wrong.
func (s *suite) repeatRuns(ctx context.Context, e engine, w workload, r *result) (*measurement, error) {
	var runs []*measurement
	for range s.repeat {
		m, err := e.measure(ctx, w, s.scratch)
		if err != nil {
			return nil, err
		}
		if !r.Peer && w.Expect != nil {
			if fault := w.Expect.mismatch(m); fault != "" {
				r.Status, r.Detail = wrong, fault
			}
		}
		if runs = append(runs, m); m.trainSeconds() > longRun {
			break
		}
	}
	return typical(runs), nil
}
