package functions

import (
	"context"
	"net/http"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

func (m *Module) projectOperations() []*op.Operation {
	return []*op.Operation{
		op.Orchestrating(op.Spec{
			Name: "project.deploy", Method: http.MethodPost, Path: "admin/project/deploy", Access: op.Configurators, MaxBody: section.MaxBody,
			Summary: "Build Go source and make it the active code", Errors: []*fault.Code{build.ErrFailed, build.ErrNoToolchain},
		}, func(call *op.Call, req functionwire.DeployRequest) (op.Work[functionwire.Build], error) {
			return switchTo(call, func(ctx context.Context) (section.Plan, error) {
				return m.planDeploy(ctx, call, call.Config, req.Files)
			}), nil
		}),
		op.Orchestrating(op.Spec{
			Name: "project.activate", Method: http.MethodPost, Path: "admin/project/builds/{id}/activate", Access: op.Configurators,
			Summary: "Go back to an earlier build", Errors: []*fault.Code{ErrNoBuild, ErrInUse, build.ErrFailed, build.ErrNoToolchain},
		}, func(call *op.Call, _ wire.None) (op.Work[functionwire.Build], error) {
			return switchTo(call, func(ctx context.Context) (section.Plan, error) { return m.planRollback(ctx, call) }), nil
		}),
		op.Read(op.Spec{
			Name: "project.builds", Method: http.MethodGet, Path: "admin/project/builds", Access: op.Configurators,
			Summary: "List the builds, newest first", Errors: []*fault.Code{op.ErrBadLimit, op.ErrBadCursor},
		}, m.listBuilds),
		op.Read(op.Spec{
			Name: "project.build", Method: http.MethodGet, Path: "admin/project/builds/{id}", Access: op.Configurators,
			Summary: "Get a build with its source", Errors: []*fault.Code{ErrNoBuild},
		}, func(ctx context.Context, call *op.Call, _ wire.None) (functionwire.BuildSource, error) {
			b, err := m.namedBuild(ctx, call)
			return functionwire.BuildSource{Build: b.Build, Files: b.source.Files}, err
		}),
		op.Read(op.Spec{
			Name: "project.surface", Method: http.MethodGet, Path: "admin/project/developer-surface", Access: op.Configurators,
			Summary: "Get the generated schema package, and the active build's functions",
		}, func(_ context.Context, call *op.Call, _ wire.None) (surface functionwire.Surface, err error) {
			if surface.Contract = link.Contract; part.In(call.Config) != nil {
				surface.Functions = part.In(call.Config).Functions
			}
			surface.Schema, _, err = build.Schema(model.Part.In(call.Config), nil)
			return surface, err
		}),
	}
}

// switchTo is the work of planning an activation and committing it.
func switchTo(call *op.Call, makePlan func(context.Context) (section.Plan, error)) op.Work[functionwire.Build] {
	return func(ctx context.Context) (functionwire.Build, error) {
		plan, err := makePlan(ctx)
		if err != nil {
			return functionwire.Build{}, err
		}
		defer section.Close(plan)
		return section.Commit(ctx, call, []section.Plan{plan}, part.In(plan.Draft).Build)
	}
}

func (m *Module) planRollback(ctx context.Context, call *op.Call) (section.Plan, error) {
	b, err := m.namedBuild(ctx, call)
	if err != nil || b.Active && part.In(call.Config).epoch != nil {
		return section.Plan{Draft: call.Config}, err
	}
	if err := checkUse(b.names, model.Part.In(call.Config), "That build uses %s, which has since been removed or retyped."); err != nil {
		return section.Plan{}, err
	}
	return m.planActivation(ctx, call, call.Config, b)
}

func isActive(call *op.Call, id uuid.UUID) bool {
	current := part.In(call.Config)
	return current != nil && current.ID == id
}

func (m *Module) namedBuild(ctx context.Context, call *op.Call) (storedBuild, error) {
	id, err := uuid.Parse(call.Param("id"))
	if err != nil {
		return storedBuild{}, ErrNoBuild
	}
	b, err := readBuild(ctx, m.pool, id)
	b.Active = isActive(call, id)
	return b, err
}

func (m *Module) listBuilds(ctx context.Context, call *op.Call, req wire.PageRequest) (page wire.Page[functionwire.Build], err error) {
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return page, err
	}
	before := uuid.Max
	if req.Cursor != "" {
		if before, err = uuid.Parse(req.Cursor); err != nil {
			return page, op.ErrBadCursor
		}
	}
	rows, _ := m.pool.Query(ctx, `
		SELECT id, created_at, created_by, manifest FROM purlin.builds WHERE id < $1 ORDER BY id DESC LIMIT $2`, before, limit+1)
	builds, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (b functionwire.Build, err error) {
		err = row.Scan(&b.ID, &b.CreatedAt, &b.CreatedBy, &b.Functions)
		b.CreatedAt, b.Active = b.CreatedAt.UTC(), isActive(call, b.ID)
		return b, err
	})
	return op.PageOf(builds, limit, func(b functionwire.Build) string { return b.ID.String() }), err
}
