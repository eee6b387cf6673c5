package modelfile

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/expansion"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// Read decodes a model file of the given size, and allocates in proportion to that.
// checkOptions is as in [trained.Model.CheckDescription].
func Read(r io.ReaderAt, size int64, checkOptions func(*trained.Model) error) (*trained.Model, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, diag.DataErrorf("not a svmgpu model, or a truncated one: %w", err)
	}
	a := &archiveReader{zip: archive, size: size}
	var text []byte
	a.read(headerName, func(r io.Reader, _ int64) (err error) {
		text, err = io.ReadAll(r)
		return err
	})
	var format formatHeader
	if a.err == nil {
		a.err = json.Unmarshal(text, &format)
	}
	switch {
	case a.err != nil:
		return nil, diag.DataErrorf("not a svmgpu model, or a damaged one: %w", a.err)
	case format.Format != formatName || format.Version < 1:
		return nil, diag.DataErrorf("not a svmgpu model: %s names no known format", headerName)
	case format.Version > Version:
		return nil, diag.DataErrorf("the model has format version %d, newer than this svmgpu reads (%d): upgrade svmgpu",
			format.Version, Version)
	}
	m, err := decode(a, text, checkOptions)
	if err != nil {
		return nil, diag.DataErrorf("the model is damaged: %s", err.Error()) // Wrapping would make a bad parameter an OptionError.
	}
	return m, nil
}

func decode(a *archiveReader, headerText []byte, checkOptions func(*trained.Model) error) (*trained.Model, error) {
	const unrecorded = -1
	var h fileHeader
	h.Schema.PixelMax = unrecorded
	if err := json.Unmarshal(headerText, &h); err != nil {
		return nil, fmt.Errorf("%s: %w", headerName, err)
	}
	if h.HardMargin {
		h.C = math.Inf(1)
	}
	m := &trained.Model{
		Type: h.Type, C: h.C, Nu: h.Nu, Epsilon: h.Epsilon, Description: h.Description,
		Expansion: expansion.Expansion{Kernel: kernel.Func(h.Kernel)},
	}
	m.Schema.PixelMax = max(0, h.Schema.PixelMax)
	if err := m.CheckDescription(h.Vectors.Columns, checkOptions); err != nil {
		return nil, fmt.Errorf("%s: %w", headerName, err)
	}
	pairs := m.Functions()
	m.Expansion.Vectors = getVectors(a, h.Vectors)
	m.Expansion.Weights, m.WeightsOnly = getWeights(a, h.Weights, m), m.WeightsOnly || h.Vectors.Layout == omitted
	if !m.Imported {
		m.Support = getArray[int32](a, "support_indices", h.Vectors.Rows)
	}
	m.Intercepts = getArray[float64](a, "intercepts", pairs)
	starts, terms := getStarts(a, "pair_starts", pairs)
	index := getArray[int32](a, "pair_vectors", terms)
	coef := getArray[float64](a, "pair_coefficients", terms)

	switch {
	case a.err != nil:
		return nil, a.err
	case m.WeightsOnly && (h.Weights == nil || m.Imported):
		return nil, errors.New("there are neither support vectors nor weights")
	case m.OneVsRest && !addsUpTo(m.SupportByClass, len(m.Support)):
		return nil, errors.New("the classes' support vectors do not add up")
	case slices.ContainsFunc(m.Support, func(row int32) bool { return row < 0 }):
		return nil, errors.New("a support index is negative")
	}
	if err := m.CheckVectors(); err != nil {
		return nil, err
	}
	if h.Schema.PixelMax == unrecorded {
		m.InferPixelMax()
	}
	m.Expansion.Sums = make([]solver.Sum, pairs)
	for p := range pairs {
		lo, hi := starts[p], starts[p+1]
		if !ascendsBelow(index[lo:hi], h.Vectors.Rows) {
			return nil, fmt.Errorf("the support vectors of pair %d are out of order or out of range", p)
		}
		m.Expansion.Sums[p] = solver.Sum{Index: index[lo:hi], Coef: coef[lo:hi]}
	}
	return m, m.CheckFinite()
}

func addsUpTo(counts []int, total int) bool {
	for _, count := range counts {
		if total -= count; count < 0 || total < 0 {
			return false
		}
	}
	return total == 0
}

// ascendsBelow reports whether index rises strictly within [0, limit).
func ascendsBelow(index []int32, limit int) bool {
	last := int32(-1)
	for _, i := range index {
		if i <= last {
			return false
		}
		last = i
	}
	return int(last) < limit
}
