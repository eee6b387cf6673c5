// Package cpu is the CPU backend: BLIS-style packed panels around the
// micro-kernels of package simd, with a cache of kernel rows, or a Gram matrix, that
// a batch's problems share. Its results do not depend on the number of threads.
package cpu

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/solver/device"
)

// Options limit the backend. The zero value suits a machine with no other heavy work.
type Options struct {
	// Threads is the most goroutines at work in one call; zero means every core.
	Threads int
	// Memory is the bytes that a fit may hold beside the caller's data; zero means
	// half of what is available.
	Memory int64
}

// Backend computes on the host. It is safe for concurrent use.
type Backend struct {
	device   string
	threads  int
	memory   int64
	variants []device.Variant
}

// New returns a backend that uses the processor's widest instructions.
func New(options Options) *Backend {
	options.Threads = parallel.Workers(options.Threads)
	sets := simd.Available()
	b := &Backend{threads: options.Threads, memory: options.Memory, device: fmt.Sprintf("%s, %s, %d threads", runtime.GOARCH, sets[0].Name, options.Threads)}
	for _, isa := range sets {
		dense := func(p operand.Precision) operand.Format { return operand.Format{Precision: p} }
		single, double := &isa.Float32, &isa.Float64
		if isa.Int8 != nil {
			addVariant(b, options, isa.Name+"-int8", dense(operand.Int8), single, isa.Int8, int8s)
		}
		addVariant(b, options, isa.Name+"-int16", dense(operand.Int8), single, isa.Int16, int16s)
		addVariant(b, options, isa.Name+"-float32", dense(operand.Float32), single, single.Product, reals)
		addVariant(b, options, isa.Name+"-float64", dense(operand.Float64), double, double.Product, reals)
		addVariant(b, options, isa.Name+"-float64-direct", dense(operand.Direct), double, double.Distance, reals)
	}
	// The other layouts need no dense product, and have variants only for the best instruction set.
	sparse := func(p operand.Precision) operand.Format { return operand.Format{Layout: operand.Sparse, Precision: p} }
	single, double := &sets[0].Float32, &sets[0].Float64
	addVariant(b, options, "sparse-float32", sparse(operand.Float32), single, nil, reals)
	addVariant(b, options, "sparse-float64", sparse(operand.Float64), double, nil, reals)
	addVariant(b, options, "sparse-float64-direct", sparse(operand.Direct), double, nil, reals)
	addVariant(b, options, "table-float64", operand.Format{Layout: operand.Table, Precision: operand.Float64}, double, nil, reals)
	slices.SortStableFunc(b.variants, func(a, b device.Variant) int {
		return cmp.Or(cmp.Compare(a.Format().Layout, b.Format().Layout), cmp.Compare(a.Format().Precision, b.Format().Precision))
	})
	return b
}

// Name returns "cpu".
func (*Backend) Name() string { return "cpu" }

// Device returns the architecture, the instruction set and the thread count.
func (b *Backend) Device() string { return b.device }

// Variants implements [device.Backend].
func (b *Backend) Variants() []device.Variant { return b.variants }

// MaxSparseDensity implements [device.Backend].
func (*Backend) MaxSparseDensity() float64 { return 1.0 / 32 }

// HostBudget implements [device.Backend].
func (b *Backend) HostBudget() int64 { return b.memory }

// Multiplier implements [device.Backend].
func (b *Backend) Multiplier(_ context.Context, x dataset.Matrix) (device.Multiplier, error) {
	return device.HostMultiplier{Threads: b.threads, X: x}, nil
}

// variant is one arithmetic on one instruction set, with kernel values of type T.
type variant[T simd.Float] struct {
	Options
	*simd.Kernels[T]
	name     string
	format   operand.Format
	multiply simd.Product[T] // for the dense layout
	packing  packing
}

func addVariant[T simd.Float](b *Backend, options Options, name string, format operand.Format,
	kernels *simd.Kernels[T], multiply simd.Product[T], p packing,
) {
	b.variants = append(b.variants, &variant[T]{options, kernels, name, format, multiply, p})
}

func (v *variant[T]) Name() string           { return v.name }
func (v *variant[T]) Format() operand.Format { return v.format }
func (v *variant[T]) Fault() error           { return nil }

// resize returns a slice of n elements with any contents, reusing s if it can.
func resize[E any](s []E, n int) []E {
	if n > cap(s) {
		return make([]E, n, n+n/4)
	}
	return s[:n]
}
