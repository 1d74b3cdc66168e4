package boards

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"net/http"
	"reflect"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The errors of a request about an item.
var (
	ErrBadRequest = fault.Malformed("boards.request.invalid", "The members of the request do not go together.")
	ErrTarget     = fault.Refused("boards.target.notAccepted", "The board does not take such a target, or needs one.")
)

type encodedItem = op.Encoded[boardwire.Item]

// writing describes a write of items.
func writing(name, method, path, summary string, errors ...*fault.Code) op.Spec {
	return op.Spec{
		Name: name, Method: method, Path: path, Summary: summary, Access: op.SignedIn,
		Errors: slices.Concat(entity.ChangeErrors, entity.ValueErrors, []*fault.Code{ErrInactive, ErrBadRequest, save.ErrArchived}, errors),
	}
}

func (m *Module) itemOperations() []*op.Operation {
	lifecycle := func(kind, verb entitywire.SaveKind) op.Handler[entitywire.LifecycleRequest, encodedItem] {
		return func(ctx context.Context, call *op.Call, req entitywire.LifecycleRequest) (encodedItem, error) {
			return m.change(ctx, call, req.Show, &save.Mutation{Kind: kind, RowVersion: req.RowVersion, Reason: req.Reason, Expect: req.Expect, Command: command{verb: verb}})
		}
	}
	assign := m.mount("responsibilities.replace", "items.assign", itemPath+"/responsibilities/{field}", "Replace the present and future assignments of one of an item's responsibilities")
	assign.Errors = slices.Concat(assign.Errors, []*fault.Code{ErrInactive, entity.ErrClosed})
	return []*op.Operation{
		op.Batched(writing("items.add", http.MethodPost, itemsPath, "Put a record on a board, or a new one, or an item by itself",
			ErrTarget, ErrNoTarget, ErrNoStatus, ErrAlreadyOpen, ErrLimit, ErrParentClosed, ErrNoCycle, ErrCycleState, entity.ErrNeighbour), m.add),
		op.Batched(writing("items.update", http.MethodPatch, itemPath, "Change an open item's details or data", entity.ErrClosed, ErrParentClosed),
			func(ctx context.Context, call *op.Call, req boardwire.UpdateRequest) (encodedItem, error) {
				return m.change(ctx, call, req.Show, &save.Mutation{
					Kind: entitywire.SaveUpdate, RowVersion: req.RowVersion, Values: valuesOf(req.Patch), Expect: req.Expect, Command: command{verb: boardwire.Update},
				})
			}),
		op.Batched(writing("items.assignCycle", http.MethodPost, itemPath+"/cycle", "Put an open item in a cycle, or in none", entity.ErrClosed, ErrNoCycle, ErrCycleState),
			func(ctx context.Context, call *op.Call, req boardwire.CycleRequest) (encodedItem, error) {
				return m.change(ctx, call, req.Show, &save.Mutation{Kind: entitywire.SaveUpdate, RowVersion: req.RowVersion, Command: command{verb: boardwire.AssignCycle, cycle: &req.Cycle}})
			}),
		op.Batched(writing("items.remove", http.MethodPost, itemPath+"/remove", "Take an item off its board. It keeps its history, and loses its links", save.ErrAlreadyArchived, save.ErrReasonRequired),
			lifecycle(entitywire.SaveArchive, boardwire.Remove)),
		op.Batched(writing("items.delete", http.MethodDelete, itemPath, "Delete an item that was removed", save.ErrDeleteActive, save.ErrReferenced, ErrEarlierPasses, save.ErrReasonRequired),
			lifecycle(entitywire.SaveDelete, boardwire.Delete)),
		assign,
	}
}

// valuesOf returns the data of a patch, together with its details.
func valuesOf(patch boardwire.Patch) entitywire.Values {
	values := entitywire.Values{}
	maps.Copy(values, patch.Values)
	for key, raw := range map[string]jsontext.Value{subjectKey: patch.Subject, descriptionKey: patch.Description, dueKey: patch.DueAt, parentKey: patch.Parent} {
		if raw != nil {
			values[key] = raw
		}
	}
	return values
}

// given returns a detail as a patch has it, or nil if it is zero.
func given(detail any) (raw jsontext.Value) {
	if !reflect.ValueOf(detail).IsZero() {
		raw, _ = json.Marshal(detail) // It was read from JSON.
	}
	return raw
}

