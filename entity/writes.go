package entity

import (
	"context"
	"net/http"
	"slices"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

var (
	valueErrors = slices.Concat(field.Errors, []*fault.Code{
		model.ErrNoDefinition, model.ErrUnknownField, field.ErrReference, save.ErrDuplicate, save.ErrTooLargeToIndex,
	})
	changeErrors = []*fault.Code{model.ErrNoDefinition, model.ErrNoRecord, op.ErrRowVersionRequired, op.ErrStaleRowVersion}
	reasonErrors = []*fault.Code{save.ErrReasonRequired, save.ErrReasonTooLong}
)

func (m *Module) writeOperations() []*op.Operation {
	lifecycle := func(kind entitywire.SaveKind, spec op.Spec) *op.Operation {
		spec.Access, spec.Errors = op.SignedIn, slices.Concat(changeErrors, reasonErrors, spec.Errors)
		return op.Batched(spec, func(ctx context.Context, call *op.Call, req entitywire.LifecycleRequest) (encodedRecord, error) {
			return m.change(ctx, call, &save.Mutation{Kind: kind, RowVersion: req.RowVersion, Reason: req.Reason})
		})
	}
	return []*op.Operation{
		op.Batched(op.Spec{
			Name: "records.create", Method: http.MethodPost, Path: recordsPath, Access: op.SignedIn,
			Summary: "Create a record", Errors: valueErrors,
		}, m.create),
		op.Batched(op.Spec{
			Name: "records.update", Method: http.MethodPatch, Path: recordPath, Access: op.SignedIn,
			Summary: "Change some of a record's values", Errors: slices.Concat(changeErrors, valueErrors, []*fault.Code{save.ErrArchived}),
		}, func(ctx context.Context, call *op.Call, req entitywire.UpdateRequest) (encodedRecord, error) {
			return m.change(ctx, call, &save.Mutation{Kind: entitywire.SaveUpdate, RowVersion: req.RowVersion, Values: req.Values})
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
			Summary: "Delete an archived record", Errors: []*fault.Code{save.ErrDeleteActive, save.ErrReferenced},
		}),
	}
}

func (m *Module) create(ctx context.Context, call *op.Call, req entitywire.CreateRequest) (encodedRecord, error) {
	view, err := namedView(call)
	if err != nil {
		return nil, err
	}
	return m.saveOne(ctx, call, &save.Mutation{Kind: entitywire.SaveCreate, View: view, ID: req.ID, Values: req.Values})
}

// change saves the record that the call's path names.
func (m *Module) change(ctx context.Context, call *op.Call, mutation *save.Mutation) (_ encodedRecord, err error) {
	if mutation.View, mutation.ID, err = namedRecord(call); err != nil {
		return nil, err
	}
	return m.saveOne(ctx, call, mutation)
}

func (m *Module) saveOne(ctx context.Context, call *op.Call, mutation *save.Mutation) (encodedRecord, error) {
	results, err := m.Pipeline.Save(ctx, call, []*save.Mutation{mutation})
	if err != nil {
		return nil, err
	}
	return appendResult(make([]byte, 0, recordRoom), call, mutation, results[0]), nil
}

func appendResult(dst []byte, call *op.Call, mutation *save.Mutation, result save.Result) []byte {
	if result.Row != nil {
		return mutation.View.AppendRecord(dst, result.Row)
	}
	if mutation.Kind != entitywire.SaveDelete && len(call.Warnings) == 0 {
		call.Warn(op.WarnWithheld.New())
	}
	return model.AppendBare(dst, result.ID, result.Version)
}
