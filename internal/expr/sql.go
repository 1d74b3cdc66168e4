package expr

import (
	"fmt"
	"slices"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// SQL writes the condition for a WHERE clause. Whatever does not depend on the record is
// evaluated now and bound through args.
//
// The result may be NULL where Holds is false. That keeps plain comparisons fit for indexes,
// and is safe under AND and OR, so combine it with nothing else.
func (c *Condition) SQL(env *Env, args *pg.Args) string {
	return sqlWriter{env, args}.test(c.root)
}

type sqlWriter struct {
	env  *Env
	args *pg.Args
}

// test writes a Boolean node as SQL in which NULL means false.
func (w sqlWriter) test(n *node) string {
	if !n.perRecord {
		if n.eval(w.env).IsTrue() {
			return "TRUE"
		}
		return "FALSE"
	}
	switch n.form {
	case formAnd:
		return "(" + w.test(n.args[0]) + " AND " + w.test(n.args[1]) + ")"
	case formOr:
		return "(" + w.test(n.args[0]) + " OR " + w.test(n.args[1]) + ")"
	case formNot:
		if inner := n.args[0]; inner.form == formEqual && w.isNull(inner.args[1]) {
			return "(" + w.value(inner.args[0]) + " IS NOT NULL)"
		}
		return "(" + w.test(n.args[0]) + " IS NOT TRUE)"
	case formEqual:
		return w.equal(n.args[0], n.args[1])
	case formIn:
		return w.in(n.args[0], n.args[1:])
	case formInRoles:
		return "(" + w.value(n.args[0]) + " = ANY(" + w.args.Bind(w.env.Roles, "text[]") + "))"
	case formOperator:
		return w.operation(n)
	default:
		return w.value(n)
	}
}

// value writes a node as SQL that is NULL exactly where eval is empty.
func (w sqlWriter) value(n *node) string {
	if !n.perRecord {
		v := n.eval(w.env).Narrow() // An integer column uses its index only against an integer.
		if v.IsNull() {
			return "NULL::" + n.kind.SQLType()
		}
		return w.args.Value(v)
	}
	switch {
	case n.form == formRecord:
		return n.column.SQL
	case n.form == formCoalesce:
		return "COALESCE(" + w.value(n.args[0]) + ", " + w.value(n.args[1]) + ")"
	case n.form == formChoice:
		return "(CASE WHEN " + w.test(n.args[0]) + " THEN " + w.value(n.args[1]) + " ELSE " + w.value(n.args[2]) + " END)"
	case n.form == formOld:
		panic("expr: old has no SQL form")
	case n.kind == value.Boolean:
		return "(" + w.test(n) + " IS TRUE)"
	default:
		return w.operation(n)
	}
}

func (w sqlWriter) operation(n *node) string {
	operands := make([]any, len(n.args))
	for i, arg := range n.args {
		operands[i] = w.value(arg)
	}
	return "(" + fmt.Sprintf(n.operator.sql, operands...) + ")"
}

func (w sqlWriter) isNull(n *node) bool { return !n.perRecord && n.eval(w.env).IsNull() }

func (w sqlWriter) equal(a, b *node) string {
	if !a.perRecord {
		a, b = b, a
	}
	switch {
	case b.perRecord:
		return "(" + w.value(a) + " IS NOT DISTINCT FROM " + w.value(b) + ")"
	case w.isNull(b):
		return "(" + w.value(a) + " IS NULL)"
	default:
		return "(" + w.value(a) + " = " + w.value(b) + ")"
	}
}

func (w sqlWriter) in(needle *node, items []*node) string {
	kind, values := needle.kind, make([]value.Value, len(items))
	for i, item := range items {
		if values[i] = item.eval(w.env).Narrow(); values[i].Kind() == value.Decimal {
			kind = value.Decimal
		}
	}
	matchesEmpty := slices.ContainsFunc(values, value.Value.IsNull)
	values = slices.DeleteFunc(values, value.Value.IsNull)
	if matchesEmpty && len(values) == 0 {
		return "(" + w.value(needle) + " IS NULL)"
	}
	test := "(" + w.value(needle) + " = ANY(" + w.args.Bind(values, kind.SQLType()+"[]") + "))"
	if matchesEmpty {
		return "(" + test + " IS NOT FALSE)"
	}
	return test
}
