package boards

import (
	"cmp"
	"context"
	"net/http"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func (m *Module) configurationOperations() []*op.Operation {
	const all, one = "admin/boards", "admin/boards/{key}"
	spec := func(name, method, path, summary string) op.Spec {
		return op.Spec{Name: name, Method: method, Path: path, Summary: summary, Access: op.Configurators, Errors: append([]*fault.Code{ErrBadBoard}, entity.RevisionErrors...)}
	}
	return []*op.Operation{
		op.Orchestrating(spec("boards.create", http.MethodPost, all, "Define a board"),
			op.Unprepared(func(ctx context.Context, call *op.Call, b boardwire.Board) (boardwire.Board, error) {
				return described(declaring(call, b, func(d entitywire.Definition) (entitywire.Definition, error) { return m.records.Define(ctx, call, d) }))
			})),
		op.Read(spec("boards.list", http.MethodGet, all, "List the boards' configurations"),
			func(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[boardwire.Board], _ error) {
				for _, d := range model.Part.In(call.Config).Of(family) {
					page.Items = append(page.Items, describe(d.Declared))
				}
				return page, nil
			}),
		op.Read(spec("boards.get", http.MethodGet, one, "Get a board's configuration"),
			func(_ context.Context, call *op.Call, _ wire.None) (boardwire.Board, error) {
				return described(entity.Stored(call))
			}),
		op.Orchestrating(spec("boards.replace", http.MethodPut, one, "Change a board"),
			op.Unprepared(func(ctx context.Context, call *op.Call, req boardwire.ReplaceRequest) (boardwire.Board, error) {
				return described(declaring(call, req.Board, func(d entitywire.Definition) (entitywire.Definition, error) {
					return m.records.Redefine(ctx, call, entitywire.ReplaceRequest{Definition: d, Consent: req.Consent})
				}))
			})),
		op.Read(spec("boards.preview", http.MethodPost, one+"/preview", "Say what a change of a board would do, and which items are in its way"),
			func(ctx context.Context, call *op.Call, b boardwire.Board) (entitywire.Preview, error) {
				return declaring(call, b, func(d entitywire.Definition) (entitywire.Preview, error) { return m.records.Preview(ctx, call, d) })
			}),
		m.mount("definitions.remove", "boards.remove", one, "Remove a board. It can be restored for 30 days"),
	}
}

// declaring passes a board on as its definition.
func declaring[T any](call *op.Call, b boardwire.Board, use func(entitywire.Definition) (T, error)) (result T, _ error) {
	b.Key = cmp.Or(b.Key, call.Param("key"))
	d, problem := declare(b)
	if problem != nil {
		return result, problem
	}
	return use(d)
}

func described(d entitywire.Definition, err error) (boardwire.Board, error) {
	if err != nil {
		return boardwire.Board{}, err
	}
	return describe(d), nil
}
