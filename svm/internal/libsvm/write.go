package libsvm

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// Write writes a model, or nothing if the format cannot hold it.
func Write(w io.Writer, m *trained.Model) error {
	if m.Scaler.Method != dataset.None {
		return diag.Errorf("a LIBSVM model has no room for the %v scaling: scale the files first, as svm-scale does, and fit without %v",
			m.Scaler.Method, diag.Scaling)
	}
	if m.OneVsRest {
		return diag.Errorf("a LIBSVM model is one-vs-one: fit without %v", diag.Multiclass.Is("ovr"))
	}
	if m.WeightsOnly {
		m = fromWeights(m)
	}
	labels, err := integerLabels(m)
	if err != nil {
		return err
	}
	coefficients, byClass, err := coefficientTable(m)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	writeHeader(m, out, labels, byClass)
	buf := m.Expansion.Vectors.NewBuffer()
	for _, v := range slices.Concat(byClass...) {
		line := out.AvailableBuffer()
		for _, coef := range coefficients[v] {
			line = append(strconv.AppendFloat(line, coef, 'g', -1, 64), ' ')
		}
		line = appendVector(m, line, m.Expansion.Vectors.Row(v, buf))
		_, _ = out.Write(append(line, '\n')) // Flush reports it.
	}
	return out.Flush()
}

func appendVector(m *trained.Model, line []byte, row dataset.Vector) []byte {
	if m.Expansion.Kernel.Kind == kernel.Precomputed {
		return fmt.Appendf(line, "0:%d ", int(trained.Entry(row, 0))+firstIndex(m))
	}
	for k, value := range row.Value {
		if value != 0 {
			line = append(strconv.AppendInt(line, int64(row.Column(k)+firstIndex(m)), 10), ':')
			line = append(strconv.AppendFloat(line, value, 'g', -1, 64), ' ')
		}
	}
	return line
}

// firstIndex returns the index that column 0 has in LIBSVM text.
func firstIndex(m *trained.Model) int {
	if m.Schema.ZeroBased {
		return 0
	}
	return 1
}

func integerLabels(m *trained.Model) ([]int32, error) {
	if !m.Type.IsClassifier() {
		return nil, nil
	}
	var labels []int32
	for _, name := range m.Classes {
		value, err := strconv.ParseFloat(name, 64)
		if err != nil || value != math.Trunc(value) || value < math.MinInt32 || value > math.MaxInt32 {
			return nil, fmt.Errorf("a LIBSVM model's labels are 32-bit integers, and %q is not one: number the classes and fit again", name)
		}
		labels = append(labels, int32(value))
	}
	return labels, nil
}

// coefficientTable returns each support vector's columns, and each class's vectors.
// A model with no classes to tell apart has one list.
func coefficientTable(m *trained.Model) (coefficients [][]float64, byClass [][]int, err error) {
	vectors, _ := m.Expansion.Vectors.Dims()
	classes, factor := max(2, len(m.Classes)), sign(m.Type)*m.TargetScaling().Scale
	coefficients, byClass = make([][]float64, vectors), make([][]int, classes)
	owner := make([]int, vectors)
	for p, pair := range multiclass.Pairs(classes) {
		sum := m.Expansion.Sums[p]
		for k, v := range sum.Index {
			class := pair.First
			if m.Type.IsClassifier() && sum.Coef[k] > 0 {
				class = pair.Later
			}
			if coefficients[v] == nil {
				coefficients[v], owner[v], byClass[class] = make([]float64, classes-1), class, append(byClass[class], int(v))
			} else if owner[v] != class {
				return nil, nil, errors.New("a support vector's coefficients put it in two classes")
			}
			coefficients[v][coefficientColumn(class, pair)] = factor * sum.Coef[k]
		}
	}
	for _, vectors := range byClass {
		slices.Sort(vectors)
	}
	return coefficients, byClass, nil
}

func writeHeader(m *trained.Model, out *bufio.Writer, labels []int32, byClass [][]int) {
	f := m.Expansion.Kernel
	fmt.Fprintln(out, magic, typeNames.Of(m.Type))
	fmt.Fprintln(out, "kernel_type", kernelNames.Of(f.Kind))
	for _, parameter := range []struct {
		name  string
		value any
		kinds []kernel.Kind
	}{{"degree", f.Degree, kernel.WithDegree}, {"gamma", f.Gamma, kernel.WithGamma}, {"coef0", f.Coef0, kernel.WithCoef0}} {
		if slices.Contains(parameter.kinds, f.Kind) {
			fmt.Fprintln(out, parameter.name, parameter.value)
		}
	}
	rho, probA, probB := pairValues(m)
	for p, intercept := range rho {
		rho[p] = -intercept
	}
	var counts []int
	for _, vectors := range byClass[:len(labels)] {
		counts = append(counts, len(vectors))
	}
	fmt.Fprintln(out, "nr_class", len(byClass))
	fmt.Fprintln(out, "total_sv", len(slices.Concat(byClass...)))
	writeList(out, "rho", rho)
	writeList(out, "label", labels)
	writeList(out, "probA", probA)
	writeList(out, "probB", probB)
	writeList(out, "prob_density_marks", m.Marks)
	writeList(out, "nr_sv", counts)
	fmt.Fprintln(out, "SV")
}

// writeList writes a header line, unless it would have no values.
func writeList[T any](out *bufio.Writer, key string, values []T) {
	if len(values) == 0 {
		return
	}
	fmt.Fprint(out, key)
	for _, value := range values {
		fmt.Fprint(out, " ", value)
	}
	fmt.Fprintln(out)
}
