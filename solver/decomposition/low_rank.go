package decomposition

import (
	"context"
	"math"
	"time"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver/activeset"
	"github.com/svmgpu/svmgpu/solver/dual"
	"github.com/svmgpu/svmgpu/solver/linear"
)

// SMO crawls worst where the kernel matrix has a low rank, as it has for a polynomial or a wide RBF kernel
// over few features. Far more variables are then free on the way than at the optimum, too many for package
// activeset. But if K = LLᵀ, the problem is a linear one over the rows of L, which package linear solves in a
// few dozen Newton steps. What rounding leaves is then small enough for the other methods.

const (
	// maxRank is the highest rank worth using.
	maxRank = 8192
	// The rank is first tested once so many steps for each variable have failed to halve the gap, and again
	// whenever they have doubled.
	stepsBeforeRankTest = 10
	// productsPerVariable is about what an SMO step costs for each variable in the working set, in multiply-adds.
	productsPerVariable = 3
	// productsPerCube times the cube of the rank is about what the linear solver's factors cost.
	productsPerCube = 8
)

// testRanks looks for a low rank in the members that crawl. It tests a sample of their rows, for a rank that
// would cost no more to use than the steps have. So in the end even a full rank will do.
func (s *solve) testRanks(ctx context.Context, w wave) {
	for _, m := range w {
		due := max(m.nextRankTest, minStepsBeforeNewton, stepsBeforeRankTest*m.variables)
		if m.stepsSince < due || m.variables <= activeset.MaxSet || m.PerSign || m.MayVanish() {
			continue
		}
		started, rows := time.Now(), m.RowList(s.batch.Groups)
		spent := productsPerVariable * float64(m.status.Kept+activeset.NewVariables) * float64(m.stepsSince)
		most := min(maxRank, len(rows), 1+int(min(math.Cbrt(spent/productsPerCube), math.Sqrt(spent/float64(len(rows))))))
		if m.nextRankTest = 2 * m.stepsSince; most == min(maxRank, len(rows)) {
			m.nextRankTest = math.MaxInt
		}
		var sample []int32
		for _, k := range operand.Spaced(len(rows), 5*most/4) {
			sample = append(sample, rows[k])
		}
		if factor := s.factor(ctx, sample, most); factor != nil {
			m.rank, m.nextRankTest = factor.Cols, math.MaxInt
		}
		s.result.Work.Since("newton", started)
	}
}

// factor returns L for the listed rows, or nil if its rank is over most or it would not fit in memory.
func (s *solve) factor(ctx context.Context, rows []int32, most int) *dataset.Dense[float64] {
	if bytes := 8 * float64(len(rows)) * float64(most+linalg.RowLength(s.batch.X)); memory.Check(bytes, memory.Budget(s.backend.HostBudget())) != nil {
		return nil
	}
	return linalg.LowRankFactor(ctx, s.Threads, len(rows), most, s.kernelMatrix(rows))
}

// solveLowRank returns the optimal β of a member whose sample had a low rank, or nil if all its rows do not.
func (s *solve) solveLowRank(ctx context.Context, m *member) (beta []float64) {
	const growth = 2 // of the rank, from a sample to all the rows
	s.factoring.Lock()
	defer s.factoring.Unlock()
	rows := m.RowList(s.batch.Groups)
	factor := s.factor(ctx, rows, min(growth*m.rank, len(rows)))
	if factor == nil {
		return nil
	}
	batch := &dual.Batch{X: factor, Groups: [][]int32{numeric.Range(0, factor.Rows)}, Problems: []dual.Problem{{
		Groups: []int{0}, Doubled: m.Doubled,
		Fill: func(bound, linear, _ []float64) {
			copy(bound, m.Bound)
			copy(linear, m.Linear)
		},
	}}}
	result, err := linear.Solve(ctx, s.backend, batch, dual.Settings{Tol: s.Tol / 2, Absolute: s.Absolute, Threads: s.Threads}, linear.Form{})
	if err != nil {
		return nil // SMO goes on, and meets the same cancellation or limit if it matters.
	}
	beta = make([]float64, len(m.Beta))
	for k, row := range result.Solutions[0].Rows {
		v, coef := int(row), result.Solutions[0].Coef[k]
		if m.Doubled && coef < 0 {
			v += factor.Rows
		}
		beta[v] = coef
	}
	return beta
}
