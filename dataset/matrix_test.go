package dataset

import (
	"math"
	"math/rand/v2"
	"testing"
)

// sameMatrices returns one random matrix, half of it zeros, in each storage.
func sameMatrices(seed uint64, rows, cols int) map[string]Matrix {
	random := rand.New(rand.NewPCG(seed, 0))
	wide, narrow := &Dense[float64]{Rows: rows, Cols: cols}, &Dense[float32]{Rows: rows, Cols: cols}
	small, sparse := &Bytes{Rows: rows, Cols: cols}, &Sparse{Rows: rows, Cols: cols, Start: []int64{0}}
	for range rows {
		scale := []float64{-0.5, 0.25, 2}[random.IntN(3)]
		for j := range cols {
			b := random.IntN(2) * random.IntN(256)
			v := float64(b) * scale
			wide.Data, narrow.Data, small.Data = append(wide.Data, v), append(narrow.Data, float32(v)), append(small.Data, uint8(b))
			if b != 0 {
				sparse.Index, sparse.Value = append(sparse.Index, int32(j)), append(sparse.Value, v)
			}
		}
		small.Scale, sparse.Start = append(small.Scale, scale), append(sparse.Start, int64(len(sparse.Value)))
	}
	return map[string]Matrix{"float64": wide, "float32": narrow, "bytes": small, "sparse": sparse}
}

func TestTakeCopiesRowsInOrder(t *testing.T) {
	const rows, cols = 50, 300
	matrices := sameMatrices(1, rows, cols)
	all, random := entries(matrices["float64"]), rand.New(rand.NewPCG(2, 0))
	for _, count := range []int{0, 1, 3 * entriesPerTask / cols} {
		picks, want := make([]int32, count), make([][]float64, count)
		for i := range picks {
			picks[i] = random.Int32N(rows)
			want[i] = all[picks[i]]
		}
		for name, m := range matrices {
			taken := m.Take(picks)
			wantEqual(t, name+" Validate", taken.Validate(), nil)
			wantEqual(t, name+" rows", entries(taken), want)
		}
	}
}

func TestSize(t *testing.T) {
	matrices := sameMatrices(1, 3, 5)
	stored := int64(len(matrices["sparse"].(*Sparse).Value))
	for name, want := range map[string]int64{"float64": 120, "float32": 60, "bytes": 39, "sparse": 32 + 12*stored} {
		wantEqual(t, name, matrices[name].Size(), want)
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	tall := &Dense[float32]{Rows: entriesPerTask, Cols: 2, Data: make([]float32, 2*entriesPerTask)}
	tall.Data[len(tall.Data)-1] = float32(math.Inf(1))
	for phrase, m := range map[string]Matrix{
		"row 131071, column 1": tall,
		"holds 3 values":       &Dense[float64]{Rows: 2, Cols: 2, Data: make([]float64, 3)},
		"-1 rows":              &Dense[float64]{Rows: -1, Cols: -1, Data: make([]float64, 1)},
		"0 row factors":        &Bytes{Rows: 1, Cols: 1, Data: []uint8{1}},
		"factor NaN":           &Bytes{Rows: 1, Cols: 1, Data: []uint8{1}, Scale: []float64{math.NaN()}},
		"one more Start":       &Sparse{},
		"rising":               &Sparse{Rows: 2, Cols: 1, Start: []int64{0, 5, 0}},
		"1 column indices":     &Sparse{Start: []int64{0}, Index: []int32{0}},
		"column 2 out of":      &Sparse{Rows: 1, Cols: 3, Start: []int64{0, 2}, Index: []int32{2, 2}, Value: []float64{1, 1}},
		"outside its 3":        &Sparse{Rows: 1, Cols: 3, Start: []int64{0, 1}, Index: []int32{3}, Value: []float64{1}},
		"is NaN":               &Sparse{Rows: 1, Cols: 3, Start: []int64{0, 1}, Index: []int32{1}, Value: []float64{math.NaN()}},
	} {
		wantError(t, m.Validate(), phrase)
	}
}
