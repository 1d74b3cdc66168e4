package model

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"encoding/json/v2"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/settings"
)

// The errors of changing the catalog.
var (
	ErrDuplicate   = fault.Conflict("definitions.duplicate", "Another definition has this key or Id.")
	ErrUnsupported = fault.Refused("definitions.change.unsupported", "Stored values cannot follow this change.")
)

// Revision is a change to the catalog.
type Revision struct {
	// Put adds definitions, or replaces those with their ids or else their keys. Revise fills in the ids.
	Put []entitywire.Definition
	// Remove reports whether a definition that is not in Put is to go.
	Remove func(*Definition) bool
	// Literal keeps Put from following renames, as files must say what the host will hold.
	Literal    bool
	Settings   *settings.Settings
	RoleExists func(string) bool
}

// Change takes a definition from one state to the next. Old is nil if it is new, and New if it is removed.
type Change struct {
	Old, New *Definition
	// Was is the declaration of Old in the new keys, so that a rename alone shows as no change of logic.
	Was entitywire.Definition
}

// WasComputed returns the expression that computed a field before, in the new keys.
func (c Change) WasComputed(f *field.Field) (source string) {
	eachDeclared(&c.Was, func(was, _ *entitywire.Field) {
		if was.ID == f.ID {
			source = was.Computed
		}
	})
	return source
}

// Removed lists the fields that a change to a definition that stays removes. A table stands for its own.
func (c Change) Removed() []*field.Field {
	return slices.DeleteFunc(c.Old.AllFields(), func(f *field.Field) bool {
		return c.New.ColumnByID(f.ID) != nil || f.Owner != nil && c.New.ColumnByID(f.Owner.ID) == nil
	})
}

// AltersColumns reports whether the definition is new, or has a column that its table does not have in that form yet.
func (c Change) AltersColumns() bool {
	return c.Old == nil || slices.ContainsFunc(c.New.AllFields(), func(f *field.Field) bool {
		old := c.Old.ColumnByID(f.ID)
		return old == nil || old.Form() != f.Form() || f.Computed != c.WasComputed(f)
	})
}

// Revise returns the next catalog and what differs in it. Mistakes come by their place in Put,
// and at len(Put) those that the revision causes in other definitions.
func (c *Catalog) Revise(r Revision) (*Catalog, []Change, map[int]*fault.Error) {
	declarations, mistakes := r.Put, map[int]*fault.Error{}
	for i := range declarations {
		if problem := c.identify(&declarations[i], declarations); problem != nil {
			mistakes[i] = problem
		}
	}
	if len(mistakes) > 0 {
		return nil, nil, mistakes
	}
	declarations = slices.Clone(declarations)
	var changes []Change
	for _, d := range c.All() {
		if slices.ContainsFunc(r.Put, func(put entitywire.Definition) bool { return put.ID == d.ID }) {
			continue
		}
		if r.Remove != nil && r.Remove(d) {
			changes = append(changes, Change{Old: d})
		} else {
			declarations = append(declarations, d.Declared)
		}
	}
	renames := c.renamesIn(r.Put)
	for i := range declarations {
		if old := c.byID[declarations[i].ID]; old != nil && len(renames) > 0 && (i >= len(r.Put) || !r.Literal) {
			declarations[i] = old.follow(declarations[i], renames)
		}
	}

	next, mistakes := Compile(declarations, r.Settings, c.Removed, r.RoleExists)
	if next == nil {
		return nil, nil, gatherOthers(mistakes, declarations, len(r.Put))
	}
	for i, declared := range declarations {
		change := Change{Old: c.byID[declared.ID], New: next.byID[declared.ID]}
		if change.Old != nil && bytes.Equal(change.New.Document(), change.Old.Document()) {
			continue
		}
		if problem := change.check(); problem != nil {
			return nil, nil, gatherOthers(map[int]*fault.Error{i: problem}, declarations, len(r.Put))
		}
		if change.Old != nil {
			change.Was = change.Old.follow(change.Old.Declared, renames)
		}
		version, _ := strconv.Atoi(declared.RowVersion)
		change.New.Declared.RowVersion, changes = strconv.Itoa(version+1), append(changes, change)
	}
	return next, changes, nil
}

func gatherOthers(mistakes map[int]*fault.Error, declarations []entitywire.Definition, put int) map[int]*fault.Error {
	var others fault.List
	for i := put; i < len(declarations); i++ {
		if family := FamilyOf(declarations[i].Key); mistakes[i] != nil {
			for _, p := range mistakes[i].Problems {
				others.Add(fault.Custom(mistakes[i].Status, p.Code, "This would break the "+family.Noun+" "+family.NameOf(declarations[i].Key)+": "+p.Message))
			}
		}
		delete(mistakes, i)
	}
	if others.Fault() != nil {
		mistakes[put] = others.Fault()
	}
	return mistakes
}

// Document returns the declaration as it is stored.
func (d *Definition) Document() []byte {
	document, _ := json.Marshal(d.Declared) // It was read from JSON, so it can be written.
	return document
}

