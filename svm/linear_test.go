package svm_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

// shape describes generated rows whose labels follow a noisy linear rule.
type shape struct {
	name       string
	rows, cols int
	nonZeros   int     // in a row; zero makes the matrix dense
	largest    float64 // the scale of the first two columns
	c          float64
}

// Between them, these take every method of the linear solver.
var shapes = []shape{
	{"tall, which is sampled", 9000, 3, 0, 1e4, 1},
	{"unscaled with a large C", 200, 6, 0, 1e3, 1e4},
	{"wide", 150, 300, 0, 1, 1},
	{"wide and unscaled", 120, 200, 0, 1e3, 10},
	{"nearly separable", 500, 50, 0, 1, 1e3},
	{"sparse", 800, 3000, 12, 1, 1},
	{"sparse and narrow", 1500, 100, 8, 1e3, 1},
	{"sparse and unscaled", 2600, 9000, 10, 1e3, 1},
	{"hashed", 100, 1 << 30, 5, 1, 1},
}

func (s shape) generate(regression bool) *dataset.Set {
	random := rand.New(rand.NewPCG(uint64(s.rows), uint64(s.cols)))
	x, targets := &dataset.Sparse{Rows: s.rows, Cols: s.cols, Start: []int64{0}}, make([]float64, s.rows)
	count := s.cols
	if s.nonZeros > 0 {
		count = s.nonZeros
	}
	for i := range s.rows {
		targets[i] = 0.3 + 0.3*random.NormFloat64()
		for k := range count {
			column, value := k, random.NormFloat64()
			if share := s.cols / count; k >= 2 {
				column = k*share + random.IntN(share)
			}
			targets[i] += value * math.Sin(float64(column+1)) / math.Sqrt(float64(count))
			if k < 2 {
				value = (value + 3) * s.largest
			}
			x.Index, x.Value = append(x.Index, int32(column)), append(x.Value, value)
		}
		if x.Start = append(x.Start, int64(len(x.Value))); !regression {
			targets[i] = math.Copysign(1, targets[i])
		}
	}
	set := &dataset.Set{X: x, Labels: dataset.NumericLabels(targets)}
	if s.nonZeros == 0 {
		set.X = &dataset.Dense[float64]{Rows: s.rows, Cols: s.cols, Data: x.Value}
	}
	return set
}

// objectives returns the primal objective of a model's weights, and the dual one of its coefficients. Any
// weights bound the optimum from above, and any feasible coefficients from below.
func objectives(t *testing.T, set *dataset.Set, model *svm.Model, o svm.Options) (primal, dual float64) {
	planes, err := model.Hyperplanes()
	require.NoError(t, err)
	for _, weight := range planes.Weights[0] {
		primal += weight * weight / 2
	}
	epsilon, targets := 0.0, set.Labels.Targets
	if o.Type == svm.EpsilonSVR {
		epsilon = svm.DefaultEpsilon
	}
	for i, value := range outputs(t, model, set.X) {
		loss := max(0, 1-targets[i]*value)
		if o.Type == svm.EpsilonSVR {
			loss = max(0, math.Abs(targets[i]-value)-epsilon)
		}
		if o.Loss == svm.SquaredHinge {
			loss *= loss
		}
		primal += o.C * loss
	}
	weights, total, size := map[int]float64{}, 0.0, 0.0
	sum := model.Coefficients()[0]
	for k, beta := range sum.Coef {
		i := model.SupportIndices()[sum.Index[k]]
		row := set.X.Row(int(i), set.X.NewBuffer())
		for j, value := range row.Value {
			weights[row.Column(j)] += beta * value
		}
		dual, total, size = dual+beta*targets[i]-epsilon*math.Abs(beta), total+beta, size+math.Abs(beta)
		require.True(t, o.Type == svm.EpsilonSVR || beta*targets[i] > 0, "a coefficient has its class's sign")
		if o.Loss == svm.SquaredHinge {
			dual -= beta * beta / (4 * o.C)
		} else {
			require.LessOrEqual(t, math.Abs(beta), o.C)
		}
	}
	for _, weight := range weights {
		dual -= weight * weight / 2
	}
	switch b := planes.Intercepts[0]; {
	case o.InterceptScale > 0:
		primal, dual = primal+b*b/(2*o.InterceptScale*o.InterceptScale), dual-total*total*o.InterceptScale*o.InterceptScale/2
	case o.NoIntercept:
		require.Zero(t, b)
	default:
		require.InDelta(t, 0, total, 1e-9*size)
	}
	return primal, dual
}

