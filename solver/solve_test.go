package solver_test

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/svmgpu/svmgpu/cpu"
	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/conformance"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver"
)

var (
	backend = cpu.New(cpu.Options{})
	rbf     = kernel.Func{Kind: kernel.RBF, Gamma: 1}
)

func clouds(n, classes int, c float64) *solver.Batch {
	return conformance.Pairs(conformance.Clouds(2, operand.Float32, n, 4, classes), rbf, conformance.Classes(n, classes), c)
}

// The sample accepts float32, but coefficients of 10⁵ magnify its rounding.
func TestLargeCoefficientsEndInFloat64(t *testing.T) {
	batch := clouds(200, 2, 1e5)
	batch.Kernel.Gamma = 0.01
	result, err := solver.SMO(t.Context(), backend, batch, solver.Settings{Tol: 1e-3})
	require.NoError(t, err)
	require.Equal(t, "float64", result.Precision)
	require.Less(t, result.AuditError, 1e-6)
}

// stuck takes no steps.
type stuck struct{ solver.Variant }

type stuckWorkspace struct{ solver.Workspace }

func (s stuck) Train(ctx context.Context, rows *operand.Rows, groups [][]int32) (solver.Workspace, error) {
	w, err := s.Variant.Train(ctx, rows, groups)
	return stuckWorkspace{w}, err
}

func (w stuckWorkspace) Step(ctx context.Context, tasks []solver.Task) ([]solver.Status, error) {
	tasks[0].MaxSteps = 0
	return w.Workspace.Step(ctx, tasks)
}

func TestAStallIsAnErrorWithTheGap(t *testing.T) {
	var variants conformance.Backend
	for _, variant := range backend.Variants() {
		variants = append(variants, stuck{variant})
	}
	_, err := solver.SMO(t.Context(), variants, clouds(40, 2, 10), solver.Settings{Tol: 1e-3})
	require.ErrorIs(t, err, solver.ErrStalled)
	require.ErrorContains(t, err, "at a gap of 2,")
}

func TestMaxTimeLeavesAnUnconvergedSolution(t *testing.T) {
	result, err := solver.SMO(t.Context(), backend, clouds(60, 3, 1), solver.Settings{Tol: 1e-3, MaxTime: time.Nanosecond})
	require.NoError(t, err)
	require.Len(t, result.Solutions, 3)
	for _, solution := range result.Solutions {
		require.False(t, solution.Converged)
		require.False(t, math.IsNaN(solution.Intercept))
	}
}

func TestProgressAndTraceFollowTheSolve(t *testing.T) {
	type solveFunc func(context.Context, solver.Backend, *solver.Batch, solver.Settings) (*solver.Result, error)
	recipe := solver.Recipe{BatchSize: 5, Rate: 1, Epochs: 4, Threshold: 1e-300}
	for name, solve := range map[string]solveFunc{"smo": solver.SMO, "pgd": solver.PGD, "recipe": recipe.Solve} {
		t.Run(name, func(t *testing.T) {
			var progress solver.Progress
			var trace []solver.TracePoint
			result, err := solve(t.Context(), backend, clouds(900, 3, 2), solver.Settings{
				Tol: 1e-3,
				Progress: func(p solver.Progress) {
					require.GreaterOrEqual(t, p.Fraction, progress.Fraction)
					progress = p
				},
				Trace: func(p solver.TracePoint) { trace = append(trace, p) },
			})
			require.NoError(t, err)
			require.InDelta(t, 1, progress.Fraction, 0)
			for i, point := range trace[1:] {
				require.Less(t, point.Objective, trace[i].Objective)
				require.InDelta(t, 0, point.Balance, 1e-9)
				require.LessOrEqual(t, point.MaxAlpha, 2.0)
			}
			objective, support := 0.0, 0
			for _, solution := range result.Solutions {
				objective, support = objective+solution.Objective, support+len(solution.Rows)
			}
			require.InEpsilon(t, objective, trace[len(trace)-1].Objective, 1e-12)
			require.Equal(t, support, trace[len(trace)-1].Support)
		})
	}
}

func TestEvaluatorHandlesRowsUnlikeTheVectors(t *testing.T) {
	vectors := conformance.Clouds(1, operand.Int8, 20, 5, 2)
	sum := solver.Sum{Index: []int32{3, 0, 19}, Coef: []float64{1, -2, 0.5}}
	for name, x := range map[string]dataset.Matrix{
		"not bytes": conformance.Clouds(2, operand.Float32, 7, 5, 2),
		"narrower":  conformance.Clouds(2, operand.Int8, 7, 3, 2),
		"wider":     &dataset.Sparse{Rows: 1, Cols: 1 << 30, Start: []int64{0, 2}, Index: []int32{1, 1 << 29}, Value: []float64{0.5, 0.25}},
		"far away":  &dataset.Dense[float64]{Rows: 1, Cols: 5, Data: []float64{1e40, 0, -3, 1e25, 0}},
	} {
		for _, f := range []kernel.Func{rbf, {Kind: kernel.Poly, Gamma: 1, Coef0: 1, Degree: 2}} {
			evaluator := solver.NewEvaluator(backend, &solver.Expansion{Kernel: f, Vectors: vectors, Sums: []solver.Sum{sum}}, 0)
			require.NoError(t, evaluator.Evaluate(t.Context(), x, func(first, _ int, values []float64) {
				for r, got := range values {
					want := 0.0
					for k, v := range sum.Index {
						want += sum.Coef[k] * f.Eval(vectors.Row(int(v), nil), x.Row(first+r, x.NewBuffer()))
					}
					require.InDelta(t, want, got, 1e-5*max(1, math.Abs(want)), "%s, %v", name, f.Kind)
				}
			}))
		}
	}
}

func TestScaleGammaIsOneOverTheTotalVariance(t *testing.T) {
	const n, cols = 50, 37
	random := rand.New(rand.NewPCG(3, 4))
	bytes := &dataset.Bytes{Rows: n, Cols: cols}
	sparse := &dataset.Sparse{Rows: n, Cols: cols, Start: []int64{0}}
	var all []float64
	for i := range n {
		bytes.Scale = append(bytes.Scale, random.Float64())
		for j := range cols {
			code := uint8(max(0, random.IntN(512)-256))
			bytes.Data, all = append(bytes.Data, code), append(all, float64(code)*bytes.Scale[i])
			if code != 0 {
				sparse.Index, sparse.Value = append(sparse.Index, int32(j)), append(sparse.Value, all[len(all)-1])
			}
		}
		sparse.Start = append(sparse.Start, int64(len(sparse.Value)))
	}
	want := 1 / (cols * stat.PopVariance(all, nil))
	floats.AddConst(1e9, all)
	for _, x := range []dataset.Matrix{bytes, sparse, &dataset.Dense[float64]{Rows: n, Cols: cols, Data: all}} {
		got, err := solver.ScaleGamma(t.Context(), x, 0)
		require.NoError(t, err)
		require.InEpsilon(t, want, got, 1e-8, "%T", x)
	}
	got, err := solver.ScaleGamma(t.Context(), &dataset.Dense[float64]{Rows: 3, Cols: 1, Data: []float64{0.1, 0.1, 0.1}}, 0)
	require.NoError(t, err)
	require.InDelta(t, 1, got, 0)
}
