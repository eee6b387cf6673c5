package solver

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/operand"
)

// Check is the outcome of comparing one variant with the host.
type Check struct {
	Arithmetic string
	Error      float64 // the worst relative error of a kernel value
	Err        error   // nil if the variant agrees
}

// SelfCheck checks every variant of a backend.
func SelfCheck(ctx context.Context, backend Backend) []Check {
	var checks []Check
	for _, variant := range backend.Variants() {
		checks = append(checks, CheckVariant(ctx, variant))
	}
	return checks
}

// CheckVariant compares a small tile of a variant's RBF values with plain float64.
func CheckVariant(ctx context.Context, variant Variant) Check {
	check := Check{Arithmetic: variant.Name()}
	check.Error, check.Err = tileError(ctx, variant)
	limit := 1e-5
	if variant.Precision().Wide() {
		limit = 1e-13
	}
	if agrees := check.Error <= limit; check.Err == nil && !agrees {
		check.Err = fmt.Errorf("%s disagrees with the host by %.2g", variant.Name(), check.Error)
	}
	return check
}

func tileError(ctx context.Context, variant Variant) (float64, error) {
	const n, width = 70, 75 // ragged against every block size
	random := rand.New(rand.NewPCG(1, 2))
	x := &dataset.Bytes{Rows: n, Cols: width, Data: make([]uint8, n*width), Scale: make([]float64, n)}
	for k := range x.Data {
		x.Data[k] = uint8(random.Uint32())
	}
	sums := make([]Sum, n)
	for i := range n {
		x.Scale[i] = (1 + random.Float64()) / 512
		sums[i] = Sum{Index: []int32{int32(i)}, Coef: []float64{1}}
	}
	f := kernel.Func{Kind: kernel.RBF, Gamma: 4.0 / width}
	rows, err := operand.NewEncoding(x, f, variant.Precision()).Bind(ctx, x, 1)
	if err != nil {
		return 0, err
	}
	predictor, err := variant.Predict(ctx, rows, sums)
	if err != nil {
		return 0, err
	}
	defer predictor.Close()
	values := make([]float64, n*n)
	if err := predictor.Evaluate(ctx, rows, 0, n, values); err != nil {
		return 0, err
	}
	worst, bufA, bufB := 0.0, x.NewBuffer(), x.NewBuffer()
	for k, got := range values {
		worst = max(worst, math.Abs(got/f.Eval(x.Row(k/n, bufA), x.Row(k%n, bufB))-1))
	}
	return worst, nil
}
