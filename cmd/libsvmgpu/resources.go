package main

import (
	"sync"

	"github.com/svmgpu/svmgpu/backend"
	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

// resources says where a job may run.
type resources struct {
	Backend backend.Kind `json:"backend"`
	Threads int          `json:"threads"`
}

// pools last as long as the process, so that a GPU starts once.
var pools = struct {
	sync.Mutex
	open map[resources]*backend.Pool
}{open: map[resources]*backend.Pool{}}

func (r resources) pool() (pool *backend.Pool, err error) {
	pools.Lock()
	defer pools.Unlock()
	if pool = pools.open[r]; pool == nil {
		if pool, err = backend.Open(backend.Options{Kind: r.Backend, Threads: r.Threads}); err == nil {
			pools.open[r] = pool
		}
	}
	return pool, err
}

// placed tells where a job ran.
type placed struct {
	Backend backend.Kind `json:"backend"`
	// Notes tell why a GPU was passed over.
	Notes []string `json:"notes,omitempty"`
}

// forFit gives the options their resources for training on a set so many times.
func (r resources) forFit(o *svm.Options, set *dataset.Set, fits int) (placed, error) {
	where := placed{Backend: backend.CPU}
	if r.Backend != backend.CUDA && isSmall(set.X) {
		if rows, cols := set.X.Dims(); isBrief(float64(fits*rows*rows), cols) {
			r.Threads = 1
		}
		small := smallResources(r.Threads)
		o.Backend, o.Threads, o.Memory = small.Backend, small.Threads, small.Memory
		if o.Loss == svm.Hinge && o.InterceptScale == 0 && !o.NoIntercept {
			o.Solver = svm.SMO // so that the linear kernel gives the digits of the same kernel precomputed
		}
		return where, nil
	}
	// Choosing a backend reads the matrix. Only a sparse one can send that out of range.
	if sparse, ok := set.X.(*dataset.Sparse); ok {
		if err := dataset.Validate(sparse, r.Threads); err != nil {
			return where, err
		}
	}
	pool, err := r.pool()
	if err != nil {
		return where, err
	}
	chosen, warnings := pool.ForFit(set, *o, fits)
	if o.Backend, o.Threads = chosen, r.Threads; chosen != nil {
		where.Backend = backend.CUDA
	}
	for _, w := range warnings {
		where.Notes = append(where.Notes, spellErrors(w.Err)...)
	}
	return where, nil
}
