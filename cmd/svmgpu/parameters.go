package main

import (
	"cmp"
	"fmt"

	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/svm"
)

// parameter is an option that only some types or kernels have, and that tune varies.
type parameter struct {
	name     string
	ofKernel bool
	value    func(svm.Options) any
}

var parameters = []parameter{
	{"C", false, func(o svm.Options) any {
		if o.HardMargin() {
			return "inf" // JSON has no such number.
		}
		return o.C
	}},
	{"nu", false, func(o svm.Options) any { return o.Nu }},
	{"epsilon", false, func(o svm.Options) any { return *cmp.Or(o.Epsilon, new(0.0)) }},
	{"gamma", true, func(o svm.Options) any {
		if o.Gamma == 0 {
			return o.GammaSetting().String()
		}
		return o.Gamma
	}},
	{"degree", true, func(o svm.Options) any { return o.Degree }},
	{"coef0", true, func(o svm.Options) any { return o.Coef0 }},
}

// usedBy is false too for the C, nu and epsilon that a model from LIBSVM does not keep.
func (p parameter) usedBy(o svm.Options) bool {
	lost := o.C == 0 && o.Nu == 0
	return o.Uses(p.name) && (p.ofKernel || !lost)
}

// parameterFields names the options' parameters as fit's flags do.
func parameterFields(o svm.Options) map[string]any {
	fields := map[string]any{"kernel": o.Kernel}
	for _, p := range parameters {
		if p.usedBy(o) {
			fields[p.name] = p.value(o)
		}
	}
	return fields
}

// text returns the parameter's value for people, or "" if the options lack it.
func (p parameter) text(o svm.Options) string {
	if !p.usedBy(o) {
		return ""
	}
	if number, ok := p.value(o).(float64); ok {
		return fmt.Sprintf("%.6g", number)
	}
	return fmt.Sprint(p.value(o))
}

// describeModel sums up options whose defaults are filled in.
func describeModel(o svm.Options) string {
	text := fmt.Sprintf("%v, %v kernel", o.Type, o.Kernel)
	for _, p := range parameters {
		if p.usedBy(o) {
			text += fmt.Sprintf(", %s %s", p.name, p.text(o))
		}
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
