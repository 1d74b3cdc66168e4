package expr

import (
	"slices"

	"github.com/purlin/purlin/internal/value"
)

// Holds evaluates the condition.
func (c *Condition) Holds(env *Env) bool { return c.root.eval(env).IsTrue() }

func (n *node) eval(env *Env) value.Value {
	switch n.form {
	case formRecord:
		return env.Record[n.column.Slot]
	case formOld:
		if env.Old == nil {
			return value.Value{}
		}
		return env.Old[n.column.Slot]
	case formUserID:
		return value.OfText(env.UserID)
	case formNow:
		return value.OfTime(env.Now)
	case formToday:
		return value.OfDate(env.Now.UTC())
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
	case formInRoles:
		role := n.args[0].eval(env)
		return value.OfBool(!role.IsNull() && slices.Contains(env.Roles, role.Text()))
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
