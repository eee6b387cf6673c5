package solver

import (
	"context"
	"fmt"
)

// SMO solves a batch by decomposition: each round optimises a working set of
// every unsolved problem, as [Task] describes. It starts in the fastest precision
// that a sample allows, and moves up if an audit finds the gradients off.
//
// Every solution has converged unless settings.MaxTime ran out; a solve that
// stalls is an error.
func SMO(ctx context.Context, backend Backend, batch *Batch, settings Settings) (*Result, error) {
	s := newSolve(backend, batch, settings)
	return s.run(ctx, func(ctx context.Context, w wave) error { return s.converge(ctx, w, Pairs) })
}

// converge runs rounds until the wave is solved or time is up.
func (s *solve) converge(ctx context.Context, w wave, method Method) error {
	if err := s.load(ctx, w); err != nil {
		return err
	}
	limits := s.workspace.WorkingSet()
	var tasks []Task
	// Wrong kernel values can keep a solve from ever ending, so long ones are
	// audited on the way too.
	for round, nextAudit := 0, 16; ; round++ {
		if err := s.report(ctx, w, s.result.Work.Rounds, 0); err != nil {
			return err
		}
		tasks = tasks[:0]
		for i, m := range w {
			switch gap := m.status.Gap(); {
			case !finite(gap):
				return &inexactError{ErrOverflow}
			case gap < s.Tol:
			case m.stalled():
				return s.giveUp(ctx, gap)
			default:
				tasks = append(tasks, m.task(i, method, limits, s.Tol))
			}
		}
		if len(tasks) == 0 || s.outOfTime() {
			break
		}
		if round == nextAudit {
			nextAudit *= 8
			if _, err := s.audit(ctx, w, interimProbes); err != nil {
				return err
			}
		}
		if err := s.step(ctx, w, tasks); err != nil {
			return err
		}
	}
	if err := s.finalAudit(ctx, w); err != nil {
		return err
	}
	return s.finish(ctx, w)
}

// giveUp reports a stall, and leaves the states ready for another precision.
func (s *solve) giveUp(ctx context.Context, gap float64) error {
	if err := s.workspace.Sync(ctx); err != nil {
		return err
	}
	return &inexactError{fmt.Errorf(
		"the solver stalled at a gap of %.3g, above the tolerance %g: scale the features, lower C, or raise the tolerance",
		gap, s.Tol)}
}
