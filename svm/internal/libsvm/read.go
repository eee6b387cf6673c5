package libsvm

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/svm/internal/calibration"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// Detect reports whether a file starts as LIBSVM's models do.
func Detect(r io.ReaderAt) bool {
	start := make([]byte, len(magic))
	n, _ := r.ReadAt(start, 0) // A short file is not one.
	return string(start[:n]) == magic
}

// Read decodes a LIBSVM model. Its classes stay in the file's order, which
// decides tied votes. checkOptions is as in [trained.Model.CheckDescription].
func Read(r io.Reader, checkOptions func(*trained.Model) error) (*trained.Model, error) {
	var text strings.Builder
	if _, err := io.Copy(&text, r); err != nil {
		return nil, err
	}
	h, lines := cutHeader(text.String())
	m, counts := readDescription(h)
	total := takeOne(h, "total_sv", parseCount)
	if err := h.finish(); err != nil {
		return nil, err
	}
	if !m.Type.IsClassifier() {
		counts = []int{total, 0}
	}
	coefficients, vectors, err := parseVectors(lines, len(counts)-1)
	if err != nil {
		return nil, err
	}
	starts := []int{0}
	for class, count := range counts {
		starts = append(starts, starts[class]+count)
	}
	if vectors.Rows != total || starts[len(counts)] != total || total > 0 && !strings.HasSuffix(lines, "\n") {
		return nil, errors.New("it is cut short, or its support vectors disagree with total_sv or nr_sv")
	}

	adoptVectors(m, vectors)
	fillSums(m, starts, func(v, column int) float64 { return coefficients[v][column] })
	if err := m.CheckDescription(vectors.Cols, checkOptions); err != nil {
		return nil, err
	}
	m.InferPixelMax()
	return m, m.CheckVectors()
}

// readDescription returns a model without its support vectors, and for a classifier
// how many of them each class has.
func readDescription(h *header) (m *trained.Model, counts []int) {
	m = &trained.Model{Description: trained.Description{Imported: true}}
	f := &m.Expansion.Kernel
	m.Type = takeOne(h, magic, typeNames.Parse)
	f.Kind = takeOne(h, "kernel_type", kernelNames.Parse)
	if slices.Contains(kernel.WithDegree, f.Kind) {
		f.Degree = takeOne(h, "degree", parseCount)
	}
	if slices.Contains(kernel.WithGamma, f.Kind) {
		f.Gamma = takeOne(h, "gamma", parseFinite)
	}
	if slices.Contains(kernel.WithCoef0, f.Kind) {
		f.Coef0 = takeOne(h, "coef0", parseFinite)
	}

	switch classes := takeOne(h, "nr_class", parseCount); {
	case m.Type.IsClassifier():
		m.Classes, counts = takeList(h, "label", classes, parseLabel), takeList(h, "nr_sv", classes, parseCount)
		if h.err == nil {
			h.err = trained.CheckClasses(m.Classes, false)
		}
		if h.has("probA") {
			a, b := takeList(h, "probA", m.Functions(), parseFinite), takeList(h, "probB", m.Functions(), parseFinite)
			for p := range b {
				m.Sigmoids = append(m.Sigmoids, calibration.Sigmoid{A: a[p], B: -b[p]})
			}
		}
	case m.Type == trained.OneClass:
		m.Classes = trained.OneClassNames()
		if h.has("prob_density_marks") {
			m.Marks = takeList(h, "prob_density_marks", calibration.DensityMarks, parseFinite)
		}
	default:
		delete(h.fields, "probA") // The spread of a regression's errors changes no prediction.
	}
	for _, rho := range takeList(h, "rho", m.Functions(), parseFinite) {
		m.Intercepts = append(m.Intercepts, -sign(m.Type)*rho)
	}
	return m, counts
}

// parseVectors reads lines that have a number of coefficients and then index:value pairs.
// It does not renumber the indices.
func parseVectors(lines string, columns int) (coefficients [][]float64, x *dataset.Sparse, err error) {
	x = &dataset.Sparse{Start: []int64{0}}
	for line := range strings.Lines(lines) {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		if len(words) < columns {
			return nil, nil, fmt.Errorf("support vector %d lacks coefficients", x.Rows+1)
		}
		row := make([]float64, columns)
		for k, word := range words {
			if k < columns {
				row[k], err = parseFinite(word)
			} else {
				err = appendEntry(x, word)
			}
			if err != nil {
				return nil, nil, fmt.Errorf("in support vector %d, %w", x.Rows+1, err)
			}
		}
		coefficients, x.Start, x.Rows = append(coefficients, row), append(x.Start, int64(len(x.Value))), x.Rows+1
	}
	return coefficients, x, nil
}

func appendEntry(x *dataset.Sparse, pair string) error {
	before, after, _ := strings.Cut(pair, ":")
	index, badIndex := parseCount(before)
	value, badValue := parseFinite(after)
	if badIndex != nil || badValue != nil || index > dataset.MaxIndex {
		return fmt.Errorf("%.40q is not index:value", pair)
	}
	x.Index, x.Value, x.Cols = append(x.Index, int32(index)), append(x.Value, value), max(x.Cols, index+1)
	return nil
}

// adoptVectors numbers x's columns as package dataset would a training file's,
// and makes x the support vectors. A precomputed kernel's are serial numbers, which
// are already their columns.
func adoptVectors(m *trained.Model, x *dataset.Sparse) {
	m.Schema = dataset.Schema{Sparse: true, ZeroBased: slices.Contains(x.Index, 0)}
	x.Cols = max(1, x.Cols)
	if m.Expansion.Kernel.Kind == kernel.Precomputed {
		last := slices.Max(append([]float64{0}, x.Value...))
		m.Schema.Features, m.Expansion.Vectors = int(min(last, dataset.MaxIndex))+1, x
		return
	}
	for k := range x.Index {
		x.Index[k] -= int32(firstIndex(m))
	}
	x.Cols = max(1, x.Cols-firstIndex(m))
	m.Schema.Features, m.Expansion.Vectors = x.Cols, x
}
