package model

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// maxLimitedViews is how many combinations of roles a view remembers its limited forms for.
const maxLimitedViews = 1024

// ErrHiddenValue stands for a refusal that would tell of a field which the caller may not see.
var ErrHiddenValue = fault.Refused("field.hidden", "With these values, a field that you may not see is missing or not valid.")

// fieldRoles notes the roles that fields name.
func (c *compiler) fieldRoles() {
	for _, f := range c.AllFields() {
		for _, role := range f.ViewRoles {
			c.roles, c.Catalog.viewRoles[role] = append(c.roles, [2]string{c.Member(f) + ".ViewRoles", role}), true
		}
		for _, role := range f.EditRoles {
			c.roles = append(c.roles, [2]string{c.Member(f) + ".EditRoles", role})
		}
	}
}

// guard gives each field its Guards, once every definition is compiled.
func (c *Catalog) guard() {
	inputs, done := map[*field.Field][]*field.Field{}, map[*field.Field]bool{}
	for _, d := range c.byID {
		for _, f := range d.AllFields() {
			inputs[f] = d.computedFrom(f)
		}
	}
	var guard func(f *field.Field)
	guard = func(f *field.Field) {
		if done[f] {
			return
		} else if done[f] = true; len(f.ViewRoles) > 0 {
			f.Guards = [][]string{f.ViewRoles}
		}
		for _, shown := range append([]*field.Field{f.Owner, f.Source, f.Back}, inputs[f]...) {
			if shown != nil {
				guard(shown)
				f.Guards = append(f.Guards, shown.Guards...)
			}
		}
		slices.SortFunc(f.Guards, slices.Compare)
		f.Guards = slices.CompactFunc(f.Guards, slices.Equal)
	}
	for _, d := range c.byID {
		for _, f := range d.Everything {
			guard(f)
			for _, part := range f.Parts {
				guard(part)
			}
		}
	}
}

// computedFrom lists the fields that a field's Computed reads, with the whole for a part.
func (d *Definition) computedFrom(f *field.Field) (inputs []*field.Field) {
	for _, effect := range d.ShapeOf(f).Effects {
		if effect.Field == f && effect.Computed {
			for _, read := range effect.Value.Fields {
				input, _ := read.(*field.Field)
				inputs = append(inputs, cmp.Or(input.Source, input))
			}
		}
	}
	return inputs
}

// uncovers reports whether a field was computed from a hidden one, and would now be seen by more than
// that one is. Its stored values, or those in its history, would tell of the other's. old is nil for a
// field that is new or restored, and kept is zero unless it is restored.
func (c Change) uncovers(old *field.Field, kept keptField, f *field.Field) bool {
	if old == nil {
		return kept.Computed != "" && f.Computed == "" && len(kept.ViewRoles) > 0 && !isOnlyFor(f, kept.ViewRoles)
	}
	return slices.ContainsFunc(c.Old.computedFrom(old), func(input *field.Field) bool {
		return slices.ContainsFunc(cmp.Or(c.New.ColumnByID(input.ID), input).Guards, func(roles []string) bool { return !isOnlyFor(f, roles) })
	})
}

// isOnlyFor reports whether all who see a field are administrators or have one of the roles.
func isOnlyFor(f *field.Field, roles []string) bool {
	others := func(role string) bool {
		return role != principalwire.Owner && role != principalwire.Admin && !slices.Contains(roles, role)
	}
	return slices.Contains(roles, principalwire.Everyone) || !f.VisibleTo(others)
}

// Standalone returns the declaration to keep of a removed field. It is restored without its Computed,
// so it takes over the ViewRoles of its inputs: those that they all have, or else admin.
func Standalone(f *field.Field) entitywire.Field {
	declared := f.Field
	if f.Computed == "" || f.Guards == nil {
		return declared
	}
	declared.ViewRoles = slices.DeleteFunc(slices.Concat(f.Guards...), func(role string) bool {
		return !f.VisibleTo(func(held string) bool { return held == role || held == principalwire.Everyone })
	})
	if slices.Sort(declared.ViewRoles); len(declared.ViewRoles) == 0 {
		declared.ViewRoles = []string{principalwire.Admin}
	}
	declared.ViewRoles = slices.Compact(declared.ViewRoles)
	return declared
}

// For returns the view without the fields that are hidden from a caller.
func (v *View) For(caller *op.Caller) *View {
	if len(v.Catalog.viewRoles) == 0 || op.Administrators.Allows(caller) {
		return v
	}
	var held strings.Builder
	held.WriteString(" ")
	for _, role := range caller.Roles {
		if v.Catalog.viewRoles[role] {
			held.WriteString(role + " ")
		}
	}
	return v.limitedTo(held.String())
}

// limitedViews holds the limited forms of one view.
type limitedViews struct {
	byRoles sync.Map
	count   atomic.Int32
}

