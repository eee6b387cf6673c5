package svm_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

const blobFeatures = 5

// blobs returns overlapping clouds of pixels, one for each class. Row i has the
// class i % classes.
func blobs(rows, classes int) *dataset.Set {
	random := rand.New(rand.NewPCG(uint64(rows), uint64(classes)))
	centres := make([]int, classes*blobFeatures)
	for k := range centres {
		centres[k] = random.IntN(160)
	}
	x := &dataset.Bytes{Rows: rows, Cols: blobFeatures}
	labels := make([]int, rows)
	for i := range rows {
		labels[i] = i % classes
		for _, centre := range centres[labels[i]*blobFeatures:][:blobFeatures] {
			x.Data = append(x.Data, uint8(max(0, centre+random.IntN(120)-30)))
		}
		x.Scale = append(x.Scale, 1.0/256) // exact in float32
	}
	return &dataset.Set{X: x, Labels: dataset.NumericLabels(labels)}
}

// layouts returns the same values in each type of matrix.
func layouts(x dataset.Matrix) map[string]dataset.Matrix {
	rows, cols := x.Dims()
	wide := &dataset.Dense[float64]{Rows: rows, Cols: cols}
	narrow := &dataset.Dense[float32]{Rows: rows, Cols: cols}
	sparse := &dataset.Sparse{Rows: rows, Cols: cols, Start: []int64{0}}
	for i := range rows {
		for j, v := range x.Row(i, x.NewBuffer()).Value {
			wide.Data, narrow.Data = append(wide.Data, v), append(narrow.Data, float32(v))
			if v != 0 {
				sparse.Index, sparse.Value = append(sparse.Index, int32(j)), append(sparse.Value, v)
			}
		}
		sparse.Start = append(sparse.Start, int64(len(sparse.Index)))
	}
	return map[string]dataset.Matrix{"bytes": x, "float64": wide, "float32": narrow, "sparse": sparse}
}

// column returns a matrix of one feature.
func column(values ...float64) *dataset.Dense[float64] {
	return &dataset.Dense[float64]{Rows: len(values), Cols: 1, Data: values}
}

func labelled(x dataset.Matrix, labels ...string) *dataset.Set {
	return &dataset.Set{X: x, Labels: dataset.NewLabels(labels)}
}

func fit(t *testing.T, set *dataset.Set, o svm.Options) (*svm.Model, *svm.Report) {
	t.Helper()
	model, report, err := svm.Fit(t.Context(), set, o)
	require.NoError(t, err)
	return model, report
}

func decide(t *testing.T, model *svm.Model, x dataset.Matrix) *svm.Predictions {
	t.Helper()
	p, err := model.DecisionValues(t.Context(), x)
	require.NoError(t, err)
	return p
}

func marshal(t testing.TB, model *svm.Model) []byte {
	t.Helper()
	data, err := model.MarshalBinary()
	require.NoError(t, err)
	return data
}
