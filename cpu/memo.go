package cpu

import (
	"sync/atomic"

	"github.com/svmgpu/svmgpu/internal/simd"
)

// memo keeps rows once they are encoded, as the same few are packed round after round
// and converting one costs as much as multiplying it by a strip. Threads share it.
type memo[T simd.Float] struct {
	region[T]
	used atomic.Int64
	ends []atomic.Int64 // of each row's words, or zero
}

// get returns a row's words, or nil. So does a nil memo.
func (m *memo[T]) get(row int32, depth int) []T {
	if m == nil {
		return nil
	}
	if end := int(m.ends[row].Load()); end > 0 {
		return m.values[end-depth : end]
	}
	return nil
}

// put keeps a row's words if there is room.
func (m *memo[T]) put(row int32, words []T) {
	if m == nil {
		return
	}
	if end := m.used.Add(int64(len(words))); end <= int64(len(m.values)) {
		copy(m.values[int(end)-len(words):], words)
		m.ends[row].Store(end)
	}
}
