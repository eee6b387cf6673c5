package dataset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// noLabel is the label column of a table that has none.
const noLabel = -1

// columns says what a table's columns are for, by their place in the file from 0.
type columns struct {
	names    []string // nil without a header
	features []int    // in the order of the matrix
	label    int
	// blank holds margins and spacers, which must stay empty.
	blank []int
}

// assignColumns finds the label and the features of a table of the given width.
func assignColumns(header record, rows []record, width int, o ReadOptions) (columns, error) {
	c := columns{label: noLabel}
	for _, name := range header.cells {
		if !utf8.ValidString(name) {
			return c, fmt.Errorf("line %d: the column name %s %w", header.line, quote(name), errNotUTF8)
		}
		c.names = append(c.names, strings.Clone(name))
	}
	var free []int
	for j := range width {
		unused := header.cell(j) == "" && !slices.ContainsFunc(rows, func(r record) bool { return r.cell(j) != "" })
		if unused && (c.names != nil || len(free) == 0) {
			c.blank = append(c.blank, j)
		} else {
			free = append(free, j)
		}
	}
	if len(free) == 0 {
		return c, errNoRows
	}
	if o.LabelColumn != "" {
		var err error
		if c.label, err = c.locate(o.LabelColumn, free); err != nil {
			return c, err
		}
		free = without(free, c.label)
	}
	// pandas and R save row numbers or names under an empty heading.
	if c.names != nil && len(free) > 0 && free[0] <= len(c.blank) && slices.Contains([]string{"", "Unnamed: 0"}, c.names[free[0]]) {
		free = free[1:]
	}
	if c.names != nil && o.Like != nil && len(o.Like.Columns) > 0 {
		return c, c.matchByName(free, o.Like)
	}
	return c, c.matchByPosition(free, o)
}

// locate resolves --label-column.
func (c *columns) locate(choice string, free []int) (int, error) {
	if c.names != nil {
		if j := c.find([]string{choice}, free)[0]; j >= 0 {
			return j, nil
		}
	}
	position, err := strconv.Atoi(choice)
	switch {
	case err == nil && slices.Contains(free, position-1):
		return position - 1, nil
	case err == nil:
		return 0, fmt.Errorf("--label-column %d is not among the table's columns, %d to %d", position, free[0]+1, free[len(free)-1]+1)
	case c.names == nil:
		return 0, fmt.Errorf("--label-column %s is a name, and the table has no header; give a position, or --header yes", quote(choice))
	}
	return 0, fmt.Errorf("--label-column %s is not among the table's columns: %s", quote(choice), quoteList(c.names))
}

// find returns a different free column for each wanted name, or -1. An exact match
// comes before one that differs in letter case or spacing.
func (c *columns) find(wanted []string, free []int) []int {
	fold := cases.Fold()
	exact := func(name string) string { return name }
	loose := func(name string) string {
		return norm.NFC.String(fold.String(strings.Join(strings.Fields(name), " ")))
	}
	found, taken := slices.Repeat([]int{-1}, len(wanted)), map[int]bool{}
	for _, key := range []func(string) string{exact, loose} {
		named := map[string][]int{}
		for _, j := range free {
			if name := key(c.names[j]); !taken[j] {
				named[name] = append(named[name], j)
			}
		}
		for k, name := range wanted {
			if name = key(name); found[k] < 0 && len(named[name]) > 0 {
				found[k], named[name] = named[name][0], named[name][1:]
				taken[found[k]] = true
			}
		}
	}
	return found
}

// matchByName takes the training data's columns in any order, and ignores others.
func (c *columns) matchByName(free []int, like *Schema) error {
	found := c.find(append(slices.Clone(like.Columns), like.LabelName), free)
	c.features = found[:like.Features]
	if k := slices.Index(c.features, -1); k >= 0 {
		return fmt.Errorf("it has no feature named %s, one of the training data's %d; its %d columns are %s",
			quote(like.Columns[k]), like.Features, len(c.names), quoteList(c.names))
	}
	if j := found[like.Features]; c.label == noLabel && j >= 0 {
		c.label = j
	}
	return nil
}

// matchByPosition takes the columns in order. Unless it is chosen, the label is
// where training had it, or last; a table one column short has none.
func (c *columns) matchByPosition(free []int, o ReadOptions) error {
	if c.label == noLabel && len(free) > 0 && (o.Like == nil || len(free) == o.Like.Features+1) {
		c.label = free[len(free)-1]
		if o.Like != nil && o.Like.LabelPosition > 0 {
			c.label = free[o.Like.LabelPosition-1]
		}
		free = without(free, c.label)
	}
	c.features = free
	if c.label == noLabel && o.Like != nil && len(free) != o.Like.Features {
		return fmt.Errorf("it has %d columns, and the training data had %d features and a label", len(free), o.Like.Features)
	}
	if len(free) == 0 {
		return errors.New("it has only one column, and needs features and a label (--separator)")
	}
	return o.checkWidth(len(free))
}

// describe fills in what a set keeps of its table's columns.
func (c *columns) describe(set *Set) {
	if c.names != nil {
		for _, j := range c.features {
			set.Columns = append(set.Columns, c.names[j])
		}
	}
	if c.label == noLabel {
		return
	}
	if c.names != nil {
		set.LabelName = c.names[c.label]
	}
	set.labelPosition = 1
	for _, j := range c.features {
		if j < c.label {
			set.labelPosition++
		}
	}
}

// title names column j for a message.
func (c *columns) title(j int) string {
	if c.names == nil {
		return fmt.Sprintf("column %d", j+1)
	}
	return fmt.Sprintf("column %d (%s)", j+1, quote(c.names[j]))
}

func without(list []int, item int) []int {
	return slices.DeleteFunc(list, func(j int) bool { return j == item })
}
