// Package linear solves the dual problems of the linear kernel without computing a kernel value. It keeps
// the weights w = Σβᵢxᵢ, from which each gradient is one dot product.
//
// A round optimises a working set of each problem, and then one pass over the rows gives every gradient of
// every problem. The working sets are solved by dual coordinate descent, whose passes are cheap. Where
// that crawls, or the rows far outnumber the features, Newton's method takes over, to which the
// features' scales hardly matter.
package linear

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/svmgpu/svmgpu/dataset"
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
	seeds                 map[int]*seed // of the problems that others start from; empty until they are solved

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
	const weightsPerRowByte = 4
	s.keepWeights = 8*float64(s.width)*float64(len(s.batch.Problems)) <= float64(min(max(smallWave, weightsPerRowByte*s.x.Size()), s.budget/2))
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
		buffer, greatest, row := slices.Grow(s.x.NewBuffer(), padding), 0.0, int32(0)
		for i := int32(lo); i < int32(hi); i++ {
			if square := squaredLength(s.rows, i, buffer); square > greatest {
				greatest, row = square, i
			}
		}
		squares[lo/grain], at[lo/grain] = greatest, row
	})
	k := floats.MaxIdx(squares)
	s.longest, s.longestRow = math.Sqrt(squares[k]), at[k]
	return err
}

func squaredLength(rows linalg.Rows, i int32, buffer []float64) float64 {
	values := rows.Vector(i, buffer).Value
	return floats.Dot(values, values)
}

func (s *solve) outOfTime() bool { return s.MaxTime > 0 && time.Since(s.started) >= s.MaxTime }
