package functions

import (
	"context"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
)

const codeItem = "code"

// ErrInUse reports a change that would take from a build what it uses.
var ErrInUse = fault.Conflict("definitions.change.usedByCode", "The code uses a field or a definition that is removed or retyped.")

// Owns implements section.Section: Go source, the module files, and whatever is under assets/.
func (m *Module) Owns(name string) bool { return IsSource(name) }

// IsSource reports whether a workspace's file is part of its Go program.
func IsSource(name string) bool {
	return path.Ext(name) == ".go" || name == "go.mod" || name == "go.sum" || strings.HasPrefix(name, "assets/")
}

// Plan implements section.Section. Without Go files, the active build stays.
func (m *Module) Plan(ctx context.Context, request section.Request) (section.Plan, error) {
	for name := range request.Files {
		if path.Ext(name) == ".go" && name != build.SchemaFile {
			plan, err := m.planDeploy(ctx, request.Call, request.Draft, request.Files)
			plan.Managed = []string{codeItem}
			return plan, err
		}
	}
	plan := section.Plan{Draft: request.Draft}
	if current := part.In(request.Draft); current != nil && len(current.Functions) > 0 {
		plan.Notes = []string{"The files hold no Go code, so the active build stays. To retire it, deploy a main that serves nothing."}
	}
	return plan, m.CheckCatalog(request.Draft)
}

// CheckCatalog implements entity.Dependent.
func (m *Module) CheckCatalog(draft *config.Snapshot) error {
	if current := part.In(draft); current != nil {
		return checkUse(current.names, model.Part.In(draft), "The active code uses %s, which this change removes or retypes. Apply it together with new source.")
	}
	return nil
}

// checkUse makes sure that the catalog has whatever a build uses.
func checkUse(names *op.Names, catalog *model.Catalog, message string) error {
	var problems fault.List
	for _, key := range slices.Sorted(maps.Keys(names.Entities)) {
		known := names.Entities[key]
		d := catalog.ByID(known.ID)
		if d == nil {
			if known.Used {
				problems.Add(ErrInUse.Msgf(message, key))
			}
			continue
		}
		for _, path := range slices.Sorted(maps.Keys(known.Fields)) {
			if f := d.ColumnByID(known.Fields[path].ID); known.Fields[path].Used && (f == nil || f.Form() != known.Fields[path].Form) {
				problems.Add(ErrInUse.Msgf(message, key+"."+path))
			}
		}
	}
	return problems.Err()
}

// Items implements section.Section.
func (m *Module) Items(snapshot *config.Snapshot) map[string]section.Item {
	if current := part.In(snapshot); current != nil {
		return map[string]section.Item{codeItem: {Name: "the code", State: current.filesDigest}}
	}
	return nil
}

// Export implements section.Section.
func (m *Module) Export(ctx context.Context, snapshot *config.Snapshot) (map[string]string, error) {
	if current := part.In(snapshot); current != nil {
		b, err := readBuild(ctx, m.pool, current.ID)
		return b.source.Files, err
	}
	return map[string]string{}, nil
}

// Schemas implements section.Section.
func (m *Module) Schemas() map[string]reflect.Type { return nil }
