// Package cron says at which instants a cron expression falls due in a time zone. It reads no clock.
package cron

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	robfig "github.com/robfig/cron/v3"
)

// The limits of an expression.
const (
	MaxLength = 500
	MaxEvery  = 366 * 24 * time.Hour
)

const (
	everyPrefix = "@every "
	// anyValue is how the parser marks a field that is * or ?.
	anyValue = 1 << 63
	allHours = 1<<24 - 1
	// searchYears outlasts the longest wait for a 29 February.
	searchYears = 9
)

// Calendar is an expression in a zone.
type Calendar struct {
	zone *time.Location
	// every is in seconds. If it is set, nothing below is.
	every  int64
	fields *robfig.SpecSchedule
	// A calendar that is hourly takes no notice of a clock change. One that is a rhythm goes on
	// through the hour that repeats.
	hourly, rhythm bool
}

// Parse reads five fields, a name such as @daily, or "@every" and a duration.
func Parse(expression string, zone *time.Location) (*Calendar, error) {
	if len(expression) > MaxLength {
		return nil, fmt.Errorf("it is longer than %d bytes", MaxLength)
	}
	words := strings.Fields(strings.ToLower(expression))
	if text, found := strings.CutPrefix(strings.Join(words, " "), everyPrefix); found {
		every, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		if err != nil || every < time.Second || every > MaxEvery || every%time.Second != 0 {
			return nil, errors.New("@every takes whole seconds from 1s to a year, as in 30s or 1h30m")
		}
		return &Calendar{zone: zone, every: int64(every / time.Second)}, nil
	}
	switch {
	case strings.Contains(expression, "="):
		return nil, errors.New("the time zone is given apart from the expression")
	case len(words) == 5:
		words[4] = withSundayFirst(words[4])
	case len(words) != 1 || words[0][0] != '@':
		return nil, fmt.Errorf("it needs five fields (minute, hour, day, month and weekday) and has %d", len(words))
	}
	parsed, err := robfig.ParseStandard(strings.Join(words, " "))
	if err != nil {
		reason, _, _ := strings.Cut(err.Error(), ": strconv.")
		return nil, errors.New(strings.Replace(reason, "failed to parse int from", "it has no number or known name in", 1))
	}
	c := &Calendar{zone: zone}
	c.fields, _ = parsed.(*robfig.SpecSchedule) // Only @every gives anything else.
	c.hourly = c.fields.Hour&allHours == allHours
	c.rhythm = c.hourly || isHalfHourly(c.fields.Minute)
	if _, ever := c.nextWall(0); !ever {
		return nil, errors.New("no date matches it")
	}
	return c, nil
}

var untilSunday = regexp.MustCompile(`^([1-6]|mon|tue|wed|thu|fri|sat)-(7|sun)$`)

// withSundayFirst rewrites weekdays that have Sunday as the seventh, which the parser does not take.
func withSundayFirst(weekdays string) string {
	parts := strings.Split(weekdays, ",")
	for i, part := range parts {
		switch part {
		case "7":
			parts[i] = "0"
		case "0-7":
			parts[i] = "0-6"
		default:
			parts[i] = untilSunday.ReplaceAllString(part, "$1-6,0")
		}
	}
	return strings.Join(parts, ",")
}

// isHalfHourly reports whether every half of an hour, wherever it starts, holds one of the minutes.
func isHalfHourly(minutes uint64) bool {
	silence := 0
	for minute := range 120 {
		if silence++; has(minutes, minute%60) {
			silence = 0
		} else if silence == 30 {
			return false
		}
	}
	return true
}

func has(set uint64, member int) bool { return set&(1<<member) != 0 }
