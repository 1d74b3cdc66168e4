package entity

import (
	"cmp"
	"context"
	"net/http"
	"reflect"
	"slices"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Documents is how authors write the definitions of a module's family: each as a T, such as a board.
type Documents[T any] struct {
	Family *model.Family
	// Plural names their folder, and their routes below admin/.
	Plural string
	Key    func(*T) *string
	// Declare turns one into its definition, and Describe undoes that.
	Declare  func(T) (entitywire.Definition, *fault.Error)
	Describe func(entitywire.Definition) T
	Errors   []*fault.Code
}

// Shelf returns their place among the workspace files.
func (ds Documents[T]) Shelf() Shelf {
	return Shelf{
		Family: ds.Family, Folder: ds.Plural + "/", Document: reflect.TypeFor[T](),
		Write: func(declared entitywire.Definition) any { return ds.Describe(declared) },
		Read: func(name, content string) (entitywire.Definition, *section.Document, *fault.Error) {
			var written T
			document, problem := section.Decode(name, content, &written)
			if problem != nil {
				return entitywire.Definition{}, nil, problem
			}
			d, problem := ds.Declare(written)
			if problem != nil {
				problem = document.Locate(problem)
			}
			return d, document, problem
		},
	}
}

// Operations lists their routes. split takes apart the request that replaces one.
func (ds Documents[T]) Operations[Replace any](m *Module, split func(Replace) (T, entitywire.Consent)) []*op.Operation {
	all, noun, prefix := "admin/"+ds.Plural, ds.Family.Noun, ds.Family.Key("")
	one := all + "/{key}"
	spec := func(name, method, path, summary string) op.Spec {
		return op.Spec{
			Name: ds.Plural + "." + name, Method: method, Path: path, Summary: summary, KeyPrefix: prefix,
			Access: op.Configurators, Errors: slices.Concat(ds.Errors, RevisionErrors),
		}
	}
	return []*op.Operation{
		op.Orchestrating(spec("create", http.MethodPost, all, "Define a "+noun), op.Unprepared(func(ctx context.Context, call *op.Call, written T) (T, error) {
			return ds.described(ds.declaring(call, written, func(d entitywire.Definition) (entitywire.Definition, error) { return m.define(ctx, call, d) }))
		})),
		op.Read(spec("list", http.MethodGet, all, "List the "+noun+"s as they are configured"), func(_ context.Context, call *op.Call, _ wire.None) (page wire.Page[T], _ error) {
			for _, d := range model.Part.In(call.Config).Of(ds.Family) {
				page.Items = append(page.Items, ds.Describe(d.Declared))
			}
			return page, nil
		}),
		op.Read(spec("get", http.MethodGet, one, "Get a "+noun+" as it is configured"), func(_ context.Context, call *op.Call, _ wire.None) (T, error) {
			return ds.described(stored(call))
		}),
		op.Orchestrating(spec("replace", http.MethodPut, one, "Change a "+noun), op.Unprepared(func(ctx context.Context, call *op.Call, req Replace) (T, error) {
			written, consent := split(req)
			return ds.described(ds.declaring(call, written, func(d entitywire.Definition) (entitywire.Definition, error) {
				return m.redefine(ctx, call, entitywire.ReplaceRequest{Definition: d, Consent: consent})
			}))
		})),
		op.Read(spec("preview", http.MethodPost, one+"/preview", "Say what a change of a "+noun+" would do, and what is in its way"),
			func(ctx context.Context, call *op.Call, written T) (entitywire.Preview, error) {
				return ds.declaring(call, written, func(d entitywire.Definition) (entitywire.Preview, error) { return m.preview(ctx, call, d) })
			}),
		m.Operation("definitions.remove").Mounted(ds.Plural+".remove", one, "Remove a "+noun+". It can be restored for 30 days", prefix),
	}
}

// declaring passes a document on as its definition.
func (ds Documents[T]) declaring[R any](call *op.Call, written T, use func(entitywire.Definition) (R, error)) (result R, _ error) {
	*ds.Key(&written) = cmp.Or(*ds.Key(&written), call.Param("key"))
	d, problem := ds.Declare(written)
	if problem != nil {
		return result, problem
	}
	return use(d)
}

func (ds Documents[T]) described(d entitywire.Definition, err error) (written T, _ error) {
	if err != nil {
		return written, err
	}
	return ds.Describe(d), nil
}
