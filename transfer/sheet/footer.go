package sheet

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/purlin/purlin/internal/fault"
)

// noteMarks matches the signs of a footnote, a comment or a label.
var noteMarks = regexp.MustCompile(`^([*#(©†¹²³]|--|//)|:( |$)`)

// footer watches for last rows that may be notes under the table. They may as well be records
// with few values, so it decides nothing: it asks for LastRow.
type footer struct {
	// last is the number of the latest row, and words the most that the first cell of a record had.
	last, words int
	// wide is set once a row has had several values.
	wide bool
	// row, if not zero, starts the notes with this text. above is the row before it.
	row, above int
	text       string
}

// see is given each row that is not empty. short is set if it has fewer separators than the header.
func (f *footer) see(number int, cells []Cell, short bool) {
	first := slices.IndexFunc(cells, func(c Cell) bool { return !c.IsBlank() })
	text := strings.TrimSpace(cells[first].Text)
	lone, words := Filled(cells[first+1:]) == 0, 1+strings.Count(text, " ")
	switch apart := number > f.last+1; {
	case !lone && !short && !strings.HasSuffix(text, ":"):
		f.row = 0
	case f.row == 0 && f.last > 0:
		unlike := words > f.words || noteMarks.MatchString(text)
		sum := first > 0 && !strings.ContainsFunc(text, unicode.IsLetter)
		if apart && unlike || lone && f.wide && (apart || unlike || short || sum) {
			f.row, f.above, f.text = number, f.last, strings.Clone(text)
		}
	}
	if f.last = number; f.row == 0 {
		f.words, f.wide = max(f.words, words), f.wide || !lone
	}
}

func (f *footer) doubt() error {
	if f.row == 0 {
		return nil
	}
	return ErrAmbiguous.Msgf("Row %d has %s, which could be a record or a note under the table. Give LastRow: %d to end above it, or %d to import every row.",
		f.row, fault.Quote(f.text), f.above, f.last).At("LastRow").With("Row", f.row)
}
