package expr

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/value"
)

// Holds evaluates a condition.
func (e *Expression) Holds(env *Env) bool { return e.root.eval(env).IsTrue() }

// Value evaluates the expression.
func (e *Expression) Value(env *Env) value.Value { return e.root.eval(env) }

// read returns the value at the place. found is false if a reference on the way leads nowhere.
func (p *place) read(env *Env) (v value.Value, found bool) {
	row := [...][]value.Value{env.Record, env.Other, env.element}[p.root]
	for _, reference := range p.via {
		if row == nil || row[reference.Slot].IsNull() {
			return v, false
		}
		row = env.Follow(reference.Link.Target, row[reference.Slot])
	}
	if row == nil {
		return v, false
	}
	if v = row[p.column.Slot]; p.column.Read != nil && !v.IsNull() {
		v = p.column.Read(v)
	}
	return v, true
}

func (n *node) overRows(env *Env) value.Value {
	table, found := n.place.read(env)
	if !found && n.form == formSum {
		return value.Value{}
	}
	inner, sum := *env, decimal.Zero
	for _, inner.element = range table.Rows() {
		if v := n.args[0].eval(&inner); v.IsTrue() {
			return v
		} else if v.Kind().IsNumber() {
			sum = sum.Add(v.Number())
		}
	}
	if n.form == formAny {
		return value.OfBool(false)
	}
	return value.OfDecimal(sum)
}

func (n *node) eval(env *Env) value.Value {
	switch n.form {
	case formColumn:
		v, _ := n.place.read(env)
		return v
	case formAny, formSum:
		return n.overRows(env)
	case formInChoices:
		key := n.args[0].eval(env)
		return value.OfBool(!key.IsNull() && slices.Contains(n.args[1].eval(env).Choices(), key.Text()))
	case formLenChoices:
		if v, found := n.place.read(env); found {
			return value.OfInt(int64(len(v.Choices())))
		}
		return value.Value{}
	case formUserID:
		return value.OfText(env.UserID)
	case formNow:
		return value.OfTime(env.Now)
	case formToday:
		return value.OfDate(env.Now)
	case formOperator:
		return n.applyOperator(env)
	case formAnd:
		return value.OfBool(n.args[0].eval(env).IsTrue() && n.args[1].eval(env).IsTrue())
	case formOr:
		return value.OfBool(n.args[0].eval(env).IsTrue() || n.args[1].eval(env).IsTrue())
	case formNot:
		return value.OfBool(!n.args[0].eval(env).IsTrue())
	case formEqual, formIn:
		needle := n.args[0].eval(env)
		return value.OfBool(slices.ContainsFunc(n.args[1:], func(item *node) bool { return equal(needle, item.eval(env)) }))
	case formInRoles, formInGroups:
		id := n.args[0].eval(env)
		return value.OfBool(!id.IsNull() && slices.Contains(n.memberships(env), id.Text()))
	case formResponsible, formAssigned:
		v, _ := n.place.read(env)
		return value.OfBool(assignment.Of(v).Holds(n.subjects(env), env.Now))
	case formCoalesce:
		if v := n.args[0].eval(env); !v.IsNull() {
			return v
		}
		return n.args[1].eval(env)
	case formChoice:
		if n.args[0].eval(env).IsTrue() {
			return n.args[1].eval(env)
		}
		return n.args[2].eval(env)
	default:
		return n.constant
	}
}

func (n *node) memberships(env *Env) []string {
	if n.form == formInRoles {
		return env.Roles
	}
	return env.Groups
}

func (n *node) applyOperator(env *Env) value.Value {
	var operands [2]value.Value
	for i, arg := range n.args {
		if operands[i] = arg.eval(env); !operands[i].IsNull() {
			continue
		}
		if n.kind == value.Boolean {
			return value.OfBool(false)
		}
		return value.Value{}
	}
	return n.operator.eval(operands[0], operands[1])
}

func equal(a, b value.Value) bool {
	if a.Kind() == b.Kind() || a.IsNull() || b.IsNull() {
		return a == b
	}
	return value.Compare(a, b) == 0
}
