package operand

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestQuantiseRowFindsAnyScaleAndNothingElse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	row, codes := make([]float64, 40), make([]uint8, 40)
	for range 500 {
		top, scale := 1+random.IntN(255), math.Exp(20*random.NormFloat64()/3)
		for j := range row {
			row[j] = float64(float32(float64(random.IntN(top+1)) * scale))
		}
		row[0], row[1] = math.Copysign(0, -1), float64(float32(float64(top)*scale))
		step, ok := quantiseRow(row, codes)
		require.True(t, ok, "codes up to %d", top)
		for j, value := range row {
			require.InDelta(t, value, float64(codes[j])*step, value*0x1p-22)
		}

		for _, spoiled := range []float64{-row[1], row[1] * (1 - 1e-5), row[1] * 1e-9} {
			row[2] = spoiled
			_, ok = quantiseRow(row, codes)
			require.False(t, ok, "%v beside %v", spoiled, row[1])
		}
	}
}
