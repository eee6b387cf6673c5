package svm

import (
	"fmt"
	"slices"
	"strings"
)

// named reports whether value is one of an enumeration's.
func named[T ~int](names []string, value T) bool { return value >= 0 && int(value) < len(names) }

func nameOf[T ~int](what string, names []string, value T) string {
	if !named(names, value) {
		return fmt.Sprintf("%s(%d)", what, int(value))
	}
	return names[value]
}

// parseName returns the place of text among the names of an enumeration.
func parseName[T ~int](what string, names []string, text string) (T, error) {
	i := slices.Index(names, strings.ToLower(text))
	if i < 0 {
		return 0, fmt.Errorf("unknown %s %.40q: use %s", what, text, strings.Join(names, ", "))
	}
	return T(i), nil
}
