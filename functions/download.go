package functions

import (
	"context"
	"net/http"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/link"
)

func (m *Module) downloadOperations() []*op.Operation {
	return []*op.Operation{
		download("Draft", "draft", "the draft", ErrNoRevision, func(ctx context.Context, call *op.Call) (build.Source, error) {
			draft, err := m.readDraft(ctx, call)
			return build.Source{Files: draft.Files}, err
		}),
		download("Revision", "revisions/{id}", "a revision", ErrNoRevision, func(ctx context.Context, call *op.Call) (build.Source, error) {
			revision, err := m.namedRevision(ctx, call)
			return build.Source{Files: revision.Files}, err
		}),
		download("Build", "builds/{id}", "a build's source", ErrNoBuild, func(ctx context.Context, call *op.Call) (build.Source, error) {
			b, err := m.namedBuild(ctx, call)
			return b.source, err
		}),
	}
}

// download declares the route that packs a source. One that has no schema of its own gets today's.
func download(name, path, what string, absent *fault.Code, read func(context.Context, *op.Call) (build.Source, error)) *op.Operation {
	return op.Read(op.Spec{
		Name: "project.download" + name, Method: http.MethodGet, Path: "admin/project/" + path + "/download", Access: op.Configurators, Raw: true,
		Summary: "Get " + what + " as a ZIP that builds without a host", Errors: []*fault.Code{absent},
	}, func(ctx context.Context, call *op.Call, _ wire.None) (link.Response, error) {
		source, err := read(ctx, call)
		if err == nil && source.Schema == "" {
			source.Schema, _, err = build.Schema(model.Part.In(call.Config), nil)
		}
		if err != nil {
			return link.Response{}, err
		}
		packed, err := build.Archive(source, call.Now)
		return build.Download(packed), err
	})
}
