package functions

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// ErrNoRun reports an id that no run has.
var ErrNoRun = fault.NotFound("runs.notFound", "There is no such run, or it is no longer kept.")

func (m *Module) runOperations() []*op.Operation {
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "runs.list", Method: http.MethodGet, Path: "admin/runs", Access: op.Configurators,
			Summary: "List the runs of functions and webhooks, newest first", Errors: []*fault.Code{op.ErrBadLimit, op.ErrBadCursor},
		}, func(ctx context.Context, call *op.Call, req jobwire.RunsRequest) (wire.Page[jobwire.Run], error) {
			return op.PageBackwards(req.PageRequest, func(r jobwire.Run) uuid.UUID { return r.ID }, func(before uuid.UUID, limit int) ([]jobwire.Run, error) {
				return m.listRuns(ctx, call, req, uuid.Nil, before, limit)
			})
		}),
		op.Read(op.Spec{
			Name: "runs.get", Method: http.MethodGet, Path: "admin/runs/{id}", Access: op.Configurators, Summary: "Get a run", Errors: []*fault.Code{ErrNoRun},
		}, func(ctx context.Context, call *op.Call, _ wire.None) (jobwire.Run, error) {
			id, _ := uuid.Parse(call.Param("id"))
			found, err := m.listRuns(ctx, call, jobwire.RunsRequest{}, cmp.Or(id, uuid.Max), uuid.Max, 1)
			if len(found) == 0 {
				return jobwire.Run{}, cmp.Or[error](err, ErrNoRun)
			}
			return found[0], err
		}),
	}
}

func (m *Module) listRuns(ctx context.Context, call *op.Call, req jobwire.RunsRequest, only, before uuid.UUID, limit int) ([]jobwire.Run, error) {
	m.later.Flush(ctx) // Whoever has an answer from this host finds its run.
	found, err := runs.List(ctx, m.pool, req, only, before, limit)
	for _, run := range found {
		for i, e := range run.Errors {
			if !mayRead(call, e) {
				run.Errors[i] = jobwire.RunError{Code: e.Code}
			}
		}
	}
	return found, err
}

// mayRead reports whether the viewer could see the record and the field that an error may tell of.
func mayRead(call *op.Call, e jobwire.RunError) bool {
	if e.DefinitionID == "" || op.Administrators.Allows(call.Caller) {
		return true
	}
	d := model.Part.In(call.Config).ByID(e.DefinitionID)
	if d == nil || !d.AllowsAll(call, entitywire.View) {
		return false
	}
	isHidden := func(f *field.Field) bool { return f == nil || !f.VisibleTo(call.Caller.Has) }
	if e.FieldID == "" { // It may tell of any field.
		return !slices.ContainsFunc(d.AllFields(), isHidden)
	}
	return !isHidden(d.ColumnByID(e.FieldID))
}
