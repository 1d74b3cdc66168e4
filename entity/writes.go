package entity

import (
	"context"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

var (
	valueErrors = slices.Concat(field.Errors, []*fault.Code{
		model.ErrNoDefinition, model.ErrStaleDefinition, model.ErrUnknownField, save.ErrDuplicate, save.ErrTooLargeToIndex, save.ErrCycle,
	})
	changeErrors = []*fault.Code{model.ErrNoDefinition, model.ErrNoRecord, op.ErrRowVersionRequired, op.ErrStaleRowVersion}
	reasonErrors = []*fault.Code{save.ErrReasonRequired, save.ErrReasonTooLong}
)

func (m *Module) writeOperations() []*op.Operation {
	lifecycle := func(kind entitywire.SaveKind, spec op.Spec) *op.Operation {
		spec.Access, spec.Errors = op.SignedIn, slices.Concat(changeErrors, reasonErrors, spec.Errors)
		return op.Batched(spec, func(ctx context.Context, call *op.Call, req entitywire.LifecycleRequest) (encodedRecord, error) {
			return m.change(ctx, call, &save.Mutation{Kind: kind, RowVersion: req.RowVersion, Reason: req.Reason, Expect: req.Expect})
		})
	}
	return []*op.Operation{
		op.Batched(op.Spec{
			Name: "records.create", Method: http.MethodPost, Path: recordsPath, Access: op.SignedIn,
			Summary: "Create a record", Errors: valueErrors,
		}, ofView(m.create)),
		op.Batched(op.Spec{
			Name: "records.update", Method: http.MethodPatch, Path: recordPath, Access: op.SignedIn,
			Summary: "Change some of a record's values", Errors: slices.Concat(changeErrors, valueErrors, []*fault.Code{save.ErrArchived}),
		}, func(ctx context.Context, call *op.Call, req entitywire.UpdateRequest) (encodedRecord, error) {
			return m.change(ctx, call, &save.Mutation{Kind: entitywire.SaveUpdate, RowVersion: req.RowVersion, Values: req.Values, Expect: req.Expect})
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
			Summary: "Try a create or an update, and get its values and all its errors", Errors: changeErrors,
		}, ofView(m.dryRun)),
	}
}

func (m *Module) create(ctx context.Context, call *op.Call, view *model.View, req *entitywire.CreateRequest) (encodedRecord, error) {
	mutation := &save.Mutation{Kind: entitywire.SaveCreate, View: view, ID: req.ID, Values: req.Values, Expect: req.Expect}
	return m.saveRecord(ctx, call, view, save.Request{Mutations: []*save.Mutation{mutation}})
}

// change saves the record that the call's path names.
func (m *Module) change(ctx context.Context, call *op.Call, mutation *save.Mutation) (_ encodedRecord, err error) {
	if mutation.View, mutation.ID, err = namedRecord(call); err != nil {
		return nil, err
	}
	return m.saveRecord(ctx, call, mutation.View, save.Request{Mutations: []*save.Mutation{mutation}})
}

// saveRecord runs a request that has one result.
func (m *Module) saveRecord(ctx context.Context, call *op.Call, view *model.View, request save.Request) (encodedRecord, error) {
	results, err := m.Pipeline.Save(ctx, call, request)
	if err != nil {
		return nil, err
	}
	return appendResult(make([]byte, 0, model.RecordRoom), call, view, results[0]), nil
}

func appendResult(dst []byte, call *op.Call, view *model.View, result save.Result) []byte {
	if result.Row != nil {
		return view.AppendRecord(dst, result.Row)
	}
	if !result.Deleted && len(call.Warnings) == 0 {
		call.Warn(op.WarnWithheld.New())
	}
	return model.AppendBare(dst, result.ID, result.Version)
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
	keys := func(fields []*field.Field) (keys []string) {
		for _, f := range fields {
			keys = append(keys, view.KeyOf(f))
		}
		return slices.DeleteFunc(keys, func(key string) bool { return key == "" })
	}
	result := results[0]
	data, err := json.Marshal(map[string]any{"Errors": result.Problems, "Required": keys(result.Required), "ReadOnly": keys(result.ReadOnly)}, json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	return model.Extend(data, "Record", appendResult(nil, call, view, result)), nil
}
