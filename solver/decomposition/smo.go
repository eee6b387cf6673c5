// Package decomposition solves batches of dual problems on a backend, a working set at a time
// (Osuna, Freund and Girosi, 1997; Joachims, 1999).
package decomposition

import (
	"cmp"
	"context"
	"fmt"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// SMO solves a batch by decomposition: each round optimises a working set of
// every unsolved problem, as [device.Task] describes. It starts in the fastest precision
// that a sample allows, and moves up if an audit finds the gradients off.
//
// Every solution has converged unless settings.MaxTime ran out; a solve that
// stalls is an error.
func SMO(ctx context.Context, backend device.Backend, batch *dual.Batch, settings dual.Settings) (*dual.Result, error) {
	return inOrder(ctx, batch, settings.Threads, func(ordered *dual.Batch) (*dual.Result, error) {
		s := newSolve(backend, ordered, settings)
		return s.run(ctx, func(ctx context.Context, w wave) error { return s.converge(ctx, w, device.SMO) })
	})
}

// converge solves a wave, a generation at a time.
func (s *solve) converge(ctx context.Context, w wave, method device.Method) error {
	for _, generation := range s.generations(w) {
		if err := s.warm(ctx, generation, method); err != nil {
			return err
		}
		if err := s.solveToTolerance(ctx, w, generation, method); err != nil {
			return err
		}
	}
	if err := s.finalAudit(ctx, w); err != nil {
		return err
	}
	return s.finish(ctx, w)
}

// solveToTolerance solves the members w of the whole wave, unless time is up, and leaves them
// synchronised. A problem's tolerance depends on its solution, so it is measured again whenever the
// rounds end. For most problems it has not changed, and the loop runs once.
func (s *solve) solveToTolerance(ctx context.Context, whole, w wave, method device.Method) error {
	for {
		if err := s.iterate(ctx, whole, w, method); err != nil {
			return err
		}
		if err := s.measureTolerances(ctx, w, true); err != nil {
			return err
		}
		var unsolved wave
		for _, m := range w {
			switch gap := m.status.Gap(); {
			case gap < m.Goal || s.outOfTime():
			case m.needsNewton() && !s.Rows.Precision.Wide(): // Newton steps would magnify float32's error.
				return &inexactError{forNewton: true, cause: &diag.ConvergenceError{Gap: gap, Tolerance: m.Goal, Err: solver.ErrStalled}}
			case m.needsNewton() || !m.stalled():
				unsolved = append(unsolved, m)
			case s.Rows.Precision.Wide() && gap < m.Excused:
				m.Goal, m.leastGoal = m.Excused, m.Excused
			default:
				return &inexactError{cause: &diag.ConvergenceError{Gap: gap, Tolerance: m.Goal, Err: fmt.Errorf("%w at a gap of %.3g, above the tolerance %.3g: "+
					"scale the features, lower C, raise the tolerance, or for a small problem use the qp solver", solver.ErrStalled, gap, m.Goal)}}
			}
		}
		if w = unsolved; len(w) == 0 {
			return nil
		}
		if _, err := s.audit(ctx, w, interimProbes); err != nil {
			return err
		}
		for _, m := range w { // Aim past the goal, as it moves a little with the solution.
			m.Goal /= 2
		}
		w.resume()
		if err := s.newtonRound(ctx, w); err != nil {
			return err
		}
	}
}

// firstAudit is the round of the first interim audit. Wrong kernel values can keep a solve from ever
// ending, so there is another each time that the rounds have doubled.
const firstAudit = 16

// iterate runs rounds until every member of w has reached its goal or needs Newton steps, or one has
// stalled, or time is up. Then it synchronises them.
func (s *solve) iterate(ctx context.Context, whole, w wave, method device.Method) error {
	if err := s.load(ctx, w); err != nil {
		return err
	}
	for round, nextAudit := 0, firstAudit; ; round++ {
		if err := s.report(ctx, whole, s.result.Work.Rounds, 0); err != nil {
			return err
		}
		tasks, err := s.plan(w, method)
		if len(tasks) == 0 || s.outOfTime() {
			return cmp.Or(s.workspace.Sync(ctx), err) // so that another precision can resume from here
		}
		if err := s.step(ctx, w, tasks); err != nil {
			return err
		}
		if method == device.SMO {
			s.testRanks(ctx, w)
		}
		if round+1 == nextAudit {
			nextAudit *= 2
			if err := s.interimAudit(ctx, w); err != nil {
				return err
			}
		}
	}
}

// plan returns a task for each unsolved problem, or none if one of them cannot go on.
func (s *solve) plan(w wave, method device.Method) (tasks []device.Task, err error) {
	limits := s.workspace.WorkingSet().ForMethod(method)
	team := method == device.SMO && s.usesTeams(limits)
	for i, m := range w {
		switch gap := m.status.Gap(); {
		case !numeric.Finite(gap):
			return nil, &inexactError{cause: solver.ErrOverflow}
		case gap < m.Goal || m.needsNewton():
		case m.stalled():
			return nil, nil
		default:
			task := m.task(i, method, limits, m.Goal)
			task.Team, task.SkipCache, task.Scale = team, m.warmRounds > 0 && !m.IsSource, max(s.Sample.Diagonal, gap)
			tasks = append(tasks, task)
		}
	}
	return tasks, nil
}
