package format

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/purlin/purlin/sdk"
)

// MaxLength is the most bytes that a format may have.
const MaxLength = 50

// reading is what a calendar and a clock show. Unlike a time.Time, it cannot be normalised into another day.
type reading struct {
	date  sdk.Date
	clock sdk.Time
}

// piece writes one token of a format, or the text between two.
type piece func(reading) string

type pattern []piece

// tokens are the letters that one kind of format may use.
type tokens struct {
	listed string
	pieces map[string]piece
}

var dateTokens = tokens{"yyyy, yy, MM, M, dd and d", map[string]piece{
	"yyyy": func(r reading) string { return padded(4, r.date.Year) },
	"yy":   func(r reading) string { return padded(2, r.date.Year%100) },
	"MM":   func(r reading) string { return padded(2, int(r.date.Month)) },
	"M":    func(r reading) string { return padded(1, int(r.date.Month)) },
	"dd":   func(r reading) string { return padded(2, r.date.Day) },
	"d":    func(r reading) string { return padded(1, r.date.Day) },
}}

var timeTokens = tokens{"HH, H, hh, h, mm, ss and tt", map[string]piece{
	"HH": func(r reading) string { return padded(2, r.clock.Hour) },
	"H":  func(r reading) string { return padded(1, r.clock.Hour) },
	"hh": func(r reading) string { return padded(2, ofTwelve(r.clock.Hour)) },
	"h":  func(r reading) string { return padded(1, ofTwelve(r.clock.Hour)) },
	"mm": func(r reading) string { return padded(2, r.clock.Minute) },
	"ss": func(r reading) string { return padded(2, r.clock.Second) },
	"tt": func(r reading) string {
		if r.clock.Hour < 12 {
			return "AM"
		}
		return "PM"
	},
}}

func padded(width, n int) string { return fmt.Sprintf("%0*d", width, n) }

func ofTwelve(hour int) int { return (hour+11)%12 + 1 }

// part matches a run of one letter, or else the text up to the next letter.
var part = regexp.MustCompile(`(y+|M+|d+|H+|h+|m+|s+|t+|[A-Za-z])|[^A-Za-z]+`)

// compile refuses the tokens of the other kind of format too: mm in a date is a slip for MM.
func compile(member, format string, allowed tokens) (compiled pattern, _ Errors) {
	if len(format) > MaxLength || !utf8.ValidString(format) || strings.ContainsFunc(format, unicode.IsControl) {
		return nil, Errors{{member, fmt.Sprintf("A format is one line of text, of %d bytes at most.", MaxLength)}}
	}
	for _, match := range part.FindAllStringSubmatch(format, -1) {
		text, letters := match[0], match[1]
		switch known := allowed.pieces[letters]; {
		case letters == "":
			compiled = append(compiled, func(reading) string { return text })
		case known == nil:
			return nil, Errors{{member, fmt.Sprintf("%q means nothing in this format, whose letters are %s.", letters, allowed.listed)}}
		default:
			compiled = append(compiled, known)
		}
	}
	return compiled, nil
}

func (p pattern) write(r reading) string {
	var text strings.Builder
	for _, piece := range p {
		text.WriteString(piece(r))
	}
	return text.String()
}
