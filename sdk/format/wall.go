package format

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/purlin/purlin/sdk"
)

// Why a wall time names no one instant. Test for them with [errors.Is].
var (
	ErrGap     = errors.New("it falls in a gap, when the clocks go forward")
	ErrOverlap = errors.New("it falls in an overlap, when the clocks go back")
	ErrInvalid = errors.New("there is no such day or time of day")
)

// Split returns the date and the time that the formatter's zone has at an instant.
func (f *Formatter) Split(instant time.Time) (sdk.Date, sdk.Time) { return Wall(instant.In(f.zone)) }

// Wall returns the date and the time that t has in its own zone.
func Wall(t time.Time) (sdk.Date, sdk.Time) {
	hour, minute, second := t.Clock()
	return sdk.DateOf(t), sdk.Time{Hour: hour, Minute: minute, Second: second, Microsecond: t.Nanosecond() / 1000}
}

// Resolve returns the instant at which a clock in the formatter's zone shows a date and a time.
// Where [time.Date] would guess, it fails with [ErrGap], [ErrOverlap] or [ErrInvalid].
func (f *Formatter) Resolve(date sdk.Date, clock sdk.Time) (time.Time, error) {
	asUTC := time.Date(date.Year, date.Month, date.Day, clock.Hour, clock.Minute, clock.Second, clock.Microsecond*1000, time.UTC)
	why := ErrInvalid
	if sameDate, sameClock := Wall(asUTC); sameDate == date && sameClock == clock {
		switch instants := f.instantsShowing(asUTC); len(instants) {
		case 0:
			why = ErrGap
		case 1:
			return instants[0], nil
		default:
			why = ErrOverlap
		}
	}
	return time.Time{}, fmt.Errorf("%s %s in %s: %w", date, clock, f.zone, why)
}

// instantsShowing tries each offset that the zone has within a day of the wall time. No offset is larger than that.
func (f *Formatter) instantsShowing(asUTC time.Time) (instants []time.Time) {
	const day = 24 * time.Hour
	for _, distance := range []time.Duration{-day, 0, day} {
		_, offset := asUTC.Add(distance).In(f.zone).Zone()
		instant := asUTC.Add(-time.Duration(offset) * time.Second).In(f.zone)
		if _, actual := instant.Zone(); actual == offset && !slices.ContainsFunc(instants, instant.Equal) {
			instants = append(instants, instant)
		}
	}
	return instants
}
