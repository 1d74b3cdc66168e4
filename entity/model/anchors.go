package model

import (
	"slices"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// A module's record may stand for another, as a board's item does for a ticket. It then has one
// anchor set: a reference that never changes, and that no view has. Expressions know its record as
// "record", and answers as Target, so a record that the caller may not view tells nothing, not even its id.

// StandIn is a definition whose records may stand for those of another, with the anchor by which they do.
type StandIn struct {
	*Definition
	Anchor *field.Field
}

// AnchorOf returns the anchor that a record has set, or nil.
func (d *Definition) AnchorOf(row Row) *field.Field {
	for _, f := range d.Anchors {
		if !row[f.Slot].IsNull() {
			return f
		}
	}
	return nil
}

// AnchorTo returns the anchor for the records of a definition, or nil.
func (d *Definition) AnchorTo(target *Definition) *field.Field {
	if i := slices.IndexFunc(d.Anchors, func(f *field.Field) bool { return f.TargetID == target.ID }); i >= 0 {
		return d.Anchors[i]
	}
	return nil
}

// LatestSQL writes whether no later record stands for the same one as that with the alias.
func (s StandIn) LatestSQL(alias string) string {
	later := alias + "_l"
	return "NOT EXISTS (SELECT FROM " + s.Table + " " + later + " WHERE " + s.Anchor.SQL(later) + " = " + s.Anchor.SQL(alias) + " AND " + later + ".number > " + alias + ".number)"
}

// nameAnchors gives each anchor the key that follows from its target's id, and so outlasts a rename.
func (c *Catalog) nameAnchors(declared *entitywire.Definition, all []entitywire.Definition) {
	for i, f := range declared.Fields {
		if f.Key != field.AnchorPrefix {
			continue
		}
		if at := slices.IndexFunc(all, func(d entitywire.Definition) bool { return d.Key == f.Target }); at >= 0 {
			declared.Fields[i].Key += all[at].ID
		} else if known := c.byKey[f.Target]; known != nil {
			declared.Fields[i].Key += known.ID
		}
	}
}

// linkModule is the part of links for a module's definition.
func (c *compiler) linkModule() {
	for _, f := range c.Anchors {
		c.Target(f).StandIns = append(c.Target(f).StandIns, StandIn{c.Definition, f})
	}
	c.closed = c.own.Field(c.Family.Closed)
	c.roles = append(c.roles, c.Declared.Module.Roles...)
	for _, declared := range c.Declared.Module.Conditions {
		e, err := expr.Compile(declared.Check, c.conditionScope(declared))
		switch {
		case err != nil:
			c.refuse(declared.Member, "%s is not valid: %v.", declared.Member, err)
		case slices.ContainsFunc(e.Links, func(l *expr.Link) bool { return l.Target != nil && l.Many }):
			c.refuse(declared.Member, "Only a filter can read an inverse reference. Use a hook with sdk.Reads.")
		case declared.Lasting && slices.ContainsFunc(e.Links, func(l *expr.Link) bool { return l.Target != nil && !l.Anchor }):
			c.refuse(declared.Member, "An invariant reads only %s and record. What a reference or a count leads to could change behind its back.", c.Family.Name)
		default:
			c.noteRoles(declared.Member, e)
		}
		c.Conditions = append(c.Conditions, e)
	}
}

func (d *Definition) conditionScope(declared entitywire.Condition) expr.Scope {
	scope := d.scope(forAccess, nil)
	if declared.Target != "" {
		scope.Anchors = slices.DeleteFunc(scope.Anchors, func(c expr.Column) bool { return c.Link.Target != d.Catalog.byKey[declared.Target] })
	}
	return scope
}

// searchAnchors lets a search of the stand-ins look wherever one of their anchors' records does.
func (d *Definition) searchAnchors() {
	for _, f := range d.Anchors {
		for _, target := range d.Target(f).search {
			target.Via = append([]Hop{{d.own, f}}, target.Via...)
			d.search = append(d.search, target)
		}
	}
}

// anchorColumns returns what "record" stands for in an expression.
func (v *View) anchorColumns(call *op.Call) (columns []expr.Column) {
	for _, f := range v.Anchors {
		if c := v.column(call, f); c.Link != nil {
			c.Link.Anchor, columns = true, append(columns, c)
		}
	}
	return columns
}

// standInColumn finds a family's Group. Below it, the name of a definition leads to the latest record that
// stands for this one, unless that is archived. No row holds those, so it is only for filters.
func (v *View) standInColumn(call *op.Call, group string) (expr.Column, bool) {
	at := slices.IndexFunc(v.StandIns, func(s StandIn) bool { return s.Family.Group == group })
	if at < 0 {
		return expr.Column{}, false
	}
	return expr.Column{OnlyPath: true, Parts: func(name string) (expr.Column, bool) {
		other, problem := v.Catalog.Unlimited(v.StandIns[at].Family.Key(name), v.names)
		if problem != nil || other.AnchorTo(v.Definition) == nil || !other.Grants(call, entitywire.View) {
			return expr.Column{}, false
		}
		s := StandIn{other.Definition, other.AnchorTo(v.Definition)}
		from := func(owner, alias string, args *pg.Args) string {
			return s.Table + " " + alias + " WHERE " + s.Anchor.SQL(alias) + " = " + owner + ".id AND " + alias + ".archived_at IS NULL AND " +
				s.LatestSQL(alias) + " AND " + s.AllowsSQL(call, entitywire.View, alias, args)
		}
		return expr.Column{OnlyPath: true, Link: &expr.Link{Shape: v.knownTo(call, other.limitedTo(v.held).shape(call, nil)), Target: s.Definition, From: from}}, true
	}}, true
}

// Masked is the Target of a record whose anchor the caller may not view.
const Masked = `{"Masked":true}`

// AppendTarget adds the member Target to the record that dst ends with, if that has an anchor. target
// is the JSON of the anchor's record, or nil if the caller may not view it.
func (v *View) AppendTarget(dst []byte, row Row, target []byte) []byte {
	f := v.AnchorOf(row)
	if f == nil {
		return dst
	} else if target == nil || v.Linked(f) == nil {
		return Extend(dst, "Target", []byte(Masked))
	}
	dst = append(AppendName(Separate(dst[:len(dst)-1]), "Target"), `{"Entity":`...)
	dst = append(value.OfText(v.Linked(f).Key).AppendJSON(dst, 0), ',')
	return append(append(dst, target[1:]...), '}')
}

// BareTarget writes just the id of an anchor's record, for AppendTarget.
func (d *Definition) BareTarget(row Row) []byte {
	if f := d.AnchorOf(row); f != nil {
		return append(row[f.Slot].AppendJSON([]byte(`{"Id":`), 0), '}')
	}
	return nil
}

// AppendForCode is AppendRecord for a function that sees everything.
func (v *View) AppendForCode(dst []byte, row Row) []byte {
	return v.AppendTarget(v.AppendRecord(dst, row), row, v.BareTarget(row))
}
