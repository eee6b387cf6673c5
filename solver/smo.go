package solver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/svmgpu/svmgpu/internal/operand"
)

// Settings control a solve.
type Settings struct {
	// Tol is the gap under which a problem is solved.
	Tol float64
	// MaxTime, if positive, ends the solve with what it has by then.
	MaxTime time.Duration
	// Threads limits the host's threads; zero means every core.
	Threads int
	// Progress, if set, is called after each round from the solving goroutine.
	Progress func(Progress)
	// Trace, if set, is called likewise, and costs a copy of the state each time.
	Trace func(TracePoint)
}

// Progress describes a solve under way.
type Progress struct {
	Problems, Solved, Rounds int
	Gap                      float64 // the worst among the problems in hand
	Fraction                 float64 // an estimate from 0 to 1 that never falls
}

// Result is a solved batch.
type Result struct {
	Solutions  []Solution
	Precision  string  // the type of the kernel values
	Arithmetic string  // the variant that computed them
	AuditError float64 // the worst gradient error that the final audits found
	Work       Work
}

// SMO solves a batch by decomposition: each round optimises a working set of
// every unsolved problem, as [Task] describes. It starts in the fastest precision
// that a sample allows, and moves up if an audit finds the gradients off.
//
// Every solution has converged unless settings.MaxTime ran out; a solve that
// stalls is an error.
func SMO(ctx context.Context, backend Backend, batch *Batch, settings Settings) (*Result, error) {
	s := &solve{Settings: settings, backend: backend, batch: batch, started: time.Now()}
	s.progress.Problems = len(batch.Problems)
	defer s.close()
	if err := s.open(ctx, operand.Int8); err != nil {
		return nil, err
	}
	for rest := batch.Problems; len(rest) > 0; rest = batch.Problems[len(s.result.Solutions):] {
		count, err := s.workspace.Admit(rest)
		if err != nil {
			return nil, err
		}
		w, err := s.newWave(ctx, rest[:count])
		if err != nil {
			return nil, err
		}
		if err := s.solveWave(ctx, w); err != nil {
			return nil, err
		}
	}
	s.close()
	s.result.Precision = s.rows.Precision.ValueType()
	s.result.Arithmetic = s.variant.Name()
	return &s.result, nil
}

// solve is one call of SMO.
type solve struct {
	Settings
	arithmetic
	backend   Backend
	batch     *Batch
	workspace Workspace
	started   time.Time
	progress  Progress
	finished  TracePoint // of the earlier waves
	result    Result
}

// open starts a workspace of at least the given precision.
func (s *solve) open(ctx context.Context, least operand.Precision) error {
	start := time.Now()
	// A gradient sums many errors, weighted by coefficients near 1/K(x, x).
	chosen, err := choose(ctx, s.backend, s.batch.X, s.batch.Kernel, least, s.Threads,
		func(sample operand.Sample) bool { return sample.Worst <= s.Tol/16*sample.Diagonal })
	if err != nil {
		return err
	}
	s.result.Work.Since("prepare", start)
	s.close()
	s.arithmetic = chosen
	s.workspace, err = s.variant.Train(ctx, s.rows, s.batch.Groups)
	return err
}

func (s *solve) close() {
	if s.workspace != nil {
		s.result.Work.add(s.workspace.Work())
		s.workspace.Close()
		s.workspace = nil
	}
}

// solveWave appends the solutions of w's problems to the result.
func (s *solve) solveWave(ctx context.Context, w wave) error {
	for {
		err := s.iterate(ctx, w)
		if err == nil {
			return s.finish(ctx, w)
		}
		var inexact *inexactError
		if !errors.As(err, &inexact) {
			return err
		}
		if err := s.open(ctx, s.safer()); errors.Is(err, errNoVariant) {
			return inexact.cause
		} else if err != nil {
			return err
		}
		// Wider values need more room: what no longer fits starts again later.
		count, err := s.workspace.Admit(s.batch.Problems[len(s.result.Solutions):][:len(w)])
		if err != nil {
			return err
		}
		w = w[:count]
		w.restart()
	}
}

// inexactError is a failure that a higher precision may cure.
type inexactError struct{ cause error }

func (e *inexactError) Error() string { return e.cause.Error() }

// iterate runs rounds until the wave is solved or time is up, and audits it.
func (s *solve) iterate(ctx context.Context, w wave) error {
	statuses, err := s.workspace.Load(ctx, w.states())
	if err != nil {
		return err
	}
	for i, m := range w {
		m.begin(statuses[i])
	}
	limits := s.workspace.WorkingSet()
	var tasks []Task
	// Wrong kernel values can keep a solve from ever ending, so long ones are
	// audited on the way too.
	for round, nextAudit := 0, 16; ; round++ {
		s.report(w)
		if err := s.trace(ctx, w); err != nil {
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
				tasks = append(tasks, m.task(i, limits, s.Tol))
			}
		}
		if len(tasks) == 0 || s.MaxTime > 0 && time.Since(s.started) >= s.MaxTime {
			miss, err := s.audit(ctx, w)
			if err == nil {
				s.result.AuditError = max(s.result.AuditError, miss)
			}
			return err
		}
		if round == nextAudit {
			nextAudit *= 8
			if _, err := s.audit(ctx, w); err != nil {
				return err
			}
		}
		if statuses, err = s.workspace.Step(ctx, tasks); err != nil {
			return err
		}
		s.result.Work.Rounds++
		for t, task := range tasks {
			w[task.Problem].advance(statuses[t])
			s.result.Work.Steps += int64(statuses[t].Steps)
		}
	}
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

func (s *solve) report(w wave) {
	if s.Progress == nil {
		return
	}
	p := &s.progress
	p.Rounds, p.Solved, p.Gap = s.result.Work.Rounds, len(s.result.Solutions), 0
	done := float64(p.Solved)
	for _, m := range w {
		gap := m.status.Gap()
		p.Gap = max(p.Gap, gap)
		done += m.fraction(s.Tol)
		if gap < s.Tol {
			p.Solved++
		}
	}
	p.Fraction = max(p.Fraction, done/float64(p.Problems))
	s.Progress(*p)
}
