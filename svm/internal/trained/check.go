package trained

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/internal/kernel"
	"github.com/svmgpu/svmgpu/internal/numeric"
	"github.com/svmgpu/svmgpu/svm/internal/calibration"
)

// CheckDescription validates everything but the arrays, given the width of the support
// vectors. checkOptions validates the parameters, whose rules are in package svm.
func (m *Model) CheckDescription(columns int, checkOptions func(*Model) error) error {
	features := m.Schema.Features
	width := features
	if m.Expansion.Kernel.Kind == kernel.Precomputed {
		width = 1
	}
	switch {
	case columns != width || features == 0:
		return fmt.Errorf("the support vectors have %d columns for %d features", columns, features)
	case len(m.Scaler.Divisor) > features:
		return fmt.Errorf("the scaler has %d columns for %d features", len(m.Scaler.Divisor), features)
	case m.Target != nil && m.Target.Scale <= 0:
		return errors.New("the target's scale is not positive")
	case m.Sigmoids != nil && len(m.Sigmoids) != m.Functions():
		return fmt.Errorf("there are %d sigmoids for %d pairs", len(m.Sigmoids), m.Functions())
	case m.OneVsRest != m.Scheme().OneVsRest, m.OneVsRest && len(m.SupportByClass) != len(m.Classes), !m.OneVsRest && m.SupportByClass != nil:
		return errors.New("the classes do not suit one-vs-rest")
	case m.Marks != nil && (m.Type != OneClass || len(m.Marks) != calibration.DensityMarks):
		return errors.New("the density marks do not suit the model")
	case m.Type == OneClass && !slices.Equal(m.Classes, OneClassNames()), m.Type.IsRegressor() && len(m.Classes) > 0:
		return fmt.Errorf("the classes do not suit %v", m.Type)
	case m.Type.IsClassifier():
		if err := CheckClasses(m.Classes, m.OneVsRest); err != nil {
			return err
		}
	}
	return cmp.Or(checkOptions(m), m.Schema.Validate(), m.Scaler.Validate())
}

// CheckVectors validates the support vectors.
func (m *Model) CheckVectors() error {
	x := m.Expansion.Vectors
	if err := x.Validate(); err != nil {
		return fmt.Errorf("in the support vectors, %w", err)
	}
	if m.Expansion.Kernel.Kind != kernel.Precomputed {
		return nil
	}
	rows, _ := x.Dims()
	for v, buf := 0, x.NewBuffer(); v < rows; v++ {
		if column := Entry(x.Row(v, buf), 0); !IsColumn(column, m.Schema.Features) {
			return fmt.Errorf("a support vector stands for column %v of %d", column, m.Schema.Features)
		}
	}
	return nil
}

// CheckFinite reports a NaN or an infinity in the decision functions, the target's scaling
// or the sigmoids.
func (m *Model) CheckFinite() error {
	target := m.TargetScaling()
	lists := [][]float64{m.Intercepts, {target.Offset, target.Scale}}
	for _, sum := range m.Expansion.Sums {
		lists = append(lists, sum.Coef)
	}
	if w := m.Expansion.Weights; w != nil {
		lists = append(lists, w.Data)
	}
	for _, s := range m.Sigmoids {
		lists = append(lists, []float64{s.A, s.B})
	}
	for _, list := range lists {
		if slices.ContainsFunc(list, func(x float64) bool { return !numeric.Finite(x) }) {
			return errors.New("a coefficient or an intercept is not finite")
		}
	}
	return nil
}

// MaxOneVsRestClasses is the most classes that a one-vs-rest model can have.
const MaxOneVsRestClasses = 100_000

// CheckClasses reports names that cannot be a model's classes.
func CheckClasses(names []string, oneVsRest bool) error {
	switch {
	case len(names) == 0:
		return errors.New("there are no classes, and a classifier needs at least two")
	case len(names) == 1:
		return fmt.Errorf("there is only one class, %q, and a classifier needs at least two", names[0])
	case len(names) > MaxOneVsRestClasses:
		return fmt.Errorf("%d classes are over the limit of %d; labels that are measurements call for regression",
			len(names), MaxOneVsRestClasses)
	case len(names) > dataset.MaxClasses && !oneVsRest:
		return diag.Errorf("%d classes are over the limit of %d for pairs of classes, and need %v; labels that are measurements call for regression",
			len(names), dataset.MaxClasses, diag.Multiclass.Is("ovr"))
	}
	for _, name := range names {
		if !utf8.ValidString(name) {
			return fmt.Errorf("the label %q is not UTF-8 text", name)
		}
	}
	if distinct := len(dataset.NewLabels(names).Names); distinct != len(names) {
		return fmt.Errorf("%d class names spell only %d different classes", len(names), distinct)
	}
	return nil
}

// Entry returns a row's value in a column. A support vector of a precomputed kernel has
// one entry, which is the number of its column in the data.
func Entry(row dataset.Vector, column int32) float64 {
	return kernel.Func{Kind: kernel.Precomputed}.Between(row, dataset.Vector{}, int(column))
}

// IsColumn reports whether value is the number of one of so many columns.
func IsColumn(value float64, cols int) bool {
	return value >= 0 && value < float64(cols) && value == math.Trunc(value)
}
