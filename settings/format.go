package settings

import (
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/purlin/purlin/internal/fault"
)

const maxFormatLength = 50

var (
	// layouts gives the Go layout of each token. H has none.
	layouts = map[string]string{
		"yyyy": "2006", "yy": "06", "MM": "01", "M": "1", "dd": "02", "d": "2",
		"HH": "15", "H": "", "hh": "03", "h": "3", "mm": "04", "ss": "05", "tt": "PM",
	}
	token = regexp.MustCompile(`y+|M+|d+|H+|h+|m+|s+|t+|[A-Za-z]`)
)

func checkFormat(member, format string) *fault.Error {
	valid := len(format) <= maxFormatLength && !strings.ContainsFunc(format, unicode.IsControl)
	for _, found := range token.FindAllString(format, -1) {
		_, known := layouts[found]
		valid = valid && known
	}
	if valid {
		return nil
	}
	return ErrInvalid.Msgf("A format has %d bytes at most, and no letters but yyyy, yy, MM, M, dd, d, HH, H, hh, h, mm, ss and tt.", maxFormatLength).At(member)
}

func render(format string, t time.Time) string {
	return token.ReplaceAllStringFunc(format, func(found string) string {
		if found == "H" {
			return strconv.Itoa(t.Hour())
		}
		return t.Format(layouts[found])
	})
}

// Date writes the day that t has in its own zone.
func (s *Settings) Date(t time.Time) string { return render(s.Declared.DateFormat, t) }

// Time writes the time of day that t has in its own zone.
func (s *Settings) Time(t time.Time) string { return render(s.Declared.TimeFormat, t) }

// Instant writes the day and time that t has in the workspace's zone.
func (s *Settings) Instant(t time.Time) string {
	return s.Date(t.In(s.Zone)) + " " + s.Time(t.In(s.Zone))
}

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
