package expr

import (
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/pg"
)

// UnitsSQL writes the least and the greatest Unit of the columns that a number is computed from, or ""
// if none has one. A choice with ? : adds none, since that is how an author converts between units.
func (e *Expression) UnitsSQL(env *Env, alias string, args *pg.Args) (least, greatest string) {
	w := sqlWriter{env: env, args: args, record: alias, aliases: new(int)}
	if !e.root.hasUnit() {
		return "", ""
	}
	return w.unit(e.root, "LEAST", "min"), w.unit(e.root, "GREATEST", "max")
}

func (n *node) hasUnit() bool {
	if n.form == formColumn {
		return n.place.column.Unit != nil
	}
	return n.kind.IsNumber() && n.form != formChoice && slices.ContainsFunc(n.args, (*node).hasUnit)
}

// unit takes the functions that choose among a node's operands, and among rows.
func (w sqlWriter) unit(n *node, ofOperands, ofRows string) string {
	switch n.form {
	case formColumn:
		return w.along(n.place, asValue, n.place.column.Unit)
	case formSum:
		return w.acrossRows(n, asValue, "(SELECT "+ofRows+"("+ofOwnRows+") FROM %[2]s)", func(inner sqlWriter, each *node) string {
			return inner.unit(each, ofOperands, ofRows)
		})
	}
	var units []string
	for _, arg := range n.args {
		if arg.hasUnit() {
			units = append(units, w.unit(arg, ofOperands, ofRows))
		}
	}
	return ofOperands + "(" + strings.Join(units, ", ") + ")"
}
