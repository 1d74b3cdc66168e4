package model

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ErrNoRecord reports a record that is absent or not visible. The two must look the same.
var ErrNoRecord = fault.NotFound("instances.notFound", "There is no such record, or you may not see it.")

type statement struct {
	entitywire.Statement
	// where is nil if the statement covers every record, and inherit unless it names a reference.
	where   *expr.Expression
	inherit *field.Field
}

func (s *statement) grants(call *op.Call, action entitywire.Action) bool {
	return slices.Contains(s.Allow, action) && call.Caller.Has(s.Role)
}

func (c *compiler) access() {
	for i, declared := range c.Declared.Access {
		path := fmt.Sprintf("Access[%d].", i)
		if len(declared.Allow) == 0 {
			c.refuse(path+"Allow", "A statement must allow something.")
		}
		for _, action := range declared.Allow {
			if !slices.Contains(action.Enum(), action) {
				c.refuse(path+"Allow", "%s is no action. The actions are %s.", fault.Quote(string(action)), fault.Choices(action.Enum()))
			}
		}
		s, anchors := statement{declared, c.optional(path+"Where", declared.Where, forAccess, nil), nil}, []*field.Field(nil)
		if declared.Inherit == expr.AnchorName && c.Anchors != nil {
			s.inherit, anchors = c.Anchors[0], c.Anchors[1:]
		} else {
			s.inherit = c.ownField(path+"Inherit", declared.Inherit)
		}
		if s.inherit != nil && s.inherit.Type != entitywire.Reference {
			c.refuse(path+"Inherit", "Inherit must name a Reference.")
		}
		if s.As != "" && (s.Inherit == "" || s.As == entitywire.Create || !slices.Contains(s.As.Enum(), s.As)) {
			c.refuse(path+"As", "As goes with Inherit, and names an action other than Create.")
		}
		c.roles, c.statements = append(c.roles, [2]string{path + "Role", declared.Role}), append(c.statements, s)
		for _, s.inherit = range anchors {
			c.statements = append(c.statements, s)
		}
		c.Catalog.AccessFollows = c.Catalog.AccessFollows || s.inherit != nil || s.where != nil && leavesRecord(s.where)
	}
}

// selectForAccess runs once every definition is compiled, as a condition may read the fields of another.
func (c *Catalog) selectForAccess() {
	read := map[any]bool{}
	for _, d := range c.byID {
		for _, s := range d.statements {
			if read[s.inherit] = true; s.where != nil {
				for _, f := range s.where.Fields {
					read[f] = true
				}
			}
		}
	}
	for _, d := range c.byID {
		d.decideView, d.topicSources = d.viewInputs(), d.findTopicSources()
		d.ForAccess = d.Select(func(slot int) bool {
			f := d.Columns[slot]
			return slot == SlotID || slot == SlotArchivedAt || f == d.closed || read[f] || f.Source != nil && read[f.Source]
		})
	}
}

// AccessDigest changes whenever who may do what to the records might have.
func (d *Definition) AccessDigest() string {
	rights := fmt.Append(nil, d.Declared.Access, d.Declared.Statements)
	for _, f := range d.Everything {
		if f.Guards != nil {
			rights = fmt.Append(rights, f.ID, f.Guards)
		}
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(rights))
}

// NamesRole reports whether the definition relies on the role.
func (d *Definition) NamesRole(role string) bool {
	return slices.ContainsFunc(d.roles, func(named [2]string) bool { return named[1] == role })
}

// Grants reports whether the caller may take the action on any record at all.
func (d *Definition) Grants(call *op.Call, action entitywire.Action) bool {
	return op.Administrators.Allows(call.Caller) || slices.ContainsFunc(d.statements, func(s statement) bool {
		if !s.grants(call, action) || d.climbs(&s, action) {
			return false
		}
		return s.inherit == nil || d.Target(s.inherit).Grants(call, s.needed(action)) && d.Target(s.inherit).Grants(call, entitywire.View)
	})
}

// AllowsAll reports whether the caller may take the action on every record.
func (d *Definition) AllowsAll(call *op.Call, action entitywire.Action) bool {
	return op.Administrators.Allows(call.Caller) ||
		slices.ContainsFunc(d.statements, func(s statement) bool { return s.grants(call, action) && s.where == nil && s.inherit == nil })
}

// Allows reports whether a statement gives the caller the action on this record. follow is
// needed if the catalog's AccessFollows.
func (d *Definition) Allows(call *op.Call, action entitywire.Action, row Row, follow Follow) bool {
	call.ReliesOn(d.ID)
	return op.Administrators.Allows(call.Caller) || d.levelOf(call, action, row, follow) >= 0
}

