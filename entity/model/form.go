package model

import (
	"fmt"
	"slices"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// MaxColumns is the most columns that a section of a form has.
const MaxColumns = 3

func (c *compiler) checkLayout() {
	placed := map[string]bool{}
	for i, section := range c.Declared.Layout {
		member := fmt.Sprintf("Layout[%d].", i)
		c.label(member+"Title", section.Title, MaxLabelLength)
		if section.Columns < 0 || section.Columns > MaxColumns {
			c.refuse(member+"Columns", "A section has 1 to %d columns.", MaxColumns)
		}
		if len(section.Fields) == 0 {
			c.refuse(member+"Fields", "A section needs a field.")
		}
		for _, key := range section.Fields {
			if c.own.Field(key) == nil || placed[key] {
				c.refuse(member+"Fields", "There is no field %s, or the layout has it twice.", fault.Quote(key))
				return
			}
			placed[key] = true
		}
	}
}

// RecordType names the definition, and what the caller may do with it.
func (v *View) RecordType(call *op.Call) entitywire.RecordType {
	return entitywire.RecordType{
		Key: v.Name(), DisplayName: v.Declared.DisplayName,
		Actions: slices.DeleteFunc(entitywire.View.Enum(), func(action entitywire.Action) bool { return !v.Grants(call, action) }),
	}
}

// Form describes the records, by today's keys, to someone who is to see or edit them.
func (v *View) Form(call *op.Call) entitywire.RecordForm {
	v = v.Today()
	hidden := func(key string) bool { return v.Field(key) == nil || v.Field(key).OfModule() }
	form := entitywire.RecordForm{RecordType: v.RecordType(call), DefinitionVersion: v.Declared.RowVersion}
	form.Fields = v.VisibleFields(func(f *field.Field) bool {
		return !MayEdit(call.Caller, f) || f.Series != nil && (f.Series.Gapless || !op.Administrators.Allows(call.Caller))
	})
	form.Derived = v.derived(v.Declared.Fields, "")
	if !hidden(v.Declared.DisplayField) {
		form.DisplayField = v.Declared.DisplayField
	}
	if !hidden(v.Declared.Parent) {
		form.Parent = v.Declared.Parent
	}
	for _, section := range v.Declared.Layout {
		if section.Fields = slices.DeleteFunc(slices.Clone(section.Fields), hidden); len(section.Fields) > 0 {
			form.Layout = append(form.Layout, section)
		}
	}
	return form
}

// derived gives the paths of the visible fields that a save fills by itself.
func (v *View) derived(declared []entitywire.Field, prefix string) (paths []string) {
	for _, f := range declared {
		if column := v.ColumnByID(f.ID); !v.Sees(column) || column.OfModule() {
			continue
		}
		path := prefix + f.Key
		changed := slices.ContainsFunc(v.Declared.Changes, func(e entitywire.Effect) bool { return e.Field == path })
		if changed || f.Computed != "" || f.Series != nil {
			paths = append(paths, path)
		}
		paths = append(paths, v.derived(f.Fields, path+".")...)
	}
	return paths
}

// VisibleFields gives the declarations of the fields that the caller sees. It leaves out every expression,
// since one may name a hidden field, and makes the fields for which locked holds ReadOnly.
func (v *View) VisibleFields(locked func(*field.Field) bool) []entitywire.Field {
	var visible func([]entitywire.Field) []entitywire.Field
	visible = func(declared []entitywire.Field) (kept []entitywire.Field) {
		for _, f := range declared {
			column := v.ColumnByID(f.ID)
			if !v.Sees(column) || column.OfModule() {
				continue
			}
			if !v.SeesAll(column.Levels...) {
				f.Hierarchy = nil
			}
			f.Computed, f.RequiredWhen, f.EditableWhen, f.Eligible, f.Series, f.ViewRoles, f.EditRoles = "", "", "", "", nil, nil, nil
			f.ReadOnly, f.Fields = f.ReadOnly || locked(column), visible(f.Fields)
			kept = append(kept, f)
		}
		return kept
	}
	return visible(v.Declared.Fields)
}