// identify gives a declaration and its fields their ids. What has no id that this host knows is
// the thing that has its key, unless another declaration claims that one by id, or else new.
func (c *Catalog) identify(declared *entitywire.Definition, all []entitywire.Definition) *fault.Error {
	claimed := func(id string) bool {
		return slices.ContainsFunc(all, func(d entitywire.Definition) bool { return d.ID == id })
	}
	if same := c.byKey[declared.Key]; c.byID[declared.ID] == nil && c.Restorable(declared.ID, "") == nil {
		if same != nil && !claimed(same.ID) {
			declared.ID = same.ID
		} else if declared.ID == "" || c.removed(declared.ID, "") != nil {
			declared.ID = newID(declared.Key, func(id string) bool { return c.byID[id] != nil || c.removed(id, "") != nil || claimed(id) })
		}
	}
	old, sent := c.byID[declared.ID], declared.RowVersion
	if declared.RowVersion = "0"; old != nil {
		declared.RowVersion = old.Declared.RowVersion
		if problem := op.CheckRowVersion(cmp.Or(sent, declared.RowVersion), declared.RowVersion); problem != nil {
			return problem
		}
	}

	c.nameAnchors(declared, all)
	used, count := map[string]bool{}, 0
	eachDeclared(declared, func(f, _ *entitywire.Field) { used[f.ID], count = true, count+1 })
	if count > MaxFields {
		return nil // Compiling refuses it.
	}
	exists := func(id string) bool { return old != nil && old.ColumnByID(id) != nil }
	kept := c.keptFields(declared.ID)
	taken := func(id string) bool {
		_, isKept := kept[id]
		return used[id] || exists(id) || isKept || c.removed(declared.ID, id) != nil
	}
	eachDeclared(declared, func(f, table *entitywire.Field) {
		if exists(f.ID) || f.ID != "" && c.Restorable(declared.ID, f.ID) != nil {
			return
		}
		path, tableID := f.Key, ""
		if table != nil {
			path, tableID = table.Key+"."+f.Key, table.ID
		}
		if same := old.fieldAt(tableID, f.Key); same != nil && !used[same.ID] {
			f.ID = same.ID
		} else if f.ID == "" || c.removed(declared.ID, f.ID) != nil {
			f.ID = newID(path, taken)
		}
		used[f.ID] = true
	})
	return nil
}

func (d *Definition) fieldAt(tableID, key string) *field.Field {
	if d == nil {
		return nil
	}
	for _, f := range d.AllFields() {
		if f.Key == key && TableID(f) == tableID {
			return f
		}
	}
	return nil
}

// TableID returns the id of the table whose rows have the field, or "".
func TableID(f *field.Field) string {
	if f.Owner == nil {
		return ""
	}
	return f.Owner.ID
}

// eachDeclared visits the fields of a declaration, each table before its own.
func eachDeclared(declared *entitywire.Definition, visit func(f, table *entitywire.Field)) {
	for i := range declared.Fields {
		f := &declared.Fields[i]
		visit(f, nil)
		for j := range f.Fields {
			visit(&f.Fields[j], f)
		}
	}
}

// newID follows from the key, so that the same files give the same ids on every installation. It
// is short because history repeats it with every value.
func newID(key string, taken func(string) bool) string {
	for n := 0; ; n++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", key, n))
		if id := strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5])); !taken(id) {
			return id
		}
	}
}

// check refuses what no conversion of values can follow.
func (c Change) check() *fault.Error {
	if c.Old != nil && c.Old.Family != c.New.Family {
		return ErrDuplicate.Msgf("The %s has this Id.", c.Old.Title()).At("Id")
	}
	var problems fault.List
	kept := c.New.Catalog.keptFields(c.New.ID)
	for _, f := range c.New.AllFields() {
		refuse := func(member, why string) {
			problems.Add(ErrUnsupported.Msgf("The field %s %s.", f.Key, why).At(c.New.Member(f) + member))
		}
		var old *field.Field
		if c.Old != nil {
			old = c.Old.ColumnByID(f.ID)
		}
		switch removed, isRestored := kept[f.ID]; {
		case old != nil && TableID(old) != TableID(f), isRestored && removed.tableID != TableID(f):
			refuse(".Id", "cannot move into or out of a table")
		case old != nil && old.Type != f.Type && (old.Column == "" || f.Column == "" || old.Type == entitywire.File || f.Type == entitywire.File):
			refuse(".Type", "cannot change its type to or from Table, Responsibility, File or InverseReference")
		case c.uncovers(old, removed, f):
			refuse(".ViewRoles", "was computed from a hidden field, so its values and their history would tell of that one. Give it the same ViewRoles; a later change may take them off")
		case isRestored && !removed.fits(f):
			refuse(".Type", "was removed, and must be restored with the type and the limits that it had. Change them afterwards")
		case isRestored && f.Computed != "" && (removed.with == f.ID || removed.Computed != f.Computed):
			refuse(".Computed", "was removed, so its kept values may be out of date. Leave out its Id to have it computed anew, or Computed to get them back")
		}
	}
	for _, id := range slices.Sorted(maps.Keys(kept)) {
		removed := kept[id]
		if returns := removed.with == "" && c.Old == nil || removed.with != "" && c.New.ColumnByID(removed.with) != nil; returns && c.New.ColumnByID(id) == nil {
			problems.Add(ErrUnsupported.Msgf("What was removed must be restored whole, and the field %s with the Id %s is missing. Remove it afterwards.", removed.Key, id).At("Fields"))
		}
	}
	return problems.Fault()
}
