package multiclass

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestVotes(t *testing.T) {
	for name, c := range map[string]struct {
		classes int
		values  []float64
		want    int32
	}{
		"negative is the first class":  {2, []float64{-1e-9}, 0},
		"zero is the positive class":   {2, []float64{0}, 1},
		"the most votes win":           {3, []float64{-9, 1, 1}, 2},
		"a tie goes to the first":      {3, []float64{1, -1, 1}, 0},
		"a tie is among leaders alone": {4, []float64{1, 1, 1, 1, -1, 1}, 1},
	} {
		winner := []int32{-1}
		Decisions{Sums: make([]float64, len(c.values)), Stride: 1, Rows: 1, Intercepts: c.values}.Vote(c.classes, winner)
		require.Equal(t, c.want, winner[0], name)
	}
}
