package expr

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// SQL writes a condition for a WHERE clause, on the table that has the alias. Whatever does not
// depend on the record is evaluated now and bound through args.
//
// The result may be NULL where Holds is false. That keeps plain comparisons fit for indexes,
// and is safe under AND and OR, so combine it with nothing else.
func (e *Expression) SQL(env *Env, alias string, args *pg.Args) string {
	return sqlWriter{env: env, args: args, record: alias, aliases: new(int)}.test(e.root)
}

// ValueSQL writes the expression as a value.
func (e *Expression) ValueSQL(env *Env, alias string, args *pg.Args) string {
	return sqlWriter{env: env, args: args, record: alias, aliases: new(int)}.value(e.root)
}

type sqlWriter struct {
	env  *Env
	args *pg.Args
	// The aliases of the record and of the current element, and how many more were made.
	record, element string
	aliases         *int
}

// along writes inner for the record at the end of the place's references. Each reference wraps it
// by the format, which takes inner and then the FROM clause.
func (w sqlWriter) along(p place, format string, inner func(alias string) string) string {
	alias := w.record
	if p.root == rootElement {
		alias = w.element
	}
	var step func(owner string, via []Column) string
	step = func(owner string, via []Column) string {
		if len(via) == 0 {
			return inner(owner)
		}
		from, next := w.follow(via[0].Link, owner)
		return fmt.Sprintf(format, step(next, via[1:]), from)
	}
	return step(alias, p.via)
}

const (
	asValue = "(SELECT %s FROM %s)"
	asTest  = "EXISTS (SELECT FROM %[2]s AND %[1]s)"
	// ofOwnRows ties an aggregate to its own rows, even if it reads none of their columns.
	ofOwnRows = "CASE WHEN %[3]s.id IS NOT NULL THEN %[1]s END"
)

func (w sqlWriter) follow(link *Link, owner string) (from, alias string) {
	*w.aliases++
	alias = w.record + "_" + strconv.Itoa(*w.aliases)
	return link.From(owner, alias, w.args), alias
}

func (w sqlWriter) overRows(n *node) string {
	if n.form == formSum {
		return w.acrossRows(n, asValue, "(SELECT COALESCE(sum("+ofOwnRows+"), 0) FROM %[2]s)", sqlWriter.value)
	}
	return w.acrossRows(n, asTest, asTest, sqlWriter.test)
}

// acrossRows writes a query of the node's rows by the format, which takes what each writes for one
// row, the FROM clause and the row's alias. wrap is the format for along.
func (w sqlWriter) acrossRows(n *node, wrap, format string, each func(sqlWriter, *node) string) string {
	return w.along(n.place, wrap, func(owner string) string {
		inner := w
		var from string
		from, inner.element = w.follow(n.place.column.Link, owner)
		return fmt.Sprintf(format, each(inner, n.args[0]), from, inner.element)
	})
}

// joined writes a comparison of a referenced record's column with given values as a join, which
// can start from that column's index. It reports false for any other node.
func (w sqlWriter) joined(n *node) (string, bool) {
	if n.form != formEqual && n.form != formIn && n.form != formOperator {
		return "", false
	}
	far, given := n.args[0], n.args[1:]
	if far.form != formColumn || len(far.place.via) == 0 || slices.ContainsFunc(given, func(g *node) bool { return g.perRecord || w.isNull(g) }) {
		return "", false
	}
	return w.along(far.place, asTest, func(alias string) string {
		inner, near, test := w, *far, *n
		inner.element, near.place = alias, place{root: rootElement, column: far.place.column}
		test.args = append([]*node{&near}, given...)
		return inner.test(&test)
	}), true
}

// test writes a Boolean node as SQL in which NULL means false.
func (w sqlWriter) test(n *node) string {
	if !n.perRecord {
		if n.eval(w.env).IsTrue() {
			return "TRUE"
		}
		return "FALSE"
	}
	if sql, ok := w.joined(n); ok {
		return sql
	}
	switch n.form {
	case formAny:
		return w.overRows(n)
	case formInChoices:
		return "(" + w.value(n.args[1]) + "::jsonb ? " + w.value(n.args[0]) + ")"
	case formAnd:
		return "(" + w.test(n.args[0]) + " AND " + w.test(n.args[1]) + ")"
	case formOr:
		return "(" + w.test(n.args[0]) + " OR " + w.test(n.args[1]) + ")"
	case formNot:
		if inner := n.args[0]; inner.form == formEqual && w.isNull(inner.args[1]) {
			return "(" + w.value(inner.args[0]) + " IS NOT NULL)"
		} else if inner.form == formTagged && inner.place.via == nil { // It is never NULL. As an anti-join, a page need not read all who have the tag.
			return "(NOT " + w.test(inner) + ")"
		}
		return "(" + w.test(n.args[0]) + " IS NOT TRUE)"
	case formEqual:
		return w.equal(n.args[0], n.args[1])
	case formIn:
		return w.in(n.args[0], n.args[1:])
	case formInRoles, formInGroups:
		return "(" + w.value(n.args[0]) + " = ANY(" + w.args.Bind(n.memberships(w.env), "text[]") + "))"
	case formResponsible, formAssigned:
		return w.along(n.place, asTest, func(alias string) string {
			return n.place.column.Responsibility.HoldsSQL(alias, n.subjects(w.env), w.env.Now, w.args)
		})
	case formTagged:
		return w.along(n.place, asTest, func(alias string) string {
			return n.place.column.Tags.HasSQL(alias, n.args[0].eval(w.env).Text(), w.args)
		})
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
	case n.form == formColumn:
		return w.along(n.place, asValue, n.place.column.SQL)
	case n.form == formLenChoices:
		return w.along(n.place, asValue, func(alias string) string {
			return "COALESCE(jsonb_array_length(" + n.place.column.SQL(alias) + "::jsonb), 0)"
		})
	case n.form == formLenTags:
		return w.along(n.place, asValue, n.place.column.Tags.CountSQL)
	case n.form == formSum:
		return w.overRows(n)
	case n.form == formCoalesce:
		return "COALESCE(" + w.value(n.args[0]) + ", " + w.value(n.args[1]) + ")"
	case n.form == formChoice:
		return "(CASE WHEN " + w.test(n.args[0]) + " THEN " + w.value(n.args[1]) + " ELSE " + w.value(n.args[2]) + " END)"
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
