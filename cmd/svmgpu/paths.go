package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"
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

// refuseOverwrite reports an output that is one of the inputs under any name, or
// the labels beside an input of IDX images.
func refuseOverwrite(flag, output string, inputs ...string) error {
	target, err := os.Stat(output)
	if err != nil {
		return nil //nolint:nilerr // What cannot be seen is not an input.
	}
	for _, input := range inputs {
		paths := []string{input}
		if strings.Contains(filepath.Base(input), "idx3") && strings.Contains(target.Name(), "idx1") {
			paths = append(paths, filepath.Join(filepath.Dir(input), target.Name()))
		}
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil && os.SameFile(info, target) {
				return usagef("%s %s would overwrite the input file %s", flag, output, path)
			}
		}
	}
	return nil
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
