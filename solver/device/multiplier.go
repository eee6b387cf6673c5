package device

import (
	"context"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/solver"
)

// Multiplier multiplies a matrix's rows by the weights of linear functions, in float64.
type Multiplier interface {
	// Name names the arithmetic.
	Name() string
	// Multiply sets out[f][k] to the dot product of row rows[k] and function f's weights, which
	// are as wide as the matrix.
	Multiply(ctx context.Context, rows []int32, w *linalg.Weights, out [][]float64) error
	// Work returns the counts so far.
	Work() solver.Work
	Close()
}

// HostMultiplier is the CPU's [Multiplier], and a GPU's fallback. It reads the rows where they lie.
type HostMultiplier struct {
	Threads int
	X       dataset.Matrix
}

// Name implements [Multiplier].
func (m HostMultiplier) Name() string {
	if _, sparse := m.X.(*dataset.Sparse); sparse {
		return "sparse-float64"
	}
	return simd.Available()[0].Name + "-float64"
}

// Multiply implements [Multiplier].
func (m HostMultiplier) Multiply(ctx context.Context, rows []int32, w *linalg.Weights, out [][]float64) error {
	return linalg.Multiply(ctx, m.Threads, m.X, rows, w, out)
}

// Work implements [Multiplier].
func (HostMultiplier) Work() solver.Work { return solver.Work{} }

// Close implements [Multiplier].
func (HostMultiplier) Close() {}
