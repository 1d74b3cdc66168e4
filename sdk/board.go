package sdk

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strconv"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// Board is the handle of one board, whose items are of the struct type T. The package workspace/schema has one for each.
type Board[T any] struct {
	// Items reads and updates the items as it would records, and stands for them in the declaration of a hook,
	// a trigger or an invariant. Its Query, Get, Update, Delete, History, Aggregate and Assign work on a board.
	Items *Entity[T]
	key   string
}

// NewBoard makes a handle. T is as for [NewEntity], with any members of a [boardwire.Item].
func NewBoard[T any](key string) *Board[T] {
	return &Board[T]{NewEntity[T](boardwire.KeyPrefix + key), key}
}

// The events of boards that are no saves of an item, for [OnEvent].
var (
	BoardContextChanged = EventType[boardwire.ContextChange]{Name: boardwire.ContextChangedEvent, Version: 1}
	LinkAdded           = EventType[boardwire.LinkChange]{Name: boardwire.LinkAdded, Version: 1}
	LinkDeleted         = EventType[boardwire.LinkChange]{Name: boardwire.LinkDeleted, Version: 1}
	CycleCreated        = EventType[boardwire.CycleChange]{Name: boardwire.CycleCreatedEvent, Version: 1}
	CycleUpdated        = EventType[boardwire.CycleChange]{Name: boardwire.CycleUpdatedEvent, Version: 1}
	CycleDeleted        = EventType[boardwire.CycleChange]{Name: boardwire.CycleDeletedEvent, Version: 1}
	CycleStarted        = EventType[boardwire.CycleChange]{Name: boardwire.CycleStartedEvent, Version: 1}
	CycleClosed         = EventType[boardwire.CycleChange]{Name: boardwire.CycleClosedEvent, Version: 1}
)

// Target names a record, for [Board.Add].
func (e *Entity[T]) Target(id uuid.UUID) *boardwire.TargetRef {
	return &boardwire.TargetRef{Entity: e.key, ID: id}
}

// WithItem returns a record's create or, with change, its update, as a part of an add or a move.
func (e *Entity[T]) WithItem(record T, change func(*T)) (*boardwire.RecordSave, error) {
	item, err := e.created(&record)
	if change != nil {
		item, err = e.changed(&record, change)
	}
	return &boardwire.RecordSave{Entity: e.key, Item: item}, err
}

// BoardItems returns a record's items on every board.
func (e *Entity[T]) BoardItems(ctx context.Context, id uuid.UUID) ([]boardwire.Placement, error) {
	return listWhole[boardwire.Placement](ctx, e.path("/"+id.String()+"/board-items"))
}

// About names an item as the owner of comments, files and tags.
func (b *Board[T]) About(id uuid.UUID) *eventwire.Resource { return b.Items.About(id) }

func (b *Board[T]) path(segments ...string) string {
	return below("boards", append([]string{b.key}, segments...)...)
}

func (b *Board[T]) post(ctx context.Context, id uuid.UUID, command string, request any) (T, error) {
	return b.Items.record(ctx, http.MethodPost, "/"+id.String()+"/"+command, request)
}

// Add makes an item, with the details and the data that item has.
func (b *Board[T]) Add(ctx context.Context, request boardwire.AddRequest, item T) (T, error) {
	created, err := b.Items.created(&item)
	if err != nil {
		return item, err
	}
	maps.Copy(created.Values, request.Values)
	request.Values = created.Values
	return b.Items.record(ctx, http.MethodPost, "", request)
}

// Current returns a record's latest item that is not removed, and reports whether it has one.
func (b *Board[T]) Current(ctx context.Context, target *boardwire.TargetRef) (item T, found bool, _ error) {
	placed, err := listWhole[json.RawMessage](ctx, below("entity", target.Entity, "instances", target.ID.String(), "board-items"))
	for _, raw := range placed {
		var on struct{ Board string }
		if json.Unmarshal(raw, &on) == nil && on.Board == b.key {
			err = b.Items.decode(raw, &item)
			return item, true, err
		}
	}
	return item, false, err
}

