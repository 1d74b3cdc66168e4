package entity

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

var definitionShelf = Shelf{
	Family: model.Records, Folder: "entities/", Document: reflect.TypeFor[entitywire.Definition](),
	Read: func(name, content string) (declared entitywire.Definition, _ *section.Document, _ *fault.Error) {
		document, problem := section.Decode(name, content, &declared)
		if problem == nil && declared.Module != nil {
			problem = document.Locate(strictjson.Unknown("Module"))
		}
		return declared, document, problem
	},
	Write: func(declared entitywire.Definition) any { return declared },
}

func itemID(definitionID string) string { return "definition " + definitionID }

func (s Shelf) fileName(d *model.Definition) string {
	return s.Folder + s.Family.NameOf(d.Key) + ".yaml"
}

// shelfOf returns the place of the shelf that a file is on, or -1.
func (m *Module) shelfOf(path string) int {
	return slices.IndexFunc(m.shelves, func(s Shelf) bool { return strings.HasPrefix(path, s.Folder) && section.IsYAML(path) })
}

// Owns implements section.Section.
func (m *Module) Owns(path string) bool { return m.shelfOf(path) >= 0 }

// Plan implements section.Section. A definition that came from files before, and is in none now, is removed.
func (m *Module) Plan(ctx context.Context, request section.Request) (section.Plan, error) {
	var problems fault.List
	names := slices.SortedFunc(maps.Keys(request.Files), func(a, b string) int { // An anchor needs its target's id.
		return cmp.Or(m.shelfOf(a)-m.shelfOf(b), strings.Compare(a, b))
	})
	declarations, documents, fileOf := make([]entitywire.Definition, len(names)), make([]*section.Document, len(names)), map[string]string{}
	for i, name := range names {
		var problem *fault.Error
		declarations[i], documents[i], problem = m.shelves[m.shelfOf(name)].Read(name, request.Files[name])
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

func (s Shelf) portable(d *model.Definition) any {
	declared := d.Declared
	declared.RowVersion = ""
	return s.Write(declared)
}

// Items implements section.Section.
func (m *Module) Items(snapshot *config.Snapshot) map[string]section.Item {
	items := map[string]section.Item{}
	for _, s := range m.shelves {
		for _, d := range model.Part.In(snapshot).Of(s.Family) {
			items[itemID(d.ID)] = section.Item{Name: d.Title(), State: s.portable(d), File: s.fileName(d)}
		}
	}
	return items
}

// Export implements section.Section.
func (m *Module) Export(_ context.Context, snapshot *config.Snapshot) (_ map[string]string, err error) {
	files := map[string]string{}
	for _, s := range m.shelves {
		for _, d := range model.Part.In(snapshot).Of(s.Family) {
			if files[s.fileName(d)], err = section.Encode(s.Family.Noun, 1, s.portable(d)); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

// Schemas implements section.Section.
func (m *Module) Schemas() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, s := range m.shelves {
		types[s.Family.Noun] = s.Document
	}
	return types
}
