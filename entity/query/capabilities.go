package query

import (
	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Capabilities says what the caller can do with a definition's records, and ask about them.
func Capabilities(call *op.Call, view *model.View) (entitywire.Capabilities, error) {
	call.ReliesOn(view.ID)
	c := entitywire.Capabilities{
		DefinitionVersion: view.Declared.RowVersion, Tree: view.Tree() != nil, ManualOrder: view.Declared.ManualOrder, Tags: view.Declared.Tags,
	}
	if c.Actions = view.RecordType(call).Actions; len(c.Actions) == 0 {
		return c, view.Forbidden(entitywire.View)
	}
	for _, s := range view.KnownStatements() {
		c.Statements = append(c.Statements, s.Key)
	}
	for _, target := range view.Declared.Search {
		if _, err := resolve(call, view.Today(), model.SearchedPath(target)); err == nil {
			c.Search = append(c.Search, target)
		}
	}
	for _, f := range view.Everything {
		if view.KeyOf(f) != "" {
			c.Fields = append(c.Fields, capabilitiesOf(call, view, f)...)
		}
	}
	return c, nil
}

func capabilitiesOf(call *op.Call, view *model.View, f *field.Field) []entitywire.Capability {
	own := entitywire.Capability{Path: pathOf(view, f), Type: f.Type, Filter: true, Sort: f.Owner == nil && f.Ordered()}
	if f.TargetID != "" {
		if target := view.Linked(f); target != nil && target.Grants(call, entitywire.View) {
			own.Target, own.Include = target.Key, true
		}
		own.Filter = own.Include || f.Back == nil
	}
	all := []entitywire.Capability{own}
	for _, part := range f.Parts {
		all = append(all, entitywire.Capability{Path: own.Path + "." + part.Key, Filter: true, Sort: f.Owner == nil && part.Ordered()})
	}
	return all
}
