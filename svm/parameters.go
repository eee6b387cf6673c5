package svm

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/kernel"
)

// Parameter describes an option that a [Grid] can vary. Front ends build their flags and
// reports from [Parameters].
type Parameter struct {
	// Name is "kernel", "C", "nu", "epsilon", "gamma", "degree" or "coef0".
	Name string
	// Usage is a line of help. As in package flag, a word in back quotes stands for the value.
	Usage string

	// A parameter belongs either to some types or to some kernels. Nil means all.
	types   []Type
	kernels []Kernel
	get     func(Options) any
	set     func(*Options, any) // nil clears the option
	list    func(*Grid) gridList
}

var parameters = []Parameter{{
	Name: "kernel", Usage: "the `KERNEL`: rbf, linear, poly, sigmoid or precomputed",
	get:  func(o Options) any { return o.Kernel },
	set:  func(o *Options, v any) { o.Kernel, _ = v.(Kernel) },
	list: func(g *Grid) gridList { return listOf(&g.Kernel, unmarshal) },
}, {
	Name: "C", Usage: "the `COST` of a margin violation; inf is a hard margin",
	types: []Type{CSVC, EpsilonSVR, NuSVR},
	get:   func(o Options) any { return o.C },
	set:   func(o *Options, v any) { o.C, _ = v.(float64) },
	list:  func(g *Grid) gridList { return listOf(&g.C, parseFloat) },
}, {
	Name: "nu", Usage: "for the nu types and one-class, the most margin violations, as a `SHARE` of the rows",
	types: []Type{NuSVC, OneClass, NuSVR},
	get:   func(o Options) any { return o.Nu },
	set:   func(o *Options, v any) { o.Nu, _ = v.(float64) },
	list:  func(g *Grid) gridList { return listOf(&g.Nu, parseFloat) },
}, {
	Name: "epsilon", Usage: "the largest `ERROR` that costs epsilon-svr nothing",
	types: []Type{EpsilonSVR},
	get:   func(o Options) any { return *cmp.Or(o.Epsilon, new(0.0)) },
	set: func(o *Options, v any) {
		if o.Epsilon = nil; v != nil {
			o.Epsilon = new(v.(float64))
		}
	},
	list: func(g *Grid) gridList { return listOf(&g.Epsilon, parseFloat) },
}, {
	Name: "gamma", Usage: "the kernel's `GAMMA`: scale, auto, a multiple such as 4xscale, or a number",
	kernels: kernel.WithGamma,
	get:     func(o Options) any { return o.GammaSetting() },
	set: func(o *Options, v any) {
		g, _ := v.(GammaSetting)
		o.Gamma, o.GammaRule, o.GammaFactor = g.Value, g.Rule, g.Factor
	},
	list: func(g *Grid) gridList { return listOf(&g.Gamma, unmarshal) },
}, {
	Name: "degree", Usage: "the `POWER` of the poly kernel",
	kernels: kernel.WithDegree,
	get:     func(o Options) any { return o.Degree },
	set:     func(o *Options, v any) { o.Degree, _ = v.(int) },
	list:    func(g *Grid) gridList { return listOf(&g.Degree, strconv.Atoi) },
}, {
	Name: "coef0", Usage: "the constant `TERM` of the poly and sigmoid kernels",
	kernels: kernel.WithCoef0,
	get:     func(o Options) any { return o.Coef0 },
	set:     func(o *Options, v any) { o.Coef0, _ = v.(float64) },
	list:    func(g *Grid) gridList { return listOf(&g.Coef0, parseFloat) },
}}

// Parameters returns the parameters in the order that reports show them, the kernel first.
func Parameters() []Parameter { return slices.Clone(parameters) }

// OfKernel reports whether p describes the kernel, and so does not depend on the type.
func (p Parameter) OfKernel() bool { return p.types == nil }

// In reports whether the options of a [Model] or a [Point] have a value for p. It is
// [Options.Uses], but for a model from LIBSVM, whose file keeps no C, nu or epsilon.
func (p Parameter) In(o Options) bool {
	return o.Uses(p.Name) && (p.OfKernel() || o.C != 0 || o.Nu != 0)
}

// Value returns p's value in a form that JSON can hold: an infinite C is "inf", and a
// gamma that follows a rule is text, such as "4xscale".
func (p Parameter) Value(o Options) any {
	value := p.get(o)
	switch gamma, isGamma := value.(GammaSetting); {
	case isGamma && gamma.Value != 0:
		return gamma.Value
	case isGamma:
		return gamma.String()
	case value == math.Inf(1):
		return "inf"
	}
	return value
}

// Text returns p's value to six digits, or "" if p is not [Parameter.In] the options.
func (p Parameter) Text(o Options) string {
	if !p.In(o) {
		return ""
	}
	if number, ok := p.Value(o).(float64); ok {
		return fmt.Sprintf("%.6g", number)
	}
	return fmt.Sprint(p.Value(o))
}

// Default returns the value that the zero [Options] stand for, as text.
func (p Parameter) Default() string { return fmt.Sprint(p.Value(Options{}.withDefaults())) }

// AddTo parses one value, and appends it to p's list in the grid.
func (p Parameter) AddTo(g *Grid, text string) error { return p.list(g).add(text) }

// Uses reports whether the type or the kernel has the named [Parameter].
func (o Options) Uses(parameter string) bool {
	return slices.ContainsFunc(parameters, func(p Parameter) bool {
		return p.Name == parameter && (p.types == nil || slices.Contains(p.types, o.Type)) && (p.kernels == nil || slices.Contains(p.kernels, o.Kernel))
	})
}

// pruned zeroes the parameters that the type or the kernel lacks.
func (o Options) pruned() Options {
	for _, p := range parameters {
		if !o.Uses(p.Name) {
			p.set(&o, nil)
		}
	}
	return o
}

// Describe sums up the options of a [Model] or a [Point] in one line, such as
// "c-svc, rbf kernel, C 10, gamma 0.5, standard scaling".
func (o Options) Describe() string {
	text := fmt.Sprintf("%v, %v kernel", o.Type, o.Kernel)
	for _, p := range parameters[1:] {
		if p.In(o) {
			text += fmt.Sprintf(", %s %s", p.Name, p.Text(o))
		}
	}
	if o.Loss != Hinge {
		text += fmt.Sprintf(", %v loss", o.Loss)
	}
	if o.InterceptScale > 0 {
		text += ", penalised intercept"
	}
	if o.NoIntercept {
		text += ", no intercept"
	}
	if o.Multiclass == OneVsRest {
		text += ", one-vs-rest"
	}
	if o.Scaling != dataset.None {
		text += fmt.Sprintf(", %v scaling", o.Scaling)
	}
	if o.ScaleTarget {
		text += ", scaled target"
	}
	if o.Probability {
		text += ", with probabilities"
	}
	return text
}
