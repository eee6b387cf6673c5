package solver

import (
	"cmp"
	"context"
	"errors"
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

// converge solves a wave, a generation at a time.
func (s *solve) converge(ctx context.Context, w wave, method Method) error {
	for _, generation := range s.generations(w) {
		if err := s.warm(ctx, generation, method); err != nil {
			return err
		}
		if err := s.iterate(ctx, w, generation, method); err != nil {
			return err
		}
	}
	if err := s.finalAudit(ctx, w); err != nil {
		return err
	}
	return s.finish(ctx, w)
}

// iterate runs rounds until a part of the wave is solved or time is up, and synchronises it.
func (s *solve) iterate(ctx context.Context, whole, w wave, method Method) error {
	if err := s.load(ctx, w); err != nil {
		return err
	}
	// Wrong kernel values can keep a solve from ever ending, so long ones are
	// audited on the way too.
	for round, nextAudit := 0, 16; ; round++ {
		if err := s.report(ctx, whole, s.result.Work.Rounds, 0); err != nil {
			return err
		}
		tasks, err := s.plan(w, method)
		if len(tasks) == 0 || s.outOfTime() {
			return cmp.Or(s.workspace.Sync(ctx), err) // after which another precision may go on
		}
		if round == nextAudit {
			nextAudit *= 8
			if err := s.interimAudit(ctx, w); err != nil {
				return err
			}
		}
		if err := s.step(ctx, w, tasks); err != nil {
			return err
		}
	}
}

// plan returns a task for each unsolved problem, or why one cannot go on.
func (s *solve) plan(w wave, method Method) (tasks []Task, err error) {
	limits := s.workspace.WorkingSet().forMethod(method)
	team := method == Pairs && s.teamed(limits)
	for i, m := range w {
		switch gap := m.status.Gap(); {
		case !finite(gap):
			return nil, &inexactError{ErrOverflow}
		case gap < s.Tol:
		case m.stalled() && !s.outOfTime():
			return nil, &inexactError{fmt.Errorf("%w at a gap of %.3g, above the tolerance %g: "+
				"scale the features, lower C, raise the tolerance, or for a small problem use the qp solver", ErrStalled, gap, s.Tol)}
		default:
			task := m.task(i, method, limits, s.Tol)
			task.Team, task.Brief = team, m.warmRounds > 0 && !m.Leads
			tasks = append(tasks, task)
		}
	}
	return tasks, nil
}

// ErrStalled reports a problem whose gap has stopped falling.
var ErrStalled = errors.New("the solver stalled")
