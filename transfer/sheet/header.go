package sheet

import (
	"errors"
	"slices"
	"strings"
)

// headerSearch is among how many rows, not counting empty ones, the header is looked for.
const headerSearch = 30

// hasHeader reports whether these first rows are so many, or so large, that the header must be among them.
func hasHeader(rows []Row) bool {
	size := 0
	for _, row := range rows {
		for _, c := range row.Cells {
			size += len(c.Text)
		}
	}
	return len(rows) == headerSearch || size > chunk
}

// gather collects the first rows of one way to read a file, and ends that reading with errEnough.
func (t *Table) gather(rows *[]Row) func(number int, cells []Cell) error {
	return func(number int, cells []Cell) error {
		if Filled(cells) > 0 && number >= t.options.HeaderRow {
			if *rows = append(*rows, Row{Number: number, Cells: slices.Clone(cells[:min(len(cells), MaxColumns)])}); hasHeader(*rows) {
				return errEnough
			}
		}
		return nil
	}
}

var errEnough = errors.New("enough rows")

// fit says how much a row looks like the header: by the names that it has, and else by its width.
type fit struct{ known, filled int }

func (f fit) beats(other fit) bool {
	return f.known > other.known || f.known == other.known && f.filled > other.filled
}

// bestHeader returns the place of the first row that fits best.
func (t *Table) bestHeader(rows []Row) (at int, best fit) {
	for i, row := range rows {
		if i > 0 && t.options.HeaderRow > 0 {
			break
		}
		this, seen := fit{filled: Filled(row.Cells)}, map[string]bool{}
		for _, c := range row.Cells {
			if !c.IsBlank() && !seen[c.Text] && t.options.Knows(strings.TrimSpace(c.Text)) {
				this.known, seen[c.Text] = this.known+1, true
			}
		}
		// A row of values may hold one name by chance, or a stray separator. Neither makes a title of the rows above it.
		if this.known > best.known && (this.known > 1 || this.filled > best.filled || this.known == this.filled) || best.known == 0 && this.filled >= 2*best.filled {
			at, best = i, this
		}
	}
	return at, best
}

func (t *Table) chooseHeader() error {
	if named := t.options.HeaderRow; named > 0 && (len(t.early) == 0 || t.early[0].Number != named) {
		return ErrBadSetting.Msgf("Row %d is empty, so it is not the header.", named).At("HeaderRow")
	} else if len(t.early) == 0 {
		return ErrUnreadable.Msgf("The file is empty.")
	}
	at, _ := t.bestHeader(t.early)
	if err := checkTitle(t.early[:at], t.early[at]); err != nil {
		return err
	}
	for _, c := range withoutEmptyEnd(t.early[at].Cells) {
		t.Header = append(t.Header, strings.TrimSpace(c.Text))
	}
	t.HeaderRow = t.early[at].Number
	for _, row := range t.early[at+1:] {
		if err := t.add(row.Number, row.Cells); err != nil {
			return err
		}
	}
	t.early = nil
	return nil
}

// checkTitle refuses rows above the header that are as full as it is: a sort may have moved it among the records.
func checkTitle(above []Row, header Row) error {
	const fewestCells = 3 // Two are a label and its value, or a title with a comma.
	width, cells := Filled(header.Cells), 0
	for _, row := range above {
		if filled := Filled(row.Cells); width > 1 && filled >= width {
			if cells += filled; cells >= fewestCells {
				return ErrAmbiguous.Msgf("Row %d looks like the header, but row %d could be a record. Move the header to the top, or give HeaderRow: %[1]d to leave out all above it.",
					header.Number, row.Number).At("HeaderRow").With("Row", row.Number)
			}
		}
	}
	return nil
}

// asHeader takes off what a file that was joined to another starts with: a byte-order mark, which keeps a quote from being read.
func asHeader(c Cell) string {
	if text, marked := strings.CutPrefix(c.Text, "\uFEFF"); marked {
		return strings.TrimSpace(strings.Trim(text, `"`))
	}
	return strings.TrimSpace(c.Text)
}

// repeatsHeader reports a row of files that were joined, or of a header that stands on each page.
func (t *Table) repeatsHeader(cells []Cell) bool {
	return (len(cells) > 1 || strings.HasPrefix(cells[0].Text, "\uFEFF")) &&
		slices.EqualFunc(cells, t.Header, func(c Cell, header string) bool { return strings.EqualFold(asHeader(c), header) })
}

// startsTable reports whether a row is the header of other columns. Knows is too slow to be asked about every row.
func (t *Table) startsTable(number int, cells []Cell) bool {
	first := asHeader(cells[0])
	if number == t.footer.last+1 && !slices.ContainsFunc(t.Header, func(header string) bool { return strings.EqualFold(first, header) }) {
		return false
	}
	return Filled(cells) > 1 && !slices.ContainsFunc(cells, func(c Cell) bool { return !c.IsBlank() && !t.options.Knows(asHeader(c)) })
}
