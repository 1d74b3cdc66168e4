package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// Family is the definitions of one module, such as those behind boards. Their records pass the same
// pipeline as any, but only the module's own routes reach them.
type Family struct {
	// Noun names one of its definitions. With a colon, it starts their keys.
	Noun string
	// Kind is that of its records as resources. Category starts the keys of their operations and events.
	Kind, Category string
	// Name is what expressions call a record. Group leads a filter from an anchor to the records that stand for it.
	Name, Group string
	// Saves lists what its records' history can hold. Verbs gives the one for an action that has another name here.
	Saves []entitywire.SaveKind
	Verbs map[entitywire.Action]entitywire.SaveKind
	// Closed is the key of a field. While that has a value, only the module changes the record, its tags or its assignments.
	Closed string
}

// Records is the family of the definitions that belong to no module.
var Records = &Family{
	Noun: "definition", Kind: eventwire.EntityInstance, Category: entitywire.RecordCategory, Name: "record",
	Saves: []entitywire.SaveKind{entitywire.SaveCreate, entitywire.SaveUpdate, entitywire.SaveArchive, entitywire.SaveRestore, entitywire.SaveDelete},
}

// families is written only while packages initialise.
var families = []*Family{Records}

// DeclareFamily makes a family known.
func DeclareFamily(f Family) *Family { families = append(families, &f); return &f }

// Families lists them all, Records first.
func Families() []*Family { return families }

// FamilyOf returns the family that a definition's key names.
func FamilyOf(key string) *Family {
	for _, f := range families[1:] {
		if strings.HasPrefix(key, f.Key("")) {
			return f
		}
	}
	return Records
}

// Key returns the key in the catalog of a definition that callers know by a name.
func (f *Family) Key(name string) string {
	if f == Records {
		return name
	}
	return f.Noun + ":" + name
}

// NameOf undoes Key.
func (f *Family) NameOf(key string) string { return strings.TrimPrefix(key, f.Key("")) }

// Operation returns the key of an operation or an event, as in "record.Update".
func (f *Family) Operation(verb entitywire.SaveKind) string {
	return f.Category + "." + string(cmp.Or(f.Verbs[entitywire.Action(verb)], verb))
}

// Verb undoes Operation.
func (f *Family) Verb(operation string) entitywire.SaveKind {
	return entitywire.SaveKind(strings.TrimPrefix(operation, f.Category+"."))
}

// Operations lists those that an invariant can guard.
func (f *Family) Operations() (all []string) {
	if f == Records {
		return entitywire.RecordOperations()
	}
	for _, verb := range slices.Concat(f.Saves, []entitywire.SaveKind{"Assign", "Comment", "Attach", "Detach", "Tag"}) {
		all = append(all, f.Operation(verb))
	}
	return all
}

// InModule reports whether the definition belongs to a module.
func (d *Definition) InModule() bool { return d.Family != Records }

// Title names the definition in a message, as in "board support".
func (d *Definition) Title() string { return d.Family.Noun + " " + d.Family.NameOf(d.Key) }

// Name returns the key by which the view's caller names the definition within its family.
func (v *View) Name() string { return v.Family.NameOf(v.Key) }

// Resource names one of the records.
func (v *View) Resource(id uuid.UUID) *eventwire.Resource {
	return &eventwire.Resource{Kind: v.Family.Kind, Context: v.Name(), ID: id}
}

// IsClosed reports whether the record's module has closed it.
func (d *Definition) IsClosed(row Row) bool { return d.closed != nil && !row[d.closed.Slot].IsNull() }

// Of lists the definitions of a family, by key.
func (c *Catalog) Of(f *Family) []*Definition {
	return slices.DeleteFunc(c.All(), func(d *Definition) bool { return d.Family != f })
}

// moduleFields lists those that the module gave the definition.
func (d *Definition) moduleFields() []*field.Field {
	return slices.DeleteFunc(slices.Clone(d.Fields), func(f *field.Field) bool { return !f.OfModule() })
}
