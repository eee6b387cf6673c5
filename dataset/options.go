package dataset

import (
	"fmt"
	"slices"
)

// ReadOptions guides [Read]. The zero value reads training data and works the
// rest out from the file.
type ReadOptions struct {
	// Like is the training data's schema, when reading data to test or predict.
	// Columns are then lined up with it, and labels may be absent.
	Like *Schema

	// LabelColumn is a table's label, by name or else by position from 1. Empty
	// means the column that Like used, or the last.
	LabelColumn string
	// WeightColumn and GroupColumn, named likewise, fill [Set].Weights and
	// [Set].Groups and are not features. With Like they have no effect, and the
	// columns that training used are skipped if they are there.
	WeightColumn, GroupColumn string
	// IgnoreColumns, named likewise, are left out. Like remembers them, and then
	// they are needed only where a table without names leaves it open which it has.
	IgnoreColumns []string
	// Header says whether a table has one: "auto" or empty, "yes" or "no".
	Header string
	// Separator lies between a table's cells: "auto" or empty, "comma",
	// "semicolon", "tab", "pipe" or "space".
	Separator string
	// Decimal is a table's decimal mark: "auto" or empty, "point" or "comma".
	Decimal string

	// Threads is the number of goroutines that parse; 0 means one for each core.
	Threads int
	// Memory is the budget in bytes; 0 means half of what is available.
	Memory int64
}

// separatorNames is in the order of preference when several fit equally well.
var separatorNames = []string{"tab", "semicolon", "pipe", "comma", "space"}

func isAuto(choice string) bool { return choice == "" || choice == "auto" }

// Validate reports an option that no file could satisfy. [Read] calls it.
func (o ReadOptions) Validate() error {
	for _, option := range []struct {
		flag, choice string
		allowed      []string
	}{
		{"--header", o.Header, []string{"yes", "no"}},
		{"--separator", o.Separator, separatorNames},
		{"--decimal", o.Decimal, []string{"point", "comma"}},
	} {
		if !isAuto(option.choice) && !slices.Contains(option.allowed, option.choice) {
			return fmt.Errorf("%s cannot be %s; choose from \"auto\", %s", option.flag, quote(option.choice), quoteList(option.allowed))
		}
	}
	if o.Like != nil {
		return o.Like.Validate()
	}
	return nil
}

// refuseTableOptions reports an option that cannot apply to the named format. All
// pass when Like is a table, for which they may have been given.
func (o ReadOptions) refuseTableOptions(format string) error {
	if o.Like != nil && o.Like.LabelPosition > 0 {
		return nil
	}
	for _, option := range []struct {
		flag  string
		given bool
	}{
		{"--label-column", o.LabelColumn != ""},
		{"--weight-column", o.WeightColumn != ""},
		{"--group-column", o.GroupColumn != ""},
		{"--ignore-columns", len(o.IgnoreColumns) > 0},
		{"--header", !isAuto(o.Header)},
		{"--separator", !isAuto(o.Separator)},
		{"--decimal", !isAuto(o.Decimal)},
	} {
		if option.given {
			return fmt.Errorf("%s and the like apply to tables, and this is %s", option.flag, format)
		}
	}
	return nil
}

// checkWidth reports a fixed number of features that differs from Like's.
func (o ReadOptions) checkWidth(features int) error {
	if o.Like == nil || features == o.Like.Features {
		return nil
	}
	return errWidth(features, o.Like.Features)
}

func errWidth(features, trained int) error {
	return fmt.Errorf("its rows have %d features, and the training data had %d", features, trained)
}
