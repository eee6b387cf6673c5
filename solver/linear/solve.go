// Package linear solves the dual problems of the linear kernel without computing a kernel value. It keeps
// the weights w = Σβᵢxᵢ, from which each gradient is one dot product.
//
// A round optimises a working set of each problem, and then one pass over the rows gives every gradient of
// every problem. The working sets are solved by dual coordinate descent, whose passes are cheap. Where
// that crawls, or the rows far outnumber the features, Newton's method takes over, to which the
// features' scales hardly matter.
package linear

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// Form says how a batch's problems differ from those of package dual. The zero value means not at all.
type Form struct {
	// Squared squares the loss. A variable with the bound b then keeps its sign but has no other limit,
	// and adds β²/4|b| to the objective.
	Squared bool
	// Penalised frees Σβ, and makes the intercept the weight of one more feature, which is
	// InterceptScale in every row. With a scale of zero there is no intercept.
	Penalised      bool
	InterceptScale float64
}

// solve is the state of one call of Solve.
type solve struct {
	dual.Settings
	Form
	batch      *dual.Batch
	x          dataset.Matrix // the batch's rows, from [linalg.Compact]
	columns    []int32        // of x in the batch, or nil if it has them all
	rows       linalg.Rows
	width      int
	length     int // of an average row, in stored values
	longest    float64
	longestRow int32
	multiplier device.Multiplier
	packed     []float64 // the last pass's weights
	// maxDirect is the largest system to factorise, and concurrent how many workspaces fit in memory.
	maxDirect, concurrent int
	budget                int64
	workers               []workspace
	seeds                 map[int]*seed // of the problems that others start from; nil until they are solved

	terms       int // in the solutions so far
	keepWeights bool
	started     time.Time
	tracker     dual.Tracker
	result      dual.Result
}

// Solve solves a batch whose kernel is linear, and whose problems each fix Σβ at zero. Every solution has
// converged unless settings.MaxTime ran out. The solutions have Weights unless those would far outweigh the rows.
func Solve(ctx context.Context, backend device.Backend, batch *dual.Batch, settings dual.Settings, form Form) (*dual.Result, error) {
	s := &solve{Settings: settings, Form: form, batch: batch, started: time.Now(), budget: memory.Budget(backend.HostBudget())}
	s.tracker = dual.NewTracker(settings, len(batch.Problems))
	if err := s.prepare(ctx, backend); err != nil {
		return nil, err
	}
	defer s.multiplier.Close()
	for _, generation := range s.generations() {
		for len(generation) > 0 {
			count, err := s.admit(generation)
			if err != nil {
				return nil, err
			}
			if err := s.solveWave(ctx, generation[:count]); err != nil {
				return nil, err
			}
			generation = generation[count:]
		}
	}
	s.result.Work.Add(s.multiplier.Work())
	s.result.Precision, s.result.Arithmetic = "float64", s.multiplier.Name()
	return &s.result, nil
}

func (s *solve) prepare(ctx context.Context, backend device.Backend) (err error) {
	defer s.result.Work.Since("prepare", time.Now())
	s.x, s.columns = linalg.Compact(s.batch.X)
	_, s.width = s.x.Dims()
	s.rows, s.length = linalg.RowsOf(s.x, nil), linalg.RowLength(s.x)
	s.workers = make([]workspace, parallel.Workers(s.Threads))
	s.maxDirect = min(largestSystem, int(math.Sqrt(float64(s.budget/2/systemBytes))))
	s.result.Solutions = make([]dual.Solution, len(s.batch.Problems))
	s.keepWeights = 8*float64(s.width)*float64(len(s.batch.Problems)) <= float64(min(max(smallWave, 4*s.x.Size()), s.budget/2))
	if err := s.findLongest(ctx); err != nil {
		return err
	}
	if !numeric.Finite(s.longest * s.longest) {
		return solver.ErrOverflow
	}
	s.multiplier, err = backend.Multiplier(ctx, s.x)
	return err
}

// findLongest finds the longest row, whose gradient is the most exposed to an error in the weights.
func (s *solve) findLongest(ctx context.Context) error {
	rows, _ := s.x.Dims()
	grain := numeric.CeilDiv(linalg.TaskProducts, s.length)
	squares, at := make([]float64, numeric.CeilDiv(rows, grain)), make([]int32, numeric.CeilDiv(rows, grain))
	err := parallel.Ranges(ctx, s.Threads, rows, grain, func(_, lo, hi int) {
		buffer := s.x.NewBuffer()
		for i := int32(lo); i < int32(hi); i++ {
			if square := squaredLength(s.rows, i, buffer); square > squares[lo/grain] {
				squares[lo/grain], at[lo/grain] = square, i
			}
		}
	})
	k := floats.MaxIdx(squares)
	s.longest, s.longestRow = math.Sqrt(squares[k]), at[k]
	return err
}

func squaredLength(rows linalg.Rows, i int32, buffer []float64) float64 {
	values := rows.Vector(i, buffer).Value
	return floats.Dot(values, values)
}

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

func (s *solve) outOfTime() bool { return s.MaxTime > 0 && time.Since(s.started) >= s.MaxTime }

func (s *solve) report(wave []*member) {
	standings := make([]dual.Standing, len(wave))
	for i, m := range wave {
		standings[i] = dual.Standing{State: m.State, Gap: m.pair.Gap(), Solved: m.converged(), Fraction: dual.Fraction(m.firstGap, m.pair.Gap(), m.Goal)}
	}
	s.tracker.Report(s.result.Work.Rounds, s.result.Work.Rounds, standings)
}

func (m *member) fault() error {
	switch gap := m.pair.Gap(); {
	case !numeric.Finite(gap):
		return solver.ErrOverflow
	case m.stalled() && !m.finished():
		return &diag.ConvergenceError{Gap: gap, Tolerance: m.Goal, Err: fmt.Errorf(
			"%w at a gap of %.3g, against a tolerance of %.3g: scale the features, lower C, or raise the tolerance", solver.ErrStalled, gap, m.Goal)}
	}
	return nil
}
