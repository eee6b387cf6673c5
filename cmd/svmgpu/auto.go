package main

import (
	"math"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/parallel"
)

// The constants by which --backend auto decides whether a job repays the GPU's start.
const (
	gpuStartSeconds = 0.25
	// productsPerSecond is the multiply-adds that one CPU thread does in a second.
	productsPerSecond = 70e9
	// threadScaling is the power of the thread count by which that rate grows.
	threadScaling = 0.7
	// productsPerValue is what a kernel value costs beside its dot product.
	productsPerValue = 60
	// gramShare is the part of all the kernel values that a two-class fit computes.
	gramShare = 0.2
)

// fitValues estimates how many kernel values a fit computes.
func fitValues(rows, classes int) float64 {
	return gramShare * math.Sqrt(2/float64(max(2, classes))) * float64(rows) * float64(rows)
}

// cpuSeconds estimates the CPU's time for so many kernel values between rows like x's.
func cpuSeconds(values float64, x dataset.Matrix, threads int) float64 {
	rows, features := x.Dims()
	if sparse, ok := x.(*dataset.Sparse); ok {
		const productsPerNonZero = 16 // of the dense ones that take as long
		features = min(features, productsPerNonZero*len(sparse.Value)/max(1, rows))
	}
	return values * float64(features+productsPerValue) / (productsPerSecond * math.Pow(float64(parallel.Workers(threads)), threadScaling))
}
