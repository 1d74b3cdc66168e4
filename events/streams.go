package events

import (
	"context"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
)

// A module may keep a stream of events in the change log, and nowhere else. Each is then a business event too, and
// triggers and webhooks get those of one stream in order.

// StreamEntry makes one such event. Administrators see it, and the holders of the permission, which may be "".
func StreamEntry(call *op.Call, eventType string, stream Ref, version int64, permission string, data any) (wire.LogEntry, error) {
	encoded, err := json.Marshal(data)
	if err != nil {
		return wire.LogEntry{}, err
	}
	detail, err := json.Marshal(published{Version: 1, Data: encoded, Permission: permission})
	entry := call.Entry(businessPrefix+eventType, businessPrefix+stream.Context, detail)
	entry.RecordID, entry.Version = stream.ID, version
	return entry, err
}

// ReadStreams calls each for up to limit events of one context's streams, in their order and then by version. There may be
// fewer before the end, if they are large.
func ReadStreams[T any](ctx context.Context, db pg.Querier, context string, after []changelog.Position, limit int, each func(*wire.LogEntry, T)) error {
	entries, err := changelog.OfStreams(ctx, db, businessPrefix+context, after, limit)
	for i := 0; i < len(entries) && err == nil; i++ {
		var detail struct{ Data T }
		if err = json.Unmarshal(entries[i].Detail, &detail); err == nil {
			each(&entries[i], detail.Data)
		}
	}
	return err
}
