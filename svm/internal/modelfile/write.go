package modelfile

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"
	"math"

	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// Marshal returns the bytes of a model's file.
func Marshal(m *trained.Model) ([]byte, error) {
	starts := make([]int64, 1, len(m.Intercepts)+1)
	terms := 0
	for _, sum := range m.Expansion.Sums {
		terms += len(sum.Index)
	}
	index, coef := make([]int32, 0, terms), make([]float64, 0, terms)
	for _, sum := range m.Expansion.Sums {
		index, coef = append(index, sum.Index...), append(coef, sum.Coef...)
		starts = append(starts, int64(len(index)))
	}

	vectors, version := m.Expansion.Vectors, 1
	if omitsVectors(m) {
		vectors = nil
	}
	if vectors == nil || m.OneVsRest || m.WeightsOnly {
		version = 2
	}

	var file bytes.Buffer
	const headerBytes = 1 << 16 // enough for most models, so that the buffer grows once
	size := int64(0)
	if vectors != nil {
		size += vectors.Size()
	}
	if w := m.Expansion.Weights; w != nil {
		size += w.Size()
	}
	file.Grow(int(size) + 4*len(m.Support) + 12*len(index) + 16*len(starts) + headerBytes)
	a := &archiveWriter{zip: zip.NewWriter(&file)}
	header := fileHeader{
		formatHeader: formatHeader{formatName, version},
		Type:         m.Type,
		C:            m.C,
		Nu:           m.Nu,
		Epsilon:      m.Epsilon,
		Kernel:       kernelHeader(m.Expansion.Kernel),
		Description:  m.Description,
		Vectors:      vectorsHeader{omitted, len(m.Support), m.Schema.Features},
		Weights:      putWeights(a, m.Expansion.Weights),
	}
	if header.WeightsOnly = m.WeightsOnly || vectors == nil; vectors != nil {
		header.Vectors = putVectors(a, vectors)
	}
	if math.IsInf(m.C, 1) {
		header.C, header.HardMargin = 0, true
	}
	if !m.Imported {
		putArray(a, "support_indices", m.Support)
	}
	putArray(a, "pair_starts", starts)
	putArray(a, "pair_vectors", index)
	putArray(a, "pair_coefficients", coef)
	putArray(a, "intercepts", m.Intercepts)
	a.add(headerName, func(w io.Writer) error { return json.NewEncoder(w).Encode(header) })
	if a.err != nil {
		return nil, a.err
	}
	if err := a.zip.Close(); err != nil {
		return nil, err
	}
	return file.Bytes(), nil
}
