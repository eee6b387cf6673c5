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

func openTimed(b *testing.B) *Backend {
	backend := open(b, Options{})
	if strings.Contains(backend.Device(), "emulated") {
		b.Skip("an emulated device has no speed")
	}
	return backend
}

func BenchmarkKernelRows(b *testing.B) {
	conformance.BenchmarkKernelRows(b, openTimed(b), 2048, 60000, 784)
}
