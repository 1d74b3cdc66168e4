package model

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ErrNoRecord reports a record that is absent or not visible. The two must look the same.
var ErrNoRecord = fault.NotFound("instances.notFound", "There is no such record, or you may not see it.")

type statement struct {
	role  string
	allow []entitywire.Action
	// where is nil if the statement covers every record.
	where *expr.Expression
}

func (s *statement) grants(call *op.Call, action entitywire.Action) bool {
	return slices.Contains(s.allow, action) && call.Caller.Has(s.role)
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
		c.roles = append(c.roles, [2]string{path + "Role", declared.Role})
		c.statements = append(c.statements, statement{declared.Role, declared.Allow, c.optional(path+"Where", declared.Where, forAccess, nil)})
	}
}

// AccessDigest changes whenever who may do what to the records might have.
func (d *Definition) AccessDigest() string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, d.Declared.Access, d.Declared.Statements)))
}

// Grants reports whether the caller may take the action on any record at all.
func (d *Definition) Grants(call *op.Call, action entitywire.Action) bool {
	return op.Administrators.Allows(call.Caller) ||
		slices.ContainsFunc(d.statements, func(s statement) bool { return s.grants(call, action) })
}

// AllowsAll reports whether the caller may take the action on every record.
func (d *Definition) AllowsAll(call *op.Call, action entitywire.Action) bool {
	return op.Administrators.Allows(call.Caller) ||
		slices.ContainsFunc(d.statements, func(s statement) bool { return s.grants(call, action) && s.where == nil })
}

// Allows reports whether the caller may take the action on this record.
func (d *Definition) Allows(call *op.Call, action entitywire.Action, row Row) bool {
	call.ReliesOn(d.ID)
	return op.Administrators.Allows(call.Caller) || slices.ContainsFunc(d.statements, func(s statement) bool {
		return s.grants(call, action) && (s.where == nil || s.where.Holds(d.Env(call, row, nil)))
	})
}

// AllowsSQL is Allows for a WHERE clause, on the table that has the alias.
func (d *Definition) AllowsSQL(call *op.Call, action entitywire.Action, alias string, args *pg.Args) string {
	call.ReliesOn(d.ID)
	if d.AllowsAll(call, action) {
		return "TRUE"
	}
	conditions := []string{"FALSE"}
	for _, s := range d.statements {
		if s.grants(call, action) {
			conditions = append(conditions, s.where.SQL(d.Env(call, nil, nil), alias, args))
		}
	}
	return "(" + strings.Join(conditions, " OR ") + ")"
}

// Forbidden is the error for an action that the caller may not take.
func (v *View) Forbidden(action entitywire.Action) *fault.Error {
	return op.ErrForbidden.Msgf("No access statement of %s allows you %s here.", v.Key, action).With("Action", action)
}