// limitedTo takes a View's held. It passes on nil, and with "" any view.
func (v *View) limitedTo(held string) *View {
	if v == nil || held == "" {
		return v
	}
	if known, ok := v.limited.byRoles.Load(held); ok {
		limited, _ := known.(*View)
		return limited
	}
	seer := &View{held: held}
	limited := newView(v.Definition, v.Key, func(f *field.Field) string {
		if !seer.Sees(f) {
			return ""
		}
		return v.KeyOf(f)
	})
	if limited.names, limited.held = v.names, held; v.limited.count.Load() < maxLimitedViews {
		v.limited.count.Add(1)
		v.limited.byRoles.Store(held, limited)
	}
	return limited
}

// Sees reports whether the view's caller may see a field, of any definition.
func (v *View) Sees(f *field.Field) bool {
	return v.held == "" || f.VisibleTo(func(role string) bool { return strings.Contains(v.held, " "+role+" ") })
}

// SeesAll is Sees for several fields.
func (v *View) SeesAll(fields ...*field.Field) bool {
	return !slices.ContainsFunc(fields, func(f *field.Field) bool { return !v.Sees(f) })
}

// Today returns the same caller's view by today's keys.
func (v *View) Today() *View { return v.own.limitedTo(v.held) }

// KnownStatements lists the named statements that read nothing which is hidden from the caller.
func (v *View) KnownStatements() (known []entitywire.NamedStatement) {
	for i, s := range v.Declared.Statements {
		if v.held == "" || v.SeesAll(v.statementInputs[i]...) {
			known = append(known, s)
		}
	}
	return known
}

// IsSearchable reports whether the definition has search targets, for anyone.
func (d *Definition) IsSearchable() bool { return len(d.search) > 0 }

// SearchTargets lists those that the caller may see, with all that leads to them.
func (v *View) SearchTargets() []SearchTarget {
	return slices.DeleteFunc(slices.Clone(v.search), func(t SearchTarget) bool {
		return !v.Sees(t.field) || slices.ContainsFunc(t.Via, func(hop Hop) bool { return !v.Sees(hop.Field) })
	})
}

// Tree returns the Parent, or nil if there is none that the caller may see.
func (v *View) Tree() *field.Field {
	if v.Parent == nil || !v.Sees(v.Parent) {
		return nil
	}
	return v.Parent
}

// Locate puts a refusal at its path. Of a hidden field, only a rule's own words are passed on.
func (v *View) Locate(p Path, problem *fault.Error) *fault.Error {
	f := cmp.Or(p.Cell, p.Field)
	if f == nil || v.Sees(f) {
		if v.mayNameHiddenCell(f, problem.Problems[0]) {
			problem = field.ErrRows.New()
		}
		return problem.At(v.PathName(p))
	}
	if code := problem.Problems[0].Code; !slices.ContainsFunc(v.Rules, func(r Rule) bool { return r.Code == code }) {
		problem = ErrHiddenValue.New()
	}
	return problem.At(v.KeyOf(p.Field))
}

// mayNameHiddenCell reports whether a refusal of a table may be for two rows that share a hidden value.
func (v *View) mayNameHiddenCell(f *field.Field, p wire.Problem) bool {
	return p.Code == field.ErrRows.Name && f != nil && f.Rows != nil &&
		slices.ContainsFunc(f.Rows.Fields, func(cell *field.Field) bool { return cell.Unique && !v.Sees(cell) })
}

// pathStep matches a key at the start of a path such as "lines[2].cost.Amount", and its row if it has one.
var pathStep = regexp.MustCompile(`^([a-z][a-z0-9_]*)(\[\d*\])?`)

// Translate rewrites the path of a refusal from the keys of another view. The path ends before a field
// that this view lacks, and whole is then false. What names no field stays as it is.
func (v *View) Translate(from *View, path string) (translated string, whole bool) {
	for table := (*field.Field)(nil); ; {
		step := pathStep.FindStringSubmatch(strings.TrimPrefix(path, "."))
		if step == nil || from.Find(from.prefix(table)+step[1]) == nil {
			return translated + path, true
		}
		f := from.Find(from.prefix(table) + step[1])
		if v.KeyOf(f) == "" {
			return translated, false
		}
		before, after, _ := strings.Cut(path, step[0])
		translated, path, table = translated+before+v.KeyOf(f)+step[2], after, f
	}
}

// Retell returns a stored refusal as the caller may be told it now. A field may have been hidden since.
func (v *View) Retell(p wire.Problem) wire.Problem {
	switch at, whole := v.Translate(v.Through(v.names), p.Field); {
	case !whole && p.Code != ErrUnknownField.Name:
		return ErrHiddenValue.New().At(at).Problems[0]
	case v.mayNameHiddenCell(v.Field(at), p):
		return field.ErrRows.New().At(at).Problems[0]
	}
	return p
}

// MayEdit reports whether the caller's roles let them write a field.
func MayEdit(caller *op.Caller, f *field.Field) bool {
	return op.Administrators.Allows(caller) || f.VisibleTo(caller.Has) && (len(f.EditRoles) == 0 || slices.ContainsFunc(f.EditRoles, caller.Has))
}
