package libsvm

import (
	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// fromWeights returns a model whose support vectors are another's weights, one for each function.
func fromWeights(m *trained.Model) *trained.Model {
	w, converted := m.Expansion.Weights, *m
	vectors := &dataset.Sparse{Rows: w.Functions, Cols: m.Schema.Features, Start: []int64{0}}
	converted.Expansion.Vectors, converted.Expansion.Sums = vectors, nil
	for f := range w.Functions {
		weights := dataset.Vector{Index: w.Columns, Value: w.Function(f)}
		for k, weight := range weights.Value {
			vectors.Index, vectors.Value = append(vectors.Index, int32(weights.Column(k))), append(vectors.Value, weight)
		}
		vectors.Start = append(vectors.Start, int64(len(vectors.Value)))
		converted.Expansion.Sums = append(converted.Expansion.Sums, solver.Sum{Index: []int32{int32(f)}, Coef: []float64{1}})
	}
	return &converted
}
