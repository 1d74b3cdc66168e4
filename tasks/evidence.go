package tasks

import (
	"encoding/json/v2"
	"slices"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// A task's evidence is its entries in the change log, one for each version.

var fellDue = events.DeclareAttached(taskwire.FallDue.Event())

func init() {
	events.AllowTriggers(taskwire.Create.Event())
	for _, r := range slices.Concat(rules, ownRules) {
		events.AllowTriggers(r.action.Event())
	}
}

// property is a member of a task whose changes are kept with their values.
type property struct {
	key  string
	kind taskwire.ValueKind
	of   func(*task) taskwire.Value
}

func text(key string, of func(*task) string) property {
	return property{key, taskwire.TextValue, func(t *task) taskwire.Value { return taskwire.Value{Text: of(t)} }}
}

func integer(key string, of func(*task) int64) property {
	return property{key, taskwire.IntegerValue, func(t *task) taskwire.Value { return taskwire.Value{Integer: taskwire.Long(of(t))} }}
}

// properties keeps a Context with the id of its definition as its Entity.
var properties = []property{
	text("Subject", func(t *task) string { return t.Subject }),
	text("Description", func(t *task) string { return t.Description }),
	{"DueAt", taskwire.TimeValue, func(t *task) taskwire.Value { return taskwire.Value{At: t.DueAt.UTC()} }},
	integer("Priority", func(t *task) int64 { return t.Priority }),
	integer("SubPriority", func(t *task) int64 { return t.SubPriority }),
	{"Context", taskwire.ContextValue, func(t *task) taskwire.Value {
		return taskwire.Value{Context: taskwire.Context{Entity: t.Context, ID: t.ContextID}}
	}},
	text("OwnerWorkerId", func(t *task) string { return t.Owner }),
	text("ResponsibleWorkerId", func(t *task) string { return t.Responsible }),
	text("ExecutorWorkerId", func(t *task) string { return map[bool]string{true: t.Performer}[t.Queue != ""] }),
	text("Queue", queueOf),
	integer("QueueManualRank", func(t *task) int64 { return t.ManualRank }),
}

// differences takes nil as old. An integer always has a value, while the empty value of any other kind stands for nothing.
func differences(old, next *task) (changes []taskwire.PropertyChange) {
	for _, p := range properties {
		var was taskwire.Value
		if old != nil {
			was = p.of(old)
		}
		if is := p.of(next); is != was {
			change := taskwire.PropertyChange{Key: p.key, ValueKind: p.kind, Old: orNil(was), New: orNil(is)}
			if p.kind == taskwire.IntegerValue && old != nil {
				change.Old, change.New = &was, &is
			}
			changes = append(changes, change)
		}
	}
	return changes
}

func (t *task) change(from taskwire.State) taskwire.Change {
	return taskwire.Change{RowVersion: pg.Version(t.Version), From: from, State: t.State, Queue: t.Queue, PerformerWorkerID: t.Performer}
}

// conclude gives the task its next version, and returns the entries for the change log. If nothing has changed, it does neither.
func (d *decision) conclude() []wire.LogEntry {
	switch {
	case d.past != nil:
		return d.past
	case d.action == taskwire.FallDue:
		return []wire.LogEntry{fellDue.Entry(d.Call, resource.Ref{Context: taskPrefix.of(d.new.Definition), ID: d.new.ID}, nil, d.new.change(""), nil)}
	}
	d.evidence.Changes = append(differences(d.old, d.new), d.evidence.Changes...)
	if d.old != nil && d.new.State == d.old.State && d.evidence.Changes == nil {
		return nil
	}
	return []wire.LogEntry{d.entry()}
}

// entry gives the task its next version.
func (d *decision) entry() wire.LogEntry {
	t, e := d.new, d.evidence
	t.Version, t.UpdatedAt = t.Version+1, d.at
	if e.Change = t.change(""); d.old != nil {
		e.From = d.old.State
	}
	if t.State == taskwire.Completed {
		e.Outcome = t.why()
	} else if e.From != t.State {
		e.Reason = t.why()
	}
	detail, _ := json.Marshal(e) // Its texts and times were checked.
	entry := d.Entry(d.action.Event(), taskPrefix.of(t.Definition), detail)
	if entry.At, entry.RecordID, entry.Version = d.at, t.ID, t.Version; d.old != nil && d.old.standing() != t.standing() {
		entry.Before, _ = json.Marshal(d.old.standing())
	}
	return entry
}

// standing is what decides who sees a task, beside what never changes.
type standing struct {
	Queue, Owner, Responsible, Performer string `json:",omitzero"`
	Waits                                bool   `json:",omitzero"`
}

func (t *task) standing() standing {
	return standing{t.Queue, t.Owner, t.Responsible, t.Performer, t.waits()}
}

// as returns the task with another standing, for nothing but to judge access.
func (t task) as(s standing) *task {
	if t.Queue, t.Owner, t.Responsible, t.Performer, t.State = s.Queue, s.Owner, s.Responsible, s.Performer, ""; s.Waits {
		t.State = taskwire.Idle
	}
	return &t
}
