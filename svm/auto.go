package svm

import (
	"github.com/svmgpu/svmgpu/solver/dual"
	"github.com/svmgpu/svmgpu/solver/linear"
)

// choose resolves Auto for a batch. It goes by counts alone, so that equal inputs give equal models.
func (e *engine) choose(batch *dual.Batch, hard bool) Solver {
	switch applies := (Options{Type: e.kind, Kernel: batch.Kernel.Kind}).suitsLinearSolver(); {
	case e.method != Auto:
		return e.method
	case e.form != linear.Form{}, applies && !hard && !sharesKernelValues(batch):
		return LinearSolver
	}
	return SMO
}

// sharesKernelValues reports whether a batch is many small problems with long rows. SMO computes a dot product
// once for them all, and its steps then cost less than a row does.
func sharesKernelValues(batch *dual.Batch) bool {
	const manyProblems, fewRows = 16, 500 // that hold an average row, and that an average problem has
	rows, features := batch.X.Dims()
	held := 0
	for _, p := range batch.Problems {
		held += p.Rows(batch.Groups)
	}
	return held > manyProblems*rows && held < len(batch.Problems)*min(fewRows, 2*features)
}
