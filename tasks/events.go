package tasks

import (
	"context"
	"encoding/json/v2"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

var eventPrefix = taskwire.Action("").Event()

// About implements events.Owner.
func (*Module) About(entry *wire.LogEntry) (events.Ref, bool) {
	return events.Ref{Context: entry.Context, ID: entry.RecordID}, strings.HasPrefix(entry.Kind, eventPrefix)
}

// Context implements events.Owner. A task definition is named as "task:repair" or, if nothing else has that key, as "repair".
func (*Module) Context(call *op.Call, key string) string {
	return taskPrefix.Context(call, strings.TrimPrefix(key, string(taskPrefix)))
}

// Rules implements events.Owner.
func (*Module) Rules(snapshot *config.Snapshot) []string {
	return []string{setupPart.In(snapshot).digest()}
}

// Interests implements events.Owner.
func (*Module) Interests(call *op.Call, within events.Ref) []string {
	if within.Context != "" && !taskPrefix.Has(call, within.Context) || len(setupPart.In(call.Config).definitions) == 0 {
		return nil
	}
	return topics(actorOf(call).interests())
}

// topics keeps the names of an audience apart from the topics of other modules.
func topics(names []string) []string {
	for i, name := range names {
		names[i] = taskPrefix.of(name)
	}
	return names
}

// loaded is the tasks that some events are about, as they are now.
type loaded map[events.Ref]*task

// Load implements events.Owner.
func (m *Module) Load(ctx context.Context, _ *config.Snapshot, refs []events.Ref) (events.Resources, error) {
	var ids []uuid.UUID
	for _, ref := range refs {
		if strings.HasPrefix(ref.Context, string(taskPrefix)) {
			ids = append(ids, ref.ID)
		}
	}
	found := loaded{}
	if ids == nil {
		return found, nil
	}
	tasks, err := readTasks(ctx, m.pool, `id = ANY($1)`, pg.IDs(ids))
	for _, t := range tasks {
		found[events.Ref{Context: taskPrefix.of(t.Definition), ID: t.ID}] = t
	}
	return found, err
}

// Topics implements events.Resources.
func (l loaded) Topics(ref events.Ref) []string {
	if l[ref] == nil {
		return nil
	}
	return l[ref].Topics()
}

// Show implements events.Resources.
func (l loaded) Show(ctx context.Context, call *op.Call, ref events.Ref, entry *wire.LogEntry) (*eventwire.Resource, any, error) {
	if l[ref] == nil {
		return nil, nil, nil
	}
	seen, err := l[ref].Seen(ctx, call)
	if seen == nil || entry == nil {
		return seen, nil, err
	}
	var change taskwire.Change
	err = json.Unmarshal(entry.Detail, &change)
	return seen, change, err
}

// Before implements events.Resources.
func (l loaded) Before(ref events.Ref, entry *wire.LogEntry) events.Former {
	var was standing
	if l[ref] == nil || json.Unmarshal(entry.Before, &was) != nil {
		return nil
	}
	return l[ref].as(was)
}

// Topics implements events.Former.
func (t *task) Topics() []string { return topics(t.audience()) }

// Seen implements events.Former.
func (t *task) Seen(_ context.Context, call *op.Call) (seen *eventwire.Resource, _ error) {
	if actorOf(call).sees(t) {
		seen = t.resource()
	}
	return seen, nil
}
