package pg

import (
	"strconv"
	"strings"

	"github.com/purlin/purlin/internal/value"
)

// Args collects the bound values of a statement that is put together at run time.
type Args []any

// Bind adds a value of a PostgreSQL type, and returns its placeholder.
func (a *Args) Bind(v any, sqlType string) string {
	*a = append(*a, v)
	return "$" + strconv.Itoa(len(*a)) + "::" + sqlType
}

// Value binds a value that is not empty. Text compares by code point, as it does in Go.
func (a *Args) Value(v value.Value) string {
	if v.Kind() == value.JSON {
		return a.Bind(v.Text(), "json")
	}
	placeholder := a.Bind(v, v.Kind().SQLType())
	if v.Kind() == value.Text {
		return "(" + placeholder + ` COLLATE "C")`
	}
	return placeholder
}

// Literal quotes a value for DDL, which takes no bound values.
func Literal(v value.Value) string {
	return "'" + strings.ReplaceAll(v.String(), "'", "''") + "'"
}

// Unnest binds an array of values of one kind, and returns the SQL that gives its elements.
func (a *Args) Unnest(array *Array, kind value.Kind) string {
	if kind == value.Decimal {
		return "unnest(" + a.Bind(array, "text[]") + ")::numeric"
	}
	return "unnest(" + a.Bind(array, kind.SQLType()+"[]") + ")"
}
