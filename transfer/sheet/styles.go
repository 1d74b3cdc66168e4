package sheet

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// style is what a cell's format says of its value.
type style struct {
	date, clock bool
	// utc is set if the format shows that zone, as those of an export do.
	utc bool
	// width is how many digits a format such as 00000 pads a whole number to.
	width int
	// verbatim is set for text that was typed after an apostrophe.
	verbatim bool
}

// literals matches the parts of a number format that stand for themselves, or for a colour or a language.
var literals = regexp.MustCompile(`(?i)"[^"]*"|[\\_*].|\[[^]hms][^]]*]|\[magenta]|general|e[+-]`)

func styleOf(id int, code string) (s style) {
	switch { // These formats are built in.
	case code != "":
	case id >= 14 && id <= 17, id >= 27 && id <= 31, id == 36, id >= 50 && id <= 58, id >= 71 && id <= 74:
		code = "yyyy"
	case id >= 18 && id <= 21, id >= 32 && id <= 35, id >= 45 && id <= 47:
		code = "hh"
	case id == 22:
		code = "yyyy hh"
	}
	bare := strings.ToLower(literals.ReplaceAllString(code, ""))
	s.clock, s.utc = strings.ContainsAny(bare, "hs"), strings.Contains(code, "UTC")
	if s.date = strings.ContainsAny(bare, "dy") || strings.Contains(bare, "m") && !s.clock; strings.Trim(code, "0") == "" {
		s.width = min(len(code), 30)
	}
	return s
}

func (w *workbook) readStyles(part string) error {
	type format struct {
		ID          int    `xml:"numFmtId,attr"`
		Code        string `xml:"formatCode,attr"`
		QuotePrefix bool   `xml:"quotePrefix,attr"`
	}
	var declared struct {
		Formats []format `xml:"numFmts>numFmt"`
		Cells   []format `xml:"cellXfs>xf"`
	}
	err := w.decode(part, &declared)
	known := map[int]style{}
	for _, f := range declared.Formats {
		known[f.ID] = styleOf(f.ID, f.Code)
	}
	for _, f := range declared.Cells {
		s, found := known[f.ID]
		if !found {
			s = styleOf(f.ID, "")
		}
		s.verbatim = f.QuotePrefix
		w.styles = append(w.styles, s)
	}
	return err
}

// significant is how many digits a spreadsheet keeps of a number. Any more in the file come of binary fractions.
const significant = 15

// cellOf reads a number as a spreadsheet shows it in this style, but with every digit that it has.
func (s style) cellOf(text string, counts1904 bool) Cell {
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsInf(number, 0) || math.IsNaN(number):
		return Cell{Broken, "is marked as a number, and is none"}
	case s.date || s.clock:
		return s.moment(number, counts1904)
	case len(text) > significant || strings.ContainsAny(text, "eE"):
		if number != math.Trunc(number) {
			number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'e', significant-1, 64), 64)
		}
		if text = strconv.FormatFloat(number, 'f', -1, 64); math.Abs(number) > 1<<53 {
			return Cell{Broken, "is a number of more digits than a spreadsheet keeps; format the column as text, and enter it again"}
		}
	}
	if len(text) < s.width && !strings.ContainsAny(text, ".-") {
		text = strings.Repeat("0", s.width-len(text)) + text
	}
	return Cell{Number, text}
}

func (s style) moment(serial float64, counts1904 bool) Cell {
	at, valid := fromSerial(serial, counts1904)
	switch {
	case serial >= 0 && serial < 1 && s.clock && !s.date:
		return Cell{Moment, at.Format("15:04:05.999")}
	case !valid:
		return Cell{Broken, "is shown as a date or a time, and is none"}
	case s.utc:
		return Cell{Moment, at.Format(time.RFC3339Nano)}
	case !s.clock && at.Truncate(day).Equal(at):
		return Cell{Moment, at.Format(time.DateOnly)}
	}
	return Cell{Moment, at.Format("2006-01-02T15:04:05.999")}
}

const day = 24 * time.Hour

// The days of a spreadsheet, counted from 1900. It takes that for a leap year, so firstSerial is the first day that all agree on.
const (
	firstSerial = 61
	unixSerial  = 25569
	lastSerial  = 2958465
	days1904    = 1462
)

// fromSerial reads a spreadsheet's count of days, to the millisecond.
func fromSerial(serial float64, counts1904 bool) (_ time.Time, valid bool) {
	if counts1904 {
		serial += days1904
	}
	return time.UnixMilli(int64(math.Round((serial - unixSerial) * float64(day.Milliseconds())))).UTC(), serial >= firstSerial && serial < lastSerial+1
}

// toSerial undoes fromSerial, if that gives the same time back.
func toSerial(at time.Time) (serial float64, exact bool) {
	serial = float64(at.UnixMilli())/float64(day.Milliseconds()) + unixSerial
	back, valid := fromSerial(serial, false)
	return serial, valid && back.Equal(at)
}
