package conformance

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/solver/device"
)

// CheckMultiplier compares a backend's products of rows and weights with naive ones, for every type of
// matrix, at sizes on both sides of the kernels' blocks. The arithmetic must not change on the way.
func CheckMultiplier(t *testing.T, open func(dataset.Matrix) device.Multiplier) {
	const rows = 70
	random := rand.New(rand.NewPCG(3, 4))
	for _, cols := range []int{1, 7, 16, 39} {
		bytes, sparse := &dataset.Bytes{Rows: rows, Cols: cols}, &dataset.Sparse{Rows: rows, Cols: cols, Start: []int64{0}}
		narrow, wide := &dataset.Dense[float32]{Rows: rows, Cols: cols}, &dataset.Dense[float64]{Rows: rows, Cols: cols}
		for range rows {
			for j := range cols {
				value := random.NormFloat64()
				bytes.Data, narrow.Data, wide.Data = append(bytes.Data, uint8(random.Uint32())), append(narrow.Data, float32(value)), append(wide.Data, value)
				if value > 0 {
					sparse.Index, sparse.Value = append(sparse.Index, int32(j)), append(sparse.Value, value)
				}
			}
			bytes.Scale, sparse.Start = append(bytes.Scale, random.Float64()), append(sparse.Start, int64(len(sparse.Value)))
		}
		for _, x := range []dataset.Matrix{bytes, narrow, wide, sparse} {
			multiplier := open(x)
			name := multiplier.Name()
			for _, functions := range []int{1, 3, 27} {
				checkProducts(t, multiplier, x, functions, random)
			}
			require.Equal(t, name, multiplier.Name())
			multiplier.Close()
		}
	}
}

func checkProducts(t *testing.T, multiplier device.Multiplier, x dataset.Matrix, functions int, random *rand.Rand) {
	rows, cols := x.Dims()
	listed, w, out := make([]int32, rows-9), linalg.NewWeights(cols, functions), make([][]float64, functions)
	for k := range listed {
		listed[k] = random.Int32N(int32(rows))
	}
	for k := range w.Data {
		w.Data[k] = random.NormFloat64()
	}
	for f := range out {
		out[f] = make([]float64, len(listed))
	}
	require.NoError(t, multiplier.Multiply(t.Context(), listed, w, out))
	for k, i := range listed {
		row := x.Row(int(i), x.NewBuffer())
		for f := range out {
			want := 0.0
			for j, value := range row.Value {
				want += value * w.Data[row.Column(j)*functions+f]
			}
			require.InDelta(t, want, out[f][k], 1e-10, "%T with %d columns and %d functions", x, cols, functions)
		}
	}
}
