// Package assignment owns the effective-dated assignments of users and groups to the
// responsibilities of a resource: what they mean, how a list of them is replaced, and their table.
package assignment

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
)

// Max is how many present and future assignments one responsibility of one resource may have.
const Max = 100

// ErrInvalid reports assignments that do not make a timeline.
var ErrInvalid = fault.Refused("responsibilities.invalid", "The assignments of a responsibility are not valid.")

// Subject is a user or a group.
type Subject = string

const userPrefix, groupPrefix = "u:", "g:"

// User returns the subject that a user is.
func User(id string) Subject { return userPrefix + id }

// Group returns the subject that a group is.
func Group(id string) Subject { return groupPrefix + id }

// SubjectsOf lists whose assignments count for a user.
func SubjectsOf(userID string, groups []string) []Subject {
	subjects := append(make([]Subject, 0, 1+len(groups)), User(userID))
	for _, id := range groups {
		subjects = append(subjects, Group(id))
	}
	return subjects
}

// Assignment is one period of one subject. To is zero if it has no end. In a request, From may be too.
type Assignment struct {
	Subject  Subject
	From, To time.Time
	// Begun is set if From had passed when it was stored.
	Begun bool
}

// Wire returns the assignment as callers see it.
func (a Assignment) Wire() wire.Assignment {
	written := wire.Assignment{EffectiveFrom: a.From.UTC(), EffectiveTo: a.To.UTC()}
	if id, isUser := strings.CutPrefix(a.Subject, userPrefix); isUser {
		written.UserID = id
	} else {
		written.GroupID = strings.TrimPrefix(a.Subject, groupPrefix)
	}
	return written
}

func (a Assignment) isOver(at time.Time) bool { return !a.To.IsZero() && !a.To.After(at) }

func (a Assignment) holds(now time.Time) bool {
	return (a.Begun || !a.From.After(now)) && !a.isOver(now)
}

// List is the assignments of one responsibility that are not closed, by subject and start.
type List []Assignment

// Read checks the assignments of a request.
func Read(given []wire.Assignment) (List, *fault.Error) {
	if len(given) > Max {
		return nil, ErrInvalid.Msgf("A responsibility has %d assignments at most.", Max)
	}
	list := make(List, len(given))
	for i, g := range given {
		a := Assignment{Subject: User(g.UserID), From: g.EffectiveFrom.UTC().Truncate(time.Microsecond), To: g.EffectiveTo.UTC().Truncate(time.Microsecond)}
		if g.GroupID != "" {
			a.Subject = Group(g.GroupID)
		}
		if (g.UserID == "") == (g.GroupID == "") || !value.IsStorable(a.Subject) {
			return nil, ErrInvalid.Msgf("Each assignment needs either a UserId or a GroupId.")
		} else if value.OfDate(a.From).IsNull() || value.OfDate(a.To).IsNull() {
			return nil, ErrInvalid.Msgf("An assignment lies within the years 1 to 9999.")
		}
		list[i] = a
	}
	return list.sorted(), nil
}

func (l List) sorted() List {
	slices.SortFunc(l, func(a, b Assignment) int {
		return cmp.Or(strings.Compare(a.Subject, b.Subject), a.From.Compare(b.From))
	})
	return l
}

// Wire returns the list as callers see it.
func (l List) Wire() []wire.Assignment {
	written := make([]wire.Assignment, len(l))
	for i, a := range l {
		written[i] = a.Wire()
	}
	return written
}

// Subjects lists who is assigned, now or later.
func (l List) Subjects() []Subject {
	subjects := make([]Subject, len(l))
	for i, a := range l {
		subjects[i] = a.Subject
	}
	return subjects
}

// Holds reports whether one of the subjects, or with nil anyone, is assigned now.
func (l List) Holds(subjects []Subject, now time.Time) bool {
	return slices.ContainsFunc(l, func(a Assignment) bool {
		return a.holds(now) && (subjects == nil || slices.Contains(subjects, a.Subject))
	})
}

