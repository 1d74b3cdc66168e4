// Package workspace is a workspace as a folder of files: YAML configuration and Go source. It
// exports, plans and applies them, and knows the modules only as sections.
package workspace

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

// The routes of the module's operations.
const (
	ApplyPath  = "admin/workspace/apply"
	PlanPath   = "admin/workspace/plan"
	ExportPath = "admin/workspace/export"
	EditorPath = "admin/workspace/editor-files"
)

// ErrEdited reports files that would undo what someone did on the host.
var ErrEdited = fault.Conflict("workspace.editedOnHost", "The files would overwrite edits made on the host since the last apply.")

type module struct {
	db       pg.Querier
	sections []section.Section
}

// Operations lists the module's operations. Each section sees what those before it plan.
func Operations(db pg.Querier, sections ...section.Section) []*op.Operation {
	m := &module{db, sections}
	return []*op.Operation{
		op.Orchestrating(op.Spec{
			Name: "workspace.apply", Method: http.MethodPost, Path: ApplyPath, Access: op.Configurators, MaxBody: section.MaxBody,
			Summary: "Bring the configuration and the code in line with a workspace's files, all or nothing",
			Errors:  []*fault.Code{section.ErrBadFile, build.ErrFailed, section.ErrConsent, ErrEdited},
		}, op.Unprepared(m.apply)),
		op.Read(op.Spec{
			Name: "workspace.plan", Method: http.MethodPost, Path: PlanPath, Access: op.Configurators, MaxBody: section.MaxBody,
			Summary: "Say what applying the files would do", Errors: []*fault.Code{section.ErrBadFile, build.ErrFailed},
		}, func(ctx context.Context, call *op.Call, req workspacewire.Files) (workspacewire.Plan, error) {
			if err := call.ConfirmNow(); err != nil { // Planning runs the files' code, which is no work for a caller who is out of date.
				return workspacewire.Plan{}, err
			}
			plans, summary, err := m.plan(ctx, call, req.Files, true)
			section.Close(plans...)
			return summary, err
		}),
		op.Read(op.Spec{
			Name: "workspace.export", Method: http.MethodGet, Path: ExportPath, Access: op.Configurators,
			Summary: "Get the configuration and the code as files",
		}, m.export),
		op.Read(op.Spec{
			Name: "workspace.download", Method: http.MethodGet, Path: "admin/workspace/download", Access: op.Configurators, Raw: true,
			Summary: "Get the configuration and the code as a ZIP",
		}, m.download),
		op.Read(op.Spec{
			Name: "workspace.editorFiles", Method: http.MethodGet, Path: EditorPath, Access: op.Configurators,
			Summary: "Get the generated files that help an editor: the schema package, and a JSON Schema for each kind of YAML file",
		}, m.editorFiles),
	}
}

func (m *module) apply(ctx context.Context, call *op.Call, req workspacewire.ApplyRequest) (workspacewire.Plan, error) {
	plans, summary, err := m.plan(ctx, call, req.Files, false)
	defer section.Close(plans...)
	if err == nil && len(summary.Edited) > 0 && !req.Overwrite {
		err = ErrEdited.Msgf("This would overwrite edits made on the host since the last apply, to %s. To keep them, export, and make your changes in the exported files. To undo them, give Overwrite (--overwrite).",
			strings.Join(summary.Edited, ", ")).With("Edited", summary.Edited)
	}
	if err == nil {
		err = section.RequireConsent(summary.Removals, req.AllowRemoval)
	}
	if err != nil {
		return summary, err
	}
	return section.Commit(ctx, call, plans, summary)
}

// plan returns the plans that it made, to be closed, also with an error.
func (m *module) plan(ctx context.Context, call *op.Call, files map[string]string, preview bool) (plans []section.Plan, summary workspacewire.Plan, _ error) {
	files, stamps := takeStamps(files)
	shares, ignored := m.share(files)
	if len(files) > build.MaxFiles || len(ignored) == len(files) {
		return nil, summary, section.ErrBadFile.Msgf("A workspace has 1 to %d files in the places that Purlin reads, such as roles.yaml, entities/ and main.go.", build.MaxFiles)
	}
	applied, err := readApplied(ctx, m.db)
	if err != nil {
		return nil, summary, err
	}
	request := section.Request{Call: call, Draft: call.Config, Preview: preview, Applied: func(id string) bool { return applied[id] != "" }}
	var managed []string
	for i, s := range m.sections {
		request.Files = shares[i]
		plan, err := s.Plan(ctx, request)
		if plans = append(plans, plan); err != nil {
			return plans, summary, err
		}
		request.Draft, managed = plan.Draft, append(managed, plan.Managed...)
		summary.Changes, summary.Removals = append(summary.Changes, plan.Changes...), append(summary.Removals, plan.Removals...)
		summary.Findings, summary.Notes = append(summary.Findings, plan.Findings...), append(summary.Notes, plan.Notes...)
		if len(request.Files) > 0 {
			summary.Notes = append(summary.Notes, applied.leftOut(plan.Managed, states(plan.Draft, s))...)
		}
	}
	for _, plan := range plans {
		if plan.Review != nil {
			summary.Notes = append(summary.Notes, plan.Review(request.Draft)...)
		}
	}
	current, next := states(call.Config, m.sections...), states(request.Draft, m.sections...)
	summary.Ignored, summary.Edited = ignored, applied.overwritten(stamps, current, next)
	summary.Missing, err = m.missing(ctx, request.Draft, shares)
	return append(plans, applied.update(managed, current, next)), summary, err
}

// share hands each file to the first section that owns it.
func (m *module) share(files map[string]string) (shares []map[string]string, ignored []string) {
	for range m.sections {
		shares = append(shares, map[string]string{})
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if i := slices.IndexFunc(m.sections, func(s section.Section) bool { return s.Owns(name) }); i >= 0 {
			shares[i][name] = files[name]
		} else {
			ignored = append(ignored, name)
		}
	}
	return shares, ignored
}