// Values returns what change does to an item's details and data, for a move or a repair.
func (b *Board[T]) Values(item T, change func(*T)) (entitywire.Values, error) {
	changed, err := b.Items.changed(&item, change)
	return changed.Values, err
}

// Move takes an item to another status, or to another place in its own.
func (b *Board[T]) Move(ctx context.Context, id uuid.UUID, request boardwire.MoveRequest) (T, error) {
	return b.post(ctx, id, "move", request)
}

// Close is Move to a Terminal status, which need not be named if only one can follow.
func (b *Board[T]) Close(ctx context.Context, id uuid.UUID, request boardwire.MoveRequest) (T, error) {
	return b.post(ctx, id, "close", request)
}

// Reopen is Move out of a Terminal status, likewise.
func (b *Board[T]) Reopen(ctx context.Context, id uuid.UUID, request boardwire.MoveRequest) (T, error) {
	return b.post(ctx, id, "reopen", request)
}

// TryMove says what a move would give, and writes nothing.
func (b *Board[T]) TryMove(ctx context.Context, id uuid.UUID, request boardwire.MoveRequest) (boardwire.Verdict, error) {
	return ask[boardwire.Verdict](ctx, http.MethodPost, b.path("items", id.String(), "move", "validate"), request)
}

// Moves tries each transition that leads out of an item's status.
func (b *Board[T]) Moves(ctx context.Context, id uuid.UUID) ([]boardwire.Verdict, error) {
	return listWhole[boardwire.Verdict](ctx, b.path("items", id.String(), "moves"))
}

// Remove takes an item off the board.
func (b *Board[T]) Remove(ctx context.Context, id uuid.UUID, rowVersion, reason string) (T, error) {
	return b.post(ctx, id, "remove", b.Items.because(rowVersion, reason))
}

// Link gives an item the links that it lacks.
func (b *Board[T]) Link(ctx context.Context, id uuid.UUID, rowVersion string, links ...boardwire.LinkRef) (T, error) {
	return b.post(ctx, id, "links", boardwire.LinkRequest{RowVersion: rowVersion, Links: links})
}

// Unlink takes links away.
func (b *Board[T]) Unlink(ctx context.Context, id uuid.UUID, rowVersion string, links ...boardwire.LinkRef) (T, error) {
	return b.post(ctx, id, "unlink", boardwire.LinkRequest{RowVersion: rowVersion, Links: links})
}

// Links returns a page of an item's links, newest first.
func (b *Board[T]) Links(ctx context.Context, id uuid.UUID, request wire.PageRequest) (wire.Page[boardwire.ItemLink], error) {
	return list[boardwire.ItemLink](ctx, b.path("items", id.String(), "links"), request)
}

// Stays returns the statuses that an item has been in, and its time in each.
func (b *Board[T]) Stays(ctx context.Context, id uuid.UUID) (boardwire.Stays, error) {
	return ask[boardwire.Stays](ctx, http.MethodGet, b.path("items", id.String(), "stays"), nil)
}

// Overview returns the whole board. Of the query it takes Filter, Params, Search and Limit.
func (b *Board[T]) Overview(ctx context.Context, q Query) (boardwire.Overview, error) {
	request, err := q.request()
	if err != nil {
		return boardwire.Overview{}, err
	}
	params, _ := json.Marshal(request.Params) // They are JSON already.
	values := url.Values{"Filter": {q.Filter}, "Params": {string(params)}, "Search": {q.Search}, "Limit": {strconv.Itoa(q.Limit)}}
	return ask[boardwire.Overview](ctx, http.MethodGet, b.path()+"?"+values.Encode(), nil)
}

// AssignCycle puts an open item in a cycle or, with "", in none.
func (b *Board[T]) AssignCycle(ctx context.Context, id uuid.UUID, rowVersion, cycle string) (T, error) {
	return b.post(ctx, id, "cycle", boardwire.CycleRequest{RowVersion: rowVersion, Cycle: cycle})
}

