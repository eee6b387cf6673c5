package svm_test

import (
	"bytes"
	"flag"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

var (
	benchModel = flag.String("model", "", "a model file for BenchmarkOneRow")
	benchRows  = flag.String("rows", "", "rows for it to predict")
)

// BenchmarkOneRow times a prediction beside its floor, one read of as many bytes as
// the support vectors take.
func BenchmarkOneRow(b *testing.B) {
	if *benchModel == "" {
		b.Skip("needs -model and -rows")
	}
	model, err := svm.Load(*benchModel)
	require.NoError(b, err)
	set, err := dataset.Read(b.Context(), *benchRows, dataset.ReadOptions{Like: new(model.Schema())})
	require.NoError(b, err)
	b.Run("predict", func(b *testing.B) {
		row := set.X.Take([]int32{0})
		_, err := model.Predict(b.Context(), row) // which packs the vectors
		b.ReportAllocs()
		for b.Loop() && err == nil {
			_, err = model.Predict(b.Context(), row)
		}
		require.NoError(b, err)
	})
	size := int(model.SupportVectors().Size())
	for name, copies := range map[string]int{"read from cache": 1, "read from memory": 1 + 1<<30/size} {
		b.Run(name, func(b *testing.B) {
			vectors := bytes.Repeat([]byte{1}, copies*size)
			for i := 0; b.Loop(); i++ {
				require.Negative(b, bytes.IndexByte(vectors[i%copies*size:][:size], 0))
			}
		})
	}
}
