package sheet

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk/wire/transferwire"
)

// noSeparator reads each line as one cell, so that a file of one column keeps its decimal commas.
const noSeparator = '\x1F'

var separatorLine = regexp.MustCompile(`(?i)\A"?sep=([^"\r\n])"?[,;\t]*(\r\n?|\n)`)

// dialect is one way to read CSV.
type dialect struct {
	separator rune
	// padded is set if a space follows each separator.
	padded bool
	// strayQuote, if not zero, is the first row with a quote in a cell that does not start with one.
	strayQuote int
}

// readCSV is given the start of the text, and a way to read all of it.
func (t *Table) readCSV(start []byte, open func() io.Reader) error {
	t.Format = transferwire.CSV
	candidates, hint := []rune{',', ';', '\t', '|'}, separatorLine.FindSubmatch(start)
	if hint == nil {
		hint = [][]byte{nil, nil}
	} else {
		candidates = []rune(string(hint[1]))
	}
	if given := t.options.Separator; strings.EqualFold(given, "tab") || given == `\t` {
		candidates = []rune{'\t'}
	} else if given != "" {
		if candidates = []rune(given); len(candidates) > 1 || strings.ContainsAny(given, "\"\r\n\x00\uFFFD") {
			return ErrBadSetting.Msgf("A Separator is one character, or the word tab, and %s is neither.", fault.Quote(given)).At("Separator")
		}
	}
	returnsOnly := bytes.Count(start, []byte("\r")) > bytes.Count(start, []byte("\n")) && !bytes.Contains(start, []byte("\r\n")) && endsFirstLine(start) == '\r'
	prepare := func(text io.Reader) io.Reader {
		_, _ = io.CopyN(io.Discard, text, int64(len(hint[0]))) // The reader reports a failure again.
		if returnsOnly {
			return transform.NewReader(text, runes.Map(func(r rune) rune {
				if r == '\r' {
					return '\n'
				}
				return r
			}))
		}
		return text
	}
	d := t.chooseDialect(candidates, func() io.Reader { return prepare(bytes.NewReader(start)) })
	if d.separator != noSeparator {
		t.Separator = string(d.separator)
	}
	row, err := d.read(prepare(open()), t.add)
	if errors.Is(err, csv.ErrBareQuote) {
		t.restart()
		d.strayQuote = row
		row, err = d.read(prepare(open()), t.add)
	}
	if errors.Is(err, csv.ErrQuote) {
		return ErrUnreadable.Msgf("In row %d, a quote is never closed, or text follows the closing one. A quote within quotes is written twice.", row)
	}
	return err
}

func endsFirstLine(text []byte) byte { return text[bytes.IndexAny(text, "\r\n")] }

// chooseDialect takes the separator under which a row looks most like a header.
func (t *Table) chooseDialect(candidates []rune, start func() io.Reader) (chosen dialect) {
	var best fit
	var header []Cell
	for _, separator := range candidates {
		var rows []Row
		_, _ = dialect{separator: separator, strayQuote: -1}.read(start(), t.gather(&rows)) // The start may end anywhere.
		if at, this := t.bestHeader(rows); len(rows) > 0 && (this.beats(best) || this == best && len(rows[at].Cells) > len(header)) {
			chosen.separator, best, header = separator, this, rows[at].Cells
		}
	}
	if len(candidates) == 1 {
		chosen.separator = candidates[0]
	} else if len(header) <= 1 {
		chosen.separator = noSeparator
	}
	chosen.padded = len(header) > 1 && strings.HasPrefix(header[1].Text, " ") && chosen.separator != '\t'
	return chosen
}

// read returns the number of the row in which it failed.
func (d dialect) read(text io.Reader, add func(number int, cells []Cell) error) (int, error) {
	ration := &rationed{source: text}
	reader := csv.NewReader(bufio.NewReaderSize(ration, chunk))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = d.separator, -1, true
	reader.LazyQuotes, reader.TrimLeadingSpace = d.strayQuote != 0, d.padded
	var cells []Cell
	for within := 0; ; { // It counts the line breaks within cells, which start no row.
		record, err := reader.Read()
		if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
			return malformed.StartLine - within, err
		} else if errors.Is(err, io.EOF) {
			return 0, nil
		} else if err != nil {
			return 0, err
		}
		line, _ := reader.FieldPos(0)
		number, before := line-within, within
		ration.ended(number)
		cells = cells[:0]
		for _, text := range record[:min(len(record), 1<<14)] {
			cells, within = append(cells, unguard(text)), within+strings.Count(text, "\n")
		}
		if d.strayQuote > 0 && within > before {
			return number, ErrUnreadable.Msgf("Row %d has a stray quote, so it is not clear where the quoted text in row %d ends. "+
				"Put a cell that holds a quote in quotes, and write that quote twice.", d.strayQuote, number)
		}
		if len(record) == 1 && record[0] == "\x1A" { // The end of a file in DOS.
			continue
		}
		if err := add(number, cells); err != nil {
			return number, err
		}
	}
}

// rounded matches what a spreadsheet leaves of a long number, such as a barcode, when it saves CSV.
var rounded = regexp.MustCompile(`^\d[.,]\d{1,5}E\+(1[1-9]|[2-9]\d)$`)

func isRounded(text string) bool {
	return len(text) > 6 && text[len(text)-4] == 'E' && rounded.MatchString(text)
}

// failed matches what a spreadsheet saves for a formula with no result, in English, German, French and Spanish, or for a column too narrow.
var failed = regexp.MustCompile(`^#(N/[AD]|NV|(NAME|NOM|¿NOMBRE)\?|¡?(DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC|ERROR|BEZUG|WERT|ZAHL|VALEUR|NOMBRE|VALOR)!|#{5,})$`)

func isFailed(text string) bool { return text[0] == '#' && failed.MatchString(text) }

// needsGuard reports whether text would not come back as it is: because a spreadsheet takes it for a
// formula, because an import trims or refuses it, or because it looks as if it had a guard.
func needsGuard(text string) bool {
	text = strings.TrimLeft(text, "'")
	first, _ := utf8.DecodeRuneInString(text)
	return text != "" && (strings.ContainsRune("=+-@\t\r\n＝＋－＠ ", first) || isRounded(text) || isFailed(text) || text != strings.TrimSpace(text) && !strings.Contains(text, "\n"))
}

// unguard undoes the apostrophe that an export puts before such text, and the ="…" by which others keep leading zeros.
func unguard(text string) Cell {
	switch {
	case text == "":
		return Cell{}
	case text[0] == '\'' && needsGuard(text):
		return Cell{Verbatim, text[1:]}
	case isRounded(text):
		return Cell{Broken, "is " + text + ", which a spreadsheet has cut short; format the column as text, and enter it again"}
	case isFailed(text):
		return errorCell(text)
	case len(text) > 3 && text[0] == '=' && text[1] == '"' && strings.IndexByte(text[2:], '"') == len(text)-3:
		return Cell{Text, text[2 : len(text)-1]}
	}
	return Cell{Text, text}
}
