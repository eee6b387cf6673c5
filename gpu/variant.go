//go:build cuda

package gpu

import (
	"math"

	"github.com/svmgpu/svmgpu/internal/operand"
)

// engine is one of those in cuda/engines.cuh and cuda/layouts.cuh.
type engine struct {
	name      string
	suffix    string // of its kernels
	layout    operand.Layout
	precision operand.Precision
	// teamRows is the most bytes of rows for which teams pay. Their rounds change about
	// a quarter more variables, and each costs a pass over the rows at the engine's speed.
	teamRows int
}

var engines = []engine{
	{"tensor-int8", "bytes", operand.Dense, operand.Int8, 1 << 30},
	{"tensor-split", "split", operand.Dense, operand.Float32, 1 << 30},
	{"float32", "float32", operand.Dense, operand.Float32, 256 << 20},
	{"float64", "float64", operand.Dense, operand.Float64, 256 << 20},
	{"float64-direct", "direct", operand.Dense, operand.Direct, 256 << 20},
	{"sparse-float32", "sparse32", operand.Sparse, operand.Float32, 16 << 20},
	{"sparse-float64", "sparse64", operand.Sparse, operand.Float64, 16 << 20},
	{"sparse-float64-direct", "sparse_direct", operand.Sparse, operand.Direct, 16 << 20},
	{"table-float64", "table", operand.Table, operand.Float64, math.MaxInt},
}

type variant struct {
	engine
	split  bool // split_rows must rewrite its rows
	device *device
	fault  error
}

func (v *variant) Name() string { return v.name }
func (v *variant) Fault() error { return v.fault }

func (v *variant) Format() operand.Format {
	return operand.Format{Layout: v.layout, Precision: v.precision}
}
