package workspace

import (
	"cmp"
	"context"
	"maps"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/link"
	"github.com/purlin/purlin/sdk/wire/typeschema"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

func (m *module) export(ctx context.Context, call *op.Call, _ wire.None) (workspacewire.Files, error) {
	all := workspacewire.Files{Files: map[string]string{}}
	applied, err := readApplied(ctx, m.db)
	if err != nil {
		return all, err
	}
	for _, s := range m.sections {
		files, err := s.Export(ctx, call.Config)
		if err != nil {
			return all, err
		}
		applied.addStamps(files, states(call.Config, s))
		maps.Copy(all.Files, files)
	}
	return all, nil
}

func (m *module) download(ctx context.Context, call *op.Call, none wire.None) (link.Response, error) {
	all, err := m.export(ctx, call, none)
	if err != nil {
		return link.Response{}, err
	}
	packed, err := build.Zip(all.Files, call.Now)
	return build.Download(packed), err
}

func (m *module) editorFiles(_ context.Context, call *op.Call, _ wire.None) (workspacewire.Files, error) {
	source, _, err := build.Schema(model.Part.In(call.Config), nil)
	all := workspacewire.Files{Files: map[string]string{build.SchemaFile: source}}
	for _, s := range m.sections {
		for name, t := range s.Schemas() {
			schema, schemaErr := typeschema.Document(t)
			all.Files[section.SchemaPath(name)], err = string(schema)+"\n", cmp.Or(err, schemaErr)
		}
	}
	return all, err
}
