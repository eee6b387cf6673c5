// Package conformance is the test suite that every backend passes. Its reference
// is a naive float64 implementation that shares no arithmetic with the engine.
package conformance

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/solver/dual"
)

// Run tests each of a backend's variants, and then the choice among them.
func Run(t *testing.T, backend device.Backend) {
	hasSteps := map[string]bool{} // the steps depend only on the type of the values
	for _, variant := range backend.Variants() {
		t.Run(variant.Name(), func(t *testing.T) {
			if err := variant.Fault(); err != nil {
				t.Fatal(err)
			}
			if variant.Format().Layout != operand.Table {
				t.Run("sums", func(t *testing.T) { testSums(t, variant) })
			}
			t.Run("rounds", func(t *testing.T) { testRounds(t, variant) })
			t.Run("optimum", func(t *testing.T) { testOptimum(t, variant) })
			if values := variant.Format().Precision.ValueType(); !hasSteps[values] {
				hasSteps[values] = true
				t.Run("teams", func(t *testing.T) { testTeams(t, variant) })
				t.Run("large sets", func(t *testing.T) { testLargeSets(t, variant) })
			}
		})
	}
	t.Run("warm starts", func(t *testing.T) { testWarmStarts(t, backend) })
	t.Run("recipe", func(t *testing.T) { testRecipe(t, backend) })
	t.Run("precision", func(t *testing.T) { testPrecision(t, backend) })
}

// Backend is a backend with the given variants.
type Backend []device.Variant

// Name implements [device.Backend].
func (Backend) Name() string { return "test" }

// Device implements [device.Backend].
func (Backend) Device() string { return "test" }

// MaxSparseDensity leaves no choice of layout but the first variant's.
func (b Backend) MaxSparseDensity() float64 {
	if b[0].Format().Layout == operand.Sparse {
		return math.Inf(1)
	}
	return -1
}

// HostBudget implements [device.Backend].
func (Backend) HostBudget() int64 { return 0 }

// Multiplier refuses, as variants compute only kernel values.
func (Backend) Multiplier(context.Context, dataset.Matrix) (device.Multiplier, error) {
	return nil, errors.ErrUnsupported
}

// Variants implements [device.Backend].
func (b Backend) Variants() []device.Variant { return b }

// kernels returns one function of each family that a variant computes, suited to
// rows of the given width with entries up to 1.
func kernels(variant device.Variant, width int) []kernel.Func {
	all := []kernel.Func{
		{Kind: kernel.RBF, Gamma: 3 / float64(width)},
		{Kind: kernel.Linear},
		{Kind: kernel.Poly, Gamma: 1 / float64(width), Coef0: 0.5, Degree: 3},
		{Kind: kernel.Sigmoid, Gamma: 0.5 / float64(width), Coef0: -0.25},
	}
	if variant.Format().Precision == operand.Direct {
		return all[:1]
	}
	return all
}

// roundoff is the error allowed in a kernel value, relative to the largest.
func roundoff(variant device.Variant) float64 {
	if variant.Format().Precision.Wide() {
		return 2e-14
	}
	return 3e-6
}

// oneVsOneFor is OneVsOne, with the kernel precomputed if the variant needs that.
func oneVsOneFor(variant device.Variant, x dataset.Matrix, f kernel.Func, groups [][]int32, c float64) *dual.Batch {
	if variant.Format().Layout != operand.Table {
		return OneVsOne(x, f, groups, c)
	}
	rows := table(x)
	values := &dataset.Dense[float64]{Rows: len(rows), Cols: len(rows)}
	for _, a := range rows {
		for _, b := range rows {
			values.Data = append(values.Data, naiveKernel(f, a, b))
		}
	}
	return OneVsOne(values, kernel.Func{Kind: kernel.Precomputed}, groups, c)
}

func bind(t testing.TB, encoding *operand.Encoding, x dataset.Matrix) *operand.Rows {
	t.Helper()
	rows, err := encoding.Bind(context.Background(), x, 0)
	if err != nil || rows == nil {
		t.Fatalf("binding: %v, %v", rows, err)
	}
	return rows
}

// near fails for NaN too.
func near(t *testing.T, got, want, tolerance float64, format string, args ...any) {
	t.Helper()
	if ok := got == want || math.Abs(got-want) <= tolerance; !ok {
		t.Fatalf(format+": got %v, want %v within %.2g", append(args, got, want, tolerance)...)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
