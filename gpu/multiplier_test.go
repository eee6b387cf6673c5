//go:build cuda

package gpu

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/conformance"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
	"github.com/svmgpu/svmgpu/solver/linear"
)

func TestConformanceOfTheMultiplier(t *testing.T) {
	// Under the second budget the rows go in blocks, or stay on the host.
	for _, memory := range []int64{0, 32 << 10} {
		backend := open(t, Options{Memory: memory})
		conformance.CheckMultiplier(t, func(x dataset.Matrix) device.Multiplier {
			m, err := backend.Multiplier(t.Context(), x)
			require.NoError(t, err)
			if _, sparse := x.(*dataset.Sparse); memory == 0 && !sparse {
				require.Equal(t, "float64", m.Name())
			}
			return m
		})
		require.Zero(t, backend.card.pool.held)
	}
}

func TestTheHostTakesOverFromAFaultyMultiplier(t *testing.T) {
	x := &dataset.Dense[float64]{Rows: 2, Cols: 2, Data: []float64{1, 2, 3, 4}}
	m, err := open(t, Options{}).Multiplier(t.Context(), x)
	require.NoError(t, err)
	defer m.Close()
	m.(*multiplier).kernel = "multiply_float32" // which misreads the rows
	out := [][]float64{make([]float64, 2)}
	require.NoError(t, m.Multiply(t.Context(), []int32{1, 0}, linalg.SideBySide(1, [][]float64{{1, 10}}), out))
	require.Equal(t, []float64{43, 21}, out[0])
	require.NotEqual(t, "float64", m.Name())
}

func TestTheLinearSolverRunsItsPassesOnTheCard(t *testing.T) {
	backend, batch := open(t, Options{}), smallBatch(operand.Float32)
	batch.Kernel = kernel.Func{Kind: kernel.Linear}
	got, err := linear.Solve(t.Context(), backend, batch, dual.Settings{Tol: 1e-3}, linear.Form{})
	require.NoError(t, err)
	require.Positive(t, got.Work.Launches)
	require.Equal(t, "float64", got.Arithmetic)
	for p, want := range solve(t, backend, batch).Solutions {
		require.InEpsilon(t, want.Objective, got.Solutions[p].Objective, 1e-5)
	}
}
