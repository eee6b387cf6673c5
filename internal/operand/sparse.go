package operand

import (
	"context"

	"github.com/svmgpu/svmgpu/internal/parallel"
)

// Entry is an element of a row in the Sparse layout.
type Entry[T float32 | float64] struct {
	Column int32
	Value  T
}

// AppendEntries appends row i's entries, by rising column. buf comes from
// r.X.NewBuffer.
func AppendEntries[T float32 | float64](entries []Entry[T], r *Rows, i int, buf []float64) []Entry[T] {
	v := r.X.Row(i, buf)
	for k, value := range v.Value {
		if value != 0 {
			entries = append(entries, Entry[T]{int32(v.Column(k)), T(value)})
		}
	}
	return entries
}

// Length returns how many entries row i has.
func (r *Rows) Length(i int) int { return int(r.lengths[i]) }

// Entries returns how many entries the rows from lo to hi have in all.
func (r *Rows) Entries(lo, hi int) (total int) {
	for _, length := range r.lengths[lo:hi] {
		total += int(length)
	}
	return total
}

func measureSparse[T float32 | float64](ctx context.Context, r *Rows, threads int) error {
	r.lengths = make([]int32, r.Count)
	return parallel.Ranges(ctx, threads, r.Count, r.Grain(), func(_, lo, hi int) {
		buf := r.X.NewBuffer()
		var entries []Entry[T]
		for i := lo; i < hi; i++ {
			entries = AppendEntries(entries[:0], r, i, buf)
			r.lengths[i] = int32(len(entries))
			if r.Precision == Direct {
				continue
			}
			for _, entry := range entries {
				r.norms[i] += float64(entry.Value) * float64(entry.Value)
			}
		}
	})
}
