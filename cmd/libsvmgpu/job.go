package main

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
	"time"

	"github.com/svmgpu/svmgpu/svm"
)

// request is the decoded arguments of an operation.
type request interface {
	// run returns what is to be encoded as the job's result.
	run(j *job) (any, error)
}

// A request that seems brief is begun on the caller's thread, as waking another would take a good part
// of its time. If it is not done within briefLimit, it starts again on another, so that the caller can wait
// in slices.
type briefRequest interface{ brief() bool }

const briefLimit = 20 * time.Millisecond

var operations = map[string]func() request{
	"fit":     func() request { return new(fitRequest) },
	"search":  func() request { return new(searchRequest) },
	"open":    func() request { return new(openRequest) },
	"close":   func() request { return new(closeRequest) },
	"predict": func() request { return new(predictRequest) },
	"save":    func() request { return new(saveRequest) },
	"load":    func() request { return new(loadRequest) },
	"devices": func() request { return new(devicesRequest) },
}

// status is what the caller learns of a job. Until it is done, only Progress may be set.
type status struct {
	Done     bool          `json:"done"`
	Progress *svm.Progress `json:"progress,omitempty"`
	Result   any           `json:"result,omitempty"`
	Error    *failure      `json:"error,omitempty"`
}

// job is one request under way.
type job struct {
	ctx      context.Context
	cancel   context.CancelFunc
	progress atomic.Pointer[svm.Progress]
	// pins keeps the result's arrays in place until the caller has copied them.
	pins runtime.Pinner
	// done is closed once final, the encoded status, is set.
	done  chan struct{}
	final []byte
	// allocated is the count of heap bytes at the start, and dropped those that the job let go of.
	allocated, dropped uint64
}

func start(newRequest func() request, text []byte) *job {
	j := &job{done: make(chan struct{}), cancel: func() {}, allocated: allocatedBytes()}
	var r request
	var brief bool
	err := guard(func() error {
		r = newRequest()
		if err := json.Unmarshal(text, r); err != nil {
			return err
		}
		b, ok := r.(briefRequest)
		brief = ok && b.brief()
		return nil
	})
	if err != nil {
		j.finish(err)
		return j
	}
	if brief {
		j.ctx, j.cancel = context.WithTimeout(context.Background(), briefLimit)
		err := j.run(r)
		late := err != nil && j.ctx.Err() != nil
		if j.cancel(); !late {
			j.finish(err)
			return j
		}
	}
	j.ctx, j.cancel = context.WithCancel(context.Background())
	go func() { j.finish(j.run(r)) }()
	return j
}

// run encodes the final status, if the request succeeds.
func (j *job) run(r request) error {
	return guard(func() error {
		result, err := r.run(j)
		if err == nil {
			j.final, err = json.Marshal(status{Done: true, Result: result})
		}
		return err
	})
}

func (j *job) finish(err error) {
	if err != nil {
		j.final, _ = json.Marshal(status{Done: true, Error: newFailure(err)}) // It holds only text and integers.
	}
	close(j.done)
}

// guard turns a panic, which would end the host's process, into an error.
func guard(do func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("%w: %v\n\n%s", errInternal, value, debug.Stack())
		}
	}()
	return do()
}

func (j *job) report(p svm.Progress) { j.progress.Store(&p) }

// wait returns the encoded status once the job is done, or else after the given time.
func (j *job) wait(limit time.Duration) []byte {
	select {
	case <-j.done: // Setting a timer would take a good part of a brief job's time.
		return j.final
	default:
	}
	select {
	case <-j.done:
		return j.final
	case <-time.After(limit):
	}
	text, err := json.Marshal(status{Progress: j.progress.Load()})
	if err != nil { // The gap is not finite yet.
		return []byte(`{"done":false}`)
	}
	return text
}

// largeGarbage is the bytes from which a job's memory is returned to the system at once. An idle
// Go heap would otherwise keep it for minutes.
const largeGarbage = 16 << 20

// release ends the job, and returns once it no longer reads the caller's arrays.
func (j *job) release() {
	j.cancel()
	<-j.done
	j.pins.Unpin()
	if allocatedBytes()-j.allocated+j.dropped >= largeGarbage {
		debug.FreeOSMemory()
	}
}

func allocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
