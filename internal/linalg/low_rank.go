package linalg

import (
	"context"
	"math"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/internal/parallel"
)

// residualShare is the part of a diagonal element that a low-rank factor may leave unexplained. Rounding
// leaves a little less.
const residualShare = 0x1p-42

// LowRankFactor returns an n × r matrix L for which LLᵀ is, to rounding, the symmetric matrix with the given
// elements. It returns nil if that matrix is not positive semi-definite, or its rank r is zero or over most, or
// ctx ends. This is Cholesky's method, as in Fine and Scheinberg (2001). Each pivot is the row that is
// least explained so far, in proportion to its size, which keeps rounding from growing in the small rows.
func LowRankFactor(ctx context.Context, threads, n, most int, element func(i, j int) float64) *dataset.Dense[float64] {
	data, zeros := make([]float64, n*most), make([]float64, most)
	residuals, floors := make([]float64, n), make([]float64, n)
	for i := range n {
		residuals[i] = element(i, i)
		floors[i] = residualShare * math.Abs(residuals[i])
	}
	for rank := 0; ; rank++ {
		pivot := -1
		for i, residual := range residuals {
			if !(residual >= -indefinite*floors[i]) {
				return nil
			}
			if residual > floors[i] && (pivot < 0 || residual/floors[i] > residuals[pivot]/floors[pivot]) {
				pivot = i
			}
		}
		if pivot < 0 && rank > 0 {
			for i := range n {
				copy(data[i*rank:], data[i*most:][:rank])
			}
			return &dataset.Dense[float64]{Rows: n, Cols: rank, Data: data[:n*rank]}
		}
		if pivot < 0 || rank == most {
			return nil
		}
		above, scale := data[pivot*most:][:rank], 1/math.Sqrt(residuals[pivot])
		if parallel.Ranges(ctx, threads, n, numeric.CeilDiv(TaskProducts, rank+elementProducts), func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				value := scale * (element(i, pivot) - plain.Dot(above, 1, zeros, data[i*most:][:rank]))
				data[i*most+rank], residuals[i] = value, residuals[i]-value*value
			}
		}) != nil {
			return nil
		}
	}
}

const (
	// indefinite is how many times its floor a residual must be under zero for rounding not to explain it.
	indefinite = 1 << 12
	// elementProducts is about what an element costs, in multiply-adds.
	elementProducts = 256
)
