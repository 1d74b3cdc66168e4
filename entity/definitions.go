package entity

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const definitionsPath = "admin/entity-definitions"

func definitionOperations() []*op.Operation {
	return []*op.Operation{
		op.Transactional(op.Spec{
			Name: "definitions.create", Method: http.MethodPost, Path: definitionsPath, Access: op.Configurators, Configures: true,
			Summary: "Define a record type", Errors: []*fault.Code{field.ErrBadDefinition, model.ErrDuplicate},
		}, createDefinition),
		op.Read(op.Spec{
			Name: "definitions.list", Method: http.MethodGet, Path: definitionsPath, Access: op.Configurators, Summary: "List the definitions",
		}, func(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[entitywire.Definition], _ error) {
			for _, d := range model.Part.In(call.Config).All() {
				page.Items = append(page.Items, d.Declared)
			}
			return page, nil
		}),
		op.Read(op.Spec{
			Name: "definitions.get", Method: http.MethodGet, Path: definitionsPath + "/{key}", Access: op.Configurators,
			Summary: "Get a definition", Errors: []*fault.Code{model.ErrNoDefinition},
		}, func(_ context.Context, call *op.Call, _ wire.None) (entitywire.Definition, error) {
			return storedDefinition(call, call.Param("key"))
		}),
		op.Transactional(op.Spec{
			Name: "definitions.replace", Method: http.MethodPut, Path: definitionsPath + "/{key}", Access: op.Configurators, Configures: true,
			Summary: "Change a definition",
			Errors:  []*fault.Code{model.ErrNoDefinition, field.ErrBadDefinition, model.ErrUnsupported, ErrRecordsDisagree, op.ErrStaleRowVersion},
		}, replaceDefinition),
	}
}

func storedDefinition(call *op.Call, key string) (entitywire.Definition, error) {
	view, problem := model.Part.In(call.Config).View(key, nil)
	if problem != nil {
		return entitywire.Definition{}, problem
	}
	return view.Declared, nil
}

func createDefinition(ctx context.Context, call *op.Call, tx *txn.Tx, declared entitywire.Definition) (entitywire.Definition, error) {
	if _, err := storedDefinition(call, declared.Key); !errors.Is(err, model.ErrNoDefinition) {
		return declared, model.ErrDuplicate.New().At("Key")
	}
	return saveDefinition(ctx, call, tx, declared)
}

func replaceDefinition(ctx context.Context, call *op.Call, tx *txn.Tx, declared entitywire.Definition) (entitywire.Definition, error) {
	old, err := storedDefinition(call, call.Param("key"))
	if err != nil {
		return declared, err
	}
	if declared.Key = cmp.Or(declared.Key, old.Key); declared.Key != old.Key {
		return declared, model.ErrUnsupported.Msgf("A definition's key cannot change.").At("Key")
	}
	return saveDefinition(ctx, call, tx, declared)
}

func saveDefinition(ctx context.Context, call *op.Call, tx *txn.Tx, declared entitywire.Definition) (entitywire.Definition, error) {
	next, changes, problems := model.Part.In(call.Config).Revise([]entitywire.Definition{declared}, principals.RolesPart.In(call.Config).Has)
	if problems[0] != nil {
		return declared, problems[0]
	}
	return changes[0].New.Declared, storeChanges(ctx, call, tx, next, changes)
}
