//go:build cuda

package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"gorgonia.org/cu"

	"github.com/svmgpu/svmgpu/cuda"
	"github.com/svmgpu/svmgpu/internal/driver"
)

// card is a GPU's primary context, with the kernels loaded. All work goes in order to
// one stream, which neither waits for nor holds up the context's other users.
type card struct {
	Options
	info    Info
	handle  cu.Device
	context cu.CUContext
	teams   map[string]*teamKernel // by the type of the values

	mutex     sync.Mutex // held by whoever is calling the driver
	closed    bool
	stream    cu.Stream
	module    cu.Module
	functions map[string]cu.Function
	staging   staging
	events    []cu.Event // for timing the stages
	pool      pool
}

func openCard(info Info, options Options) (*card, error) {
	d := &card{Options: options, info: info, functions: map[string]cu.Function{}, teams: map[string]*teamKernel{"float32": {}, "float64": {}}}
	var err error
	if d.handle, err = cu.GetDevice(info.Index); err == nil {
		d.context, err = d.handle.RetainPrimaryCtx()
	}
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", info.Name, driver.Explain(err))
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
		d.stream, err = cu.MakeStream(cu.NonBlocking)
		c.check("creating a stream", err)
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
		"combine_float32", "combine_float64", "split_rows", "split_weights", "scan_variables", "pick_set", "commit_set",
		"store_gram32", "sum_gram32", "store_gram64", "sum_gram64", "multiply_bytes", "multiply_float32", "multiply_float64",
	}
	for _, e := range engines {
		names = append(names, "store_"+e.suffix, "sum_"+e.suffix)
	}
	return names
}

var errClosed = errors.New("the GPU backend is closed")

func (d *card) close() error {
	c := d.newClient()
	err := c.do(func() {
		d.closed = true
		errs := []error{d.pool.freeAll(d.stream), d.staging.free()}
		for i := range d.events {
			errs = append(errs, cu.DestroyEvent(&d.events[i]))
		}
		if d.stream != cu.NoStream {
			errs = append(errs, d.stream.Destroy())
		}
		if d.module != (cu.Module{}) {
			errs = append(errs, d.module.Unload())
		}
		c.check("closing", cmp.Or(errs...))
	})
	if errors.Is(err, errClosed) {
		return nil
	}
	return cmp.Or(err, driver.Explain(d.handle.ReleasePrimaryCtx()))
}

// do runs calls with the card locked and its context current, and returns the first failure. After a
// failure, the client's methods do nothing until do returns. It restores the thread's earlier context.
func (c *client) do(calls func()) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.closed {
		return errClosed
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	c.err, c.laps = nil, c.laps[:0]
	if c.check("selecting the device", cu.PushCurrentCtx(c.context)) {
		defer cu.PopCurrentCtx() //nolint:errcheck // It fails only if nothing was pushed.
		calls()
	}
	return c.err
}

// check records a driver call's failure, and reports whether all is still well.
func (c *client) check(action string, err error) bool {
	if err != nil {
		c.fail(fmt.Errorf("CUDA error while %s on %s: %w", action, c.info.Name, driver.Explain(err)))
	}
	return c.err == nil
}

func (c *client) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}
