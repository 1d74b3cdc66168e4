package format_test

import (
	"errors"
	"flag"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/format"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func in(zone string) *format.Formatter { return must(format.New(format.Formats{TimeZone: zone})) }

func wall(text string) (sdk.Date, sdk.Time) {
	return format.Wall(must(time.Parse(time.DateTime, text)))
}

func TestTokens(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ date, time, at, want string }{
		{"", "", "2027-07-01 09:05:03", "2027-07-01 09:05"},
		{"dd.MM.yyyy", "HH:mm:ss", "0987-07-01 23:05:03", "01.07.0987 23:05:03"},
		{"M/d/yy", "h:mm tt", "2007-07-01 00:05:00", "7/1/07 12:05 AM"},
		{"M/d/yy", "hh:mm tt", "2027-12-31 12:00:00", "12/31/27 12:00 PM"},
		{"yyyyMMdd", "hh.mm tt", "2027-12-31 13:00:00", "20271231 01.00 PM"},
		{"yyyy年M月d日", "H時mm分", "2027-07-01 09:05:00", "2027年7月1日 9時05分"},
		{"d 2006-01 %", "H_2", "2027-07-09 00:00:00", "9 2006-01 % 0_2"},
	} {
		f := must(format.New(format.Formats{DateFormat: c.date, TimeFormat: c.time}))
		Equal(t, c.want, f.Instant(must(time.Parse(time.DateTime, c.at))))
	}
}

func TestOnlyInstantsShift(t *testing.T) {
	t.Parallel()
	instant := time.Date(2027, 7, 1, 23, 30, 0, 0, time.UTC)
	for zone, want := range map[string]string{"Pacific/Kiritimati": "2027-07-02 13:30", "Pacific/Pago_Pago": "2027-07-01 12:30", "Asia/Kathmandu": "2027-07-02 05:15"} {
		f := in(zone)
		date, clock := format.Wall(instant)
		Equal(t, []string{"2027-07-01", "23:30", "2027-07-01 23:30"}, []string{f.Date(date), f.Time(clock), must(f.WallTime(date, clock))})
		Equal(t, []string{want, want}, []string{f.Instant(instant), f.Instant(instant.In(time.FixedZone("", -3600)))})
	}
	// Samoa skipped that day, and February has no 30th.
	Equal(t, "2011-12-30", in("Pacific/Apia").Date(sdk.Date{Year: 2011, Month: 12, Day: 30}))
	Equal(t, "2027-02-30", in("UTC").Date(sdk.Date{Year: 2027, Month: 2, Day: 30}))
}

func TestGapsAndOverlaps(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		zone, at string
		want     error
	}{
		{"America/New_York", "2027-03-14 01:59:59.999999", nil},
		{"America/New_York", "2027-03-14 02:00:00", format.ErrGap},
		{"America/New_York", "2027-03-14 02:59:59.999999", format.ErrGap},
		{"America/New_York", "2027-03-14 03:00:00", nil},
		{"America/New_York", "2027-11-07 00:59:59.999999", nil},
		{"America/New_York", "2027-11-07 01:00:00", format.ErrOverlap},
		{"America/New_York", "2027-11-07 01:59:59.999999", format.ErrOverlap},
		{"America/New_York", "2027-11-07 02:00:00", nil},
		{"Europe/Berlin", "2100-03-28 02:30:00", format.ErrGap},
		{"Europe/Berlin", "2040-12-31 12:00:00", nil},
		{"Australia/Lord_Howe", "2027-04-04 01:29:00", nil},
		{"Australia/Lord_Howe", "2027-04-04 01:30:00", format.ErrOverlap},
		{"America/Sao_Paulo", "2018-11-04 00:00:00", format.ErrGap},
		{"Pacific/Apia", "2011-12-30 12:00:00", format.ErrGap},
	} {
		if text, err := in(c.zone).WallTime(wall(c.at)); !errors.Is(err, c.want) || (err == nil) != (text == c.at[:16]) {
			t.Errorf("%s in %s: got %q and %v, want %v", c.at, c.zone, text, err, c.want)
		}
	}
	_, err := in("UTC").Resolve(sdk.Date{Year: 2027, Month: 2, Day: 29}, sdk.Time{})
	Equal(t, true, errors.Is(err, format.ErrInvalid))
	_, err = in("UTC").Resolve(sdk.Date{Year: 2027, Month: 2, Day: 1}, sdk.Time{Hour: 24})
	Equal(t, true, errors.Is(err, format.ErrInvalid))
}

