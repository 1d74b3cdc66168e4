// Package workspace is a workspace as a folder of files: YAML configuration and Go source. It
// applies them to a host, and knows the modules only as sections.
package workspace

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

// ApplyPath is the route of the operation that applies files.
const ApplyPath = "admin/workspace/apply"

// Operations lists the module's operations. Each section sees what those before it plan.
func Operations(sections ...section.Section) []*op.Operation {
	return []*op.Operation{op.Orchestrating(op.Spec{
		Name: "workspace.apply", Method: http.MethodPost, Path: ApplyPath, Access: op.Configurators, MaxBody: section.MaxBody,
		Summary: "Bring roles, definitions and code in line with a workspace's files, all or nothing",
		Errors:  []*fault.Code{section.ErrBadFile, build.ErrFailed},
	}, func(call *op.Call, req workspacewire.ApplyRequest) (op.Work[workspacewire.ApplyResult], error) {
		if len(req.Files) > build.MaxFiles {
			return nil, section.ErrBadFile.Msgf("The workspace has more than %d files.", build.MaxFiles)
		}
		return func(ctx context.Context) (workspacewire.ApplyResult, error) {
			return apply(ctx, call, sections, req.Files)
		}, nil
	})}
}

func apply(ctx context.Context, call *op.Call, sections []section.Section, files map[string]string) (result workspacewire.ApplyResult, _ error) {
	shares := make([]map[string]string, len(sections))
	for i := range shares {
		shares[i] = map[string]string{}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if i := slices.IndexFunc(sections, func(s section.Section) bool { return s.Owns(name) }); i >= 0 {
			shares[i][name] = files[name]
		} else {
			result.Ignored = append(result.Ignored, name)
		}
	}
	var plans []section.Plan
	draft := call.Config
	for i, s := range sections {
		plan, err := s.Plan(ctx, call, draft, shares[i])
		if err != nil {
			section.Close(plans)
			return result, err
		}
		draft, plans, result.Changes = plan.Draft, append(plans, plan), append(result.Changes, plan.Changes...)
	}
	return section.Commit(ctx, call, plans, result)
}
