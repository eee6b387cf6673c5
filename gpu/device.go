//go:build cuda

package gpu

import (
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"gorgonia.org/cu"

	"github.com/svmgpu/svmgpu/cuda"
	"github.com/svmgpu/svmgpu/internal/driver"
)

// device is a GPU's primary context, with the kernels loaded. All work goes to the
// default stream, in order.
type device struct {
	Options
	info    Info
	handle  cu.Device
	context cu.CUContext
	// multiprocessors are those that the context may use.
	multiprocessors int
	// teamWorks says for each type of value whether its team kernel passed its check.
	teamWorks map[string]bool

	mutex     sync.Mutex // held by whoever is calling the driver
	closed    bool
	module    cu.Module
	functions map[string]cu.Function
	staging   staging
	events    []cu.Event // for stopwatches
	pool      pool
}

func openDevice(info Info, options Options) (*device, error) {
	d := &device{Options: options, info: info, functions: map[string]cu.Function{}, teamWorks: map[string]bool{}}
	var err error
	if d.handle, err = cu.GetDevice(info.Index); err == nil {
		d.context, err = d.handle.RetainPrimaryCtx()
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", info.Name, err)
	}
	c := d.newClient()
	err = c.do(func() {
		if d.module, err = cu.LoadData(cuda.Image); !c.check("loading the kernels", err) {
			return
		}
		// The driver loads a kernel's code when it is first looked up.
		for _, name := range kernelNames() {
			d.functions[name], err = d.module.Function(name)
			c.check("loading "+name, err)
		}
		d.multiprocessors, err = d.handle.Attribute(cu.MultiprocessorCount)
		c.check("counting multiprocessors", err)
		c.openStaging()
		c.measureFreeMemory()
	})
	if err != nil {
		return nil, errors.Join(err, d.close())
	}
	return d, nil
}

func kernelNames() []string {
	names := []string{
		"smo_float32", "smo_float64", "team_float32", "team_float64", "descend_float32", "descend_float64",
		"combine_float32", "combine_float64", "split_rows", "scan_variables", "pick_set",
	}
	for _, e := range engines {
		names = append(names, "store_"+e.suffix, "sum_"+e.suffix)
	}
	return names
}

var errClosed = errors.New("the GPU backend is closed")

func (d *device) close() error {
	c := d.newClient()
	err := c.do(func() {
		d.closed = true
		errs := []error{d.pool.freeAll(), d.staging.free()}
		for i := range d.events {
			errs = append(errs, cu.DestroyEvent(&d.events[i]))
		}
		if d.module != (cu.Module{}) {
			errs = append(errs, d.module.Unload())
		}
		for _, err := range append(errs, d.handle.ReleasePrimaryCtx()) {
			c.check("closing", err)
		}
	})
	if errors.Is(err, errClosed) {
		return nil
	}
	return err
}

// do runs calls with the device to itself and its context current, and returns the
// first failure among them. After one, the client's methods do nothing.
func (c *client) do(calls func()) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.closed {
		return errClosed
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	c.err, c.laps = nil, c.laps[:0]
	if c.check("selecting the device", cu.SetCurrentContext(c.context)) {
		calls()
	}
	return c.err
}

// check records a driver call's failure, and reports whether all is still well.
func (c *client) check(action string, err error) bool {
	if err != nil {
		c.fail(fmt.Errorf("CUDA error while %s on %s: %w (the cpu backend needs no GPU)", action, c.info.Name, err))
	}
	return c.err == nil
}

func (c *client) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

type grid struct{ x, y, z int }

// maxGrid limits y and z.
const maxGrid = 1<<16 - 1

// launch starts a kernel. Its arguments are device addresses or integers.
func (c *client) launch(name string, blocks grid, threads int, arguments ...cu.DevicePtr) {
	c.start(name, arguments, func(kernel cu.Function, slots []unsafe.Pointer) error {
		return kernel.Launch(blocks.x, max(1, blocks.y), max(1, blocks.z), threads, 1, 1, 0, cu.NoStream, slots)
	})
}

// launchCooperative starts a kernel whose blocks wait for each other.
func (c *client) launchCooperative(name string, blocks, threads int, arguments ...cu.DevicePtr) {
	c.start(name, arguments, func(kernel cu.Function, slots []unsafe.Pointer) error {
		return driver.LaunchCooperative(kernel, blocks, threads, slots)
	})
}

func (c *client) start(name string, arguments []cu.DevicePtr, launch func(cu.Function, []unsafe.Pointer) error) {
	if c.err != nil {
		return
	}
	slots := make([]unsafe.Pointer, len(arguments))
	for i := range arguments {
		slots[i] = unsafe.Pointer(&arguments[i])
	}
	c.work.Launches++
	c.check("launching "+name, launch(c.functions[name], slots))
}

func ceilDiv(n, unit int) int { return (n + unit - 1) / unit }
func roundUp(n, unit int) int { return ceilDiv(n, unit) * unit }
