package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

//go:embed peers/*.py
var peerScripts embed.FS

// parseList splits a flag's value, in which "none" is the empty list.
func parseList(flag, list string, allowed ...string) ([]string, error) {
	if list == "none" {
		return nil, nil
	}
	names := strings.Split(list, ",")
	for i, name := range names {
		if !slices.Contains(allowed, name) || slices.Contains(names[:i], name) {
			return nil, fmt.Errorf("%s takes a list of %s, or none; not %q", flag, strings.Join(allowed, ", "), list)
		}
	}
	return names, nil
}

// addBackends adds the listed backends that svmgpu can use here, and notes all.
func (s *suite) addBackends(ctx context.Context, list, svmgpu string) error {
	names, err := parseList("--backends", list, "cpu", "cuda")
	if len(names) == 0 {
		return err
	}
	if svmgpu == "" {
		if svmgpu, err = findCommand(ctx, s.scratch); err != nil {
			return err
		}
	}
	type device struct{ Backend, Device, Unavailable string }
	var listing struct {
		Devices         []device
		CUDAUnavailable string `json:"cuda_unavailable"`
	}
	if _, err := runChild(ctx, &listing, svmgpu, "devices", "--json"); err != nil {
		return fmt.Errorf("svmgpu devices: %w", err)
	}
	for _, name := range names {
		d := device{Unavailable: listing.CUDAUnavailable}
		if i := slices.IndexFunc(listing.Devices, func(d device) bool { return d.Backend == name }); i >= 0 {
			d = listing.Devices[i]
		}
		switch {
		case d.Device == "" || d.Unavailable != "":
			s.note("%s: skipped: %s", name, d.Unavailable)
			continue
		case isEmulated(d.Device):
			s.note("%s: %s, so its answers are checked and its times withheld", name, d.Device)
		default:
			s.note("%s: %s", name, d.Device)
		}
		s.engines = append(s.engines, engine{name: name, program: svmgpu})
	}
	return nil
}

// findCommand looks for svmgpu beside this program and on PATH, and last builds
// it into the scratch folder.
func findCommand(ctx context.Context, scratch string) (string, error) {
	name := "svmgpu"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	if self, err := os.Executable(); err == nil {
		if beside := filepath.Join(filepath.Dir(self), name); exists(beside) {
			return beside, nil
		}
	}
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	built := filepath.Join(scratch, name)
	if _, err := runChild(ctx, nil, "go", "build", "-o", built, "github.com/svmgpu/svmgpu/cmd/svmgpu"); err != nil {
		return "", errors.New("svmgpu is not beside bench or on PATH, and cannot be built here; give --svmgpu")
	}
	return built, nil
}

// addPeers adds the listed peers that python has, and notes all.
func (s *suite) addPeers(ctx context.Context, list, python string) error {
	names, err := parseList("--peers", list, "sklearn", "intelex", "linearsvc", "linearsvc-hinge", "cuml", "thundersvm", "numpy", "cvxopt")
	if len(names) == 0 {
		return err
	}
	if err := os.CopyFS(s.scratch, peerScripts); err != nil {
		return err
	}
	for _, name := range names {
		e := engine{name: name, program: python, script: filepath.Join(s.scratch, "peers", "peer.py")}
		var description string
		if _, err := e.call(ctx, &description, "describe", nil); err != nil {
			s.note("%s: skipped (--python): %v", name, err)
			continue
		}
		s.note("%s: %s", name, description)
		s.engines = append(s.engines, e)
	}
	return nil
}
