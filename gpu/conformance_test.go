//go:build cuda

package gpu

import (
	"strings"
	"testing"

	"github.com/svmgpu/svmgpu/internal/conformance"
)

func open(t testing.TB, options Options) *Backend {
	t.Helper()
	backend, err := Open(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := backend.Close(); err != nil {
			t.Error(err)
		}
	})
	return backend
}

func TestConformance(t *testing.T) { conformance.Run(t, open(t, Options{})) }

func BenchmarkKernelRows(b *testing.B) {
	backend := open(b, Options{})
	if strings.Contains(backend.Device(), "emulated") {
		b.Skip("an emulated device has no speed")
	}
	conformance.BenchmarkKernelRows(b, backend, 2048, 60000, 784)
}
