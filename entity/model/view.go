package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ErrUnknownField reports a key that names no field.
var ErrUnknownField = fault.Malformed("field.unknown", "The definition has no such field.")

// View is a definition as one caller knows it: by today's keys, or by those of a build, and without
// the fields that are hidden from them. Whatever a caller names or is shown goes through a view.
type View struct {
	*Definition
	// Key is the definition's key in this view.
	Key   string
	names *op.Names
	// byKey has a table's fields as "lines.qty".
	byKey map[string]*field.Field
	// keys holds each column's own key by Index, and "" for one that the view does not have.
	keys []string
	// shown lists the values that a record is written with, and beside those of its module.
	shown, beside []shownValue
	// held lists, between spaces, the caller's roles that show fields. It is "" if nothing is hidden.
	held    string
	limited *limitedViews
}

type shownValue struct {
	key   string
	field *field.Field
}

func newView(d *Definition, key string, keyOf func(*field.Field) string) *View {
	v := &View{Definition: d, Key: key, byKey: map[string]*field.Field{}, keys: make([]string, len(d.Everything)), limited: &limitedViews{}}
	for _, f := range d.Everything {
		key := ""
		switch {
		case f.IsAnchor():
			continue
		case f.Type != "":
			key = keyOf(f)
		case f.Column != "" && f.Source == nil && f != d.ShapeOf(f).Owned():
			key = f.Key
		}
		if key == "" || f.Owner != nil && v.keys[f.Owner.Index] == "" {
			continue
		}
		v.keys[f.Index] = key
		if v.byKey[v.prefix(f.Owner)+key] = f; f.OfModule() {
			v.beside = append(v.beside, shownValue{key, f})
		} else if f.Owner == nil && f.Type != "" && f.Type != entitywire.InverseReference {
			v.shown = append(v.shown, shownValue{key, f})
		}
	}
	return v
}

func (v *View) prefix(table *field.Field) string {
	if table == nil {
		return ""
	}
	return v.keys[table.Index] + "."
}

// Through returns the view by a build's names, or by today's keys if names is nil. It returns nil
// if the build does not know the definition. A field that has changed its type is left out.
func (d *Definition) Through(names *op.Names) *View {
	if names == nil {
		return d.own
	}
	if v := d.lastNamed.Load(); v != nil && v.names == names {
		return v
	}
	for key, known := range names.Entities {
		if known.ID != d.ID {
			continue
		}
		keys := map[string]string{}
		for path, f := range known.Fields {
			keys[f.ID+" "+f.Form] = path[strings.IndexByte(path, '.')+1:]
		}
		v := newView(d, key, func(f *field.Field) string { return keys[f.ID+" "+f.Form()] })
		v.names = names
		d.lastNamed.Store(v)
		return v
	}
	return nil
}

// Linked returns the view of a field's Target for the same caller, or nil.
func (v *View) Linked(f *field.Field) *View { return v.Target(f).Through(v.names).limitedTo(v.held) }

// Find finds a field, a system column, or a table's field as in "lines.qty". It returns nil if there is none.
func (v *View) Find(path string) *field.Field { return v.byKey[path] }

// Field finds a declared field of the record itself. It returns nil if there is none.
func (v *View) Field(key string) *field.Field {
	if f := v.byKey[key]; f != nil && f.Type != "" && f.Owner == nil {
		return f
	}
	return nil
}

// Plain finds a single value in the record's own row: a column, or a part as in "total.Amount".
func (v *View) Plain(path string) *field.Field {
	key, part, hasPart := strings.Cut(path, ".")
	switch f := v.byKey[key]; {
	case f == nil || f.Column == "":
		return nil
	case hasPart:
		return f.Part(part)
	default:
		return f
	}
}

// KeyOf returns a column's key, or "" if the view does not have it.
func (v *View) KeyOf(f *field.Field) string { return v.keys[f.Index] }

// Unknown is the error for a key that the view does not have.
func (v *View) Unknown(key string) *fault.Error {
	return ErrUnknownField.Msgf("The %s %s has no field %s.", v.Family.Noun, v.Name(), fault.Quote(key))
}

