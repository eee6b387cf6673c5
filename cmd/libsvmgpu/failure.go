package main

import (
	"errors"
	"regexp"
	"strings"
	"syscall"

	"github.com/svmgpu/svmgpu/diag"
	"github.com/svmgpu/svmgpu/solver"
	"github.com/svmgpu/svmgpu/solver/margin"
)

var errInternal = errors.New("internal error in svmgpu")

// failure is an error as the caller sees it.
type failure struct {
	// Kind is "refusal" for parameters or data that the engine cannot use, "memory", "system",
	// or else "fault".
	Kind    string        `json:"kind"`
	Message string        `json:"message"`
	Errno   syscall.Errno `json:"errno"`
}

func newFailure(err error) *failure {
	f := &failure{Kind: "fault", Message: diag.Spell(err, asParameter)}
	option, aboutOption := errors.AsType[*diag.OptionError](err)
	switch {
	case errors.As(err, new(*diag.MemoryError)):
		f.Kind = "memory"
	case aboutOption && option.Option == diag.Backend:
	case errors.As(err, &f.Errno):
		f.Kind = "system"
	case aboutOption, errors.As(err, new(*diag.DataError)), errors.As(err, new(*diag.ConvergenceError)),
		errors.As(err, new(*margin.InseparableError)), errors.Is(err, solver.ErrOverflow):
		f.Kind = "refusal"
	}
	return f
}

// irregularParameters has what Python offers for the options that it does not spell in snake case.
var irregularParameters = map[diag.Option]string{
	diag.C: "C", diag.ClassWeights: "class_weight", diag.Threads: "n_jobs",
	diag.Scaling: "a StandardScaler", diag.Memory: "the available memory",
}

var wordStart = regexp.MustCompile(`\B[A-Z]`)

// asParameter spells one of the library's settings for a Python programmer.
func asParameter(s diag.Setting) string {
	name, irregular := irregularParameters[s.Option]
	if !irregular {
		name = strings.ToLower(wordStart.ReplaceAllString(string(s.Option), "_$0"))
	}
	if s.Value == "" || s.Option == diag.Scaling {
		return name
	}
	return name + "=" + s.Value
}
