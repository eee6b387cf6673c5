package dataset

import (
	"errors"
	"strings"
)

// findSeparator picks the separator that leaves the most text in cells that are
// numbers. That tells 1,5;2,5 from 1,5,2,5 without counting marks.
func findSeparator(head block, choice string) string {
	if !isAuto(choice) {
		return separators[choice]
	}
	const sampleSize = 100
	best, bestScore := ",", 0
	for _, name := range separatorNames {
		score := 0
		for _, r := range head.sample(separators[name], sampleSize) {
			if len(r.cells) == 1 || r.err != nil {
				continue
			}
			for _, cell := range r.cells {
				if isNumber(cell) {
					score += len(cell)
				}
			}
		}
		// Spaces also occur inside cells, as in "class 1", so they must win clearly.
		if name == "space" && score <= 2*bestScore {
			break
		}
		if score > bestScore {
			best, bestScore = separators[name], score
		}
	}
	return best
}

// findNotation takes a vote among the cells that only one decimal mark explains.
func findNotation(rows []record, separator, choice string) notation {
	switch choice {
	case "point":
		return decimalPoint
	case "comma":
		return decimalComma
	}
	var points, commas int
	for _, r := range rows {
		for _, cell := range r.cells {
			if !strings.ContainsAny(cell, ".,") {
				continue
			}
			if _, err := decimalComma.parse(cell); errors.Is(err, errOtherMark) {
				points++
			} else if _, err := decimalPoint.parse(cell); errors.Is(err, errOtherMark) {
				commas++
			}
		}
	}
	switch {
	case commas > points:
		return decimalComma
	case points > 0:
		return decimalPoint
	case separator == ";":
		return eitherMark
	}
	return likelyPoint
}