// Only returns a view that shows just these fields, parts and fields of tables, and the slots that they need.
func (v *View) Only(paths []string) (*View, []int, *fault.Error) {
	only, slots := *v, []int(nil)
	only.shown, only.keys = nil, slices.Clone(v.keys)
	for _, path := range paths {
		f := cmp.Or(v.Find(path), v.Plain(path))
		switch first, _, _ := strings.Cut(path, "."); {
		case path == "DisplayName": // Like the system columns, it always comes.
			continue
		case v.Field(first) != nil && v.Field(first).TargetID != "" && (f == nil || f.Via != ""):
			return nil, nil, ErrUnknownField.Msgf("Select names the record's own fields. For those of %s, use Include.", first)
		case f == nil:
			return nil, nil, v.Unknown(path)
		case f.Owner != nil:
			f, path = f.Owner, first
			for _, cell := range f.Rows.Fields {
				if !slices.Contains(paths, path) && !slices.Contains(paths, v.prefix(f)+v.KeyOf(cell)) {
					only.keys[cell.Index] = ""
				}
			}
		}
		if isSystem := f.Type == "" && f.Source == nil; !isSystem && !f.OfModule() && !slices.Contains(only.shown, shownValue{path, f}) {
			only.shown, slots = append(only.shown, shownValue{path, f}), append(slots, f.Slot)
		}
	}
	for _, f := range slices.Concat(v.DisplayInputs(), v.moduleFields()) {
		for _, input := range append([]*field.Field{f}, f.Parts...) {
			slots = append(slots, input.Slot)
		}
	}
	return &only, slots, nil
}

// Past returns the view for an earlier state of a record. Its responsibilities have a timeline of their own.
func (v *View) Past() *View {
	past := *v
	past.shown = slices.DeleteFunc(slices.Clone(v.shown), func(s shownValue) bool { return s.field.IsResponsibility() })
	return &past
}

// Hop is one field on a path, with the view that has it.
type Hop struct {
	View  *View
	Field *field.Field
}

// Resolve follows a path such as "lines.product.name" through tables and references.
func (v *View) Resolve(path string) (hops []Hop, _ error) {
	at, table := v, (*field.Field)(nil)
	for name := range strings.SplitSeq(path, ".") {
		if at == nil || at.byKey[at.prefix(table)+name] == nil || len(hops) > expr.MaxHops {
			return nil, fmt.Errorf("there is no field %s in %s, or that path has over %d steps", fault.Quote(name), fault.Quote(path), expr.MaxHops+1)
		}
		f := at.byKey[at.prefix(table)+name]
		if hops, table = append(hops, Hop{at, f}), f; f.TargetID != "" {
			at, table = at.Linked(f), nil
		}
	}
	return hops, nil
}

// Scope returns what a filter sees. Paths reach only the records that the call may view or, if it
// is nil, every record. A statement's author may name more than the caller can, and what the caller
// may not view is then empty.
func (v *View) Scope(call *op.Call) expr.Scope {
	scope := expr.Scope{Name: v.Family.Name, Record: v.knownTo(call, v.shape(call, nil)), Anchors: v.anchorColumns(call), AnyAnchor: call != nil}
	for _, anchor := range scope.Anchors {
		anchor.Link.Shape = v.knownThrough(call, anchor.Link)
	}
	scope.Statement = func(name string) (string, expr.Scope, bool) {
		for _, s := range v.KnownStatements() {
			if s.Key == name {
				return s.Check, expr.Scope{Name: v.Family.Name, Record: v.own.shape(call, nil), Anchors: v.own.anchorColumns(call)}, true
			}
		}
		return "", expr.Scope{}, false
	}
	return scope
}

// RowScope is Scope for the rows of a table, which it calls row.
func (v *View) RowScope(call *op.Call, table *field.Field) expr.Scope {
	return expr.Scope{Name: "row", Record: v.knownTo(call, v.shape(call, table))}
}

