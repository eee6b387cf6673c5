package dataset

import (
	"fmt"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// warnOfLookalikes reports the first two classes whose names may be one, mistyped. They
// stay apart, since a and A can be different classes.
func (s *Set) warnOfLookalikes() {
	const mostClasses = 1000 // More are a regression's targets.
	if len(s.Labels.Names) > mostClasses {
		return
	}
	fold, seen := cases.Fold(), map[string]string{}
	for _, name := range s.Labels.Names {
		key := strings.TrimSuffix(tidy(fold.String(norm.NFKC.String(name))), ".")
		if other, found := seen[key]; found {
			s.Warnings = append(s.Warnings, fmt.Sprintf("the labels %+.40q and %+.40q look alike, and are different classes", other, name))
			return
		}
		seen[key] = name
	}
}
