package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/svmgpu/svmgpu/dataset"
)

func readingFlags() []cli.Flag {
	return []cli.Flag{
		textFlag(readingHeading, "classes", "", "keep only the rows with these `LABELS`, such as 3,8"),
		textFlag(readingHeading, "label-column", "", "a table's label `COLUMN`, by name or position from 1 (default: the last, or the model's)"),
		textFlag(readingHeading, "header", "auto", "`WHETHER` a table has a header: auto, yes or no"),
		textFlag(readingHeading, "separator", "auto", "a table's `SEPARATOR`: auto, comma, semicolon, tab, pipe or space"),
		textFlag(readingHeading, "decimal", "auto", "a table's decimal `MARK`: auto, point or comma"),
	}
}

// reader reads data files as readingFlags say.
type reader struct {
	options dataset.ReadOptions
	classes []string
}

func parseReadingFlags(c *cli.Context, threads int) (reader, error) {
	r := reader{
		options: dataset.ReadOptions{
			LabelColumn: c.String("label-column"), Header: c.String("header"),
			Separator: c.String("separator"), Decimal: c.String("decimal"), Threads: threads,
			WeightColumn: c.String("weight-column"), GroupColumn: c.String("group-column"),
		},
		classes: splitList(c.String("classes")),
	}
	if err := r.options.Validate(); err != nil {
		return r, usagef("%v", err)
	}
	return r, nil
}

// read reads training data within a budget.
func (r reader) read(ctx context.Context, path string, budget int64) (*dataset.Set, error) {
	return r.readLike(ctx, path, budget, nil, nil)
}

// readLike reads data for a model of the given schema and classes. A selected
// class that the model has may be absent from the file.
func (r reader) readLike(ctx context.Context, path string, budget int64, schema *dataset.Schema, known []string) (*dataset.Set, error) {
	r.options.Like, r.options.Memory = schema, budget
	set, err := dataset.Read(ctx, path, r.options)
	if err != nil || r.classes == nil {
		return set, err
	}
	keep := slices.DeleteFunc(slices.Clone(r.classes), func(name string) bool {
		return set.Labels.Find(name) < 0 && dataset.Labels{Names: known}.Find(name) >= 0
	})
	if len(keep) == 0 {
		keep = r.classes // for the error that names one
	}
	if set, err = set.KeepClasses(keep); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return set, nil
}
