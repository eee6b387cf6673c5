// Package cpu is the CPU backend: BLIS-style packed panels around the
// micro-kernels of package simd, with a cache of kernel rows that a batch's
// problems share. Its results do not depend on the number of threads.
package cpu

import (
	"fmt"
	"runtime"

	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/solver"
)

// Options limit the backend. The zero value suits a machine that it has to itself.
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
	variants []solver.Variant
}

// New returns a backend that uses the processor's widest instructions.
func New(options Options) *Backend {
	options.Threads = parallel.Workers(options.Threads)
	sets := simd.Available()
	b := &Backend{device: fmt.Sprintf("%s, %s, %d threads", runtime.GOARCH, sets[0].Name, options.Threads)}
	for _, isa := range sets {
		if isa.Quads != nil {
			addVariant(b, options, isa.Name+"-int8", operand.Int8, &isa.Float32, isa.Quads, quads)
		}
		addVariant(b, options, isa.Name+"-int16", operand.Int8, &isa.Float32, isa.Pairs, pairs)
	}
	for _, isa := range sets {
		addVariant(b, options, isa.Name+"-float32", operand.Float32, &isa.Float32, isa.Float32.Product, floats)
	}
	for _, isa := range sets {
		addVariant(b, options, isa.Name+"-float64", operand.Float64, &isa.Float64, isa.Float64.Product, floats)
	}
	for _, isa := range sets {
		addVariant(b, options, isa.Name+"-float64-direct", operand.Direct, &isa.Float64, isa.Float64.Distance, floats)
	}
	return b
}

// Name returns "cpu".
func (*Backend) Name() string { return "cpu" }

// Device returns the architecture, the instruction set and the thread count.
func (b *Backend) Device() string { return b.device }

// Variants implements [solver.Backend].
func (b *Backend) Variants() []solver.Variant { return b.variants }

// variant is one product on one instruction set, with kernel values of type T.
type variant[T simd.Float] struct {
	Options
	*simd.Kernels[T]
	name      string
	precision operand.Precision
	multiply  simd.Product[T]
	format    format
}

func addVariant[T simd.Float](b *Backend, options Options, name string, precision operand.Precision,
	kernels *simd.Kernels[T], multiply simd.Product[T], f format,
) {
	b.variants = append(b.variants, &variant[T]{options, kernels, name, precision, multiply, f})
}

func (v *variant[T]) Name() string                 { return v.name }
func (v *variant[T]) Precision() operand.Precision { return v.precision }
func (v *variant[T]) Fault() error                 { return nil }

func ceilDiv(n, unit int) int { return (n + unit - 1) / unit }
func roundUp(n, unit int) int { return ceilDiv(n, unit) * unit }

// resize returns a slice of n elements with any contents, reusing s if it can.
func resize[E any](s []E, n int) []E {
	if n > cap(s) {
		return make([]E, n, n+n/4)
	}
	return s[:n]
}
