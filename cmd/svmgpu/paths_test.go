package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestADashIsNoOutput(t *testing.T) {
	inFolder(t, files{"pets.csv": pets})
	succeeds(t, "fit --model m pets.csv")
	for _, line := range []string{"fit --model - pets.csv", "predict --model m --output - pets.csv", "export --output - m"} {
		svmgpu(t, line).failed(t, statusWrongCall, "only for standard input")
	}
	require.NoFileExists(t, "-")
}

func TestTheFileOnStandardInputIsNotOverwritten(t *testing.T) {
	inFolder(t, files{"pets.csv": pets})
	file, err := os.Open("pets.csv")
	require.NoError(t, err)
	original := os.Stdin
	os.Stdin = file
	t.Cleanup(func() {
		os.Stdin = original
		require.NoError(t, file.Close())
	})
	svmgpu(t, "fit --model pets.csv -").failed(t, statusWrongCall, "would overwrite")
}
