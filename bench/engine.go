package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

//go:embed peer.py
var peerScript string

// engine is a backend of svmgpu, or a peer. Both take the flags of svmgpu fit.
type engine struct {
	name    string
	isPeer  bool
	program string
	args    []string
}

// measure runs a located workload once, in a process of its own.
func (e engine) measure(ctx context.Context, w workload) (*measurement, error) {
	args := slices.Clone(e.args)
	for _, flag := range slices.Sorted(maps.Keys(w.flags)) {
		args = append(args, "--"+flag+"="+w.flags[flag])
	}
	m := new(measurement)
	var err error
	if m.PeakBytes, err = runChild(ctx, m, e.program, append(args, "--test="+w.Test, w.Train)...); err != nil {
		return nil, err
	}
	if isEmulated(m.Device) {
		m.times, m.PeakBytes = times{}, 0
	}
	return m, nil
}

func isEmulated(device string) bool { return strings.Contains(strings.ToLower(device), "emulated") }

// parseList splits a flag's value, in which "none" is the empty list.
func parseList(flag, list string, allowed ...string) ([]string, error) {
	if list == "none" {
		return nil, nil
	}
	names := strings.Split(list, ",")
	for i, name := range names {
		if !slices.Contains(allowed, name) || slices.Contains(names[:i], name) {
			return nil, fmt.Errorf("%s takes a list of %s, or none; not %q", flag, strings.Join(allowed, " and "), list)
		}
	}
	return names, nil
}

// addBackends adds the listed backends that svmgpu can use here, and notes all.
func (s *suite) addBackends(ctx context.Context, list, svmgpu, scratch string) error {
	names, err := parseList("--backends", list, "cpu", "cuda")
	if len(names) == 0 {
		return err
	}
	if svmgpu == "" {
		if svmgpu, err = findCommand(ctx, scratch); err != nil {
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
		s.engines = append(s.engines, engine{name: name, program: svmgpu, args: []string{"fit", "--json", "--backend=" + name}})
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
	names, err := parseList("--peers", list, "sklearn", "intelex")
	for _, name := range names {
		e := engine{name: name, isPeer: true, program: python, args: []string{"-c", peerScript, "--peer=" + name}}
		var description string
		if _, err := runChild(ctx, &description, python, append(slices.Clone(e.args), "--describe")...); err != nil {
			s.note("%s: skipped (--python): %v", name, err)
			continue
		}
		s.note("%s: %s", name, description)
		s.engines = append(s.engines, e)
	}
	return err
}
