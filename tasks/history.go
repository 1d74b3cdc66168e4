package tasks

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"slices"
	"strings"
	"time"

	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// MaxTimeline is how many of a task's latest entries its timeline is made of.
const MaxTimeline = 10_000

func (m *Module) historyOperations() []*op.Operation {
	return []*op.Operation{
		m.about(reading("history", taskPath+"/history", "Get a task's commands with their evidence, newest first", op.ErrBadLimit, op.ErrBadCursor), m.history),
		m.about(reading("timeline", taskPath+"/timeline", "Get a task's executions, interruptions, assignments and times in queues"), m.timeline),
	}
}

// entries returns some from a version down.
func (m *Module) entries(ctx context.Context, t *task, newest int64, limit int) ([]taskwire.Entry, error) {
	logged, err := changelog.OfRecord(ctx, m.pool, taskPrefix.of(t.Definition), t.ID, newest, limit)
	entries := make([]taskwire.Entry, len(logged))
	for i, l := range logged {
		entries[i] = taskwire.Entry{Action: taskwire.Action(strings.TrimPrefix(l.Kind, eventPrefix)), At: l.At, Origin: l.Origin}
		if err := json.Unmarshal(l.Detail, &entries[i].Evidence); err != nil {
			return nil, err
		}
	}
	return entries, err
}

func (m *Module) history(ctx context.Context, who *actor, t *task, req wire.PageRequest) (page wire.Page[taskwire.Entry], err error) {
	limit, badLimit := op.Limit(req.Limit)
	before, badCursor := op.Before(req.Cursor)
	if err = cmp.Or(badLimit, badCursor); err != nil {
		return page, err
	} else if page.Items, err = m.entries(ctx, t, min(before-1, t.Version), limit); err != nil || len(page.Items) == 0 {
		return page, err
	}
	if last := page.Items[len(page.Items)-1].RowVersion; last != "1" {
		page.NextCursor = &last
	}
	var contexts []*taskwire.Context
	for i := range page.Items {
		e := &page.Items[i]
		e.Changes = who.nameFields(t, e.Changes)
		for _, change := range e.Changes {
			for _, v := range []*taskwire.Value{change.Old, change.New} {
				if v != nil && change.ValueKind == taskwire.ContextValue {
					contexts = append(contexts, &v.Context)
				}
			}
		}
	}
	return page, m.relabel(ctx, who.Call, contexts)
}

// nameFields gives the changed fields of Parts the keys by which the caller knows them, and leaves out the hidden ones.
func (a *actor) nameFields(t *task, changes []taskwire.PropertyChange) (named []taskwire.PropertyChange) {
	for _, change := range changes {
		if change.ValueKind == taskwire.PartValue {
			form := a.formOf(t, slices.Index(parts, change.Part))
			if form == nil || form.ColumnByID(change.Key) == nil {
				continue
			} else if change.Key = viewOf(a.Call, form).KeyOf(form.ColumnByID(change.Key)); change.Key == "" {
				continue
			}
		}
		named = append(named, change)
	}
	return named
}

// relabel turns contexts as evidence keeps them into what the caller may know of them.
func (m *Module) relabel(ctx context.Context, call *op.Call, contexts []*taskwire.Context) error {
	refs := make([]resource.Ref, len(contexts))
	for i, c := range contexts {
		refs[i] = resource.Ref{Context: c.Entity, ID: c.ID}
	}
	known, err := m.labels(ctx, call, refs...)
	for i, c := range contexts {
		*c = *known.of(refs[i])
	}
	return err
}

func (m *Module) timeline(ctx context.Context, who *actor, t *task, _ wire.None) (taskwire.Timeline, error) {
	var entries []taskwire.Entry
	for len(entries) < int(min(t.Version, MaxTimeline)) {
		more, err := m.entries(ctx, t, t.Version-int64(len(entries)), op.MaxLimit)
		if err != nil || len(more) == 0 {
			return taskwire.Timeline{}, err
		}
		for _, e := range more {
			e.Changes = nil
			entries = append(entries, e)
		}
	}
	slices.Reverse(entries)
	during := func(states ...taskwire.State) func(taskwire.Change) string {
		return func(c taskwire.Change) string {
			return map[bool]string{true: string(c.State)}[slices.Contains(states, c.State)]
		}
	}
	return taskwire.Timeline{
		Executions:    periods(entries, who.Now, during(taskwire.InProgress)),
		Interruptions: periods(entries, who.Now, during(taskwire.Paused, taskwire.Blocked, taskwire.Postponed)),
		Assignments:   periods(entries, who.Now, func(c taskwire.Change) string { return c.PerformerWorkerID }),
		Residences:    periods(entries, who.Now, func(c taskwire.Change) string { return c.Queue }),
	}, nil
}

// periods finds the stretches of an unfinished task for which name gives one and the same text, other than "".
func periods(entries []taskwire.Entry, now time.Time, name func(taskwire.Change) string) (found []taskwire.Period) {
	current := ""
	for _, e := range entries {
		next := name(e.Change)
		if !slices.Contains(unfinished, e.State) {
			next = ""
		}
		if next == current {
			continue
		} else if current != "" {
			last := &found[len(found)-1]
			last.Until, last.Seconds = &e.At, e.At.Sub(last.Since).Seconds()
		}
		if current = next; current != "" {
			found = append(found, taskwire.Period{
				Since: e.At, Seconds: max(0, now.Sub(e.At).Seconds()), Action: e.Action, ActorID: e.ActorID,
				State: e.State, Queue: e.Queue, PerformerWorkerID: e.PerformerWorkerID, Reason: e.Reason, Comment: e.Comment,
			})
		}
	}
	return found
}
