package entity

import (
	"context"
	"net/http"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// formOperations describe the definitions to those who use them, and may not read their declarations.
func formOperations() []*op.Operation {
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "records.types", Method: http.MethodGet, Path: "entity", Access: op.SignedIn, Summary: "List the definitions that you may use",
		}, func(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[entitywire.RecordType], _ error) {
			for _, d := range model.Part.In(call.Config).Of(model.Records) {
				if usable := d.Own().RecordType(call); len(usable.Actions) > 0 {
					page.Items = append(page.Items, usable)
				}
			}
			return page, nil
		}),
		op.Read(op.Spec{
			Name: "records.form", Method: http.MethodGet, Path: "entity/{key}/form", Access: op.SignedIn,
			Summary: "Get the fields that you may see, and their layout", Errors: []*fault.Code{model.ErrNoDefinition},
		}, ofView(func(_ context.Context, call *op.Call, view *model.View, _ *wire.None) (entitywire.RecordForm, error) {
			call.ReliesOn(view.ID)
			if form := view.Form(call); len(form.Actions) > 0 {
				return form, nil
			}
			return entitywire.RecordForm{}, view.Forbidden(entitywire.View)
		})),
	}
}
