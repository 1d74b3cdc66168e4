package boards

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// MaxColumn is the most items of each status that come with a whole board.
const MaxColumn = 200

// reading describes a read of items.
func reading(name, method, path, summary string, errors ...*fault.Code) op.Spec {
	return op.Spec{Name: name, Method: method, Path: path, Summary: summary, Access: op.SignedIn, Errors: append([]*fault.Code{model.ErrNoDefinition, model.ErrNoRecord}, errors...)}
}

func (m *Module) readOperations() []*op.Operation {
	queryErrors := []*fault.Code{query.ErrBadFilter, query.ErrBadSearch, query.ErrBadSort, ErrNoStatus, op.ErrBadLimit, op.ErrBadCursor}
	querying := reading("items.query", http.MethodPost, itemsPath+"/query", "Get a filtered, searched and sorted page of items", queryErrors...)
	querying.InHooks = true
	return []*op.Operation{
		op.Read(op.Spec{Name: "boards.outlines", Method: http.MethodGet, Path: "boards", Access: op.SignedIn, Summary: "List the boards on which you may view items"}, m.outlines),
		op.Read(reading("boards.overview", http.MethodGet, boardPath, "Get a whole board, with the count and the first page of each status", queryErrors...), m.overview),
		op.Read(querying, m.query),
		op.Read(reading("items.stays", http.MethodGet, itemPath+"/stays", "Get the statuses that an item has been in, and its time in each"), m.stays),
		m.mount("records.get", "items.get", itemPath, "Get an item, as it is or as it was").Answering(reflect.TypeFor[boardwire.Item]()),
		m.mount("records.aggregate", "items.aggregate", itemsPath+"/aggregate", "Count, sum and group items"),
		m.mount("records.changes", "items.changes", itemPath+"/changes", "Get an item's history, newest first"),
		m.mount("records.explain", "items.explain", itemPath+"/access", "Say what a user may do with an item, and why"),
		m.mount("responsibilities.list", "items.responsibilities", itemPath+"/responsibilities", "Get an item's assignments, newest first, and their version"),
		m.mount("records.capabilities", "boards.capabilities", boardPath+"/capabilities", "Say what the caller may do with the items, and filter and sort them by"),
		m.mount("records.form", "boards.form", boardPath+"/form", "Get the fields of the Board Data that you may see"),
		m.mount("records.candidates", "items.candidates", boardPath+"/fields/{field}/candidates", "Get a page of the records that a reference of the Board Data may be set to"),
	}
}

func (b named) outline(call *op.Call) boardwire.Outline {
	outline := boardwire.Outline{
		Key: b.view.Name(), DisplayName: b.Declared.DisplayName, SelfContained: b.process.SelfContained, Inactive: b.process.Inactive,
		Statuses: slices.Clone(b.process.Statuses), Transitions: b.process.Transitions, Relations: b.process.Relations,
		CanManageCycles: b.requireManager(call) == nil,
	}
	for i, s := range outline.Statuses {
		if b.view.Today().Field(s.Responsibility) == nil { // It may be hidden.
			outline.Statuses[i].Responsibility = ""
		}
	}
	for _, f := range b.Anchors {
		if target := b.view.Linked(f); target != nil {
			outline.Targets = append(outline.Targets, target.Key)
		}
	}
	return outline
}

// visible returns a board as the call knows it, if its caller may view any item.
func (m *Module) visible(call *op.Call, d *model.Definition) (named, bool) {
	call.ReliesOn(d.ID)
	view := d.Through(call.Names)
	if view == nil || d.Family != family || !d.Grants(call, entitywire.View) {
		return named{}, false
	}
	return named{m.boards.For(d), view.For(call.Caller)}, true
}

func (m *Module) outlines(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[boardwire.Outline], _ error) {
	for _, d := range model.Part.In(call.Config).Of(family) {
		if b, visible := m.visible(call, d); visible {
			page.Items = append(page.Items, b.outline(call))
		}
	}
	return page, nil
}

func (m *Module) query(ctx context.Context, call *op.Call, req boardwire.QueryRequest) (op.Encoded[wire.Page[boardwire.Item]], error) {
	b, err := m.viewable(call)
	if err != nil {
		return nil, err
	}
	for _, status := range req.Statuses {
		if problem := b.unknown(status, "Statuses"); problem != nil {
			return nil, problem
		}
	}
	return m.records.Page(ctx, call, b.view, &req.QueryRequest, b.inStatus(req.Statuses...))
}

// inStatus is nil for no statuses. For one, an index has the items in order.
func (b *board) inStatus(statuses ...string) query.Condition {
	switch len(statuses) {
	case 0:
		return nil
	case 1:
		return func(args *pg.Args) string { return b.status.SQL("r") + " = " + args.Bind(statuses[0], "text") }
	}
	return func(args *pg.Args) string { return b.status.SQL("r") + " = ANY(" + args.Bind(statuses, "text[]") + ")" }
}

