package functions

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/functions/build/vet"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// ErrFailedBuild reports a build that cannot be activated.
var ErrFailedBuild = fault.Conflict("project.build.neverActive", "That build failed, so there is nothing to go back to.")

// buildErrors are those of turning source into a program.
var buildErrors = append(vet.Codes(), build.ErrFailed, build.ErrNoToolchain, ErrInvariantInUse)

func (m *Module) projectOperations() []*op.Operation {
	return slices.Concat(m.revisionOperations(), m.downloadOperations(), []*op.Operation{
		op.Read(op.Spec{
			Name: "project.status", Method: http.MethodGet, Path: "admin/project", Access: op.Configurators,
			Summary: "Say whether this host can run the active build, and why not",
		}, status),
		op.Read(op.Spec{
			Name: "project.check", Method: http.MethodPost, Path: "admin/project/check", Access: op.Configurators, MaxBody: section.MaxBody,
			Summary: "Say what a deploy of Go source, or of the draft, would find", Errors: []*fault.Code{build.ErrFailed, build.ErrNoToolchain},
		}, m.check),
		op.Orchestrating(op.Spec{
			Name: "project.deploy", Method: http.MethodPost, Path: "admin/project/deploy", Access: op.Configurators, MaxBody: section.MaxBody,
			Summary: "Save Go source as a revision, build it and make it the active code", Errors: buildErrors,
		}, func(call *op.Call, req functionwire.DeployRequest) (op.Work[functionwire.Build], error) {
			files, err := ownFiles(req.Files)
			return switchTo(call, func(ctx context.Context) (section.Plan, error) {
				if err := addRevision(ctx, m.pool, call, files); err != nil {
					return section.Plan{}, err
				}
				return m.planDeploy(ctx, section.Request{Call: call, Draft: call.Config, Files: files})
			}), err
		}),
		op.Orchestrating(op.Spec{
			Name: "project.deployDraft", Method: http.MethodPost, Path: "admin/project/draft/deploy", Access: op.Configurators,
			Summary: "Build the draft and make it the active code", Errors: append([]*fault.Code{op.ErrRowVersionRequired, op.ErrStaleRowVersion}, buildErrors...),
		}, func(call *op.Call, req functionwire.DeployDraftRequest) (op.Work[functionwire.Build], error) {
			return switchTo(call, func(ctx context.Context) (section.Plan, error) { return m.planDraft(ctx, call, req.RowVersion) }), nil
		}),
		op.Orchestrating(op.Spec{
			Name: "project.activate", Method: http.MethodPost, Path: "admin/project/builds/{id}/activate", Access: op.Configurators,
			Summary: "Go back to an earlier build", Errors: []*fault.Code{ErrNoBuild, ErrFailedBuild, ErrInUse, ErrInvariantInUse, ErrUnavailable, build.ErrFailed, build.ErrNoToolchain},
		}, func(call *op.Call, _ wire.None) (op.Work[functionwire.Build], error) {
			return switchTo(call, func(ctx context.Context) (section.Plan, error) { return m.planRollback(ctx, call) }), nil
		}),
		op.Read(op.Spec{
			Name: "project.builds", Method: http.MethodGet, Path: "admin/project/builds", Access: op.Configurators,
			Summary: "List the builds, failed ones too, newest first", Errors: []*fault.Code{op.ErrBadLimit, op.ErrBadCursor},
		}, m.listBuilds),
		op.Read(op.Spec{
			Name: "project.build", Method: http.MethodGet, Path: "admin/project/builds/{id}", Access: op.Configurators,
			Summary: "Get a build with its source", Errors: []*fault.Code{ErrNoBuild},
		}, func(ctx context.Context, call *op.Call, _ wire.None) (functionwire.BuildSource, error) {
			b, err := m.namedBuild(ctx, call)
			return functionwire.BuildSource{Build: b.Build, Files: b.source.Files}, err
		}),
		m.surfaceOperation(),
	})
}