// anchorFor finds the anchor for a target of a definition, which is "" if there is no target.
func (b named) anchorFor(call *op.Call, key string) (*field.Field, *model.View, *fault.Error) {
	if key == "" && b.process.SelfContained {
		return nil, nil, nil
	} else if key == "" {
		return nil, nil, ErrTarget.Msgf("An item of %s needs a Target, with its Entity and Id.", b.name).At("Target")
	}
	view, problem := model.ViewFor(call, key)
	if problem != nil || b.AnchorTo(view.Definition) == nil {
		return nil, nil, ErrTarget.Msgf("The board %s takes no records of %s.", b.name, fault.Quote(key)).At("Target")
	}
	return b.AnchorTo(view.Definition), view, nil
}

// recordMutation is the save of a target that commits with its item.
func recordMutation(kind entitywire.SaveKind, view *model.View, record *boardwire.RecordSave) *save.Mutation {
	return &save.Mutation{
		Kind: kind, View: view, ID: record.ID, RowVersion: record.RowVersion, Values: record.Values,
		Locate: func(e *fault.Error) *fault.Error { return entity.LocateStep(e, "Record") },
	}
}

func (m *Module) add(ctx context.Context, call *op.Call, req boardwire.AddRequest) (encodedItem, error) {
	b, _, err := m.inPath(call)
	if err != nil {
		return nil, err
	} else if !b.view.Grants(call, entitywire.Create) {
		return nil, b.view.Forbidden(entitywire.Create)
	}
	var target boardwire.TargetRef
	switch {
	case req.Target != nil && (req.Record != nil || req.Target.Entity == ""), req.Record != nil && (req.Record.RowVersion != "" || req.Record.Entity == ""):
		return nil, ErrBadRequest.Msgf("Give a Target with its Entity and Id, or a new Record with its Entity and Values, or neither.")
	case req.Target != nil:
		target = *req.Target
	case req.Record != nil:
		req.Record.ID = cmp.Or(req.Record.ID, uuid.Must(uuid.NewV7()))
		target = boardwire.TargetRef{Entity: req.Record.Entity, ID: req.Record.ID}
	}
	c := command{verb: boardwire.Add, target: target.ID, Neighbours: req.Neighbours}
	if req.Cycle != "" {
		c.cycle = &req.Cycle
	}
	anchor, view, problem := b.anchorFor(call, target.Entity)
	status, unknown := b.initial(req.Status)
	c.anchor, c.to = anchor, status
	item := &save.Mutation{Kind: entitywire.SaveCreate, View: b.view, ID: req.ID, Command: c, Values: valuesOf(boardwire.Patch{
		Subject: given(req.Subject), Description: given(req.Description), DueAt: given(req.DueAt), Parent: given(req.Parent), Values: req.Values,
	})}
	request := save.Request{Mutations: []*save.Mutation{item}, Refusal: cmp.Or(problem, unknown)}
	if req.Record != nil && view != nil {
		request.Mutations = []*save.Mutation{recordMutation(entitywire.SaveCreate, view, req.Record), item}
	}
	return m.saveItem(ctx, call, req.Show, request)
}

// change saves the item in the call's path.
func (m *Module) change(ctx context.Context, call *op.Call, show entitywire.Show, mutation *save.Mutation) (encodedItem, error) {
	b, id, err := m.inPath(call)
	if err != nil {
		return nil, err
	}
	mutation.View, mutation.ID = b.view, id
	return m.saveItem(ctx, call, show, save.Request{Mutations: []*save.Mutation{mutation}})
}

// saveItem runs a request whose last mutation is that of an item. One that reads other items shares no batch.
func (m *Module) saveItem(ctx context.Context, call *op.Call, show entitywire.Show, request save.Request) (encodedItem, error) {
	item := request.Mutations[len(request.Mutations)-1]
	c, _ := item.Command.(command)
	request.Apart = c.Neighbours != boardwire.Neighbours{} || len(c.links) > 0
	results, err := m.records.Pipeline.Save(ctx, call, request)
	if err != nil || request.Rehearsal {
		return nil, err
	}
	return m.records.Answer(ctx, call, item.View, show, results[len(results)-1]), nil
}
