//go:build cuda

package gpu

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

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

func TestConformance(t *testing.T) {
	backend := open(t, Options{})
	require.Len(t, backend.TeamChecks(), 2)
	for _, check := range backend.TeamChecks() {
		require.NoError(t, check.Err) // or the suite's teams would be single blocks
	}
	conformance.Run(t, backend)
}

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
