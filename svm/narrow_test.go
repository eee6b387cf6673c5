package svm_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

const narrowGamma = 60

// places returns points of a strip of land, with a noisy pattern as their targets or classes.
func places(rows int, regression bool) *dataset.Set {
	random := rand.New(rand.NewPCG(uint64(rows), 1))
	x, targets := &dataset.Dense[float64]{Rows: rows, Cols: 2}, make([]float64, rows)
	for i := range rows {
		east, north := 40*random.Float64(), random.Float64()
		x.Data = append(x.Data, east, north)
		if targets[i] = math.Sin(5*east)*math.Cos(4*north) + 0.3 + 0.4*random.NormFloat64(); !regression {
			targets[i] = math.Copysign(1, targets[i])
		}
	}
	return &dataset.Set{X: x, Labels: dataset.NumericLabels(targets)}
}

// plainValue is a model's decision function with every term.
func plainValue(model *svm.Model, row []float64) float64 {
	value, sum := model.Intercepts()[0], model.Coefficients()[0]
	for k, v := range sum.Index {
		vector := model.SupportVectors().Row(int(v), nil).Value
		if distance := math.Hypot(row[0]-vector[0], row[1]-vector[1]); distance < 4 { // Past that, the term underflows.
			value += sum.Coef[k] * math.Exp(-narrowGamma*distance*distance)
		}
	}
	return value
}

func TestANarrowKernelSkipsValuesAndStaysExact(t *testing.T) {
	const rows = 7000
	for _, kind := range []svm.Type{svm.CSVC, svm.EpsilonSVR, svm.NuSVR} {
		set, o := places(rows, kind != svm.CSVC), svm.Options{Type: kind, Gamma: narrowGamma, Nu: 0.7, Threads: 1}
		model, report := fit(t, set, o)
		require.Less(t, report.Work.KernelValues, int64(rows*rows*3/2))
		require.True(t, kind == svm.CSVC || slices.IsSorted(model.SupportIndices()))
		coefs, values := make([]float64, rows), outputs(t, model, set.X)
		for k, v := range model.Coefficients()[0].Index {
			coefs[model.SupportIndices()[v]] = model.Coefficients()[0].Coef[k]
		}
		var tube []float64 // how far the free support vectors are from their targets
		for i := 0; i < rows; i += 5 {
			want, target := plainValue(model, set.X.Row(i, nil).Value), set.Labels.Targets[i]
			require.InDelta(t, want, values[i], 1e-3)
			switch size := math.Abs(coefs[i]); {
			case size > 0 && size < 1:
				tube = append(tube, math.Abs(want-target))
			case kind == svm.CSVC:
				require.Greater(t, (target*want-1)*(1-2*size), -2e-3, "a row is on its side of the margin")
			}
		}
		require.Less(t, slices.Max(tube)-slices.Min(tube), 3e-3)

		o.Threads = 3
		again, _ := fit(t, set, o)
		require.Equal(t, marshal(t, model), marshal(t, again))
	}
}

// PGD leaves the rows in their order, and so skips nothing.
func TestOrderingKeepsEachRowsWeightAndHeldOutValue(t *testing.T) {
	set := weighted(places(4200, false), func(row int) float64 { return 0.2 + float64(row%4)/3 })
	o := svm.Options{Gamma: narrowGamma, Probability: true}
	got, _ := fit(t, set, o)
	o.Solver = svm.PGD
	want, _ := fit(t, set, o)
	require.InDeltaSlice(t, probabilities(t, want, set.X).Probabilities.Data, probabilities(t, got, set.X).Probabilities.Data, 5e-3)
}
