package field

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
)

const (
	yearMark         = "{Year}"
	maxPatternLength = 100
)

var numberMark = regexp.MustCompile(`\{Number(?::(1[0-5]|[1-9]))?\}`)

// Series is the checked numbering of a String field.
type Series struct {
	// When is nil if the number is drawn at once. The model fills it in.
	When *expr.Expression
	// NumberPattern and YearPattern each capture one part of a number, in Go and in SQL.
	// YearPattern is "" unless the series starts again each year.
	NumberPattern, YearPattern string

	pattern      string
	width        int
	number, year *regexp.Regexp
}

func configureSeries(f *Field) *fault.Error {
	if f.Series == nil {
		return nil
	}
	declared := *f.Series
	marks, years := numberMark.FindAllStringSubmatch(declared.Pattern, -1), strings.Count(declared.Pattern, yearMark)
	rest := strings.ReplaceAll(numberMark.ReplaceAllString(declared.Pattern, ""), yearMark, "")
	switch {
	case len(marks) != 1 || years > 1 || strings.ContainsAny(rest, "{}") || len(declared.Pattern) > maxPatternLength || strings.ContainsFunc(rest, breaksLine):
		return invalid("Series.Pattern", "A pattern is one line of %d bytes at most, with one {Number} or {Number:5}, and perhaps one {Year}.", maxPatternLength)
	case declared.Yearly && years == 0:
		return invalid("Series.Pattern", "A yearly series needs {Year} in its pattern, or its numbers would repeat.")
	case declared.Start < 0 || declared.Start > MaxInteger/2:
		return invalid("Series.Start", "Start must be a positive number of 15 digits at most.")
	case f.Required && declared.When != "":
		return invalid("Required", "A field that is numbered only when a condition holds cannot be required.")
	}
	capturing := func(number, year string) string {
		return "^" + strings.NewReplacer(regexp.QuoteMeta(marks[0][0]), number, regexp.QuoteMeta(yearMark), year).Replace(regexp.QuoteMeta(declared.Pattern)) + "$"
	}
	s := &Series{pattern: declared.Pattern, NumberPattern: capturing("([0-9]{1,16})", "[0-9]{4}")}
	s.width, _ = strconv.Atoi(marks[0][1]) // With no width it stays 0.
	if s.number = regexp.MustCompile(s.NumberPattern); declared.Yearly {
		s.YearPattern = capturing("[0-9]{1,16}", "([0-9]{4})")
		s.year = regexp.MustCompile(s.YearPattern)
	}
	f.Numbering, f.Unique = s, true
	return f.refuseSettings("Default", "Computed", "Pattern", "MaxLength", "Semantic")
}

// IsGapless reports whether the field is numbered without gaps.
func (f *Field) IsGapless() bool { return f.Series != nil && f.Series.Gapless }

// Period returns the year in which a number drawn in this year is counted: that one, or 0.
func (s *Series) Period(year int) int {
	if s.year == nil {
		return 0
	}
	return year
}

// Write makes a number's text.
func (s *Series) Write(number int64, year int) string {
	return strings.Replace(numberMark.ReplaceAllLiteralString(s.pattern, fmt.Sprintf("%0*d", s.width, number)), yearMark, fmt.Sprintf("%04d", year), 1)
}

// Read finds the number and the period in a text that follows the pattern.
func (s *Series) Read(text string) (number int64, period int, follows bool) {
	match := s.number.FindStringSubmatch(text)
	if match == nil {
		return 0, 0, false
	}
	if number, _ = strconv.ParseInt(match[1], 10, 64); s.year != nil {
		period, _ = strconv.Atoi(s.year.FindStringSubmatch(text)[1])
	}
	return number, period, true
}
