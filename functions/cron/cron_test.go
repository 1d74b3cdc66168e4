package cron

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/purlin/purlin/internal/zones"
)

const layout = "2006-01-02 15:04 Z07:00"

func calendar(t *testing.T, expression, zoneName string) *Calendar {
	t.Helper()
	zone, _ := zones.Load(zoneName)
	c, err := Parse(expression, zone)
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return c
}

func instant(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse(layout, text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestSlots(t *testing.T) {
	t.Parallel()
	const newYork = "America/New_York"
	for _, c := range []struct{ name, expression, zone, after, want string }{
		{"a time in the gap", "30 2 * * *", newYork, "2027-03-13 00:00 -05:00", "03-13 02:30 -05, 03-14 03:00 -04, 03-15 02:30 -04"},
		{"a time before the gap", "30 1 * * *", newYork, "2027-03-13 00:00 -05:00", "03-13 01:30 -05, 03-14 01:30 -05, 03-15 01:30 -04"},
		{"a time that repeats", "30 1 * * *", newYork, "2027-11-06 00:00 -04:00", "11-06 01:30 -04, 11-07 01:30 -04, 11-08 01:30 -05"},
		{"a time after it", "30 2 * * *", newYork, "2027-11-06 00:00 -04:00", "11-06 02:30 -04, 11-07 02:30 -05, 11-08 02:30 -05"},
		{"from within the repeat", "30 1 * * *", newYork, "2027-11-07 01:10 -05:00", "11-08 01:30 -05"},
		{"several times in the gap", "0,20 2,3 * * *", newYork, "2027-03-14 00:00 -05:00", "03-14 03:00 -04, 03-14 03:20 -04, 03-15 02:00 -04"},
		{"quarters in autumn", "*/15 * * * *", newYork, "2027-11-07 01:30 -04:00", "11-07 01:45 -04, 11-07 01:00 -05, 11-07 01:15 -05"},
		{"quarters by night", "0,15,30,45 0-5 * * *", newYork, "2027-11-07 01:30 -04:00", "11-07 01:45 -04, 11-07 01:00 -05"},
		{"quarters in spring", "*/15 * * * *", newYork, "2027-03-14 01:30 -05:00", "03-14 01:45 -05, 03-14 03:00 -04, 03-14 03:15 -04"},
		{"hourly in autumn", "30 * * * *", newYork, "2027-11-07 01:00 -04:00", "11-07 01:30 -04, 11-07 01:30 -05, 11-07 02:30 -05"},
		{"hourly in spring", "30 * * * *", newYork, "2027-03-14 01:00 -05:00", "03-14 01:30 -05, 03-14 03:30 -04"},
		{"a day without midnight", "@daily", "America/Sao_Paulo", "2018-11-03 12:00 -03:00", "11-04 01:00 -02, 11-05 00:00 -02"},
		{"a day that never was", "0 9 * * fri", "Pacific/Apia", "2011-12-28 00:00 -10:00", "12-31 00:00 +14, 01-06 09:00 +14"},
		{"the end of a leap year", "0 12 * * *", newYork, "2040-12-30 13:00 -05:00", "12-31 12:00 -05, 01-01 12:00 -05"},
		{"eight years to a leap day", "0 0 29 2 *", "Europe/Berlin", "2096-03-01 00:00 Z", "02-29 00:00 +01"},
		{"a day or a weekday", "0 0 13 * FRI", "UTC", "2027-01-07 00:00 Z", "01-08 00:00 +00, 01-13 00:00 +00, 01-15 00:00 +00"},
		{"Sunday as 7", " 0  9 * * 7 ", "UTC", "2027-01-04 00:00 Z", "01-10 09:00 +00, 01-17 09:00 +00"},
		{"until Sunday", "0 9 ? Jan Sat-Sun", "UTC", "2027-01-04 00:00 Z", "01-09 09:00 +00, 01-10 09:00 +00, 01-16 09:00 +00"},
		{"an interval", "@Every 1h 30m", newYork, "2027-03-14 00:00 -05:00", "03-14 01:00 -05, 03-14 03:30 -04"},
	} {
		var got []string
		slot := instant(t, c.after)
		for range strings.SplitSeq(c.want, ", ") {
			slot = calendar(t, c.expression, c.zone).Next(slot)
			got = append(got, slot.Format("01-02 15:04 -07"))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: want %s, got %v", c.name, c.want, got)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	t.Parallel()
	for expression, want := range map[string]string{
		"": "has 0", "daily": "has 1", "0 0 2 * * *": "has 6", "60 * * * *": "above maximum (59)", "* * * * funday": "known name in funday",
		"0 0 31 2 *": "no date", ", * * * *": "no date", "*/0 * * * *": "positive", "@reboot": "unrecognized", "@every": "unrecognized",
		"@every 500ms": "whole seconds", "@every 1d": "whole seconds", "@every 8785h": "whole seconds", "TZ=UTC": "time zone",
		"0 22-2 * * *": "beyond end", strings.Repeat("1,", MaxLength/2) + "1": "longer",
	} {
		if _, err := Parse(expression, time.UTC); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want an error with %q, got %v", expression, want, err)
		}
	}
}

// The checker watches a wall clock minute by minute, and remembers the latest time that it has shown.
func TestSlotsAgreeWithAWatchedClock(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 7))
	for range 300 {
		zoneName := []string{"America/New_York", "Europe/Berlin", "Australia/Lord_Howe", "America/Havana", "Antarctica/Troll", "America/Santiago"}[random.IntN(6)]
		zone, _ := zones.Load(zoneName)
		_, change := time.Date(2020+random.IntN(17), time.Month(1+random.IntN(8)), 15, 0, 0, 0, 0, zone).ZoneBounds()
		minute, step, first := random.IntN(15), []int{15, 60}[random.IntN(2)], random.IntN(4)
		last := []int{first, first + 1, 23}[random.IntN(3)]
		expression, hourly := fmt.Sprintf("%d/%d %d-%d * * *", minute, step, first, last), first == 0 && last == 23
		matches := func(wall time.Time) bool {
			return wall.Minute()%step == minute && wall.Hour() >= first && wall.Hour() <= last
		}
		wallAt := func(at time.Time) time.Time { return at.UTC().Add(time.Duration(offsetAt(at)) * time.Second) }

		var want []time.Time
		start, end := change.Add(-30*time.Hour), change.Add(30*time.Hour)
		for at, latest := start.Add(time.Minute), wallAt(start); !at.After(end); at = at.Add(time.Minute) {
			due := (hourly || step == 15) && matches(wallAt(at))
			for latest.Before(wallAt(at)) {
				latest = latest.Add(time.Minute)
				due = due || !hourly && matches(latest)
			}
			if due {
				want = append(want, at)
			}
		}
		c := calendar(t, expression, zoneName)
		if got := c.Latest(c.Next(start), end, 1000); !slices.EqualFunc(want, got, time.Time.Equal) {
			t.Fatalf("%s in %s:\nwant %v\ngot  %v", expression, zoneName, want, got)
		}
		from := change.Add(time.Duration(random.IntN(4*3600)-2*3600) * time.Second)
		if next := want[slices.IndexFunc(want, from.Before)]; !c.Next(from).Equal(next) {
			t.Fatalf("%s in %s after %v: want %v, got %v", expression, zoneName, from, next, c.Next(from))
		}
	}
}

func TestLatestPassesOverCenturies(t *testing.T) {
	t.Parallel()
	now := instant(t, "2227-01-01 00:00 Z")
	got := calendar(t, "@every 1s", "UTC").Latest(instant(t, "2027-01-01 00:00 Z"), now, 2)
	if !slices.EqualFunc(got, []time.Time{now.Add(-time.Second), now}, time.Time.Equal) {
		t.Errorf("got %v", got)
	}
}
