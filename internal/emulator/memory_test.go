//go:build cuda && emulator

package emulator_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"gorgonia.org/cu"

	"github.com/svmgpu/svmgpu/internal/driver"
)

func TestNewMemoryIsPoisoned(t *testing.T) {
	d := open(t, 0)
	p := d.alloc(8)
	if single, double := download[float32](d, p, 1)[0], download[float64](d, p, 1)[0]; !isNaN(single) || !math.IsNaN(double) {
		t.Errorf("got %v and %v, want NaNs", single, double)
	}
}

func TestMemoryRunsOut(t *testing.T) {
	t.Setenv("SVMGPU_EMULATOR_MEMORY", "2KiB")
	d := open(t, 0)
	p := d.alloc(2000)
	if free, total, err := cu.MemInfo(); free != 48 || total != 2048 {
		t.Errorf("%d of %d bytes free, %v; want 48 of 2048", free, total, err)
	}
	if _, err := cu.MemAlloc(49); !errors.Is(err, cu.OutOfMemory) {
		t.Errorf("got %v, want OutOfMemory", err)
	}
	d.check(cu.MemFree(p))
	d.alloc(2048)
}

func (d device) stream(flags cu.StreamFlags) cu.Stream {
	stream, err := cu.MakeStream(flags)
	d.check(err)
	return stream
}

func TestPinnedCopiesWaitForSynchronisation(t *testing.T) {
	d := open(t, 0)
	stream, p := d.stream(cu.NonBlocking), d.alloc(2)
	pageable := []byte{1}
	pinned, err := driver.AllocPinned(3)
	d.check(err)
	copy(pinned, []byte{1, 0, 0})

	host, _ := memoryOf(pageable)
	d.check(cu.MemcpyHtoDAsync(p, host, 1, stream))
	host, _ = memoryOf(pinned)
	d.check(cu.MemcpyHtoDAsync(p+1, host, 1, stream))
	host, _ = memoryOf(pinned[1:])
	d.check(cu.MemcpyDtoHAsync(host, p, 2, stream))
	pageable[0], pinned[0] = 2, 2 // too early for the pinned byte only

	if got := string(pinned[1:]); got != "\x00\x00" {
		t.Errorf("%q arrived before the wait", got)
	}
	d.check(stream.Synchronize())
	if got := string(pinned[1:]); got != "\x01\x02" {
		t.Errorf("got %q, want bytes 1 and 2", got)
	}
	d.check(driver.FreePinned(pinned))
}

func TestOnlyAwaitedStreamsRun(t *testing.T) {
	d := open(t, 0)
	p := upload(d, []int32{0, 0, 0})
	d.check(cu.Synchronize())
	blocking, free := d.stream(cu.DefaultStream), d.stream(cu.NonBlocking)
	event, err := cu.MakeEvent(cu.DefaultEvent)
	d.check(err)

	d.check(cu.MemsetD32Async(p, 1, 1, blocking))
	d.check(cu.MemsetD32Async(p+4, 2, 1, free))
	d.check(event.Record(free))
	d.check(cu.MemsetD32Async(p+8, 3, 1, free))
	expect(d, p, []int32{1, 0, 0})
	d.check(blocking.Wait(event, 0))
	expect(d, p, []int32{1, 2, 0})
	_, err = event.Elapsed(event)
	d.check(err)
	d.check(cu.Synchronize())
	expect(d, p, []int32{1, 2, 3})
}

func TestDevicesOnSeveralThreads(t *testing.T) {
	t.Setenv("SVMGPU_EMULATOR_DEVICES", "3")
	done := make(chan bool)
	for id := range cu.Device(3) {
		go func() {
			done <- t.Run(fmt.Sprint(id), func(t *testing.T) {
				d := open(t, id)
				for range 200 {
					out := d.alloc(64 * 4)
					d.check(d.run("mirror_blocks", 64, out, 1))
					expect(d, out, tabulate(64, func(i int) float32 { return float32(63 - i) }))
					d.check(cu.MemFree(out))
				}
			})
		}()
	}
	for range 3 {
		<-done
	}
}
