package entity

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const folder = "entities/"

func itemID(definitionID string) string { return "definition " + definitionID }

func fileName(d *model.Definition) string { return folder + d.Key + ".yaml" }

// Owns implements section.Section: each definition is a YAML file under entities/.
func (m *Module) Owns(path string) bool {
	return strings.HasPrefix(path, folder) && section.IsYAML(path)
}

// Plan implements section.Section. A definition that came from files before, and is in none now, is removed.
func (m *Module) Plan(ctx context.Context, request section.Request) (section.Plan, error) {
	var problems fault.List
	names := slices.Sorted(maps.Keys(request.Files))
	declarations, documents, fileOf := make([]entitywire.Definition, len(names)), make([]*section.Document, len(names)), map[string]string{}
	for i, name := range names {
		var problem *fault.Error
		documents[i], problem = section.Decode(name, request.Files[name], &declarations[i])
		if key := declarations[i].Key; problem == nil && key != "" && fileOf[key] != "" {
			problem = documents[i].Locate(model.ErrDuplicate.Msgf("%s defines %s too.", fileOf[key], key).At("Key"))
		}
		problems.Add(problem)
		fileOf[declarations[i].Key] = name
	}
	if problems.Err() != nil {
		return section.Plan{}, problems.Err()
	}
	revision := model.Revision{Put: declarations, Literal: true, Remove: func(d *model.Definition) bool { return request.Applied(itemID(d.ID)) }}
	plan, err := m.plan(ctx, request, revision, func(i int, e *fault.Error) *fault.Error { return documents[i].Locate(e) })
	for _, declared := range declarations {
		plan.Managed = append(plan.Managed, itemID(declared.ID))
	}
	if prepare := plan.Prepare; prepare != nil {
		plan.Prepare = func(ctx context.Context) error { return locateRecordsDisagree(prepare(ctx), declarations, documents) }
	}
	return plan, err
}

func locateRecordsDisagree(err error, declarations []entitywire.Definition, documents []*section.Document) error {
	refusal := fault.From(err)
	if refusal == nil {
		return err
	}
	var located fault.List
	for _, p := range refusal.Problems {
		one := &fault.Error{Status: refusal.Status, Problems: []wire.Problem{p}}
		if i := slices.IndexFunc(declarations, func(d entitywire.Definition) bool { return d.Key == p.Metadata["Definition"] }); i >= 0 {
			one = documents[i].Locate(one)
		}
		located.Add(one)
	}
	return located.Err()
}

func portable(d *model.Definition) entitywire.Definition {
	declared := d.Declared
	declared.RowVersion = ""
	return declared
}

// Items implements section.Section.
func (m *Module) Items(snapshot *config.Snapshot) map[string]section.Item {
	items := map[string]section.Item{}
	for _, d := range model.Part.In(snapshot).All() {
		items[itemID(d.ID)] = section.Item{Name: "definition " + d.Key, State: portable(d), File: fileName(d)}
	}
	return items
}

// Export implements section.Section.
func (m *Module) Export(_ context.Context, snapshot *config.Snapshot) (_ map[string]string, err error) {
	files := map[string]string{}
	for _, d := range model.Part.In(snapshot).All() {
		if files[fileName(d)], err = section.Encode("definition", 1, portable(d)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Schemas implements section.Section.
func (m *Module) Schemas() map[string]reflect.Type {
	return map[string]reflect.Type{"definition": reflect.TypeFor[entitywire.Definition]()}
}