func status(_ context.Context, call *op.Call, _ wire.None) (functionwire.ProjectStatus, error) {
	s := functionwire.ProjectStatus{Platform: build.Platform, Contract: link.Contract, Ready: true}
	if current := part.In(call.Config); current != nil {
		s.ActiveBuildID = &current.ID
		if reason := current.problem(); reason != nil {
			s.Ready, s.Problem = false, reason.Error()
		}
	}
	return s, nil
}

func (m *Module) check(ctx context.Context, call *op.Call, req functionwire.CheckRequest) (result functionwire.CheckResult, _ error) {
	if err := call.ConfirmNow(); err != nil { // A check starts the program, which is no work for a caller who is out of date.
		return result, err
	}
	if req.Files == nil {
		draft, err := m.readDraft(ctx, call)
		if req.Files = draft.Files; err != nil {
			return result, err
		}
	}
	files, err := ownFiles(req.Files)
	if err != nil {
		return result, err
	}
	b, err := newBuild(call, call.Config, files)
	if err != nil {
		return result, err
	}
	c, err := m.compile(ctx, &b)
	if result.Diagnostics = b.Diagnostics; b.Failed {
		return result, nil
	} else if err != nil {
		return result, err
	}
	defer c.epoch.Retire()
	draft := part.With(call.Config, c.active)
	if err = m.Review(call, draft)(ctx, m.pool); err != nil && fault.From(err) == nil {
		return result, err
	}
	unfit := cmp.Or(fault.From(err), checkEnabledInvariants(draft))
	result.Diagnostics = append(build.Diagnostics(functionwire.Error, unfit), result.Diagnostics...)
	result.Passed, result.Functions = unfit == nil, c.Functions
	return result, nil
}

func (m *Module) planDraft(ctx context.Context, call *op.Call, rowVersion string) (section.Plan, error) {
	draft, err := m.readDraft(ctx, call)
	if err != nil {
		return section.Plan{}, err
	}
	if stale := op.CheckRowVersion(rowVersion, draft.RowVersion); stale != nil {
		return section.Plan{}, stale
	}
	return m.planDeploy(ctx, section.Request{Call: call, Draft: call.Config, Files: draft.Files})
}

// switchTo is the work of planning an activation and committing it.
func switchTo(call *op.Call, makePlan func(context.Context) (section.Plan, error)) op.Work[functionwire.Build] {
	return func(ctx context.Context) (functionwire.Build, error) {
		plan, err := makePlan(ctx)
		if err != nil {
			return functionwire.Build{}, err
		}
		defer section.Close(plan)
		if problem := checkEnabledInvariants(plan.Draft); problem != nil {
			return functionwire.Build{}, problem
		}
		return section.Commit(ctx, call, []section.Plan{plan}, part.In(plan.Draft).Build)
	}
}

func (m *Module) planRollback(ctx context.Context, call *op.Call) (section.Plan, error) {
	b, err := m.namedBuild(ctx, call)
	switch {
	case err != nil:
		return section.Plan{}, err
	case b.Failed:
		return section.Plan{}, ErrFailedBuild
	case b.Active:
		if reason := part.In(call.Config).problem(); reason != nil {
			err = ErrUnavailable.New().With("Detail", reason.Error())
		}
		return section.Plan{Draft: call.Config}, err
	}
	if err := checkUse(b.names, model.Part.In(call.Config), "That build uses %s, which has since been removed or retyped."); err != nil {
		return section.Plan{}, err
	}
	c, err := m.restore(ctx, b)
	if err != nil {
		return section.Plan{}, err
	} else if c.mistakes != nil {
		c.epoch.Retire()
		return section.Plan{}, c.mistakes
	}
	return m.planActivation(ctx, call, call.Config, c)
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
		SELECT id, created_at, created_by, manifest, failed, diagnostics FROM purlin.builds WHERE id < $1 ORDER BY id DESC LIMIT $2`, before, limit+1)
	builds, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (b functionwire.Build, err error) {
		err = row.Scan(&b.ID, &b.CreatedAt, &b.CreatedBy, &b.Functions, &b.Failed, &b.Diagnostics)
		b.CreatedAt, b.Active = b.CreatedAt.UTC(), isActive(call, b.ID)
		return b, err
	})
	return op.PageOf(builds, limit, func(b functionwire.Build) string { return b.ID.String() }), err
}