// Cycles returns a page of the board's cycles, newest first.
func (b *Board[T]) Cycles(ctx context.Context, request boardwire.CyclesRequest) (wire.Page[boardwire.Cycle], error) {
	return list[boardwire.Cycle](ctx, b.path("cycles"), request)
}

// Cycle returns one cycle.
func (b *Board[T]) Cycle(ctx context.Context, key string) (boardwire.Cycle, error) {
	return ask[boardwire.Cycle](ctx, http.MethodGet, b.path("cycles", key), nil)
}

// DeleteCycle deletes a planned cycle that no item is in.
func (b *Board[T]) DeleteCycle(ctx context.Context, key, rowVersion string) error {
	return Call(ctx, http.MethodDelete, b.path("cycles", key), boardwire.VersionRequest{RowVersion: rowVersion}, nil)
}

// SaveCycle plans a cycle or, if it has a RowVersion, changes it.
func (b *Board[T]) SaveCycle(ctx context.Context, cycle boardwire.Cycle) (boardwire.Cycle, error) {
	if cycle.RowVersion == "" {
		return ask[boardwire.Cycle](ctx, http.MethodPost, b.path("cycles"), cycle)
	}
	return ask[boardwire.Cycle](ctx, http.MethodPut, b.path("cycles", cycle.Key), cycle)
}

// StartCycle makes a planned cycle the active one.
func (b *Board[T]) StartCycle(ctx context.Context, key, rowVersion string) (boardwire.Cycle, error) {
	return ask[boardwire.Cycle](ctx, http.MethodPost, b.path("cycles", key, "start"), boardwire.VersionRequest{RowVersion: rowVersion})
}

// CloseCycle closes a cycle that has no open item.
func (b *Board[T]) CloseCycle(ctx context.Context, key string, request boardwire.CloseRequest) (boardwire.Rollover, error) {
	return ask[boardwire.Rollover](ctx, http.MethodPost, b.path("cycles", key, "close"), request)
}

// Rollover takes a cycle's open items to another, all or none.
func (b *Board[T]) Rollover(ctx context.Context, key string, request boardwire.RolloverRequest) (boardwire.Rollover, error) {
	return ask[boardwire.Rollover](ctx, http.MethodPost, b.path("cycles", key, "rollover"), request)
}

// Import brings up to 500 items with their history. It and the calls below need an administrator's rights.
func (b *Board[T]) Import(ctx context.Context, request boardwire.ImportRequest) ([]Outcome, error) {
	return b.each(ctx, request, "import")
}

// Imported returns the item that was imported under a source key.
func (b *Board[T]) Imported(ctx context.Context, sourceKey string) (item T, _ error) {
	raw, err := query[json.RawMessage](ctx, b.path("import"), boardwire.SourceRequest{SourceKey: sourceKey})
	if err == nil {
		err = b.Items.decode(raw, &item)
	}
	return item, err
}

// Recovery says how an import can go on with a record that has an item already.
func (b *Board[T]) Recovery(ctx context.Context, target *boardwire.TargetRef) (boardwire.Recovery, error) {
	return query[boardwire.Recovery](ctx, b.path("import", "recovery"), target)
}

// RepairData changes the details and data of imported items that are closed.
func (b *Board[T]) RepairData(ctx context.Context, request boardwire.DataRequest) ([]Outcome, error) {
	return b.each(ctx, request, "import", "data")
}

// RepairTags changes the tags of imported items that are closed.
func (b *Board[T]) RepairTags(ctx context.Context, request boardwire.TagsRequest) ([]Outcome, error) {
	return b.each(ctx, request, "import", "tags")
}

func (b *Board[T]) each(ctx context.Context, request any, segments ...string) ([]Outcome, error) {
	result, err := ask[entitywire.BulkResult](ctx, http.MethodPost, b.path(segments...), request)
	return result.Items, err
}
