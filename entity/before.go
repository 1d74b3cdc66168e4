package entity

import (
	"context"
	"time"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// former is a record as it was just before a change. The records that it refers to are as they are now.
type former struct {
	*loaded
	definition *model.Definition
	ref        events.Ref
	row        model.Row
	at         time.Time
}

// Before implements events.Resources.
func (l *loaded) Before(ref events.Ref, entry *wire.LogEntry) events.Former {
	if d := l.catalog.ByID(ref.Context); d != nil {
		if row := d.RowBefore(ref.ID, entry.Before); row != nil {
			return &former{l, d, ref, row, entry.At}
		}
	}
	return nil
}

// Topics implements events.Former.
func (f *former) Topics() []string { return f.definition.Topics(f.ref.ID, f.row, f.linked.Follow) }

// Seen implements events.Former.
func (f *former) Seen(ctx context.Context, call *op.Call) (*eventwire.Resource, error) {
	view := f.definition.Through(call.Names)
	if view == nil {
		return nil, nil //nolint:nilnil // The caller's build does not know the definition.
	}
	then := &op.Call{Request: call.Request, Caller: call.Caller, Config: call.Config, Now: f.at}
	if visible, _, err := f.rights(ctx, then, f.definition, f.row); err != nil || !visible {
		return nil, err
	}
	return view.Resource(f.ref.ID), nil
}

// Rules implements events.Owner.
func (m *Module) Rules(snapshot *config.Snapshot) (digests []string) {
	for _, d := range model.Part.In(snapshot).All() {
		if len(d.Declared.Access) > 0 {
			digests = append(digests, d.ID+d.AccessDigest())
		}
	}
	return digests
}
