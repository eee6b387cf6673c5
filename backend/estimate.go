package backend

import (
	"math"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/gpu"
	"github.com/svmgpu/svmgpu/internal/parallel"
	"github.com/svmgpu/svmgpu/svm"
)

// The constants by which Auto decides whether a job repays the GPU's start. They are rough fits to
// the times in docs/performance.md.
const (
	// gpuStartSeconds is the time to start the driver and load the kernels.
	gpuStartSeconds = 0.25
	// productsPerSecond is the multiply-adds that one CPU thread does in a second.
	productsPerSecond = 70e9
	// threadScaling is the power of the thread count by which that rate grows.
	threadScaling = 0.7
	// productsPerValue is what a kernel value costs beside its dot product.
	productsPerValue = 60
	// float64Slowdown is how many times longer the CPU takes over rows that need float64.
	float64Slowdown = 4
	// tensorSpeedup is the least that tensor cores gain over a GPU's other units.
	tensorSpeedup = 2
	// gramShare is the part of all the kernel values that a two-class fit computes.
	gramShare = 0.2
)

// workload is about what a job computes.
type workload struct {
	values   float64        // of the kernel
	x        dataset.Matrix // between rows like these
	float64s bool           // which probably need float64
}

func fitWorkload(set *dataset.Set, o svm.Options, fits int) workload {
	rows, _ := set.X.Dims()
	classes := 2
	if o.Type.IsClassifier() {
		classes = max(classes, len(set.Labels.Names))
	}
	if o.Multiclass == svm.OneVsRest {
		fits, classes = fits*classes/2, 2
	}
	if o.Probability {
		fits++
	}
	if o.Kernel == svm.Linear && (o.Type == svm.CSVC || o.Type == svm.EpsilonSVR) && (o.Solver == svm.Auto || o.Solver == svm.LinearSolver) {
		return workload{x: set.X} // Most of the linear solver's work is on the host.
	}
	values := gramShare * math.Sqrt(2/float64(classes)) * float64(rows) * float64(rows)
	return workload{float64(fits) * values, set.X, svm.ScalingHint(set.X, o) != nil}
}

func predictWorkload(model *svm.Model, x dataset.Matrix) workload {
	rows, _ := x.Dims()
	vectors, _ := model.SupportVectors().Dims()
	if model.Options().Kernel == svm.Linear { // It has weights, unless they outnumber the vectors.
		vectors = min(vectors, len(model.Intercepts()))
	}
	return workload{values: float64(rows) * float64(vectors), x: x}
}

// againstGPU returns why the job is better left on the CPU, or "". Only a job that could repay it
// starts the driver.
func (w workload) againstGPU(o Options) string {
	onCPU := w.cpuSeconds(o.Threads)
	if onCPU < gpuStartSeconds {
		return "the job is too small to repay starting a GPU"
	}
	cards, _ := gpu.Devices() // Opening reports a card that is missing.
	if first := o.Devices[0]; first < len(cards) && w.gpuSeconds(cards[first]) > onCPU {
		return cards[first].Name + " would probably take longer over this job"
	}
	return ""
}

func (w workload) products() float64 {
	rows, features := w.x.Dims()
	if sparse, ok := w.x.(*dataset.Sparse); ok {
		const productsPerNonZero = 16 // of the dense ones that take as long
		features = min(features, productsPerNonZero*len(sparse.Value)/max(1, rows))
	}
	return w.values * float64(features+productsPerValue)
}

func (w workload) cpuSeconds(threads int) float64 {
	seconds := w.products() / (productsPerSecond * math.Pow(float64(parallel.Workers(threads)), threadScaling))
	if w.float64s {
		seconds *= float64Slowdown
	}
	return seconds
}

// gpuSeconds includes the card's start.
func (w workload) gpuSeconds(card gpu.Info) float64 {
	rate := card.MultiplyAdds(w.float64s)
	if card.TensorCores() && !w.float64s {
		rate *= tensorSpeedup
	}
	return gpuStartSeconds + w.products()/rate
}
