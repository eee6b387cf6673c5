package linalg_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/svmgpu/svmgpu/internal/conformance"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/solver/device"

	"github.com/svmgpu/svmgpu/dataset"
)

func TestMultiply(t *testing.T) {
	conformance.CheckMultiplier(t, func(x dataset.Matrix) device.Multiplier { return device.HostMultiplier{X: x} })
}

func TestASumOfOuterProductsIsSolved(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var s linalg.Symmetric // reused, as its padding then holds old values
	for _, n := range []int{101, 1, 5, 32, 33, 70} {
		s.Reset(n)
		want, buffer := mat.NewSymDense(n, nil), make([]float64, linalg.OuterRows*s.Stride())
		for _, batch := range []struct {
			count       int
			sign, scale float64
		}{{linalg.OuterRows, 1, 1}, {99, 1, 1}, {3, -1, 0.1}} {
			for k := range batch.count {
				v := buffer[k*s.Stride():][:n]
				for j := range v {
					v[j] = batch.scale * random.NormFloat64()
				}
				want.SymRankOne(want, batch.sign, mat.NewVecDense(n, v))
			}
			s.AddOuter(buffer, batch.count, batch.sign)
		}
		x := floats.Span(make([]float64, n+1), -1, 2)[:n]
		var product mat.VecDense
		product.MulVec(want, mat.NewVecDense(n, x))
		s.Factor()
		s.Solve(product.RawVector().Data)
		require.InDeltaSlice(t, x, product.RawVector().Data, 1e-10)
	}
}

func TestALowRankFactorGivesItsMatrixOrNothing(t *testing.T) {
	const n = 40
	at := func(i int) float64 { return math.Exp(float64(i)/4) - 3 } // over many orders of magnitude
	cubic := func(i, j int) float64 {
		base := at(i)*at(j) + 1
		return base * base * base
	}
	factor := linalg.LowRankFactor(t.Context(), 2, n, 10, cubic)
	require.Equal(t, 4, factor.Cols)
	for i := range n {
		for j := range i + 1 {
			require.InDelta(t, cubic(i, j), floats.Dot(factor.Row(i, nil).Value, factor.Row(j, nil).Value), 1e-12*math.Sqrt(cubic(i, i)*cubic(j, j)))
		}
	}
	require.Nil(t, linalg.LowRankFactor(t.Context(), 2, n, 3, cubic))
	require.Nil(t, linalg.LowRankFactor(t.Context(), 2, n, n, func(i, j int) float64 { return math.Tanh(at(i)*at(j) + 1) }))
}
