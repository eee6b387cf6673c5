package linear

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// A wave is the problems in hand at one time.

// smallWave is the bytes that a wave, or the solutions' weights, may take however small the data.
const smallWave = 32 << 20

// admit returns how many of the first problems make a wave. More problems share each pass over the rows,
// but beyond a few dozen that gains little.
func (s *solve) admit(problems []int) (count int, err error) {
	room := min(s.budget/2, max(smallWave, s.x.Size()/2))
	s.concurrent = len(s.workers)
	for _, p := range problems {
		variables := int64(s.batch.Problems[p].Variables(s.batch.Groups))
		size := memberBytesPerVariable*variables + 8*int64(s.width)
		if err := memory.Check(float64(size+workspaceBytesPerVariable*variables), s.budget); err != nil {
			return 0, fmt.Errorf("a problem of %d variables %w", variables, err)
		}
		order := min(int64(s.maxDirect), int64(s.width)+1, max(variables, narrow))
		s.concurrent = int(min(int64(s.concurrent), max(1, s.budget/2/(workspaceBytesPerVariable*variables+systemBytes*order*order))))
		if room -= size; room < 0 && count > 0 {
			break
		}
		count++
	}
	return count, nil
}

func (s *solve) solveWave(ctx context.Context, problems []int) error {
	wave, err := s.newWave(ctx, problems)
	if err != nil {
		return err
	}
	if err := s.updateGradients(ctx, slices.DeleteFunc(slices.Clone(wave), (*member).cold)); err != nil {
		return err
	}
	for unsolved := slices.Clone(wave); ; {
		s.report(wave)
		for _, m := range unsolved {
			if err := m.fault(); err != nil {
				return err
			}
		}
		if unsolved = slices.DeleteFunc(unsolved, (*member).finished); len(unsolved) == 0 {
			return s.finish(ctx, wave)
		}
		if err := s.round(ctx, unsolved); err != nil {
			return err
		}
	}
}

func (s *solve) round(ctx context.Context, wave []*member) error {
	start := time.Now()
	limited := ctx
	if s.MaxTime > 0 { // Even the shortest limit leaves time for some steps, and so a model.
		const grace = 10 * time.Millisecond
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, max(grace, s.MaxTime-time.Since(s.started)))
		defer cancel()
	}
	err := s.each(ctx, wave, func(m *member, w *workspace) { m.optimise(limited, w) })
	s.result.Work.Since("steps", start)
	s.result.Work.Rounds++
	return cmp.Or(err, s.updateGradients(ctx, wave))
}

// each calls do for every member, with a workspace that has the member's share of the threads.
func (s *solve) each(ctx context.Context, wave []*member, do func(*member, *workspace)) error {
	return parallel.For(ctx, s.concurrent, len(wave), func(worker, i int) {
		s.workers[worker].threads = numeric.CeilDiv(len(s.workers), min(s.concurrent, len(wave)))
		do(wave[i], &s.workers[worker])
	})
}

func (s *solve) report(wave []*member) {
	standings := make([]dual.Standing, len(wave))
	for i, m := range wave {
		standings[i] = dual.Standing{State: m.State, Gap: m.pair.Gap(), Solved: m.converged(), Fraction: dual.Fraction(m.firstGap, m.pair.Gap(), m.Goal)}
	}
	s.tracker.Report(s.result.Work.Rounds, s.result.Work.Rounds, standings)
}
