package boards

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func (m *Module) moveOperations() []*op.Operation {
	moving := func(name, path, summary string, verb entitywire.SaveKind) *op.Operation {
		spec := writing(name, http.MethodPost, itemPath+path, summary, ErrNoStatus, ErrNoTransition, ErrLimit, ErrLaterPass, ErrOpenChildren, ErrParentClosed,
			ErrLinksMissing, ErrBadLink, entity.ErrNeighbour, entity.ErrClosed)
		return op.Batched(spec, func(ctx context.Context, call *op.Call, req boardwire.MoveRequest) (encodedItem, error) {
			b, id, err := m.inPath(call)
			if err != nil {
				return nil, err
			}
			return m.saveItem(ctx, call, req.Show, b.moving(call, id, verb, req))
		})
	}
	return []*op.Operation{
		moving("items.move", "/move", "Move an item to another status, or to another place in its own", ""),
		moving("items.close", "/close", "Move an open item to a Terminal status", boardwire.Close),
		moving("items.reopen", "/reopen", "Move a closed item to a status that is not Terminal", boardwire.Reopen),
		op.Read(reading("items.validateMove", http.MethodPost, itemPath+"/move/validate", "Try a move, and get all its errors", ErrBadRequest, op.ErrStaleRowVersion),
			func(ctx context.Context, call *op.Call, req boardwire.MoveRequest) (boardwire.Verdict, error) {
				b, id, err := m.inPath(call)
				if err != nil {
					return boardwire.Verdict{}, err
				}
				return m.try(ctx, call, b, id, req)
			}),
		op.Read(reading("items.moves", http.MethodGet, itemPath+"/moves", "Try each transition that leads out of an item's status"), m.moves),
	}
}

// moving is the request for a move. verb is "", Close or Reopen.
func (b named) moving(call *op.Call, id uuid.UUID, verb entitywire.SaveKind, req boardwire.MoveRequest) save.Request {
	item := &save.Mutation{
		Kind: entitywire.SaveUpdate, View: b.view, ID: id, RowVersion: req.RowVersion, Values: req.Values, Reason: req.Reason,
		Command: command{verb: boardwire.Move, way: way{req.ToStatus, req.Transition, verb}, Neighbours: req.Neighbours, links: req.Links},
	}
	if req.ToStatus != "" && b.view.Grants(call, entitywire.View) && b.statuses[req.ToStatus] == nil {
		return save.Request{Mutations: []*save.Mutation{item}, Refusal: b.unknown(req.ToStatus, "ToStatus")}
	} else if req.Record == nil {
		return save.Request{Mutations: []*save.Mutation{item}}
	}
	_, view, problem := b.anchorFor(call, req.Record.Entity)
	if view == nil || !b.view.Grants(call, entitywire.View) {
		return save.Request{Mutations: []*save.Mutation{item}, Refusal: cmp.Or(problem, ErrBadRequest.Msgf("Record needs the Entity, Id and RowVersion of the item's target.")).At("Record")}
	}
	return save.Request{Mutations: []*save.Mutation{recordMutation(entitywire.SaveUpdate, view, req.Record), item}}
}

// try makes a move and rolls it back, so its verdict is that of the move itself.
func (m *Module) try(ctx context.Context, call *op.Call, b named, id uuid.UUID, req boardwire.MoveRequest) (boardwire.Verdict, error) {
	request := b.moving(call, id, "", req)
	request.Rehearsal, request.Mutations[len(request.Mutations)-1].AnyVersion = true, req.RowVersion == ""
	_, err := m.saveItem(ctx, call, entitywire.Show{}, request)
	verdict := boardwire.Verdict{ToStatus: req.ToStatus, Transition: req.Transition, Allowed: err == nil}
	verdict.Errors, err = refusalOf(err)
	return verdict, err
}

// refusalOf splits the error of a dry run into the reasons against its change, or else why it could not be tried.
func refusalOf(err error) ([]wire.Problem, error) {
	refusal := fault.From(err)
	if refusal == nil || errors.Is(err, op.ErrStaleRowVersion) ||
		!slices.Contains([]int{http.StatusForbidden, http.StatusConflict, http.StatusUnprocessableEntity}, refusal.Status) {
		return nil, err
	}
	return refusal.Problems, nil
}

func (m *Module) moves(ctx context.Context, call *op.Call, _ wire.None) (page wire.Page[boardwire.Verdict], _ error) {
	b, id, err := m.inPath(call)
	if err != nil {
		return page, err
	}
	item, err := m.records.Visible(ctx, call, b.view, id)
	if err != nil {
		return page, err
	}
	for _, t := range b.leaving(b.statusOf(item)) {
		verdict, err := m.try(ctx, call, b, id, boardwire.MoveRequest{RowVersion: item[model.SlotVersion].String(), ToStatus: t.To, Transition: t.Key})
		if errors.Is(err, op.ErrStaleRowVersion) { // It has just been changed, so its transitions may be others.
			return page, config.ErrStale
		} else if err != nil {
			return page, err
		}
		page.Items = append(page.Items, verdict)
	}
	return page, nil
}
