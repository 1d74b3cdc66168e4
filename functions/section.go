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

// OutdatedFile lists what exported source must change to fit the exported definitions. The folder
// cannot be applied while it is there, as an old name might silently come to mean another field.
const OutdatedFile = "outdated-code.yaml"

// ErrInUse reports a change that would take from a build what it uses.
var ErrInUse = fault.Conflict("definitions.change.usedByCode", "The code uses a field or a definition that is removed or retyped.")

// Owns implements section.Section: Go source, the module files, and whatever is under assets/.
func (m *Module) Owns(name string) bool { return IsSource(name) || name == OutdatedFile }

// IsSource reports whether a workspace's file is part of its Go program.
func IsSource(name string) bool {
	return path.Ext(name) == ".go" || name == "go.mod" || name == "go.sum" || strings.HasPrefix(name, "assets/")
}

// Plan implements section.Section. Without Go files, the active build stays.
func (m *Module) Plan(ctx context.Context, request section.Request) (section.Plan, error) {
	if content, present := request.Files[OutdatedFile]; present {
		return section.Plan{}, section.At(section.ErrBadFile.Msgf("%s", Advice(content)), OutdatedFile, 1)
	}
	for name := range request.Files {
		if path.Ext(name) == ".go" && name != build.SchemaFile {
			plan, err := m.planApply(ctx, request)
			if plan.Managed = []string{codeItem}; err == nil {
				plan.Notes = append(plan.Notes, rebound(part.In(request.Draft), part.In(plan.Draft))...)
			}
			return plan, err
		}
	}
	plan := section.Plan{Draft: request.Draft}
	if current := part.In(request.Draft); current != nil && len(current.Functions) > 0 {
		plan.Notes = []string{"The files hold no Go code, so the active build stays. To retire it, deploy a main that serves nothing."}
	}
	return plan, m.CheckCatalog(request.Draft)
}

// Advice turns the content of an OutdatedFile into a message.
func Advice(content string) string { return strings.TrimSpace(strings.TrimPrefix(content, "# ")) }

// rebound names what unchanged source uses under a key that passes to another field or definition.
func rebound(current, next *active) (notes []string) {
	if current == nil || current.filesDigest != next.filesDigest {
		return nil
	}
	note := func(what string) {
		notes = append(notes, "The code is unchanged, and from now on means another "+what+" than before.")
	}
	for key, was := range current.names.Entities {
		now := next.names.Entities[key]
		if was.Used && now.ID != "" && now.ID != was.ID {
			note("definition " + key)
			continue
		}
		for path, f := range was.Fields {
			if id := now.Fields[path].ID; f.Used && id != "" && id != f.ID {
				note("field " + key + "." + path)
			}
		}
	}
	slices.Sort(notes)
	return notes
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
	current := part.In(snapshot)
	if current == nil {
		return map[string]string{}, nil
	}
	b, err := readBuild(ctx, m.pool, current.ID)
	if err != nil {
		return nil, err
	}
	outdated, err := build.Outdated(b.source, b.names, model.Part.In(snapshot))
	if len(outdated) > 0 {
		b.source.Files[OutdatedFile] = "# The definitions have changed since the Go source was deployed. Change it as follows, and then delete " + OutdatedFile + ".\n- " +
			strings.Join(outdated, "\n- ") + "\n"
	}
	return b.source.Files, err
}

// Schemas implements section.Section.
func (m *Module) Schemas() map[string]reflect.Type { return nil }
