package entity

import (
	"context"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const (
	recordsPath = "entity/{key}/instances"
	recordPath  = recordsPath + "/{id}"
)

type (
	encodedRecord = op.Encoded[entitywire.Record]
	encodedPage   = op.Encoded[wire.Page[entitywire.Record]]
)

var (
	matchErrors = []*fault.Code{model.ErrNoDefinition, query.ErrBadFilter, query.ErrBadSearch, query.ErrBadTree, query.ErrUndeclaredRead}
	pageErrors  = slices.Concat(matchErrors, []*fault.Code{
		query.ErrBadSort, model.ErrUnknownField, query.ErrBadInclude, query.ErrIncludeSize, op.ErrBadLimit, op.ErrBadCursor,
	})
)

func (m *Module) readOperations() []*op.Operation {
	const fieldPath = "entity/{key}/fields/{field}"
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "records.get", Method: http.MethodGet, Path: recordPath, Access: op.SignedIn, InHooks: true,
			Summary: "Get a record, as it is or as it was", Errors: []*fault.Code{model.ErrNoDefinition, model.ErrNoRecord, query.ErrBadInclude, query.ErrUndeclaredRead},
		}, ofRecord(func(ctx context.Context, call *op.Call, view *model.View, id uuid.UUID, req entitywire.GetRequest) (encodedRecord, error) {
			return m.reader.Get(ctx, call, view, id, req)
		})),
		op.Read(op.Spec{
			Name: "records.query", Method: http.MethodPost, Path: recordsPath + "/query", Access: op.SignedIn, InHooks: true,
			Summary: "Get a filtered, searched and sorted page of records", Errors: pageErrors,
		}, ofView(func(ctx context.Context, call *op.Call, view *model.View, req *entitywire.QueryRequest) (encodedPage, error) {
			return m.reader.Page(ctx, call, view, req)
		})),
		op.Read(op.Spec{
			Name: "records.aggregate", Method: http.MethodPost, Path: recordsPath + "/aggregate", Access: op.SignedIn, InHooks: true,
			Summary: "Count, sum and group records", Errors: append([]*fault.Code{query.ErrBadAggregate, query.ErrManyGroups, query.ErrCurrencies}, matchErrors...),
		}, ofView(m.reader.Aggregate)),
		op.Read(op.Spec{
			Name: "records.changes", Method: http.MethodGet, Path: recordPath + "/changes", Access: op.SignedIn,
			Summary: "Get a record's history, newest first",
			Errors:  []*fault.Code{model.ErrNoDefinition, model.ErrNoRecord, op.ErrBadLimit, op.ErrBadCursor},
		}, ofRecord(m.reader.History)),
		op.Read(op.Spec{
			Name: "records.explain", Method: http.MethodGet, Path: recordPath + "/access", Access: op.Administrators,
			Summary: "Say what a user may do with a record, and why", Errors: []*fault.Code{model.ErrNoDefinition, model.ErrNoRecord, principals.ErrNoUser},
		}, ofRecord(m.reader.Explain)),
		op.Read(op.Spec{
			Name: "records.capabilities", Method: http.MethodGet, Path: "entity/{key}/capabilities", Access: op.SignedIn,
			Summary: "Say what the caller may do with the records, and filter and sort them by", Errors: []*fault.Code{model.ErrNoDefinition},
		}, ofView(func(_ context.Context, call *op.Call, view *model.View, _ *wire.None) (entitywire.Capabilities, error) {
			return query.Capabilities(call, view)
		})),
		op.Read(op.Spec{
			Name: "records.candidates", Method: http.MethodPost, Path: fieldPath + "/candidates", Access: op.SignedIn,
			Summary: "Get a page of the records that a reference may be set to", Errors: append([]*fault.Code{query.ErrBadPicker}, pageErrors...),
		}, ofView(func(ctx context.Context, call *op.Call, view *model.View, req *entitywire.CandidatesRequest) (encodedPage, error) {
			return m.reader.Candidates(ctx, call, view, call.Param("field"), req)
		})),
		op.Read(op.Spec{
			Name: "records.path", Method: http.MethodGet, Path: fieldPath + "/path/{id}", Access: op.SignedIn,
			Summary: "Get the records from the top of a reference's hierarchy down to one target",
			Errors:  []*fault.Code{model.ErrNoDefinition, model.ErrNoRecord, query.ErrBadPicker},
		}, ofRecord(func(ctx context.Context, call *op.Call, view *model.View, id uuid.UUID, _ wire.None) (encodedPage, error) {
			return m.reader.Path(ctx, call, view, call.Param("field"), id)
		})),
	}
}

// ofView makes a handler that is given the definition in the call's path.
func ofView[Req, Resp any](handle func(context.Context, *op.Call, *model.View, *Req) (Resp, error)) op.Handler[Req, Resp] {
	return func(ctx context.Context, call *op.Call, req Req) (resp Resp, _ error) {
		view, err := namedView(call)
		if err != nil {
			return resp, err
		}
		return handle(ctx, call, view, &req)
	}
}

// ofRecord makes a handler that is given the definition and the record id in the call's path.
func ofRecord[Req, Resp any](handle func(context.Context, *op.Call, *model.View, uuid.UUID, Req) (Resp, error)) op.Handler[Req, Resp] {
	return func(ctx context.Context, call *op.Call, req Req) (resp Resp, _ error) {
		view, id, err := namedRecord(call)
		if err != nil {
			return resp, err
		}
		return handle(ctx, call, view, id, req)
	}
}

// namedView finds the definition in the call's path.
func namedView(call *op.Call) (*model.View, error) {
	view, problem := model.ViewInPath(call)
	if problem != nil {
		return nil, problem
	}
	return view, nil
}

// namedRecord finds the definition and the record id in the call's path.
func namedRecord(call *op.Call) (*model.View, uuid.UUID, error) {
	view, err := namedView(call)
	id, malformed := uuid.Parse(call.Param("id"))
	if err == nil && malformed != nil {
		err = model.ErrNoRecord
	}
	return view, id, err
}
