package main

import (
	"slices"

	"github.com/svmgpu/svmgpu/cpu"
	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/solver/device"
	"github.com/svmgpu/svmgpu/svm"
)

// briefProducts is the multiply-adds that the CPU does in under a millisecond.
const briefProducts = 1 << 24

// isBrief reports whether so many kernel values, between rows of so many features, are less work
// than handing them to another thread or to a GPU.
func isBrief(values float64, features int) bool {
	const productsPerValue = 60 // beside its dot product
	return values*float64(features+productsPerValue) < briefProducts
}

// isSmall reports whether all the kernel values among the rows of x are brief work.
func isSmall(x dataset.Matrix) bool {
	rows, cols := x.Dims()
	return isBrief(float64(rows)*float64(rows), cols)
}

// smallMemory is ample for a small job. Asking the system what is available would take longer than the job.
const smallMemory = 256 << 20

// smallResources returns the CPU in float64 alone. On a small job that costs no time, and the
// values then agree to the last digits with what a user works out in NumPy.
func smallResources(threads int) svm.Resources {
	all := cpu.New(cpu.Options{Threads: threads, Memory: smallMemory})
	wide := slices.DeleteFunc(slices.Clone(all.Variants()), func(v device.Variant) bool { return v.Format().Precision < operand.Float64 })
	return svm.Resources{Backend: someVariants{all, wide}, Threads: threads, Memory: smallMemory}
}

type someVariants struct {
	device.Backend
	variants []device.Variant
}

func (b someVariants) Variants() []device.Variant { return b.variants }
