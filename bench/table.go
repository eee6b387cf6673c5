package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
)

// unknown fills a cell that was not measured.
const unknown = "-"

// table lines its columns up, to read well unrendered. It is empty with no rows.
func table(headings []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	for _, row := range slices.Concat([][]string{headings, slices.Repeat([]string{"---"}, len(headings))}, rows) {
		row = append(row, make([]string, len(headings)-len(row))...)
		fmt.Fprintf(w, "| %s\t|\n", strings.Join(row, "\t| "))
	}
	_ = w.Flush() // A strings.Builder cannot fail.
	return text.String()
}

// figure shows three significant digits or more, and never an exponent.
func figure(value float64) string {
	if value <= 0 {
		return unknown
	}
	return strconv.FormatFloat(value, 'f', max(0, 2-int(math.Floor(math.Log10(value)))), 64)
}

func whole(n int64) string {
	if n == 0 {
		return unknown
	}
	return humanize.Comma(n)
}

func size(bytes int64) string {
	if bytes == 0 {
		return unknown
	}
	return humanize.IBytes(uint64(bytes))
}

func optional(format string, value *float64) string {
	if value == nil {
		return unknown
	}
	return fmt.Sprintf(format, *value)
}

func percent(share *float64) string     { return scaled("%.2f%%", share) }
func finePercent(share *float64) string { return scaled("%.3f%%", share) }

func scaled(format string, share *float64) string {
	if share == nil {
		return unknown
	}
	return fmt.Sprintf(format, 100**share)
}

func score(m *measurement) string {
	switch {
	case m.Inliers != nil:
		return percent(m.Inliers) + " inliers"
	case m.MSE != nil:
		return optional("MSE %.4g", m.MSE)
	}
	return percent(m.Accuracy)
}
