package entity

import (
	"cmp"
	"context"
	"net/http"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/schema"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const (
	definitionsPath = "admin/entity-definitions"
	definitionPath  = definitionsPath + "/{key}"
)

var revisionErrors = []*fault.Code{
	model.ErrNoDefinition, field.ErrBadDefinition, model.ErrDuplicate, model.ErrUnsupported, schema.ErrRecordsDisagree,
	section.ErrConsent, op.ErrStaleRowVersion,
}

func (m *Module) definitionOperations() []*op.Operation {
	return []*op.Operation{
		op.Orchestrating(op.Spec{
			Name: "definitions.create", Method: http.MethodPost, Path: definitionsPath, Access: op.Configurators,
			Summary: "Define a record type", Errors: []*fault.Code{field.ErrBadDefinition, model.ErrDuplicate},
		}, op.Unprepared(m.createDefinition)),
		op.Read(op.Spec{
			Name: "definitions.list", Method: http.MethodGet, Path: definitionsPath, Access: op.Configurators, Summary: "List the definitions",
		}, func(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[entitywire.Definition], _ error) {
			for _, d := range model.Part.In(call.Config).All() {
				page.Items = append(page.Items, d.Declared)
			}
			return page, nil
		}),
		op.Read(op.Spec{
			Name: "definitions.get", Method: http.MethodGet, Path: definitionPath, Access: op.Configurators,
			Summary: "Get a definition", Errors: []*fault.Code{model.ErrNoDefinition},
		}, func(_ context.Context, call *op.Call, _ wire.None) (entitywire.Definition, error) {
			return storedDefinition(call, call.Param("key"))
		}),
		op.Orchestrating(op.Spec{
			Name: "definitions.replace", Method: http.MethodPut, Path: definitionPath, Access: op.Configurators,
			Summary: "Change a definition", Errors: revisionErrors,
		}, op.Unprepared(func(ctx context.Context, call *op.Call, req entitywire.ReplaceRequest) (entitywire.Definition, error) {
			revision, err := replacing(call, req.Definition)
			if err != nil {
				return req.Definition, err
			}
			return m.revise(ctx, call, revision, req.Consent)
		})),
		op.Read(op.Spec{
			Name: "definitions.preview", Method: http.MethodPost, Path: definitionPath + "/preview", Access: op.Configurators,
			Summary: "Say what a change of a definition would do, and which records are in its way", Errors: revisionErrors,
		}, func(ctx context.Context, call *op.Call, declared entitywire.Definition) (entitywire.Preview, error) {
			revision, err := replacing(call, declared)
			if err != nil {
				return entitywire.Preview{}, err
			}
			plan, err := m.planAlone(ctx, call, revision, true)
			return plan.Preview, err
		}),
		op.Orchestrating(op.Spec{
			Name: "definitions.remove", Method: http.MethodDelete, Path: definitionPath, Access: op.Configurators,
			Summary: "Remove a definition. It can be restored for 30 days", Errors: revisionErrors,
		}, op.Unprepared(func(ctx context.Context, call *op.Call, consent entitywire.Consent) (none wire.None, _ error) {
			old, err := storedDefinition(call, call.Param("key"))
			if err == nil {
				_, err = m.revise(ctx, call, model.Revision{Remove: func(d *model.Definition) bool { return d.ID == old.ID }}, consent)
			}
			return none, err
		})),
	}
}

func storedDefinition(call *op.Call, key string) (entitywire.Definition, error) {
	view, problem := model.Part.In(call.Config).Unlimited(key, nil)
	if problem != nil {
		return entitywire.Definition{}, problem
	}
	return view.Declared, nil
}

func (m *Module) createDefinition(ctx context.Context, call *op.Call, declared entitywire.Definition) (entitywire.Definition, error) {
	if _, err := storedDefinition(call, declared.Key); err == nil || model.Part.In(call.Config).ByID(declared.ID) != nil {
		return declared, model.ErrDuplicate.New().At("Key")
	}
	return m.revise(ctx, call, model.Revision{Put: []entitywire.Definition{declared}}, entitywire.Consent{})
}

// replacing is the revision that puts a declaration in the place of the one in the call's path.
func replacing(call *op.Call, declared entitywire.Definition) (model.Revision, error) {
	old, err := storedDefinition(call, call.Param("key"))
	if declared.Key, declared.ID = cmp.Or(declared.Key, old.Key), cmp.Or(declared.ID, old.ID); err == nil && declared.ID != old.ID {
		err = model.ErrUnsupported.Msgf("The definition %s has the Id %s, which cannot change.", old.Key, old.ID).At("Id")
	}
	return model.Revision{Put: []entitywire.Definition{declared}}, err
}
