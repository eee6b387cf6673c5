package main

import (
	"context"
	"errors"
	"fmt"
	"io"
)

// suite runs workloads on engines, one process at a time.
type suite struct {
	// engines has the backends before the peers.
	engines  []engine
	data     finder
	repeat   int
	jsonPath string
	progress io.Writer
	report   *report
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
		declined := false
		for _, e := range s.engines {
			if e.isPeer && declined {
				break
			}
			r := result{Workload: w.Name, Engine: e.name, Peer: e.isPeer}
			if missing != nil {
				r.Status, r.Detail = failed, missing.Error()
			} else {
				s.measure(ctx, e, located, &r)
			}
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			declined = !e.isPeer && (r.Status == refused || missing != nil)
			fmt.Fprintln(s.progress, r)
			s.report.Results = append(s.report.Results, r)
			if err := s.report.save(s.jsonPath); err != nil {
				return err
			}
		}
	}
	return nil
}

// measure fills in r. It checks the answer of each of a backend's runs.
func (s *suite) measure(ctx context.Context, e engine, w workload, r *result) {
	var runs []*measurement
	r.Status = measured
	for range s.repeat {
		m, err := e.measure(ctx, w)
		if err != nil {
			r.Status, r.Detail = failed, err.Error()
			if child, ok := errors.AsType[*childError](err); ok && child.refused {
				r.Status = refused
			}
			return
		}
		if !e.isPeer && w.Expect != nil {
			if fault := w.Expect.mismatch(m); fault != "" {
				r.Status, r.Detail = wrong, fault
			}
		}
		runs = append(runs, m)
	}
	r.Measured = typical(runs)
}