// The checker looks at the clock every quarter of an hour, and counts how often it shows the wall time.
func TestResolveAgreesWithWatchingTheClock(t *testing.T) {
	t.Parallel()
	const step = 15 * time.Minute
	zones := []string{"America/New_York", "Europe/Dublin", "Australia/Lord_Howe", "Pacific/Apia", "Pacific/Chatham", "Africa/Casablanca", "Antarctica/Troll", "America/Nuuk"}
	outcomes := map[int]bool{}
	rapid.Check(t, func(t *rapid.T) {
		f := in(rapid.SampledFrom(zones).Draw(t, "zone"))
		change, _ := time.Date(2011, 1, rapid.IntRange(1, 9000).Draw(t, "day"), 0, 0, 0, 0, f.Zone()).ZoneBounds()
		shown := map[string][]time.Time{}
		for at := change.Add(-200 * step); at.Before(change.Add(200 * step)); at = at.Add(step) {
			shown[at.Format(time.DateTime)] = append(shown[at.Format(time.DateTime)], at)
		}
		for n := time.Duration(-12); n <= 12; n++ {
			text := must(time.Parse(time.DateTime, change.Format(time.DateTime))).Add(n * step).Format(time.DateTime)
			got, err := f.Resolve(wall(text))
			count := len(shown[text])
			if outcomes[count] = true; !errors.Is(err, []error{format.ErrGap, nil, format.ErrOverlap}[count]) || count == 1 && !got.Equal(shown[text][0]) {
				t.Fatalf("%s is shown at %v, got %v and %v", text, shown[text], got, err)
			}
		}
	})
	Equal(t, 3, len(outcomes))
}

func TestBadFormatsAreNamed(t *testing.T) {
	t.Parallel()
	longest := strings.Repeat("-", format.MaxLength)
	must(format.New(format.Formats{DateFormat: longest, TimeZone: "Etc/GMT+5"}))
	for bad, says := range map[format.Formats]string{
		{TimeZone: "Local"}:                `TimeZone: "Local" is no time zone`,
		{TimeZone: "localtime"}:            "is no time zone",
		{TimeZone: "Europe"}:               "is no time zone",
		{TimeZone: "Europe/../UTC"}:        "is no time zone",
		{TimeZone: "+02:00"}:               "is no time zone",
		{DateFormat: "yyyy-mm-dd"}:         `DateFormat: "mm" means nothing`,
		{DateFormat: "d MMM"}:              `"MMM" means nothing`,
		{TimeFormat: "HH:MM"}:              `TimeFormat: "MM" means nothing`,
		{TimeFormat: "HH:mm z"}:            `"z" means nothing`,
		{TimeFormat: "HH\nmm"}:             "one line",
		{DateFormat: longest + "-"}:        "50 bytes",
		{DateFormat: "x", TimeFormat: "y"}: "\nTimeFormat:",
	} {
		if f, err := in("UTC").With(bad); f != nil || err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%+v: want %q, got %v", bad, says, err)
		}
	}
}

func TestOnlyThisPackageBringsTheZones(t *testing.T) {
	t.Parallel()
	for pkg, want := range map[string]bool{".": true, "..": false} {
		imported := strings.Fields(string(must(exec.CommandContext(t.Context(), "go", "list", "-deps", pkg).Output())))
		Equal(t, want, slices.Contains(imported, "time/tzdata"))
	}
}
