package svm_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/svm"
)

// precomputed returns the set with its RBF kernel in place of its features.
func precomputed(set *dataset.Set, gamma float64) *dataset.Set {
	n, _ := set.X.Dims()
	k, a, b := &dataset.Dense[float64]{Rows: n, Cols: n}, set.X.NewBuffer(), set.X.NewBuffer()
	for i := range n {
		for j := range n {
			k.Data = append(k.Data, kernel.Func{Gamma: gamma}.Eval(set.X.Row(i, a), set.X.Row(j, b)))
		}
	}
	return &dataset.Set{X: k, Labels: set.Labels, Weights: set.Weights}
}

func TestAPrecomputedKernelEqualsItsFormula(t *testing.T) {
	everyType(t, func(t *testing.T, whole *dataset.Set, o svm.Options) {
		o.Probability = o.Type.IsClassifier()
		table := o
		table.Kernel = svm.Precomputed
		for _, set := range []*dataset.Set{whole, weighted(whole, func(row int) float64 { return float64(row % 4) })} {
			values := precomputed(set, o.Gamma)
			want, _ := fit(t, set, o)
			got, _ := fit(t, values, table)
			require.InDeltaSlice(t, outputs(t, want, set.X), outputs(t, mustRead(t, marshal(t, got)), values.X), 1e-3)
			require.InDeltaSlice(t, outputs(t, want, set.X), outputs(t, mustRead(t, export(t, got)), withSerialColumn(values.X)), 1e-3)
			if o.Probability {
				require.InDeltaSlice(t, probabilities(t, want, set.X).Probabilities.Data, probabilities(t, got, values.X).Probabilities.Data, 1e-3)
			}
			if o.Type != svm.OneClass {
				require.InDelta(t, tune(t, set, o, svm.Search{}).Best().Score, tune(t, values, table, svm.Search{}).Best().Score, 1e-3)
			}
		}
	})
}

func withSerialColumn(x dataset.Matrix) dataset.Matrix {
	sparse := layouts(x)["sparse"].(*dataset.Sparse)
	for k := range sparse.Index {
		sparse.Index[k]++
	}
	sparse.Cols++
	return sparse
}

func TestAPrecomputedKernelMustBeSquareAndSymmetric(t *testing.T) {
	for want, x := range map[string]dataset.Matrix{
		"must be square":    column(1, 2),
		"must be symmetric": &dataset.Dense[float32]{Rows: 2, Cols: 2, Data: []float32{1, 0.5, 0.4, 1}},
	} {
		_, _, err := svm.Fit(t.Context(), labelled(x, "a", "b"), svm.Options{Kernel: svm.Precomputed})
		require.ErrorContains(t, err, want)
	}
}