// find returns the place of the assignment that has a's subject and start, or -1.
func (l List) find(a Assignment) int {
	return slices.IndexFunc(l, func(b Assignment) bool { return a.Subject == b.Subject && a.From.Equal(b.From) })
}

// Open returns the assignments that hold now, or will.
func (l List) Open(now time.Time) List {
	return slices.DeleteFunc(slices.Clone(l), func(a Assignment) bool { return a.isOver(now) })
}

// Over returns the others.
func (l List) Over(now time.Time) List {
	return slices.DeleteFunc(slices.Clone(l), func(a Assignment) bool { return !a.isOver(now) })
}

// Equal reports whether the lists have the same subjects for the same periods.
func (l List) Equal(other List) bool { return slices.EqualFunc(l, other, Assignment.equal) }

func (a Assignment) equal(b Assignment) bool {
	return a.Subject == b.Subject && a.From.Equal(b.From) && a.To.Equal(b.To)
}

// LeftOut returns the assignments that the next list lacks, each with the end that this gives it.
func (l List) LeftOut(next List, now time.Time) (left List) {
	for _, a := range l {
		switch {
		case next.find(a) >= 0:
			continue
		case a.From.After(now): // It has not begun, or did so by another host's clock.
			a.To = a.From
		case !a.isOver(now):
			a.To = now
		}
		left = append(left, a)
	}
	return left
}

// Replace returns the list that a request makes of this one. A subject with no start keeps the one
// that it has, or else starts now.
func (l List) Replace(wanted List, now time.Time, single bool) (List, *fault.Error) {
	next := slices.Clone(wanted)
	for i := range next {
		a := &next[i]
		if current := slices.IndexFunc(l, func(b Assignment) bool { return b.Subject == a.Subject && b.holds(now) }); a.From.IsZero() && current >= 0 {
			a.From = l[current].From
		} else if a.From.IsZero() {
			a.From = now
		}
		kept := l.find(*a)
		if a.Begun = !a.From.After(now) || kept >= 0 && l[kept].Begun; a.isOver(a.From) {
			return nil, ErrInvalid.Msgf("An assignment's EffectiveTo must be after its EffectiveFrom, which by default is now.")
		}
	}
	return next.sorted(), next.CheckOverlaps(single)
}

// CheckOverlaps refuses two assignments of one subject at a time or, with single set, of any two.
func (l List) CheckOverlaps(single bool) *fault.Error {
	for i, a := range l {
		for _, b := range l[:i] {
			switch {
			case a.isOver(b.From) || b.isOver(a.From):
			case a.Subject == b.Subject:
				return ErrInvalid.Msgf("Two assignments of %s overlap.", fault.Quote(a.Subject[len(userPrefix):]))
			case single:
				return ErrInvalid.Msgf("This responsibility has one holder at a time, and two assignments overlap.")
			}
		}
	}
	return nil
}

// Kinds are those of the cells in the rows of a list's Value.
var Kinds = []value.Kind{value.Text, value.DateTime, value.DateTime, value.Boolean}

func instant(t time.Time) value.Value {
	if t.IsZero() {
		return value.Value{}
	}
	return value.OfTime(t)
}

// Value returns the list as a record holds it.
func (l List) Value() value.Value {
	rows := make([][]value.Value, len(l))
	for i, a := range l {
		rows[i] = []value.Value{value.OfText(a.Subject), instant(a.From), instant(a.To), value.OfBool(a.Begun)}
	}
	return value.OfRows(rows)
}

// Of reads what Value gave.
func Of(v value.Value) (list List) {
	for _, row := range v.Rows() {
		a := Assignment{Subject: row[0].Text(), Begun: row[3].IsTrue()}
		for i, t := range []*time.Time{&a.From, &a.To} {
			if !row[1+i].IsNull() {
				*t = row[1+i].Time()
			}
		}
		list = append(list, a)
	}
	return list
}
