package cpu

import (
	"github.com/svmgpu/svmgpu/internal/view"
	"github.com/svmgpu/svmgpu/solver"
)

// A larger working set costs more in its tile than it saves in rounds, and more
// newcomers bring in rows that do not stay support vectors.
const maxWorkingSet, minFresh = 4096, 256

// shares divides the memory that the packed rows leave. None of it depends on the
// thread count but the number of tiles, which does not affect a result.
type shares struct {
	limits solver.WorkingSet
	tiles  int   // how many working sets may be solved at once
	states int64 // for the problems of a wave
	saved  int64 // for the tiles that they keep between rounds
	cache  int64
}

func (v *variant[T]) divide(room int64) shares {
	size := maxWorkingSet
	for size > 64 && v.tileBytes(size) > room/8 {
		size /= 2
	}
	return shares{
		limits: solver.WorkingSet{Size: size, Fresh: min(minFresh, size/4)},
		tiles:  int(max(1, room/8/v.tileBytes(size))),
		states: room / 4,
		saved:  room / 8,
		cache:  room / 2,
	}
}

func (v *variant[T]) tileBytes(size int) int64 { return int64(v.tileValues(size) * view.Size[T]()) }
