//go:build cuda

package gpu

import (
	"context"
	"errors"
	"fmt"

	"gorgonia.org/cu"

	"github.com/svmgpu/svmgpu/internal/driver"
	"github.com/svmgpu/svmgpu/solver"
)

// Backend is an open GPU. It is safe for concurrent use.
type Backend struct {
	device     *device
	variants   []solver.Variant
	teamChecks []solver.Check
}

// Devices starts the driver and lists the GPUs.
func Devices() ([]Info, error) {
	if err := driver.Start(); err != nil {
		return nil, err
	}
	count, err := cu.NumDevices()
	if err != nil {
		return nil, fmt.Errorf("counting GPUs: %w", err)
	}
	infos := make([]Info, count)
	for i := range infos {
		if infos[i], err = describe(i); err != nil {
			return nil, fmt.Errorf("querying GPU %d: %w", i, err)
		}
	}
	return infos, nil
}

func describe(index int) (Info, error) {
	handle, err := cu.GetDevice(index)
	if err != nil {
		return Info{}, err
	}
	info := Info{Index: index}
	var errs [4]error
	info.Name, errs[0] = handle.Name()
	info.Major, errs[1] = handle.Attribute(cu.ComputeCapabilityMajor)
	info.Minor, errs[2] = handle.Attribute(cu.ComputeCapabilityMinor)
	info.Memory, errs[3] = handle.TotalMem()
	return info, errors.Join(errs[:]...)
}

// Open starts a GPU, which takes a good part of a second. It checks each kernel
// variant against the host, and one that disagrees is never used.
func Open(options Options) (*Backend, error) {
	infos, err := Devices()
	if err != nil {
		return nil, err
	}
	if options.Device < 0 || options.Device >= len(infos) {
		return nil, fmt.Errorf("there is no GPU %d: the driver finds %d, numbered from 0", options.Device, len(infos))
	}
	info := infos[options.Device]
	if 10*info.Major+info.Minor < 75 {
		return nil, fmt.Errorf("%s has compute capability %d.%d, and 7.5 is needed", info.Name, info.Major, info.Minor)
	}
	// Cards newer than the machine code need a driver that can compile the PTX.
	if info.Major > 9 && cu.Version() < 12090 {
		return nil, fmt.Errorf("the NVIDIA driver is too old: %s needs one for CUDA 12.9", info.Name)
	}
	limit := options.Memory
	options.Memory = 0 // the checks need little, but a limit must not fail them
	d, err := openDevice(info, options)
	if err != nil {
		return nil, err
	}
	b := &Backend{device: d}
	var fault error
	working := false
	for _, e := range engines {
		v := &variant{engine: e, split: e.suffix == "split", device: d}
		v.fault = solver.CheckVariant(context.Background(), v).Err
		b.variants = append(b.variants, v)
		fault, working = v.fault, working || v.fault == nil
	}
	if !working {
		return nil, errors.Join(fmt.Errorf("no kernel works on %s: %w", info.Name, fault), b.Close())
	}
	if err := b.checkTeams(); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	d.Memory = limit
	return b, nil
}

// Name returns "cuda".
func (*Backend) Name() string { return "cuda" }

// Device returns the GPU's name.
func (b *Backend) Device() string { return b.device.info.Name }

// Variants implements [solver.Backend].
func (b *Backend) Variants() []solver.Variant { return b.variants }

// MaxSparseDensity implements [solver.Backend]. Tensor cores make zeros cheap.
func (*Backend) MaxSparseDensity() float64 { return 1.0 / 150 }

// HostBudget implements [solver.Backend].
func (b *Backend) HostBudget() int64 { return b.device.HostMemory }

// Close frees everything on the GPU. Later use of the backend is an error.
func (b *Backend) Close() error { return b.device.close() }
