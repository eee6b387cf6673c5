package diag

import "fmt"

// Option is the name of a field in one of the library's structs of options.
type Option string

// The options that messages name. Package dataset has those up to FirstIndex, svm has
// those up to Memory, and backend has the rest, with Backend as its Kind.
const (
	LabelColumn   Option = "LabelColumn"
	NoLabel       Option = "NoLabel"
	WeightColumn  Option = "WeightColumn"
	GroupColumn   Option = "GroupColumn"
	IgnoreColumns Option = "IgnoreColumns"
	OneHot        Option = "OneHot"
	Missing       Option = "Missing"
	Header        Option = "Header"
	Separator     Option = "Separator"
	Decimal       Option = "Decimal"
	Comments      Option = "Comments"
	FirstIndex    Option = "FirstIndex"

	Type           Option = "Type"
	Kernel         Option = "Kernel"
	C              Option = "C"
	Nu             Option = "Nu"
	Epsilon        Option = "Epsilon"
	Gamma          Option = "Gamma"
	Degree         Option = "Degree"
	Coef0          Option = "Coef0"
	Tol            Option = "Tol"
	Loss           Option = "Loss"
	InterceptScale Option = "InterceptScale"
	NoIntercept    Option = "NoIntercept"
	Multiclass     Option = "Multiclass"
	Solver         Option = "Solver"
	BatchSize      Option = "BatchSize"
	Rate           Option = "Rate"
	Epochs         Option = "Epochs"
	Threshold      Option = "Threshold"
	Scaling        Option = "Scaling"
	ScaleTarget    Option = "ScaleTarget"
	ClassWeights   Option = "ClassWeights"
	Probability    Option = "Probability"
	MaxTime        Option = "MaxTime"
	Holdout        Option = "Holdout" // the fraction given to svm.Holdout
	Folds          Option = "Folds"
	Metric         Option = "Metric"
	Positive       Option = "Positive"
	Threads        Option = "Threads"
	Memory         Option = "Memory"

	Backend      Option = "Backend"
	Devices      Option = "Devices"
	DeviceMemory Option = "DeviceMemory"
)

// Setting is an option as a message names it: with a value to give it, or with none.
type Setting struct {
	Option Option
	Value  string
}

// Is returns the setting in which the option has the given value.
func (o Option) Is(value any) Setting { return Setting{o, fmt.Sprint(value)} }

// String spells the setting for a Go programmer, as in "Missing=drop".
func (s Setting) String() string {
	if s.Value == "" {
		return string(s.Option)
	}
	return string(s.Option) + "=" + s.Value
}

// Errorf returns an [OptionError] whose message is the option's name, a space, and
// what [Errorf] makes of the arguments.
func (o Option) Errorf(format string, args ...any) error {
	return o.Wrap(Errorf("%v %w", o, Errorf(format, args...)))
}

// Wrap returns an [OptionError] with the message of err, or nil if err is nil.
func (o Option) Wrap(err error) error {
	if err == nil {
		return nil
	}
	return &OptionError{o, err}
}