// knownTo leaves out of a shape the fields of those definitions in which the call may view nothing.
func (v *View) knownTo(call *op.Call, shape expr.Shape) expr.Shape {
	if call == nil {
		return shape
	}
	return func(name string) (expr.Column, bool) {
		c, found := shape(name)
		if c.Link == nil {
			return c, found
		}
		c.Link.Shape = v.knownThrough(call, c.Link)
		return c, !c.Link.Many || mayEnter(call, c.Link)
	}
}

func mayEnter(call *op.Call, link *expr.Link) bool {
	target, leaves := link.Target.(*Definition)
	return call == nil || !leaves || target.Grants(call, entitywire.View)
}

func (v *View) knownThrough(call *op.Call, link *expr.Link) expr.Shape {
	if !mayEnter(call, link) {
		return func(string) (expr.Column, bool) { return expr.Column{}, false }
	}
	return v.knownTo(call, link.Shape)
}

func (v *View) shape(call *op.Call, table *field.Field) expr.Shape {
	return func(name string) (expr.Column, bool) {
		f := v.byKey[v.prefix(table)+name]
		switch {
		case name == "Tags" && table == nil && call != nil && v.Declared.Tags:
			return expr.Column{Tags: resource.Tags(v.ID)}, true
		case f == nil && table == nil && tallies[name] != nil && !v.InModule():
			return v.tallyColumn(call, tallies[name]), true
		case f == nil && table == nil && call != nil:
			return v.standInColumn(call, name)
		case f == nil || strings.Contains(name, "."):
			return expr.Column{}, false
		}
		return v.column(call, f), true
	}
}

func (v *View) column(call *op.Call, f *field.Field) expr.Column {
	c := expr.Column{Kind: f.Kind, Slot: f.Slot, Read: f.Extract, SQL: f.SQL, Literal: f.Literal, Choices: f.Type == entitywire.MultiSelect, Field: f}
	if f.Source != nil && f.Key == field.AmountPart {
		c.Unit = f.Source.Part(field.CurrencyPart).SQL
	}
	if f.IsResponsibility() {
		c.Responsibility = v.Responsibility(f)
	}
	if len(f.Parts) > 0 {
		c.Parts = func(name string) (expr.Column, bool) {
			if part := f.Part(name); part != nil {
				return v.column(call, part), true
			}
			return expr.Column{}, false
		}
	}
	from := func(owner, alias string, args *pg.Args) string { return v.From(call, f, owner, alias, args) }
	if f.Rows != nil {
		c.Link = &expr.Link{Shape: v.shape(call, f), Many: true, From: from}
	} else if f.TargetID != "" && v.Linked(f) != nil {
		c.Link = &expr.Link{Shape: v.Linked(f).shape(call, nil), Many: f.Via != "", Target: v.Target(f), From: from}
	}
	return c
}

// From writes "table alias WHERE condition" for the rows to which a table, a reference or an
// inverse reference leads from the alias owner, as far as the call, if not nil, may view them.
func (d *Definition) From(call *op.Call, f *field.Field, owner, alias string, args *pg.Args) string {
	source, here, there := d.Link(call, f, owner, alias, args)
	return source + " AND " + there + " = " + here
}

// Link writes From in parts: "table alias WHERE condition" for the rows of every owner, and the two
// columns that join an owner to its rows.
func (d *Definition) Link(call *op.Call, f *field.Field, owner, alias string, args *pg.Args) (from, here, there string) {
	if f.Rows != nil {
		return f.Rows.Table + " " + alias + " WHERE TRUE", owner + ".id", alias + ".owner_id"
	}
	target := d.Target(f)
	if f.Back != nil {
		from, here, there = target.Table+" "+alias+" WHERE "+alias+".archived_at IS NULL", owner+".id", f.Back.SQL(alias)
	} else {
		from, here, there = target.Table+" "+alias+" WHERE TRUE", f.SQL(owner), alias+".id"
	}
	if call != nil {
		from += " AND " + target.AllowsSQL(call, entitywire.View, alias, args)
	}
	return from, here, there
}
