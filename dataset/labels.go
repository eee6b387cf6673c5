package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Labels assigns a class to each row. Labels that are equal numbers, such as
// "+1" and "1.0", are one class.
type Labels struct {
	// Names holds the distinct classes, each spelled as first seen. They are
	// sorted by value if all are numbers, and otherwise as text.
	Names []string
	// Codes holds each row's class as an index into Names.
	Codes []int32
}

// NewLabels groups one label for each row into classes.
func NewLabels(labels []string) Labels {
	var names []string
	codes := make([]int32, len(labels))
	bySpelling, byClass := map[string]int32{}, map[class]int32{}
	for i, label := range labels {
		code, seen := bySpelling[label]
		if !seen {
			c := classOf(label)
			if code, seen = byClass[c]; !seen {
				code = int32(len(names))
				byClass[c] = code
				names = append(names, label)
			}
			bySpelling[label] = code
		}
		codes[i] = code
	}
	return sortClasses(names, codes)
}

// Number is any integer or floating-point type.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// NumericLabels is [NewLabels] for labels that are numbers, spelled as package
// fmt prints them.
func NumericLabels[T Number](labels []T) Labels {
	spellings := map[T]string{}
	text := make([]string, len(labels))
	for i, label := range labels {
		spelling, seen := spellings[label]
		if !seen {
			spelling = fmt.Sprint(label)
			spellings[label] = spelling
		}
		text[i] = spelling
	}
	return NewLabels(text)
}

// Find returns the index in Names of the class that name spells, or -1.
func (l Labels) Find(name string) int {
	wanted := classOf(name)
	return slices.IndexFunc(l.Names, func(n string) bool { return classOf(n) == wanted })
}

// Numbers returns each row's label as a finite number, as regression needs.
func (l Labels) Numbers() ([]float64, error) {
	if l.Codes == nil {
		return nil, errors.New("the data has no labels")
	}
	values := make([]float64, len(l.Names))
	for code, name := range l.Names {
		var ok bool
		if values[code], ok = parsePlain(name); !ok {
			return nil, fmt.Errorf("the label %s %w", quote(name), errNotNumber)
		}
	}
	numbers := make([]float64, len(l.Codes))
	for i, code := range l.Codes {
		if code < 0 || int(code) >= len(values) {
			return nil, fmt.Errorf("row %d (counting from 0) has the label code %d, and there are %d names", i, code, len(values))
		}
		numbers[i] = values[code]
	}
	return numbers, nil
}

// take returns the labels of the given rows, without the classes that they lack.
func (l Labels) take(rows []int32) Labels {
	if l.Codes == nil {
		return Labels{}
	}
	// renumbered holds one more than a class's new code, or 0 if no row has it.
	codes, renumbered := gather(l.Codes, 1, rows), make([]int32, len(l.Names))
	for _, code := range codes {
		renumbered[code] = 1
	}
	var names []string
	for code, name := range l.Names {
		if renumbered[code] != 0 {
			names = append(names, name)
			renumbered[code] = int32(len(names))
		}
	}
	for i, code := range codes {
		codes[i] = renumbered[code] - 1
	}
	// Without its last word, a list sorts by value.
	return sortClasses(names, codes)
}

// class is what labels must share to be one class.
type class struct {
	numeric bool
	value   float64
	// text is the label, or the digits of an integer that float64 would round.
	text string
}

func classOf(label string) class {
	value, ok := parsePlain(label)
	if !ok {
		return class{text: label}
	}
	c := class{numeric: true, value: value}
	if math.Abs(value) >= 1<<53 && isDigits(strings.TrimLeft(label, "+-")) {
		c.text = strings.TrimLeft(label, "+-0")
	}
	return c
}

// sortClasses puts names in order, and renumbers codes in place to match.
func sortClasses(names []string, codes []int32) Labels {
	classes, order := make([]class, len(names)), make([]int, len(names))
	allNumeric := true
	for i, name := range names {
		classes[i], order[i] = classOf(name), i
		allNumeric = allNumeric && classes[i].numeric
	}
	slices.SortFunc(order, func(i, j int) int {
		if !allNumeric {
			return cmp.Compare(names[i], names[j])
		}
		a, b := classes[i], classes[j]
		if a.value < 0 && a.value == b.value {
			a, b = b, a
		}
		return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.text, b.text))
	})
	sorted, rank := make([]string, len(names)), make([]int32, len(names))
	for place, i := range order {
		sorted[place], rank[i] = names[i], int32(place)
	}
	for i, code := range codes {
		codes[i] = rank[code]
	}
	return Labels{Names: sorted, Codes: codes}
}
