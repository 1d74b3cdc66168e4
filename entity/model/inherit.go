package model

import (
	"cmp"
	"slices"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// maxInherited bounds the statements that one check of access may come to, through Inherit.
const maxInherited = 2000

// needed returns what the caller must have on the referenced record.
func (s *statement) needed(action entitywire.Action) entitywire.Action {
	if action == entitywire.Create {
		action = entitywire.Update
	}
	return cmp.Or(s.As, action)
}

// climbs reports whether a statement passes an action down the definition's own tree, to any depth.
func (d *Definition) climbs(s *statement, action entitywire.Action) bool {
	return s.inherit != nil && s.inherit == d.Parent && s.needed(action) == action
}

// InheritsInTree reports whether access to a record may depend on any of its ancestors.
func (d *Definition) InheritsInTree() bool {
	return slices.ContainsFunc(d.statements, func(s statement) bool { return s.inherit != nil && s.inherit == d.Parent })
}

// above returns the record that a reference points to, or nil.
func (d *Definition) above(reference *field.Field, row Row, follow Follow) Row {
	if row[reference.Slot].IsNull() {
		return nil
	}
	return follow(d.Target(reference), row[reference.Slot])
}

func (d *Definition) inherits(call *op.Call, s *statement, action entitywire.Action, row Row, follow Follow) bool {
	parent := d.above(s.inherit, row, follow)
	return parent != nil && d.Target(s.inherit).Permits(call, s.needed(action), parent, follow)
}

func (d *Definition) inheritsSQL(call *op.Call, s *statement, action entitywire.Action, alias string, args *pg.Args) string {
	parent := alias + "_p"
	from := d.From(call, s.inherit, alias, parent, args)
	if needed := s.needed(action); needed != entitywire.View {
		from += " AND " + d.Target(s.inherit).AllowsSQL(call, needed, parent, args)
	}
	return "EXISTS (SELECT FROM " + from + ")"
}

// belowAllowedSQL tests whether the caller has the action on the parent. It walks down from the
// records that they have it on directly, once for the whole query.
func (d *Definition) belowAllowedSQL(call *op.Call, action entitywire.Action, direct, climbing conditionSQL, alias string, args *pg.Args) string {
	node, walk, visible := alias+"_n", alias+"_w", "TRUE"
	if action != entitywire.View {
		visible = d.AllowsSQL(call, entitywire.View, node, args)
	}
	nodes := "SELECT " + node + ".id FROM " + d.Table + " " + node
	return d.Parent.SQL(alias) + " = ANY(WITH RECURSIVE " + walk + " AS (" + nodes + " WHERE " + direct(node, args) + " AND " + visible +
		" UNION " + nodes + " JOIN " + walk + " ON " + d.Parent.SQL(node) + " = " + walk + ".id WHERE " + climbing(node, args) + " AND " + visible +
		") SELECT id FROM " + walk + ")"
}

// checkInheritance refuses access that is inherited in a circle, or over too many steps.
func (c *compiler) checkInheritance() {
	for _, action := range entitywire.View.Enum() {
		budget := maxInherited
		if !c.settles(action, expr.MaxHops, &budget) {
			c.refuse("Access", "%s is inherited in a circle, over more than %d references, or through more than %d statements. "+
				"Only a definition's Parent can pass an action down to any depth.", action, expr.MaxHops, maxInherited)
			return
		}
	}
}

func (d *Definition) settles(action entitywire.Action, hops int, budget *int) bool {
	for i := range d.statements {
		s := &d.statements[i]
		if !slices.Contains(s.Allow, action) {
			continue
		}
		if *budget--; *budget < 0 {
			return false
		} else if s.inherit == nil {
			continue
		}
		for _, needed := range slices.Compact([]entitywire.Action{s.needed(action), entitywire.View}) {
			if isOwnStep := d.climbs(s, action) && needed == action; !isOwnStep && (hops == 0 || !d.Target(s.inherit).settles(needed, hops-1, budget)) {
				return false
			}
		}
	}
	return true
}
