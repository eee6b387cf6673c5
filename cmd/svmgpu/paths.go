package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/svmgpu/svmgpu/dataset"
)

// outputFile returns the path at which to replace a flag's file, or "" if the flag
// was not given. It fails now for what would fail after a long job.
func outputFile(c *cli.Context, flag string, inputs ...string) (string, error) {
	if !c.IsSet(flag) {
		return "", nil
	}
	if err := refuseOverwrite("--"+flag, c.String(flag), inputs...); err != nil {
		return "", err
	}
	path, err := replaceableFile(c.String(flag))
	if err != nil {
		return "", fmt.Errorf("cannot save the %s in %s: %w", flag, c.String(flag), err)
	}
	return path, nil
}

// refuseOverwrite reports an output that is one of a command's other files under any
// name, or the labels beside one. It also refuses "-", which would make a file.
func refuseOverwrite(flag, output string, others ...string) error {
	if output == "-" {
		return usagef("%s takes a file's name, and - is only for standard input", flag)
	}
	for _, other := range others {
		for _, path := range []string{other, dataset.LabelsFile(other)} {
			if output != "" && path != "" && sameFile(output, path) {
				return usagef("%s %s would overwrite the file %s", flag, output, path)
			}
		}
	}
	return nil
}

// sameFile holds for equal paths even before their file exists. other may be "-".
func sameFile(output, other string) bool {
	first, errA := os.Stat(output)
	second, errB := os.Stat(other)
	if other == dataset.StandardInput {
		second, errB = os.Stdin.Stat()
		return errA == nil && errB == nil && first.Mode().IsRegular() && os.SameFile(first, second)
	}
	return filepath.Clean(output) == filepath.Clean(other) || errA == nil && errB == nil && os.SameFile(first, second)
}

// replaceableFile follows path's links, and checks that a new file can be renamed
// into its place, without touching what is there.
func replaceableFile(path string) (string, error) {
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return "", errors.New("it is not a regular file")
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return "", err
		}
	}
	probe, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path))
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return "", pathErr.Err // The probe's name would only puzzle.
	} else if err != nil {
		return "", err
	}
	return path, cmp.Or(probe.Close(), os.Remove(probe.Name()))
}
