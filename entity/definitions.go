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
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const (
	definitionsPath = "admin/entity-definitions"
	definitionPath  = definitionsPath + "/{key}"
)

// RevisionErrors lists the codes with which a change of a definition is refused.
var RevisionErrors = []*fault.Code{
	model.ErrNoDefinition, field.ErrBadDefinition, model.ErrDuplicate, model.ErrUnsupported, schema.ErrRecordsDisagree,
	section.ErrConsent, op.ErrStaleRowVersion,
}

func (m *Module) definitionOperations() []*op.Operation {
	return []*op.Operation{
		op.Orchestrating(op.Spec{
			Name: "definitions.create", Method: http.MethodPost, Path: definitionsPath, Access: op.Configurators,
			Summary: "define a record type", Errors: []*fault.Code{field.ErrBadDefinition, model.ErrDuplicate},
		}, op.Unprepared(m.define)),
		op.Read(op.Spec{
			Name: "definitions.list", Method: http.MethodGet, Path: definitionsPath, Access: op.Configurators, Summary: "List the definitions",
		}, func(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[entitywire.Definition], _ error) {
			for _, d := range model.Part.In(call.Config).Of(model.Records) {
				page.Items = append(page.Items, d.Declared)
			}
			return page, nil
		}),
		op.Read(op.Spec{
			Name: "definitions.get", Method: http.MethodGet, Path: definitionPath, Access: op.Configurators,
			Summary: "Get a definition", Errors: []*fault.Code{model.ErrNoDefinition},
		}, func(_ context.Context, call *op.Call, _ wire.None) (entitywire.Definition, error) {
			return stored(call)
		}),
		op.Orchestrating(op.Spec{
			Name: "definitions.replace", Method: http.MethodPut, Path: definitionPath, Access: op.Configurators,
			Summary: "Change a definition", Errors: RevisionErrors,
		}, op.Unprepared(m.redefine)),
		op.Read(op.Spec{
			Name: "definitions.preview", Method: http.MethodPost, Path: definitionPath + "/preview", Access: op.Configurators,
			Summary: "Say what a change of a definition would do, and which records are in its way", Errors: RevisionErrors,
		}, m.preview),
		op.Orchestrating(op.Spec{
			Name: "definitions.remove", Method: http.MethodDelete, Path: definitionPath, Access: op.Configurators,
			Summary: "Remove a definition. It can be restored for 30 days", Errors: RevisionErrors,
		}, op.Unprepared(func(ctx context.Context, call *op.Call, consent entitywire.Consent) (none wire.None, _ error) {
			old, err := stored(call)
			if err == nil {
				_, err = m.revise(ctx, call, model.Revision{Remove: func(d *model.Definition) bool { return d.ID == old.ID }}, consent)
			}
			return none, err
		})),
	}
}

// The functions below serve the routes of any family, which is that of the call's operation.

// stored returns the declaration in the call's path.
func stored(call *op.Call) (entitywire.Definition, error) {
	family := model.FamilyOf(call.Operation.KeyPrefix)
	view, problem := family.ViewFor(&op.Call{Caller: op.System, Config: call.Config}, call.Param("key"))
	if problem != nil {
		return entitywire.Definition{}, problem
	}
	return view.Declared, nil
}

func checkFamily(call *op.Call, declared entitywire.Definition) error {
	if declared.Module != nil && call.Operation.KeyPrefix == "" {
		return strictjson.Unknown("Module")
	}
	return nil
}

// define adds a definition.
func (m *Module) define(ctx context.Context, call *op.Call, declared entitywire.Definition) (entitywire.Definition, error) {
	catalog := model.Part.In(call.Config)
	if err := checkFamily(call, declared); err != nil {
		return declared, err
	} else if _, absent := catalog.Unlimited(declared.Key, nil); absent == nil || catalog.ByID(declared.ID) != nil {
		return declared, model.ErrDuplicate.New().At("Key")
	}
	return m.revise(ctx, call, model.Revision{Put: []entitywire.Definition{declared}}, entitywire.Consent{})
}

// redefine puts a declaration in the place of the one in the call's path.
func (m *Module) redefine(ctx context.Context, call *op.Call, req entitywire.ReplaceRequest) (entitywire.Definition, error) {
	revision, err := replacing(call, req.Definition)
	if err != nil {
		return req.Definition, err
	}
	return m.revise(ctx, call, revision, req.Consent)
}

// preview says what redefine would do.
func (m *Module) preview(ctx context.Context, call *op.Call, declared entitywire.Definition) (entitywire.Preview, error) {
	revision, err := replacing(call, declared)
	if err != nil {
		return entitywire.Preview{}, err
	}
	plan, err := m.planAlone(ctx, call, revision, true)
	return plan.Preview, err
}

func replacing(call *op.Call, declared entitywire.Definition) (model.Revision, error) {
	old, err := stored(call)
	if declared.Key, declared.ID = cmp.Or(declared.Key, old.Key), cmp.Or(declared.ID, old.ID); err == nil && declared.ID != old.ID {
		err = model.ErrUnsupported.Msgf("%s has the Id %s, which cannot change.", call.Param("key"), old.ID).At("Id")
	}
	return model.Revision{Put: []entitywire.Definition{declared}}, cmp.Or(err, checkFamily(call, declared))
}
