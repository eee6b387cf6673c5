package decomposition

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// solve is the state of one call of a solver.
type solve struct {
	dual.Settings
	device.Arithmetic
	backend   device.Backend
	batch     *dual.Batch
	gramCache *dual.GramCache // the batch's, or else one for this solve alone
	workspace device.Workspace
	started   time.Time
	tracker   dual.Tracker
	terms     int        // in the solutions so far
	factoring sync.Mutex // lets one low-rank factor at a time take memory
	result    dual.Result
}

func newSolve(backend device.Backend, batch *dual.Batch, settings dual.Settings) *solve {
	s := &solve{Settings: settings, backend: backend, batch: batch, gramCache: cmp.Or(batch.GramCache, &dual.GramCache{}), started: time.Now()}
	s.gramCache.MaxTime = settings.MaxTime
	s.tracker = dual.NewTracker(settings, len(batch.Problems))
	return s
}

// waveSolver loads a wave, optimises it, and appends its solutions to the result.
type waveSolver func(context.Context, wave) error

// run takes the batch's problems in waves, as many at a time as fit in memory.
func (s *solve) run(ctx context.Context, solveWave waveSolver) (*dual.Result, error) {
	if s.batch.GramCache == nil {
		defer s.gramCache.Close()
	}
	defer s.close()
	if err := s.open(ctx, operand.Int8); err != nil {
		return nil, err
	}
	for rest := s.batch.Problems; len(rest) > 0; rest = s.batch.Problems[len(s.result.Solutions):] {
		count, err := s.workspace.Admit(rest)
		if err != nil {
			return nil, err
		}
		w, err := s.newWave(ctx, rest[:count])
		if err != nil {
			return nil, err
		}
		if err := s.escalate(ctx, w, solveWave); err != nil {
			return nil, err
		}
	}
	s.close()
	s.result.Precision = s.Rows.Precision.ValueType()
	s.result.Arithmetic = s.Variant.Name()
	return &s.result, nil
}

// open starts a workspace of at least the given precision.
func (s *solve) open(ctx context.Context, least operand.Precision) error {
	start := time.Now()
	// A gradient sums the errors of many kernel values, weighted by coefficients near 1/variation, so
	// each must be well under the tolerance. Too small a margin costs a failed audit, and too large a one
	// speed.
	const margin = 16
	chosen, err := device.Choose(ctx, s.backend, s.batch.X, s.batch.Kernel, least, s.Threads,
		func(sample operand.Sample) bool { return sample.Worst <= s.Tol/margin*dual.Variation(sample) })
	if err != nil {
		return err
	}
	s.result.Work.Since("prepare", start)
	s.Arithmetic = chosen
	s.close()
	s.workspace, err = s.Variant.Train(ctx, s.Rows, s.batch.Groups, s.gramCache)
	return err
}

func (s *solve) close() {
	if s.workspace != nil {
		s.result.Work.Add(s.workspace.Work())
		s.workspace.Close()
		s.workspace = nil
	}
}

func (s *solve) load(ctx context.Context, w wave) error {
	if s.MaxTime > 0 {
		// A start that is not zero can cost as much as a solve. Cheap loads get a
		// moment's grace, so that even the shortest limit leaves a model.
		const grace = time.Second / 2
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, max(time.Until(s.deadline()), 0)+grace, solver.ErrTimeLimit)
		defer cancel()
	}
	statuses, err := s.workspace.Load(ctx, w.states())
	if err != nil && errors.Is(context.Cause(ctx), solver.ErrTimeLimit) {
		return fmt.Errorf("%w before the starting gradients were known", solver.ErrTimeLimit)
	}
	if err != nil {
		return err
	}
	for i, m := range w {
		m.begin(statuses[i])
	}
	return nil
}

func (s *solve) step(ctx context.Context, w wave, tasks []device.Task) error {
	for t := range tasks {
		tasks[t].Deadline = s.deadline()
	}
	statuses, err := s.workspace.Step(ctx, tasks)
	if err != nil {
		return err
	}
	s.result.Work.Rounds++
	for t, task := range tasks {
		w[task.Problem].advance(task, statuses[t])
		s.result.Work.Steps += int64(statuses[t].Steps)
	}
	return nil
}

// deadline is zero if there is no time limit.
func (s *solve) deadline() time.Time {
	if s.MaxTime <= 0 {
		return time.Time{}
	}
	return s.started.Add(s.MaxTime)
}

func (s *solve) outOfTime() bool { return s.MaxTime > 0 && time.Since(s.started) >= s.MaxTime }
