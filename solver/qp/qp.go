// Package qp solves SVM duals with the primal-dual interior-point method of Mehrotra (1992).
//
// Each iteration factorises K + D for a diagonal D, and a few dozen iterations
// suffice whatever C is. That takes time cubic in the variables, except under a
// linear kernel with few features, where K has low rank and the time is linear.
package qp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// The errors that Solve wraps.
var (
	ErrTooLarge   = errors.New("too large for the qp solver")
	ErrIndefinite = diag.Errorf("the qp solver needs a positive semi-definite kernel, and this one is not: use %v", diag.Solver.Is("smo"))
	ErrUnbounded  = errors.New("no hard margin exists at this precision: use a finite C")
)

// waveBytes is the memory past which a wave takes problems only to fill its threads.
const waveBytes = 256 << 20

// Solve solves a batch on the host, in float64, within a memory budget in bytes
// (zero means half of what is available). Bounds may be infinite. A problem past
// [MaxVariables], [MaxLowRankWork] or the budget is refused before any work.
//
// Every solution has converged unless settings.MaxTime ran out. Solutions do not
// depend on the thread count, and use a problem's start only for its fixed sums.
func Solve(ctx context.Context, batch *dual.Batch, settings dual.Settings, budget int64) (*dual.Result, error) {
	s := &solve{Settings: settings, batch: batch, tracker: dual.NewTracker(settings, len(batch.Problems)), timed: ctx}
	s.result.Precision, s.result.Arithmetic = "float64", "gonum"
	budget = memory.Budget(budget)
	if err := Check(batch, budget); err != nil {
		return nil, err
	}
	sizes := make([]size, len(batch.Problems))
	for i := range sizes {
		sizes[i] = sizeOf(batch, &batch.Problems[i])
	}
	if s.MaxTime > 0 {
		var cancel context.CancelFunc
		s.timed, cancel = context.WithTimeout(ctx, s.MaxTime)
		defer cancel()
	}
	for first := 0; first < len(sizes); first = len(s.result.Solutions) {
		count := admit(sizes[first:], budget, parallel.Workers(s.Threads))
		if err := s.solveWave(ctx, batch.Problems[first:][:count]); err != nil {
			return nil, err
		}
	}
	return &s.result, nil
}

// admit returns how many of the first problems to solve side by side.
func admit(sizes []size, budget int64, workers int) int {
	total := 0.0
	for i, size := range sizes {
		if total += size.bytes(); total > float64(budget) || i >= workers && total > waveBytes {
			return i
		}
	}
	return len(sizes)
}

// solve is one call of Solve.
type solve struct {
	dual.Settings
	batch   *dual.Batch
	timed   context.Context // also ends at MaxTime
	tracker dual.Tracker
	result  dual.Result
}

// solveWave iterates the problems in step, and appends their solutions.
func (s *solve) solveWave(ctx context.Context, problems []dual.Problem) error {
	wholes, err := dual.NewStates(ctx, problems, s.batch.Groups, s.Threads)
	if err != nil {
		return err
	}
	paths, states := make([]*path, len(wholes)), make([]*dual.State, len(wholes))
	err = s.each(ctx, "prepare", len(paths), func(i, threads int) error {
		var rows []int32
		states[i], rows = withInterior(wholes[i], s.batch.Groups)
		matrix, err := newMatrix(ctx, s.batch, &problems[i], rows, threads)
		if err == nil {
			paths[i] = newPath(states[i], matrix, s.Tol)
		}
		return err
	})
	if err != nil {
		return err
	}

	for active := slices.Clone(paths); len(active) > 0; {
		err := s.each(s.timed, "iterate", len(active), func(i, threads int) error {
			return active[i].advance(s.timed, threads)
		})
		if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
			break
		} else if err != nil {
			return err
		}
		s.result.Work.Rounds++
		s.result.Work.Steps += int64(len(active))
		active = slices.DeleteFunc(active, func(p *path) bool { return p.solved })
		s.report(paths)
	}

	solutions := make([]dual.Solution, len(paths))
	err = s.each(ctx, "finish", len(paths), func(i, threads int) error {
		if !paths[i].solved {
			paths[i].restoreSums()
		}
		err := putBack(ctx, states[i], wholes[i], s.batch, threads)
		solutions[i] = wholes[i].Solution(s.batch.Groups, wholes[i].ViolatingPair(), paths[i].measureTolerance(states[i]))
		return err
	})
	s.result.Solutions = append(s.result.Solutions, solutions...)
	s.tracker.Finish(states)
	return err
}

// each runs n jobs that share the threads, and returns the first job's error.
func (s *solve) each(ctx context.Context, stage string, n int, job func(i, threads int) error) error {
	defer s.result.Work.Since(stage, time.Now())
	errs, threads := make([]error, n), max(1, parallel.Workers(s.Threads)/n)
	if err := parallel.For(ctx, s.Threads, n, func(_, i int) { errs[i] = job(i, threads) }); err != nil {
		return err
	}
	return cmp.Or(errs...)
}

func (s *solve) report(paths []*path) {
	if s.Progress == nil && s.Trace == nil {
		return
	}
	standings := make([]dual.Standing, len(paths))
	for i, path := range paths {
		standings[i] = dual.Standing{State: path.State, Gap: gap(path.State), Fraction: path.fraction(), Solved: path.solved}
	}
	s.tracker.Report(s.result.Work.Rounds, s.result.Work.Rounds, standings)
}

func gap(s *dual.State) float64 {
	pair := s.ViolatingPair()
	return pair.Gap()
}
