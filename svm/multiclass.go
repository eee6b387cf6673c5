package svm

import (
	"github.com/svmgpu/svmgpu/dataset"
	"github.com/svmgpu/svmgpu/internal/enum"
	"github.com/svmgpu/svmgpu/svm/internal/multiclass"
	"github.com/svmgpu/svmgpu/svm/internal/trained"
)

// Multiclass is a way to tell more than two classes apart. As text it is "ovo" or "ovr".
type Multiclass int

// The ways. With two classes they are the same.
const (
	// OneVsOne has a decision function for each pair of classes, and the class with the most votes wins.
	OneVsOne Multiclass = iota
	// OneVsRest has one for each class against all the others, and the greatest value wins. As in
	// LIBLINEAR, a class's weight counts only in its own function.
	OneVsRest
)

// The most classes that a model can have.
const (
	MaxClasses          = dataset.MaxClasses // under OneVsOne, where they make 499,500 pairs
	MaxOneVsRestClasses = trained.MaxOneVsRestClasses
)

// Rest stands for all the classes but one, as the First of a [Pair].
const Rest = multiclass.Rest

var multiclassNames = enum.New[Multiclass]("multiclass scheme", []string{OneVsOne: "ovo", OneVsRest: "ovr"})

// String returns "ovo" or "ovr".
func (m Multiclass) String() string { return multiclassNames.Of(m) }

// MarshalText returns "ovo" or "ovr".
func (m Multiclass) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText reads "ovo" or "ovr" in any letter case.
func (m *Multiclass) UnmarshalText(text []byte) (err error) {
	*m, err = multiclassNames.Parse(string(text))
	return err
}
