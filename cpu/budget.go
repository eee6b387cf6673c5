package cpu

import (
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/view"
	"github.com/svmgpu/svmgpu/solver/device"
)

// A working set above maxWorkingSet costs more in its submatrix than it saves in rounds. A small budget
// halves it, down to minWorkingSet. Raising minNewVariables brings in rows that do not stay support vectors.
const minWorkingSet, maxWorkingSet, minNewVariables = 64, 4096, 256

// shares divides the memory that the packed rows leave. Only threads and submatrices
// depend on the thread count, and neither affects a result.
type shares struct {
	limits      device.WorkingSet
	threads     int   // how many threads have room for their scratch
	submatrices int   // how many working sets may be solved at once
	states      int64 // bytes for the problems of a wave
	saved       int64 // bytes for the two working-set caches
	cache       int64 // bytes for the kernel cache, or for the Gram matrix that replaces it
}

func (v *variant[T]) divideMemory(rows *operand.Rows, room int64) shares {
	eighth, rowBytes := room/8, v.rowBytes(rows.Encoding)
	// A submatrix comes with a packed copy of its new variables.
	submatrixBytes := func(size int) int64 { return int64(v.submatrixValues(size)*view.Size[T]()) + int64(size)*rowBytes }
	size := maxWorkingSet
	for size > minWorkingSet && submatrixBytes(size) > eighth {
		size /= 2
	}
	threads := int(min(int64(v.Threads), max(1, eighth/(v.scratchBytes(rows.Encoding)+int64(rows.Count*view.Size[mark]())))))
	return shares{
		limits:      device.WorkingSet{Size: size, NewVariables: min(minNewVariables, size/4), FullSetLimit: min(minNewVariables, size)},
		threads:     threads,
		submatrices: int(min(int64(threads), max(1, eighth/submatrixBytes(size)))),
		states:      2 * eighth,
		saved:       eighth,
		cache:       3 * eighth,
	}
}

// rowBytes returns about the size of a packed row.
func (v *variant[T]) rowBytes(e *operand.Encoding) int64 {
	switch e.Layout {
	case operand.Dense:
		return int64(v.words(e)+2) * int64(view.Size[T]())
	case operand.Sparse:
		return int64(e.Length+2) * int64(view.Size[operand.Entry[T]]())
	}
	return int64(2 * view.Size[T]())
}

// scratchBytes returns about the most that one thread's scratch takes.
func (v *variant[T]) scratchBytes(e *operand.Encoding) int64 {
	size := int64(v.blockRows()+stripRows)*v.rowBytes(e) + int64(v.blockRows()*stripRows*view.Size[T]())
	if e.Layout == operand.Sparse { // which also needs a columnTable
		size += 4*int64(e.Width) + int64(min(e.Width, v.GatherWidth*e.Length))*int64(v.GatherWidth*view.Size[T]())
	}
	return size
}
