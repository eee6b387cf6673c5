package solver

import (
	"context"

	"github.com/svmgpu/svmgpu/internal/kernel"
)

// Series links batches that have the same X and Groups, such as a search's, so that a
// backend can keep their rows' dot products from one to the next.
type Series struct {
	// Later is how many batches are expected after the present one.
	Later int
	// Gram is what a backend has kept, or nil.
	Gram Gram
}

// Gram is the dot products of a batch's rows with each other.
type Gram interface {
	// Serves reports whether Evaluate computes this kernel: that of the last batch.
	Serves(f kernel.Func) bool
	// Evaluate sets values[s*len(at)+r] to sum s at row at[r]. The sums' indices are
	// places in vectors, which lists rows too.
	Evaluate(ctx context.Context, vectors []int32, sums []Sum, at []int32, values []float64) error
	Close()
}

// Close frees what was kept. The series may go on.
func (s *Series) Close() {
	if s.Gram != nil {
		s.Gram.Close()
		s.Gram = nil
	}
}

// Evaluate is [Evaluator.Evaluate] with the arguments of [Gram.Evaluate].
func (s *Series) Evaluate(ctx context.Context, vectors []int32, sums []Sum, at []int32, emit func(first, count int, values []float64)) error {
	return inBlocks(len(at), len(sums), emit, func(first, count int, values []float64) error {
		return s.Gram.Evaluate(ctx, vectors, sums, at[first:first+count], values)
	})
}
