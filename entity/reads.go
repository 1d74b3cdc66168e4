package entity

import (
	"context"
	"net/http"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const (
	recordsPath = "entity/{key}/instances"
	recordPath  = recordsPath + "/{id}"
	// recordRoom is enough for the JSON of a typical record.
	recordRoom = 768
)

type encodedRecord = op.Encoded[entitywire.Record]

func (m *Module) readOperations() []*op.Operation {
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "records.get", Method: http.MethodGet, Path: recordPath, Access: op.SignedIn, InHooks: true,
			Summary: "Get a record", Errors: []*fault.Code{model.ErrNoDefinition, model.ErrNoRecord, query.ErrUndeclaredRead},
		}, m.get),
		op.Read(op.Spec{
			Name: "records.query", Method: http.MethodPost, Path: recordsPath + "/query", Access: op.SignedIn, InHooks: true,
			Summary: "Get a filtered, sorted page of records",
			Errors:  []*fault.Code{model.ErrNoDefinition, query.ErrBadFilter, query.ErrBadSort, op.ErrBadLimit, op.ErrBadCursor, query.ErrUndeclaredRead},
		}, m.query),
		op.Read(op.Spec{
			Name: "records.changes", Method: http.MethodGet, Path: recordPath + "/changes", Access: op.SignedIn,
			Summary: "Get a record's history, newest first",
			Errors:  []*fault.Code{model.ErrNoDefinition, model.ErrNoRecord, op.ErrBadLimit, op.ErrBadCursor},
		}, m.changes),
	}
}

// namedView finds the definition in the call's path.
func namedView(call *op.Call) (*model.View, error) {
	view, problem := model.Part.In(call.Config).View(call.Param("key"), call.Names)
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

func (m *Module) get(ctx context.Context, call *op.Call, _ wire.None) (encodedRecord, error) {
	view, id, err := namedRecord(call)
	if err != nil {
		return nil, err
	}
	row, err := m.reader.Get(ctx, call, view, id)
	if err != nil {
		return nil, err
	}
	return view.AppendRecord(make([]byte, 0, recordRoom), row), nil
}

func (m *Module) query(ctx context.Context, call *op.Call, req entitywire.QueryRequest) (op.Encoded[wire.Page[entitywire.Record]], error) {
	view, err := namedView(call)
	if err != nil {
		return nil, err
	}
	return m.reader.Page(ctx, call, view, &req)
}

func (m *Module) changes(ctx context.Context, call *op.Call, req wire.PageRequest) (wire.Page[entitywire.Change], error) {
	view, id, err := namedRecord(call)
	if err != nil {
		return wire.Page[entitywire.Change]{}, err
	}
	return m.reader.History(ctx, call, view, id, req)
}
