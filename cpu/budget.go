package cpu

import (
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/svmgpu/svmgpu/internal/memory"
	"github.com/svmgpu/svmgpu/internal/view"
	"github.com/svmgpu/svmgpu/solver"
)

func (v *variant[T]) budget() int64 {
	if v.Memory > 0 {
		return v.Memory
	}
	return memory.DefaultBudget()
}

func tooLarge(what string, size, budget int64) error {
	return fmt.Errorf("out of memory: %s need %s, and the memory budget leaves %s; raise it, or use fewer rows or features",
		what, humanize.IBytes(uint64(size)), humanize.IBytes(uint64(max(0, budget))))
}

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
	size := tune("SIZE", 2048)
	for size > 64 && v.tileBytes(size) > room/8 {
		size /= 2
	}
	return shares{
		limits: solver.WorkingSet{Size: size, Fresh: min(tune("FRESH", 256), size/4)},
		tiles:  int(max(1, room/8/v.tileBytes(size))),
		states: room / 4,
		saved:  room / 8,
		cache:  room / 2,
	}
}

func (v *variant[T]) tileBytes(size int) int64 {
	return int64(size+v.Rows) * int64(v.tileStride(size)) * int64(view.Size[T]())
}
