package modelfile

import (
	"errors"
	"math"
	"slices"

	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/linalg"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// weightsHeader describes how a model file holds a linear model's weights.
type weightsHeader struct {
	// Rows is the number of features that have weights. If Listed, an array says which those are.
	Rows   int  `json:"rows"`
	Listed bool `json:"listed,omitempty"`
}

// omitsVectors reports whether a model's file is better without its support vectors: where they are a copy of
// much data, or are missing already.
func omitsVectors(m *trained.Model) bool {
	const smallBytes = 1 << 20
	w := m.Expansion.Weights
	vectors, _ := m.Expansion.Vectors.Dims()
	return vectors < len(m.Support) || w != nil && m.Expansion.Vectors.Size() > max(smallBytes, w.Size()/2) && !m.Imported
}

func putWeights(a *archiveWriter, w *linalg.Weights) *weightsHeader {
	if w == nil {
		return nil
	}
	if putArray(a, "weights", w.Data, w.Width, w.Functions); w.Columns != nil {
		putArray(a, "weight_columns", w.Columns)
	}
	return &weightsHeader{w.Width, w.Columns != nil}
}

// getWeights reads the weights, and leaves checking their values to the caller.
func getWeights(a *archiveReader, h *weightsHeader, m *trained.Model) *linalg.Weights {
	if h == nil {
		return nil
	}
	w := &linalg.Weights{Width: h.Rows, Functions: m.Functions()}
	w.Data = slices.Grow(getArray[float64](a, "weights", w.Width, w.Functions), linalg.Slack)
	if h.Listed {
		w.Columns = getArray[int32](a, "weight_columns", w.Width)
	}
	features := min(m.Schema.Features, math.MaxInt32)
	if a.err == nil && (m.Expansion.Kernel.Kind != kernel.Linear || w.Width < 1 || !ascendsBelow(w.Columns, features) || !h.Listed && w.Width != features) {
		a.err = errors.New("the weights do not suit the kernel or the features")
	}
	return w
}