// levelOf returns how far up the tree the record is from which the caller has the action: 0 for
// this one, and -1 if there is none. It takes time in proportion to the depth.
func (d *Definition) levelOf(call *op.Call, action entitywire.Action, row Row, follow Follow) int {
	var passed value.Value
	for level, visibleTo := 0, 0; ; level++ {
		climbs := false
		for i := range d.statements {
			switch s := &d.statements[i]; {
			case !s.grants(call, action) || !d.meets(call, s, row, follow):
			case d.climbs(s, action):
				climbs = true
			case s.inherit == nil || d.inherits(call, s, action, row, follow):
				return level
			}
		}
		if !climbs {
			return -1
		} else if level&(level-1) == 0 { // A save could make a cycle, which is refused only later. This is Brent's test for one.
			passed = row[SlotID]
		}
		if row = d.above(d.Parent, row, follow); row == nil || row[SlotID] == passed {
			return -1
		}
		if action != entitywire.View && level >= visibleTo {
			further := d.levelOf(call, entitywire.View, row, follow)
			if visibleTo = level + 1 + further; further < 0 {
				return -1
			}
		}
	}
}

// AccessReads reports whether the caller's access to a record may depend on one of its fields.
func (d *Definition) AccessReads(call *op.Call, f *field.Field) bool {
	return !op.Administrators.Allows(call.Caller) && slices.ContainsFunc(d.statements, func(s statement) bool {
		return call.Caller.Has(s.Role) && (s.inherit == f || s.where != nil && slices.Contains(s.where.Fields, any(f)))
	})
}

// Permits is Allows for a record that exists, on which every action needs View too.
func (d *Definition) Permits(call *op.Call, action entitywire.Action, row Row, follow Follow) bool {
	return d.Allows(call, entitywire.View, row, follow) && (action == entitywire.View || d.Allows(call, action, row, follow))
}

func (d *Definition) meets(call *op.Call, s *statement, row Row, follow Follow) bool {
	if s.where == nil {
		return true
	}
	env := d.Env(call, row, nil)
	env.Follow = follow
	return s.where.Holds(env)
}

// AllowsSQL is Allows for a WHERE clause, on the table that has the alias.
func (d *Definition) AllowsSQL(call *op.Call, action entitywire.Action, alias string, args *pg.Args) string {
	call.ReliesOn(d.ID)
	if d.AllowsAll(call, action) {
		return "TRUE"
	}
	direct, climbing := d.statementsSQL(call, action, false), d.statementsSQL(call, action, true)
	if direct == nil {
		return "FALSE"
	} else if climbing == nil {
		return direct(alias, args)
	}
	return "(" + direct(alias, args) + " OR " + climbing(alias, args) + " AND " + d.belowAllowedSQL(call, action, direct, climbing, alias, args) + ")"
}

// conditionSQL writes a condition on the table that has the alias.
type conditionSQL func(alias string, args *pg.Args) string

// statementsSQL joins the caller's statements that climb the tree, or else the others. It returns nil if there are none.
func (d *Definition) statementsSQL(call *op.Call, action entitywire.Action, climbing bool) conditionSQL {
	var chosen []*statement
	for i := range d.statements {
		if s := &d.statements[i]; s.grants(call, action) && d.climbs(s, action) == climbing {
			chosen = append(chosen, s)
		}
	}
	if chosen == nil {
		return nil
	}
	return func(alias string, args *pg.Args) string {
		conditions := make([]string, len(chosen))
		for i, s := range chosen {
			conditions[i] = d.statementSQL(call, s, action, alias, args)
		}
		return "(" + strings.Join(conditions, " OR ") + ")"
	}
}

// statementSQL leaves out the inheritance of a statement that climbs.
func (d *Definition) statementSQL(call *op.Call, s *statement, action entitywire.Action, alias string, args *pg.Args) string {
	sql := "TRUE"
	if s.where != nil {
		sql = s.where.SQL(d.Env(call, nil, nil), alias, args)
	}
	if s.inherit != nil && !d.climbs(s, action) {
		sql += " AND " + d.inheritsSQL(call, s, action, alias, args)
	}
	return sql
}

// Forbidden is the error for an action that the caller may not take.
func (v *View) Forbidden(action entitywire.Action) *fault.Error {
	return op.ErrForbidden.Msgf("No access statement of %s allows you %s here.", v.Key, action).With("Action", action)
}
