package cpu

import (
	"slices"

	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/operand"
	"github.com/svmgpu/svmgpu/internal/simd"
	"github.com/svmgpu/svmgpu/internal/view"
)

// The kernel cache holds the rows whose variables are free, since those change round after round. An entry is
// one row's kernel values with all of one group's rows, and serves every problem that holds the group.
//
// Memory comes in pages of pageSlots entries. A page holds the first strip of each of its entries, then the
// second of each, and so on, because a thread reads the same strip of many entries together.
const (
	pageSlots = 32
	// stripStep is the distance from one strip of an entry to its next.
	stripStep = pageSlots * stripRows
	// Narrower rows are cheaper to multiply again than to fetch from memory.
	minCachedRowBytes = 256
	noSlot            = -1
)

// arena is the memory that pages are cut from.
type arena[T simd.Float] struct {
	region[T]
	used int
}

// rowCache is one group's entries. A slot is where an entry's first strip lies.
type rowCache struct {
	pageSize int // zero if the group is not cached
	slots    map[int32]int
	vacant   []int
}

// worthCaching reports whether a kernel value costs more to compute again than to store and fetch.
func (w *workspace[T]) worthCaching() bool {
	narrow := w.words(w.rows.Encoding)*view.Size[T]() < minCachedRowBytes
	return w.format.Layout == operand.Sparse || w.format.Layout == operand.Dense && !narrow && w.near == nil
}

func (w *workspace[T]) openCache() error {
	if !w.worthCaching() {
		return nil
	}
	var most int64 // if every row were cached for every group
	for g, rows := range w.members {
		if len(rows) >= stripRows {
			pageSize := numeric.CeilDiv(len(rows), stripRows) * stripStep
			w.groups[g].cache = rowCache{pageSize: pageSize, slots: map[int32]int{}}
			most += int64(pageSize*view.Size[T]()) * int64(numeric.CeilDiv(w.rows.Count, pageSlots))
		}
	}
	return w.arena.reserve(int(min(most, w.cache)) / view.Size[T]())
}

func (w *workspace[T]) closeCache() {
	w.arena.free()
	for g := range w.groups {
		w.groups[g].cache = rowCache{}
	}
}

func (w *workspace[T]) emptyCache() {
	w.arena.used = 0
	for g := range w.groups {
		clear(w.groups[g].cache.slots)
		w.groups[g].cache.vacant = nil
	}
}

// evict frees the slots of the rows that are not wanted. Their values last until they are overwritten.
func (c *rowCache) evict(wanted func(row int32) bool) {
	first := len(c.vacant)
	for row, slot := range c.slots {
		if !wanted(row) {
			c.vacant = append(c.vacant, slot)
			delete(c.slots, row)
		}
	}
	slices.Sort(c.vacant[first:]) // so that the slots' reuse does not depend on the map's order
	slices.Reverse(c.vacant[first:])
}

// admit returns a slot for a row, or noSlot if memory is full.
func (a *arena[T]) admit(c *rowCache, row int32) int {
	if len(c.vacant) == 0 {
		if a.used+c.pageSize > len(a.values) {
			return noSlot
		}
		for slot := pageSlots - 1; slot >= 0; slot-- {
			c.vacant = append(c.vacant, a.used+slot*stripRows)
		}
		a.used += c.pageSize
	}
	slot := c.vacant[len(c.vacant)-1]
	c.vacant, c.slots[row] = c.vacant[:len(c.vacant)-1], slot
	return slot
}
