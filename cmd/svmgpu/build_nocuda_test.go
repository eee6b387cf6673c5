//go:build !cuda

package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestBuildWithoutCUDA(t *testing.T) {
	inFolder(t, files{"pets": pets})
	require.NotContains(t, succeeds(t, "fit pets").stderr, "CPU")
	svmgpu(t, "fit pets --backend cuda").failed(t, statusFailed, "no CUDA support")
	svmgpu(t, "fit pets --device-memory 1GiB").failed(t, statusWrongCall, "does not apply")
	require.Contains(t, object(t, "devices")["cuda_unavailable"], "no CUDA support")
}