func (m *Module) overview(ctx context.Context, call *op.Call, req boardwire.OverviewRequest) (op.Encoded[boardwire.Overview], error) {
	b, err := m.viewable(call)
	if err != nil {
		return nil, err
	} else if req.Limit > MaxColumn {
		return nil, op.ErrBadLimit.Msgf("Limit must be from 1 to %d.", MaxColumn).At("Limit")
	}
	match, columns := entitywire.Match{Filter: req.Filter, Params: req.Params, Search: req.Search}, []byte{'['}
	err = m.atOneMoment(ctx, call, func(tx *txn.Tx) error {
		counts, err := m.counts(ctx, call, tx, b, match)
		if err != nil {
			return err
		}
		for _, s := range b.process.Statuses {
			page, err := m.records.Page(ctx, call, b.view, &entitywire.QueryRequest{Match: match, Limit: req.Limit}, b.inStatus(s.Key))
			if err != nil {
				return err
			} else if len(columns)+len(page) > query.MaxIncludedBytes {
				return query.ErrIncludeSize
			}
			columns = model.Extend(append(model.Separate(columns), page...), "Status", value.OfText(s.Key).AppendJSON(nil, 0))
			columns = model.Extend(columns, "TotalCount", strconv.AppendInt(nil, counts[column{b.ID, s.Key}], 10))
		}
		return nil
	})
	outline, _ := json.Marshal(b.outline(call)) // It was read from JSON.
	return model.Extend(outline, "Columns", append(columns, ']')), err
}

// counts may be filled only by the transaction's next round trip. The board's own are of every item, so
// anyone who asks for less, or may see less, has them counted.
func (m *Module) counts(ctx context.Context, call *op.Call, tx *txn.Tx, b named, match entitywire.Match) (map[column]int64, error) {
	counts := map[column]int64{}
	if strings.TrimSpace(match.Filter+match.Search) == "" && b.AllowsAll(call, entitywire.View) {
		queueCounts(tx.Batch, b.ID, counts)
		return counts, nil
	}
	groups, err := m.records.Reader().Aggregate(ctx, call, b.view, &entitywire.AggregateRequest{Match: match, GroupBy: []entitywire.GroupKey{{Field: statusKey}}})
	for _, group := range groups.Items {
		var status string
		var n int64
		err = errors.Join(err, json.Unmarshal(group.Keys[0], &status), json.Unmarshal(group.Values[0], &n))
		counts[column{b.ID, status}] = n
	}
	return counts, err
}

// atOneMoment has the call's queries read from one snapshot, as those of a hook read from its save.
func (m *Module) atOneMoment(ctx context.Context, call *op.Call, read func(*txn.Tx) error) error {
	return m.runner.Run(ctx, txn.Options{}, func(tx *txn.Tx) error {
		tx.Batch.Queue(`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY`)
		call.Hook = &op.Hook{Mutex: &sync.Mutex{}, Tx: tx, Unlocked: true}
		defer func() { call.Hook = nil }()
		for _, d := range model.Part.In(call.Config).All() {
			call.Hook.Reads = append(call.Hook.Reads, d.ID)
		}
		return cmp.Or(read(tx), txn.ErrDiscard)
	})
}

func (m *Module) placementsOperation() *op.Operation {
	spec := reading("records.boardItems", http.MethodGet, "entity/{key}/instances/{id}/board-items", "List a record's items on every board, each board's latest first")
	return op.Read(spec, func(ctx context.Context, call *op.Call, _ wire.None) (op.Encoded[wire.Page[boardwire.Placement]], error) {
		view, problem := model.ViewInPath(call)
		if problem != nil {
			return nil, problem
		}
		id, _ := uuid.Parse(call.Param("id")) // No record has the zero id.
		if _, err := m.records.Visible(ctx, call, view, id); err != nil {
			return nil, err
		}
		items := []byte(`{"Items":[`)
		for _, standIn := range view.StandIns {
			b, visible := m.visible(call, standIn.Definition)
			if !visible {
				continue
			}
			data, err := m.records.Page(ctx, call, b.view, &entitywire.QueryRequest{Sort: []string{"-Run"}, Limit: op.MaxLimit},
				func(args *pg.Args) string { return standIn.Anchor.SQL("r") + " = " + args.Bind(id, "uuid") })
			var page wire.Page[jsontext.Value]
			if err = cmp.Or(err, json.Unmarshal(data, &page)); err != nil {
				return nil, err
			}
			for _, item := range page.Items {
				items = model.Extend(append(model.Separate(items), item...), "Board", fmt.Appendf(nil, "%q", b.view.Name()))
			}
		}
		return append(items, `],"NextCursor":null}`...), nil
	})
}
