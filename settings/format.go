package settings

import (
	"errors"
	"regexp"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/format"
)

func newFormatter(formats format.Formats) (*format.Formatter, *fault.Error) {
	formatter, err := format.New(formats)
	var problems fault.List
	if invalid, ok := errors.AsType[format.Errors](err); ok {
		for _, e := range invalid {
			problems.Add(ErrInvalid.Msgf("%s", e.Message).At(e.Member))
		}
	}
	return formatter, problems.Fault()
}

// Date writes the day that t has in its own zone.
func (s *Settings) Date(t time.Time) string { return s.formatter.Date(sdk.DateOf(t)) }

// Time writes the time of day that t has in its own zone.
func (s *Settings) Time(t time.Time) string {
	_, clock := format.Wall(t)
	return s.formatter.Time(clock)
}

// Instant writes the day and time that t has in the workspace's zone.
func (s *Settings) Instant(t time.Time) string { return s.formatter.Instant(t) }

// numberFormat is how a locale writes numbers. x/text itself would round them through a float.
type numberFormat struct {
	group, point string
	// laterGroups is the size of the groups before the last three digits, which is 2 in India.
	laterGroups int
}

var sample = regexp.MustCompile(`^\d+(\D+)(\d+)\D+\d{3}(\D+)5$`)

func numberFormatOf(tag language.Tag) numberFormat {
	tag, _ = tag.SetTypeForKey("nu", "latn")
	parts := sample.FindStringSubmatch(message.NewPrinter(tag).Sprintf("%.1f", 1234567.5))
	if parts == nil {
		return numberFormat{point: ".", laterGroups: 3}
	}
	return numberFormat{group: parts[1], laterGroups: len(parts[2]), point: parts[3]}
}

// Number rewrites plain digits, such as "-1234.50", with the locale's separators.
func (s *Settings) Number(plain string) string {
	digits, negative := strings.CutPrefix(plain, "-")
	whole, fraction, _ := strings.Cut(digits, ".")
	written := strings.TrimSuffix(s.numbers.point+fraction, s.numbers.point)
	for size := 3; len(whole) > size; size = s.numbers.laterGroups {
		whole, written = whole[:len(whole)-size], s.numbers.group+whole[len(whole)-size:]+written
	}
	if negative {
		whole = "-" + whole
	}
	return whole + written
}
