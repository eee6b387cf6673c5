package svm_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

var solvers = []svm.Solver{svm.SMO, svm.PGD, svm.QP}

func TestTheSolversAgree(t *testing.T) {
	everyType(t, func(t *testing.T, set *dataset.Set, o svm.Options) {
		o.Tol = 1e-5
		model, want := fit(t, set, o)
		for _, o.Solver = range solvers[1:] {
			if o.Solver == svm.PGD && (o.Type == svm.NuSVC || o.Type == svm.NuSVR) {
				require.ErrorContains(t, o.Validate(), "use smo or qp")
				continue
			}
			other, got := fit(t, set, o)
			require.True(t, got.Converged, o.Solver)
			require.InEpsilon(t, want.Objective, got.Objective, 1e-4, o.Solver)
			require.InDeltaSlice(t, outputs(t, model, set.X), outputs(t, other, set.X), 0.01, o.Solver)
		}
	})
}

// Rare classes with very unequal weights leave many pairs degenerate.
func TestQPFinishesDegenerateProblems(t *testing.T) {
	for seed := range uint64(12) {
		set, random := blobs(30, 6), rand.New(rand.NewPCG(seed, 0))
		for range 30 {
			set.Weights = append(set.Weights, math.Pow(10, 10*random.Float64()-8))
		}
		_, want := fit(t, set, svm.Options{C: 0.01, Tol: 1e-8})
		_, got := fit(t, set, svm.Options{C: 0.01, Solver: svm.QP})
		require.InEpsilon(t, want.Objective, got.Objective, 1e-4)
	}
}

func TestTheRecipeIsSeededAndStopsAfterItsEpochs(t *testing.T) {
	set := blobs(90, 2)
	var trace []svm.TracePoint
	o := svm.Options{Solver: svm.PGD, Recipe: &svm.Recipe{Epochs: 3}, Trace: func(p svm.TracePoint) { trace = append(trace, p) }}
	model, report := fit(t, set, o)
	require.False(t, report.Converged || report.OutOfTime)
	require.Len(t, trace, 4)
	require.Less(t, trace[3].Objective, trace[1].Objective)

	again, _ := fit(t, set, o)
	require.Equal(t, marshal(t, model), marshal(t, again))
	o.Seed++
	other, _ := fit(t, set, o)
	require.NotEqual(t, marshal(t, model), marshal(t, other))

	_, err := svm.Tune(t.Context(), set, o, svm.Search{})
	require.NoError(t, err)
}

func TestEverySolverFindsAHardMargin(t *testing.T) {
	apart := labelled(column(-3, 0, 0.1, 7), "a", "a", "b", "b")
	mixed := labelled(column(-9, 0, 1, 2), "a", "b", "c", "b")
	for _, solver := range append(solvers, svm.Auto, svm.LinearSolver) {
		o := svm.Options{Solver: solver, Kernel: svm.Linear, C: math.Inf(1)}
		model, _ := fit(t, apart, o)
		model = mustRead(t, marshal(t, model))
		require.True(t, model.Options().HardMargin())
		require.Equal(t, []int32{1, 2}, model.SupportIndices())
		require.InDeltaSlice(t, []float64{-1, 1}, outputs(t, model, column(0, 0.1)), 1e-3)

		_, _, err := svm.Fit(t.Context(), mixed, o)
		require.ErrorContains(t, err, `the classes "b" and "c" cannot be separated`)
	}
}

func TestTheRecipeStartsAHardMarginFromZero(t *testing.T) {
	var objectives []float64
	_, report := fit(t, labelled(column(0, 2), "a", "b"), svm.Options{
		Solver: svm.PGD, Recipe: &svm.Recipe{}, Kernel: svm.Linear, C: math.Inf(1),
		Trace: func(p svm.TracePoint) { objectives = append(objectives, p.Objective) },
	})
	require.Zero(t, objectives[0])
	require.InDelta(t, -0.5, report.Objective, 1e-3)
}

// With 1,500 rows of two features, too many variables are free on the way for the active-set method.
func TestSMOFinishesThroughALowRankFactor(t *testing.T) {
	for _, kind := range []svm.Type{svm.CSVC, svm.EpsilonSVR} {
		set := shape{rows: 1500, cols: 2, largest: 1}.generate(kind == svm.EpsilonSVR)
		_, got := fit(t, set, svm.Options{Type: kind, Kernel: svm.Poly, Degree: 2, Gamma: 1, Coef0: 1, C: 1e5})
		require.Less(t, got.Work.Steps, int64(300_000))

		// (x·y + 1)² is the dot product of these features, and one that the intercept stands for.
		mapped := &dataset.Dense[float64]{Rows: 1500, Cols: 5}
		for i := range mapped.Rows {
			x := set.X.Row(i, nil).Value
			mapped.Data = append(mapped.Data, x[0]*x[0], x[1]*x[1], math.Sqrt2*x[0]*x[1], math.Sqrt2*x[0], math.Sqrt2*x[1])
		}
		_, want := fit(t, &dataset.Set{X: mapped, Labels: set.Labels}, svm.Options{Type: kind, Kernel: svm.Linear, C: 1e5})
		require.InEpsilon(t, want.Objective, got.Objective, 1e-5)
	}
}
