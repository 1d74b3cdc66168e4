package cron

import "time"

// Next returns the first slot after an instant, in the calendar's zone.
//
// A time of day that a clock change skips falls due at the change. One that it repeats falls due the
// first time, unless the calendar is a rhythm.
func (c *Calendar) Next(after time.Time) time.Time {
	if c.every > 0 {
		return time.Unix((after.Unix()/c.every+1)*c.every, 0).In(c.zone)
	}
	// Each round looks at one stretch of time in which the zone's offset stays the same.
	for from := time.Unix(after.Unix()+1, 0).In(c.zone); ; {
		start, end := from.ZoneBounds()
		if !end.IsZero() && !end.After(from) { // Go says so of the last day of some leap years.
			end = from.Add(time.Hour)
		}
		offset, earlier := offsetAt(from), offsetAt(start.Add(-time.Second).In(c.zone))
		lowest, left := from.Unix()+offset, start.Unix()+earlier
		if earlier < offset && from.Equal(start) && !c.hourly || earlier > offset && lowest < left && !c.rhythm {
			lowest = left // Go on from what the clock showed when it was changed.
		}
		wall, _ := c.nextWall(lowest)
		if slot := time.Unix(max(wall-offset, from.Unix()), 0); end.IsZero() || slot.Before(end) {
			return slot.In(c.zone)
		}
		from = end
	}
}

func offsetAt(t time.Time) int64 {
	_, offset := t.Zone()
	return int64(offset)
}

// nextWall returns the first reading of a clock, from lowest on, that matches. Readings are in
// seconds, as if they were of UTC.
func (c *Calendar) nextWall(lowest int64) (wall int64, found bool) {
	t := time.Unix(lowest+59, 0).UTC().Truncate(time.Minute)
	for limit := t.AddDate(searchYears, 0, 0); t.Before(limit); {
		switch {
		case !c.isOn(t):
			t = t.Truncate(24 * time.Hour).Add(24 * time.Hour)
		case !has(c.fields.Hour, t.Hour()):
			t = t.Truncate(time.Hour).Add(time.Hour)
		case !has(c.fields.Minute, t.Minute()):
			t = t.Add(time.Minute)
		default:
			return t.Unix(), true
		}
	}
	return t.Unix(), false
}

// isOn follows cron's rule that either will do if both a day and a weekday are given.
func (c *Calendar) isOn(date time.Time) bool {
	day, weekday := has(c.fields.Dom, date.Day()), has(c.fields.Dow, int(date.Weekday()))
	either := (c.fields.Dom|c.fields.Dow)&anyValue == 0
	return has(c.fields.Month, int(date.Month())) && (day && weekday || either && (day || weekday))
}

// Latest returns the last n of the slots from first, which counts as one, until now. Its work does
// not grow with the time between the two.
func (c *Calendar) Latest(first, now time.Time, n int) (slots []time.Time) {
	for window := int64(60); !first.After(now); window *= 2 {
		slot, whole := first, now.Unix()-window <= first.Unix()
		if !whole {
			slot = c.Next(time.Unix(now.Unix()-window, 0))
		}
		for slots = slots[:0]; !slot.After(now); slot = c.Next(slot) {
			slots = append(slots, slot)
		}
		if whole || len(slots) >= n {
			break
		}
	}
	return slots[max(0, len(slots)-n):]
}
