// Package format writes dates and times for people to read, as the workspace's display names do.
// It never parses, adds no zone label, and does not consult the machine's zone or language.
//
// The package brings the time zone database along, which [time.LoadLocation] then finds too. It is
// apart from package sdk so that only the programs which import it carry that.
package format

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	_ "time/tzdata" // A host's machine may have no zone files.

	"github.com/purlin/purlin/sdk"
)

// Path is the route that gives the workspace's [Formats] to anyone who is signed in.
const Path = "formats"

// Formats says how to write dates and times.
type Formats struct {
	// TimeZone is a name such as Europe/Berlin.
	TimeZone string `json:",omitzero"`
	// DateFormat uses yyyy, yy, MM, M, dd and d. Whatever is no ASCII letter stands for itself.
	DateFormat string `json:",omitzero"`
	// TimeFormat uses HH, H, hh, h, mm, ss, and tt for AM or PM.
	TimeFormat string `json:",omitzero"`
}

// Problem says why a member of [Formats] is not valid.
type Problem struct {
	Member, Message string
}

// Errors is the error of formats that are not valid.
type Errors []Problem

func (e Errors) Error() string {
	lines := make([]string, len(e))
	for i, problem := range e {
		lines[i] = problem.Member + ": " + problem.Message
	}
	return strings.Join(lines, "\n")
}

// Formatter writes dates and times in one zone and one pair of formats. It never changes, so
// goroutines may share it.
type Formatter struct {
	formats    Formats
	zone       *time.Location
	date, time pattern
}

// New makes a formatter that needs no host. What is left empty is UTC, yyyy-MM-dd and HH:mm.
// Its error is an [Errors].
func New(formats Formats) (*Formatter, error) {
	f := &Formatter{formats: formats.or(Formats{TimeZone: "UTC", DateFormat: "yyyy-MM-dd", TimeFormat: "HH:mm"})}
	var zoneErr, dateErr, timeErr Errors
	f.zone, zoneErr = loadZone(f.formats.TimeZone)
	f.date, dateErr = compile("DateFormat", f.formats.DateFormat, dateTokens)
	f.time, timeErr = compile("TimeFormat", f.formats.TimeFormat, timeTokens)
	if all := slices.Concat(zoneErr, dateErr, timeErr); len(all) > 0 {
		return nil, all
	}
	return f, nil
}

func (f Formats) or(other Formats) Formats {
	return Formats{cmp.Or(f.TimeZone, other.TimeZone), cmp.Or(f.DateFormat, other.DateFormat), cmp.Or(f.TimeFormat, other.TimeFormat)}
}

// zoneName keeps out what only some machines have among their zone files, such as localtime.
var zoneName = regexp.MustCompile(`^[A-Z][\w+-]*(/[A-Z][\w+-]*)*$`)

func loadZone(name string) (*time.Location, Errors) {
	if zoneName.MatchString(name) && name != "Local" {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone, nil
		}
	}
	return nil, Errors{{"TimeZone", fmt.Sprintf("%.60q is no time zone, such as Europe/Berlin.", name)}}
}

// latest spares each call of Workspace the reading of a zone.
var latest atomic.Pointer[Formatter]

// Workspace returns the formatter of the workspace's present settings. It works in every kind of
// function, hooks included, and with a client.
func Workspace(ctx context.Context) (*Formatter, error) {
	var formats Formats
	if err := sdk.Call(ctx, http.MethodGet, Path, nil, &formats); err != nil {
		return nil, err
	}
	if f := latest.Load(); f != nil && f.formats == formats {
		return f, nil
	}
	f, err := New(formats)
	latest.Store(f)
	return f, err
}

// With returns a formatter that differs in the members that are not empty. It fails as [New] does.
func (f *Formatter) With(changes Formats) (*Formatter, error) { return New(changes.or(f.formats)) }

// Formats returns the zone and the formats, with none left empty.
func (f *Formatter) Formats() Formats { return f.formats }

// Zone returns the zone in which instants are written.
func (f *Formatter) Zone() *time.Location { return f.zone }

// Date writes a day of the calendar. No zone moves it, and one that does not exist is written as it is.
func (f *Formatter) Date(date sdk.Date) string { return f.date.write(reading{date: date}) }

// Time writes a time of day. No zone moves it.
func (f *Formatter) Time(clock sdk.Time) string { return f.time.write(reading{clock: clock}) }

// Instant writes the date and the time that the formatter's zone has at an instant. The instant's
// own zone makes no difference.
func (f *Formatter) Instant(instant time.Time) string { return f.both(f.Split(instant)) }

// WallTime writes a date and a time that a clock in the formatter's zone shows. It fails as
// [Formatter.Resolve] does, unless they name exactly one instant.
func (f *Formatter) WallTime(date sdk.Date, clock sdk.Time) (string, error) {
	if _, err := f.Resolve(date, clock); err != nil {
		return "", err
	}
	return f.both(date, clock), nil
}

func (f *Formatter) both(date sdk.Date, clock sdk.Time) string {
	return f.Date(date) + " " + f.Time(clock)
}
