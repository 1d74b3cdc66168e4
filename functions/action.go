package functions

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// ErrBadTarget reports a request whose records do not suit the action's scope.
var ErrBadTarget = fault.Malformed("actions.target.invalid", "The request does not name the records as the action's scope needs.")

type offeredActions = wire.Page[functionwire.OfferedAction]

func (a *active) addAction(f *function) error {
	switch {
	case !slices.Contains(f.Scope.Enum(), f.Scope):
		return errors.New("it has no scope")
	case model.FamilyOf(f.Entity) != model.Records:
		return errors.New("an action is for records, so declare it for the board's target")
	case f.Scope == functionwire.Global && f.AlsoArchived:
		return errors.New("a global action takes no sdk.AlsoArchived")
	case f.Scope == functionwire.Global:
		return cmp.Or(f.checkAccess(), a.compileForm(f))
	}
	return cmp.Or(f.checkAccess(), a.compileForm(f), a.bind(f))
}

func (m *Module) actionOperations() []*op.Operation {
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "actions.global", Method: http.MethodGet, Path: "actions", Access: op.SignedIn,
			Summary: "List the global actions that the caller may launch",
		}, func(_ context.Context, call *op.Call, _ wire.None) (offeredActions, error) {
			return offered(call, ""), nil
		}),
		op.Read(op.Spec{
			Name: "actions.ofDefinition", Method: http.MethodGet, Path: "entity/{key}/actions", Access: op.SignedIn,
			Summary: "List the actions that the caller may launch on a definition's records", Errors: []*fault.Code{model.ErrNoDefinition},
		}, func(_ context.Context, call *op.Call, _ wire.None) (offeredActions, error) {
			view, err := viewable(call)
			if err != nil {
				return offeredActions{}, err
			}
			return offered(call, view.ID), nil
		}),
		op.Read(op.Spec{
			Name: "actions.ofRecord", Method: http.MethodGet, Path: "entity/{key}/instances/{id}/actions", Access: op.SignedIn,
			Summary: "List the actions that the caller may launch on one record now", Errors: []*fault.Code{model.ErrNoDefinition, model.ErrNoRecord},
		}, m.actionsOfRecord),
		op.Orchestrating(op.Spec{
			Name: "actions.launch", Method: http.MethodPost, Path: "actions/{key}", Access: op.SignedIn, Summary: "Launch an action",
			Errors: append([]*fault.Code{
				ErrBadTarget, ErrBadArguments, model.ErrNoRecord, save.ErrArchived, op.ErrStaleRowVersion, field.ErrReference, query.ErrBadFilter, query.ErrBadSearch,
			}, callErrors...),
		}, m.prepareLaunch),
	}
}

// offered lists, in the order of their declaration, the actions on a definition's records or, for "", the global ones.
func offered(call *op.Call, definition string) (page offeredActions) {
	a := part.In(call.Config)
	for _, f := range a.ofKind(functionwire.Action) {
		if f.definition == definition && f.permits(call) && f.isEnabled(call.Config) {
			page.Items = append(page.Items, functionwire.OfferedAction{
				Key: f.Key, Name: cmp.Or(f.Name, f.Key), Description: f.Description, Scope: f.Scope, Entity: a.keyFor(call, f.Entity),
				AlsoArchived: f.AlsoArchived, Input: a.schemaFor(call, f),
			})
		}
	}
	return page
}

func (m *Module) actionsOfRecord(ctx context.Context, call *op.Call, _ wire.None) (page offeredActions, _ error) {
	view, problem := model.ViewFor(call, call.Param("key"))
	if problem != nil {
		return page, problem
	}
	id, _ := uuid.Parse(call.Param("id"))
	rows, _, err := m.records.Permitted(ctx, call, view, entitywire.View, id)
	if err != nil || rows[id] == nil {
		return page, cmp.Or[error](err, model.ErrNoRecord)
	}
	page.Items = slices.DeleteFunc(offered(call, view.ID).Items, func(action functionwire.OfferedAction) bool {
		return action.Scope == functionwire.OnCollection || rows[id].Archived() && !action.AlsoArchived
	})
	asked := view.Case(call, rows[id])
	for _, action := range page.Items {
		asked.Operations = append(asked.Operations, functionOperation(action.Key))
	}
	err = m.Judge(ctx, nil, view.GuardTarget(), asked)
	page.Items = slices.DeleteFunc(page.Items, func(action functionwire.OfferedAction) bool {
		return asked.Denials[functionOperation(action.Key)] != nil
	})
	return page, err
}
