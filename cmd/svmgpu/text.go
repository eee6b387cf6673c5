package main

import (
	"strconv"
	"strings"
)

// printable spells out the characters of s that a terminal would obey or hide,
// line breaks among them.
func printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if strconv.IsGraphic(r) || r == '\u200c' || r == '\u200d' { // Some scripts need the joiners.
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// inertCell keeps a spreadsheet from running s as a formula, and a terminal from
// obeying it. Numbers stay as they are.
func inertCell(s string) string {
	if _, err := strconv.ParseFloat(s, 64); err == nil {
		return s
	}
	s = printable(s)
	if strings.IndexAny(strings.TrimLeft(s, " "), "=+-@") == 0 {
		return "'" + s
	}
	return s
}
