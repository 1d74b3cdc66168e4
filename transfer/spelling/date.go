package spelling

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Moment is a date, a time of day, or both.
type Moment struct {
	// Date holds the day as in ISO 8601, under each order.
	Date Readings
	// Clock is as in "09:30:00.25", and Offset as in "+02:00". Either is "" if the text has none.
	Clock, Offset string
	// ShortYear is set for a year of two digits, and Dotted for a date such as 04.05.2027.
	ShortYear, Dotted bool
}

const clockPattern = `(\d{1,2})(?:[:h](\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?: ?([ap])\.?m\.?)?| ?([ap])\.?m\.?)(?: uhr)?`

var (
	// clockAtEnd also takes what leads to the time, and its zone.
	clockAtEnd  = regexp.MustCompile(`(?:^|t|,? (?:at |um |à |- )?)` + clockPattern + ` ?(z|utc|gmt|(?:utc|gmt)? ?[-+]\d\d?(?::?\d\d)?)?$`)
	dottedClock = regexp.MustCompile(`^(\d{1,2})\.(\d\d)( ?[ap]\.?m\.?| uhr)$`)
	offsetParts = regexp.MustCompile(`([-+])(\d\d?):?(\d\d)?$`)
	datePart    = regexp.MustCompile(`\d+|\pL+|[^\d\pL ,./-]`)
)

// months has the names in English, German, French, Spanish, Italian, Dutch and Portuguese, and each start of them that fits one month.
var months = func() map[string]int {
	starts := map[string]int{}
	for i, names := range []string{
		"january januar jänner janvier enero gennaio januari janeiro", "february februar février fevrier febrero febbraio februari fevereiro",
		"march märz mrz mars marzo maart mrt março", "april avril abril aprile", "may mai mayo maggio mei maio", "june juni juin junio giugno junho",
		"july juli juillet julio luglio julho", "august août aout agosto augustus", "september septembre septiembre settembre setembro",
		"october oktober octobre octubre ottobre outubro", "november novembre noviembre novembro", "december dezember décembre diciembre dicembre dezembro",
	} {
		for name := range strings.FieldsSeq(names) {
			for letters := []rune(name); len(letters) >= 3; letters = letters[:len(letters)-1] {
				if month, taken := starts[string(letters)]; !taken {
					starts[string(letters)] = i + 1
				} else if month != i+1 {
					starts[string(letters)] = 0
				}
			}
		}
	}
	return starts
}()

// filler matches the words of a date that say nothing more: weekdays, and what follows or joins numbers.
var filler = regexp.MustCompile(`^(st|nd|rd|th|er|of|the|de|del|den|[年月日년월일]|(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?|` +
	`(mon|diens|donners|frei|sams|sonn)tag|mittwoch|(lun|mar|mercre|jeu|vendre|same)di|dimanche)$`)

// ReadMoment reads what it can of a text. A year of two digits lies in the hundred years from firstYear on.
func ReadMoment(text string, firstYear int) (m Moment) {
	if m, isISO := readISO(text); isISO || text == "" {
		return m
	}
	text = strings.ToLower(strings.Join(strings.Fields(strings.Map(plainer, text)), " "))
	text = dottedClock.ReplaceAllString(text, "$1:$2$3")
	if parts := clockAtEnd.FindStringSubmatch(text); parts != nil {
		if m.Clock, m.Offset = clockOf(parts[1:]), offsetOf(parts[7]); m.Clock == "" {
			return Moment{}
		}
		if text = text[:len(text)-len(parts[0])]; text == "" {
			return m
		}
	}
	if m.readDate(text, firstYear); m.Date.Valid() == 0 {
		return Moment{}
	}
	return m
}

// readISO spares the patterns for what programs write.
func readISO(text string) (m Moment, _ bool) {
	const day, dayAndClock = len(time.DateOnly), len(time.DateTime)
	if len(text) < day || text[4] != '-' || strings.HasPrefix(text, "0000") {
		return m, false
	}
	layout := time.RFC3339
	switch {
	case len(text) == day:
		layout = time.DateOnly
	case len(text) < dayAndClock || text[dayAndClock-3] != ':':
		return m, false
	case len(text) == dayAndClock:
		layout, m.Clock = time.DateOnly+text[day:day+1]+time.TimeOnly, text[day+1:]
	default:
		zone := max(dayAndClock, strings.LastIndexAny(text, "Z+-"))
		m.Clock, m.Offset = text[day+1:zone], text[zone:]
	}
	if _, err := time.Parse(layout, text); err != nil || len(text) > day && text[day] != 'T' && text[day] != ' ' {
		return Moment{}, false
	}
	if len(m.Clock) > len(time.TimeOnly) {
		m.Clock = strings.TrimRight(strings.TrimRight(m.Clock, "0"), ".,")
	}
	m.Date.set(Orders, text[:day])
	return m, true
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits) // What a text leaves out is zero.
	return n
}

func clockOf(parts []string) string {
	hour, minute, second, half := number(parts[0]), number(parts[1]), number(parts[2]), parts[4]+parts[5]
	if hour > 23 || minute > 59 || second > 59 || half != "" && (hour > 12 || hour == 0 && half == "p") {
		return ""
	}
	if half != "" {
		hour = hour%12 + 12*strings.Count(half, "p")
	}
	return strings.TrimSuffix(fmt.Sprintf("%02d:%02d:%02d.%s", hour, minute, second, strings.TrimRight(parts[3], "0")), ".")
}

func offsetOf(zone string) string {
	if parts := offsetParts.FindStringSubmatch(zone); parts != nil {
		if len(parts[0]) == len("+530") && !strings.Contains(zone, ":") {
			parts[2], parts[3] = parts[0][1:2], parts[0][2:]
		}
		return fmt.Sprintf("%s%02d:%02d", parts[1], number(parts[2]), number(parts[3]))
	} else if zone != "" {
		return "Z"
	}
	return ""
}

func (m *Moment) readDate(text string, firstYear int) {
	if len(text) == len("20270701") && isDigits(text) && (text[:2] == "19" || text[:2] == "20") {
		text = text[:4] + "-" + text[4:6] + "-" + text[6:]
	}
	var parts []string
	named := -1
	for _, part := range datePart.FindAllString(text, -1) {
		switch {
		case isDigits(part):
			parts = append(parts, part)
		case months[part] > 0 && named < 0:
			named, parts = len(parts), append(parts, strconv.Itoa(months[part]))
		case !filler.MatchString(part):
			return
		}
	}
	if len(parts) != 3 {
		return
	}
	read := func(under Conventions, year, month, day int) {
		y := number(parts[year])
		short := len(parts[year]) == 2
		if short {
			y = firstYear + ((y-firstYear)%100+100)%100
		}
		at := time.Date(y, time.Month(number(parts[month])), number(parts[day]), 0, 0, 0, 0, time.UTC)
		if (short || len(parts[year]) == 4) && y > 0 && at.Day() == number(parts[day]) && int(at.Month()) == number(parts[month]) && len(parts[day]+parts[month]) <= 4 {
			m.Date.set(under, at.Format(time.DateOnly))
			m.ShortYear = short
		}
	}
	switch {
	case named == 2:
	case len(parts[0]) == 4:
		read(Orders, 0, 1, 2)
	case named == 0:
		read(Orders, 2, 0, 1)
	case named == 1:
		read(Orders, 2, 1, 0)
	default:
		read(DMY, 2, 1, 0)
		read(MDY, 2, 0, 1)
		read(YMD, 0, 1, 2)
		m.Dotted = strings.Count(text, ".") >= 2
	}
}
