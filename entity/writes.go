package entity

import (
	"context"
	"net/http"
	"slices"

	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The codes with which any save can be refused, for the operations that make one.
var (
	ValueErrors = slices.Concat(field.Errors, []*fault.Code{
		model.ErrNoDefinition, model.ErrStaleDefinition, model.ErrUnknownField, save.ErrDuplicate, save.ErrTooLargeToIndex, save.ErrCycle,
		model.ErrHiddenValue, assignment.ErrInvalid,
	})
	ChangeErrors = []*fault.Code{model.ErrNoDefinition, model.ErrNoRecord, op.ErrRowVersionRequired, op.ErrStaleRowVersion}
	reasonErrors = []*fault.Code{save.ErrReasonRequired, save.ErrReasonTooLong}
)

func (m *Module) writeOperations() []*op.Operation {
	lifecycle := func(kind entitywire.SaveKind, spec op.Spec) *op.Operation {
		spec.Access, spec.Errors = op.SignedIn, slices.Concat(ChangeErrors, reasonErrors, spec.Errors)
		return op.Batched(spec, func(ctx context.Context, call *op.Call, req entitywire.LifecycleRequest) (encodedRecord, error) {
			return m.change(ctx, call, req.Show, &save.Mutation{Kind: kind, RowVersion: req.RowVersion, Reason: req.Reason, Expect: req.Expect})
		})
	}
	return []*op.Operation{
		op.Batched(op.Spec{
			Name: "records.create", Method: http.MethodPost, Path: recordsPath, Access: op.SignedIn,
			Summary: "Create a record", Errors: ValueErrors,
		}, ofView(m.create)),
		op.Batched(op.Spec{
			Name: "records.update", Method: http.MethodPatch, Path: recordPath, Access: op.SignedIn,
			Summary: "Change some of a record's values", Errors: slices.Concat(ChangeErrors, ValueErrors, []*fault.Code{save.ErrArchived}),
		}, func(ctx context.Context, call *op.Call, req entitywire.UpdateRequest) (encodedRecord, error) {
			return m.change(ctx, call, req.Show, &save.Mutation{Kind: entitywire.SaveUpdate, RowVersion: req.RowVersion, Values: req.Values, Expect: req.Expect})
		}),
		lifecycle(entitywire.SaveArchive, op.Spec{
			Name: "records.archive", Method: http.MethodPost, Path: recordPath + "/archive",
			Summary: "Archive a record", Errors: []*fault.Code{save.ErrAlreadyArchived},
		}),
		lifecycle(entitywire.SaveRestore, op.Spec{
			Name: "records.restore", Method: http.MethodPost, Path: recordPath + "/restore",
			Summary: "Restore an archived record", Errors: []*fault.Code{save.ErrNotArchived, save.ErrDuplicate},
		}),
		lifecycle(entitywire.SaveDelete, op.Spec{
			Name: "records.delete", Method: http.MethodDelete, Path: recordPath,
			Summary: "Delete an archived record", Errors: []*fault.Code{save.ErrDeleteActive, save.ErrDeleteNumbered, save.ErrReferenced},
		}),
		op.Read(op.Spec{
			Name: "records.validate", Method: http.MethodPost, Path: recordsPath + "/validate", Access: op.SignedIn,
			Summary: "Try a create or an update, and get its values and all its errors", Errors: ChangeErrors,
		}, ofView(m.dryRun)),
	}
}

func (m *Module) create(ctx context.Context, call *op.Call, view *model.View, req *entitywire.CreateRequest) (encodedRecord, error) {
	mutation := &save.Mutation{Kind: entitywire.SaveCreate, View: view, ID: req.ID, Values: req.Values, Expect: req.Expect}
	return m.saveRecord(ctx, call, view, req.Show, save.Request{Mutations: []*save.Mutation{mutation}})
}

// change saves the record that the call's path names.
func (m *Module) change(ctx context.Context, call *op.Call, show entitywire.Show, mutation *save.Mutation) (_ encodedRecord, err error) {
	if mutation.View, mutation.ID, err = namedRecord(call); err != nil {
		return nil, err
	}
	return m.saveRecord(ctx, call, mutation.View, show, save.Request{Mutations: []*save.Mutation{mutation}})
}

// saveRecord runs a request that has one result.
func (m *Module) saveRecord(ctx context.Context, call *op.Call, view *model.View, show entitywire.Show, request save.Request) (encodedRecord, error) {
	results, err := m.Pipeline.Save(ctx, call, request)
	if err != nil {
		return nil, err
	}
	return m.Answer(ctx, call, view, show, results[0]), nil
}

// appendResult cannot fail, since the write is done.
func (m *Module) appendResult(ctx context.Context, dst []byte, call *op.Call, view *model.View, show entitywire.Show, result save.Result) []byte {
	if result.Row != nil {
		next, err := m.next(ctx, call, view, show, result)
		if dst = view.AppendRecord(dst, result.Row); err != nil {
			call.Warn(op.WarnWithheld.Msgf("The write is done, but its Actions could not be worked out. Read the record again."))
			return dst
		}
		return next.Extend(dst, result.Row)
	}
	if !result.Deleted && len(call.Warnings) == 0 {
		call.Warn(op.WarnWithheld.New())
	}
	return model.AppendBare(dst, result.ID, result.Version)
}

func (m *Module) next(ctx context.Context, call *op.Call, view *model.View, show entitywire.Show, result save.Result) (query.Next, error) {
	if call.Replayed {
		return m.reader.Next(ctx, call, view, show, result.Row)
	}
	next, err := m.reader.Actions(ctx, call, view, show, result.Row)
	if f := view.AnchorOf(result.Row); result.Anchor != nil && view.Linked(f) != nil {
		next.Targets = map[uuid.UUID][]byte{result.ID: view.Linked(f).AppendRecord(make([]byte, 0, model.RecordRoom), result.Anchor)}
	}
	return next, err
}

func (m *Module) dryRun(ctx context.Context, call *op.Call, view *model.View, req *entitywire.DryRunRequest) (op.Encoded[entitywire.DryRun], error) {
	mutation := &save.Mutation{Kind: entitywire.SaveUpdate, View: view, ID: req.ID, RowVersion: req.RowVersion, Values: req.Values, Expect: req.Expect}
	if req.RowVersion == "" {
		mutation.Kind = entitywire.SaveCreate
	}
	results, err := m.Pipeline.Save(ctx, call, save.Request{Mode: save.DryRun, Mutations: []*save.Mutation{mutation}})
	if err != nil {
		return nil, err
	}
	result := results[0]
	data, err := json.Marshal(map[string]any{"Errors": result.Problems, "Required": view.Keys(result.Required), "ReadOnly": view.Keys(result.ReadOnly)}, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return model.Extend(data, "Record", m.appendResult(ctx, nil, call, view, entitywire.Show{}, result)), nil
}