func TestTheLinearSolverClosesTheDualityGap(t *testing.T) {
	forms := []svm.Options{
		{},
		{Type: svm.EpsilonSVR},
		{Loss: svm.SquaredHinge},
		{Loss: svm.SquaredHinge, InterceptScale: 2},
		{Type: svm.EpsilonSVR, Loss: svm.SquaredHinge, NoIntercept: true},
		{InterceptScale: 1},
		{NoIntercept: true},
	}
	for _, s := range shapes {
		for _, o := range forms {
			o.Kernel, o.Solver, o.C, o.Tol = svm.Linear, svm.LinearSolver, s.c, 1e-7
			if s.rows > 2000 && s.nonZeros > 0 && (testing.Short() || o.Loss == svm.Hinge && !o.NoIntercept) { // These take seconds.
				continue
			}
			t.Run(s.name+"/"+o.Describe(), func(t *testing.T) {
				t.Parallel()
				set := s.generate(o.Type == svm.EpsilonSVR)
				model, report := fit(t, set, o)
				require.True(t, report.Converged)
				require.Zero(t, report.Work.KernelValues)
				primal, dual := objectives(t, set, model, o)
				require.InEpsilon(t, primal, dual, 1e-4)
				require.InEpsilon(t, -dual, report.Objective, 1e-4)
			})
		}
	}
}

func TestTheLinearSolverAgreesWithSMO(t *testing.T) {
	set := weighted(blobs(150, 3), func(row int) float64 { return float64(1 + row%3*(row%2)) })
	for name, x := range layouts(set.X) {
		set.X = x
		o := svm.Options{Kernel: svm.Linear, C: 20, Tol: 1e-8, Balanced: true, Probability: true, Solver: svm.SMO}
		want, _ := fit(t, set, o)
		o.Solver = svm.LinearSolver
		got, _ := fit(t, set, o)
		require.Equal(t, want.SupportIndices(), got.SupportIndices(), name)
		for p, sum := range want.Coefficients() {
			require.InDeltaSlice(t, sum.Coef, got.Coefficients()[p].Coef, 1e-3, name)
		}
		require.InDeltaSlice(t, probabilities(t, want, x).Probabilities.Data, probabilities(t, got, x).Probabilities.Data, 1e-4, name)
	}
}

func TestWarmStartsLeaveTheLinearSolversScores(t *testing.T) {
	for _, s := range []shape{shapes[1], shapes[5]} {
		for _, o := range []svm.Options{{}, {Loss: svm.SquaredHinge, InterceptScale: 1}} {
			o.Kernel, o.Type, o.Solver, o.Tol = svm.Linear, svm.EpsilonSVR, svm.LinearSolver, 1e-6
			set, costs := s.generate(true), []float64{0.01, 0.1, 1}
			together, err := svm.Tune(t.Context(), set, o, svm.Search{Grid: svm.Grid{C: costs}})
			require.NoError(t, err)
			for k := range costs {
				alone, err := svm.Tune(t.Context(), set, o, svm.Search{Grid: svm.Grid{C: costs[k : k+1]}})
				require.NoError(t, err)
				require.InDelta(t, alone.Points[0].Score, together.Points[k].Score, 1e-4)
			}
		}
	}
}

func TestALinearModelDoesNotDependOnTheThreads(t *testing.T) {
	for _, s := range []shape{{rows: 40000, cols: 4, largest: 100}, shapes[5]} {
		set := s.generate(false)
		one, _ := fit(t, set, svm.Options{Kernel: svm.Linear, Solver: svm.LinearSolver, Probability: true, Threads: 1})
		three, _ := fit(t, set, svm.Options{Kernel: svm.Linear, Solver: svm.LinearSolver, Probability: true, Threads: 3})
		require.Equal(t, marshal(t, one), marshal(t, three))
	}
}

