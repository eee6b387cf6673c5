package cpu

import (
	"testing"

	"github.com/svmgpu/svmgpu/internal/conformance"
)

func TestConformance(t *testing.T) { conformance.Run(t, New(Options{Threads: 3})) }

func BenchmarkKernelRows(b *testing.B) {
	conformance.BenchmarkKernelRows(b, New(Options{}), 768, 12000, 784)
}
