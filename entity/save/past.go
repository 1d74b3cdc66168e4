package save

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// An imported record is created with the history that it had elsewhere. Its earlier versions need
// only hold values of the right types. Its last one passes every check, as any create does.

// ErrBadPast reports versions that do not make a history.
var ErrBadPast = fault.Refused("instances.history.invalid", "An imported history has times out of order or in the future, or names no existing user.")

func (m *Mutation) parsePast() *fault.Error {
	var problems fault.List
	for i, version := range m.Past {
		given, unknown := m.View.Read(version.Values)
		var here fault.List
		here.Add(unknown)
		here.Add(checkReason(version.Reason))
		if version.At.IsZero() || value.OfDate(version.At.UTC()).IsNull() || i > 0 && version.At.Before(m.Past[i-1].At) {
			here.Add(ErrBadPast.Msgf("Each version needs a time, no earlier than that of the one before.").At("At"))
		}
		if m.past = append(m.past, given); here.Fault() != nil {
			problems.Add(here.Fault().Under(fmt.Sprintf("Versions[%d]", i)))
		}
	}
	return problems.Fault()
}

func actorOf(version entitywire.PastVersion) string {
	return cmp.Or(version.ActorID, principalwire.SystemID)
}

// relive takes a blank record through its versions. It leaves the last in New.
func (s *Save) relive(subjects *Subjects) {
	for i, version := range s.Past {
		if path := fmt.Sprintf("Versions[%d].", i); version.At.After(s.Call.Now) {
			s.Refuse(ErrBadPast.Msgf("The time is in the future.").At(path + "At"))
		} else if actorOf(version) != principalwire.SystemID && !subjects.Has(assignment.User(version.ActorID), true) {
			s.Refuse(ErrBadPast.Msgf("There is no user %s.", fault.Quote(version.ActorID)).At(path + "ActorId"))
		}
		at, actor := value.OfTime(version.At), value.OfText(actorOf(version))
		if i == 0 {
			s.New[model.SlotCreatedAt], s.New[model.SlotCreatedBy] = at, actor
		} else {
			(&model.Edit{Definition: s.View.Definition, Call: s.Call, New: s.New, Report: func(model.Path, *fault.Error) {}}).Compute(true)
			s.earlier, s.New = append(s.earlier, s.New), slices.Clone(s.New)
		}
		s.New[model.SlotVersion], s.New[model.SlotUpdatedAt], s.New[model.SlotUpdatedBy] = value.OfInt(int64(i+1)), at, actor
		if version.Archived != nil && *version.Archived != s.New.Archived() {
			s.New[model.SlotArchivedAt] = map[bool]value.Value{true: at}[*version.Archived]
		}
		s.assign(s.past[i], i == 0, at.Time())
	}
}

// refuseUsedNumbers keeps an import from bringing a gapless number twice. The unique index does not
// cover archived records, and theirs must stay used too.
func (b *batch) refuseUsedNumbers(ctx context.Context, saves []*Save) error {
	view := saves[0].View
	if b.grouped || b.units[0].Mode != Each {
		return nil
	}
	for _, f := range view.Fields {
		if !f.IsGapless() {
			continue
		}
		holders, numbers := map[string]*Save{}, []string(nil)
		for _, s := range saves {
			if s.Past == nil || !s.writes() || s.New[f.Slot].IsNull() {
				continue
			}
			if number := s.New[f.Slot].Text(); holders[number] != nil {
				s.Refuse(Duplicate(view, f))
			} else {
				holders[number], numbers = s, append(numbers, number)
			}
		}
		if numbers == nil {
			continue
		}
		holding := `SELECT ` + f.Column + ` FROM ` + view.Table + ` WHERE ` + f.Column + ` = ANY($1) AND archived_at IS `
		b.tx.Batch.Queue(holding+`NULL UNION `+holding+`NOT NULL`, numbers).Query(func(rows pgx.Rows) error {
			for rows.Next() {
				holders[string(rows.RawValues()[0])].Refuse(Duplicate(view, f))
			}
			return rows.Err()
		})
	}
	return b.tx.Flush(ctx)
}

// entries returns what the save adds to the change log.
func (s *Save) entries() (entries []wire.LogEntry) {
	before := s.Old
	for i, after := range s.Versions() {
		kind := s.Kind
		if i > 0 {
			kind = map[[2]bool]entitywire.SaveKind{{false, true}: entitywire.SaveArchive, {true, false}: entitywire.SaveRestore}[[2]bool{before.Archived(), after.Archived()}]
		}
		if s.Verbs != nil {
			kind = s.Verbs[i]
		}
		entry := s.Call.Entry(s.View.Family.Operation(cmp.Or(kind, entitywire.SaveUpdate)), s.View.ID, s.View.Diff(before, after))
		if entry.RecordID, entry.Version, entry.Reason = s.ID, s.version(), s.Reason; after != nil {
			entry.At, entry.Version = after[model.SlotUpdatedAt].Time(), after.Version()
		}
		if entry.Before = s.View.Before(before, after); s.Past != nil {
			entry.OnBehalfOfID, entry.Source = cmp.Or(entry.OnBehalfOfID, entry.ActorID), wire.SourceImport
			entry.ActorID, entry.Reason = actorOf(s.Past[i]), s.Past[i].Reason
		}
		entries, before = append(entries, entry), after
	}
	s.eachStaged(func(f *field.Field, change assignment.Change) {
		entries = append(entries, AssignmentEntry(s.Call, s.View.Definition, f, change))
	})
	return entries
}