func TestALargeLinearModelIsSavedAsWeights(t *testing.T) {
	set := shape{rows: 20000, cols: 30, largest: 1}.generate(false)
	model, _ := fit(t, set, svm.Options{Kernel: svm.Linear})
	file := marshal(t, model)
	require.Less(t, len(file), 17*len(model.SupportIndices())+4096)
	require.Contains(t, string(unzip(t, file)["model.json"]), `"version":2`)

	loaded := mustRead(t, file)
	require.Equal(t, file, marshal(t, loaded))
	require.Equal(t, model.Coefficients(), loaded.Coefficients())
	require.Equal(t, model.SupportByClass(), loaded.SupportByClass())
	want := outputs(t, model, set.X)
	require.Equal(t, want, outputs(t, loaded, set.X))

	var text bytes.Buffer
	require.NoError(t, loaded.WriteLIBSVM(&text))
	require.InDeltaSlice(t, want, outputs(t, mustRead(t, text.Bytes()), set.X), 1e-12)

	small, _ := fit(t, blobs(60, 2), svm.Options{Kernel: svm.Linear})
	require.Contains(t, string(unzip(t, marshal(t, small))["model.json"]), `"version":1`)
	require.Equal(t, small.SupportVectors(), mustRead(t, marshal(t, small)).SupportVectors())
}

func TestWeightsIgnoreColumnsThatTheyLack(t *testing.T) {
	for _, s := range []shape{shapes[5], shapes[8]} {
		set := s.generate(false)
		model, _ := fit(t, set, svm.Options{Kernel: svm.Linear, Solver: svm.LinearSolver})
		row := func(cols int, index ...int32) dataset.Matrix {
			return &dataset.Sparse{Rows: 1, Cols: cols, Start: []int64{0, int64(len(index))}, Index: index, Value: []float64{1, 7}[:len(index)]}
		}
		want := outputs(t, model, row(s.cols, 1))
		require.Equal(t, want, outputs(t, model, row(2, 1)))
		require.Equal(t, want, outputs(t, model, row(s.cols+9, 1, int32(s.cols+8))))
	}
}

func TestATimeLimitLeavesAFeasibleLinearModel(t *testing.T) {
	set, o := shapes[4].generate(false), svm.Options{Kernel: svm.Linear, C: 1e3, MaxTime: time.Nanosecond}
	for _, set := range []*dataset.Set{set, shapes[0].generate(false)} {
		model, report := fit(t, set, o)
		require.True(t, report.OutOfTime)
		primal, dual := objectives(t, set, model, o)
		require.Greater(t, primal, dual)
		require.InDelta(t, -dual, report.Objective, 1e-6*math.Abs(dual))
		var text bytes.Buffer
		require.NoError(t, model.WriteLIBSVM(&text))
		require.InDeltaSlice(t, outputs(t, model, set.X), outputs(t, mustRead(t, text.Bytes()), set.X), 1e-3)
	}
}

func TestLinearOptionsAreRefusedElsewhere(t *testing.T) {
	for want, o := range map[string]svm.Options{
		"linear applies only":             {Solver: svm.LinearSolver},
		"Loss=squared-hinge applies only": {Loss: svm.SquaredHinge},
		"NoIntercept applies only":        {Kernel: svm.Linear, Type: svm.NuSVC, NoIntercept: true},
		"needs Solver=linear":             {Kernel: svm.Linear, InterceptScale: 1, Solver: svm.SMO},
		"a hard margin":                   {Kernel: svm.Linear, Loss: svm.SquaredHinge, C: math.Inf(1)},
		"must be zero, or positive":       {Kernel: svm.Linear, InterceptScale: -1},
		"Multiclass does not apply":       {Type: svm.OneClass, Multiclass: svm.OneVsRest},
	} {
		require.ErrorContains(t, o.Validate(), want, fmt.Sprint(o))
	}
}

func TestAutoGoesByTheShape(t *testing.T) {
	for s, want := range map[shape]svm.Solver{shapes[0]: svm.LinearSolver, shapes[2]: svm.SMO, shapes[6]: svm.LinearSolver} {
		_, report := fit(t, s.generate(false), svm.Options{Kernel: svm.Linear})
		require.Equal(t, want, report.Solver, s.name)
	}
}

func TestTheLinearSolverTakesRowsThatSayNothing(t *testing.T) {
	o := svm.Options{Kernel: svm.Linear, Solver: svm.LinearSolver}
	_, report := fit(t, labelled(&dataset.Sparse{Rows: 2, Cols: 1 << 20, Start: make([]int64, 3)}, "a", "b"), o)
	require.InDelta(t, -2, report.Objective, 1e-6)

	o.Type = svm.EpsilonSVR
	model, _ := fit(t, labelled(column(2, 2, 2), "7", "7", "7"), o)
	require.InDeltaSlice(t, []float64{7}, outputs(t, model, column(5)), 1e-9)
}
