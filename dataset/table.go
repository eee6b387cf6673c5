package dataset

import (
	"fmt"
	"strconv"
	"strings"
)

// table parses the data rows of a table whose layout is known.
type table struct {
	columns
	shape     shape
	separator string
	notation  notation
	firstLine int
	width     int
}

func readTable(head block, rest *blockReader, o ReadOptions) (*Set, error) {
	t, err := newTable(head, o)
	if err != nil {
		return nil, err
	}
	parts, err := parseBlocks(head, rest, o, t.parse)
	if err != nil {
		return nil, err
	}
	rows, labels, err := joinLabels(parts, o)
	if err != nil {
		return nil, err
	}
	values := join(parts, func(p *part) []float64 { return p.values })
	set := &Set{X: &Dense[float64]{Rows: rows, Cols: len(t.features), Data: values}, Labels: labels}
	if t.weight != noColumn {
		set.Weights = join(parts, func(p *part) []float64 { return p.weights })
	}
	if t.group != noColumn {
		set.Groups = NewLabels(join(parts, func(p *part) []string { return p.groups }))
	}
	t.describe(set)
	return set, nil
}

// newTable works the layout out from the first block.
func newTable(head block, o ReadOptions) (*table, error) {
	const sampleSize = 1000
	t := &table{separator: findSeparator(head, o.Separator)}
	sample := head.sample(t.separator, sampleSize)
	if len(sample) == 0 {
		return nil, errNoRows
	}
	var err error
	if t.shape, err = findShape(sample); err != nil {
		return nil, err
	}
	header, rows, err := t.shape.splitHeader(sample, t.separator, o)
	if err != nil {
		return nil, err
	}
	t.firstLine, t.width = rows[0].line, t.shape.width()
	if header.cells != nil {
		if t.width = len(header.cells); t.width < t.shape.width() {
			return nil, fmt.Errorf("line %d names %d columns, and the rows have %d", header.line, t.width, t.shape.width())
		}
	}
	t.notation = findNotation(rows, t.separator, o.Decimal)
	t.columns, err = assignColumns(header, rows, t.width, o)
	return t, err
}

func (t *table) parse(b block, p *part) error {
	// Each value takes a digit and a separator at the least.
	p.values = make([]float64, 0, min((strings.Count(b.text, "\n")+1)*len(t.features), len(b.text)/2+1))
	for r := range b.records(t.separator) {
		if r.line < t.firstLine || t.shape.isComment(r) {
			continue
		}
		if err := t.checkCells(r); err != nil {
			return err
		}
		for _, j := range t.features {
			value, err := t.notation.parse(r.cell(j))
			if err != nil {
				return t.explainCell(r, j, err)
			}
			p.values = append(p.values, value)
		}
		if err := p.addLabel(r.line, t.labelOf(r), false); err != nil {
			return err
		}
		if err := t.addWeightAndGroup(r, p); err != nil {
			return err
		}
	}
	return nil
}

func (t *table) addWeightAndGroup(r record, p *part) error {
	if t.weight != noColumn {
		weight, err := t.notation.parse(r.cell(t.weight))
		if err != nil || weight < 0 {
			return fmt.Errorf("line %d, %s: the weight %s is not a finite number, 0 or more", r.line, t.title(t.weight), quote(r.cell(t.weight)))
		}
		p.weights = append(p.weights, weight)
	}
	if t.group != noColumn {
		if r.cell(t.group) == "" {
			return fmt.Errorf("line %d, %s: the group is empty", r.line, t.title(t.group))
		}
		p.groups = append(p.groups, strings.Clone(r.cell(t.group)))
	}
	return nil
}

// checkCells reports a row that does not fit the table's columns.
func (t *table) checkCells(r record) error {
	if r.err != nil {
		return r.err
	}
	// Where only spaces part the cells, a gap would shift the rest unseen.
	if n := len(r.cells); n > t.width || n < t.width && t.separator == " " {
		return fmt.Errorf("line %d has %d cells, and the table has %d columns", r.line, n, t.width)
	}
	for _, j := range t.blank {
		if r.cell(j) != "" {
			return fmt.Errorf("line %d, column %d: %s is in a column that is empty above", r.line, j+1, quote(r.cell(j)))
		}
	}
	return nil
}

// labelOf returns a row's label, with a decimal point if it is a number.
func (t *table) labelOf(r record) string {
	if t.label == noColumn {
		return ""
	}
	label := r.cell(t.label)
	if !strings.ContainsFunc(label, func(c rune) bool { return !strings.ContainsRune("+-0123456789", c) }) {
		return label
	}
	value, err := t.notation.parse(label)
	if plain, ok := parsePlain(label); err != nil || ok && plain == value {
		return label
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// explainCell locates a feature that is not a number, and says what to do.
func (t *table) explainCell(r record, j int, cause error) error {
	place, cell := fmt.Sprintf("line %d, %s", r.line, t.title(j)), r.cell(j)
	switch {
	case j >= len(r.cells) && len(r.cells) < t.width-1:
		return fmt.Errorf("%s: the line ends after %d of the table's %d columns", place, len(r.cells), t.width)
	case cell == "":
		return fmt.Errorf("%s: the cell is empty; fill it in or remove the line", place)
	case isMissing(cell):
		return fmt.Errorf("%s: %s %w; fill it in or remove the line", place, quote(cell), cause)
	case j < t.shape.width() && !t.shape.numeric[j]:
		return fmt.Errorf("%s: %s %w; use --label-column %d if this is the label, and otherwise remove the column or encode it as numbers",
			place, quote(cell), cause, j+1)
	}
	return fmt.Errorf("%s: %s %w", place, quote(cell), cause)
}
