// Package expr is the one language of filters, access conditions and rules. It borrows a parser,
// checks the tree against a scope, and then either evaluates it or writes it as SQL. Both give
// the same answer: numbers are exact, and a condition is true or false, never unknown.
package expr

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// The limits of one expression.
const (
	MaxLength = 8192
	MaxNodes  = 1000
	MaxDepth  = 100
	MaxList   = 10_000
	// MaxHops is how many references one path may follow.
	MaxHops = 4
	// maxExpanded bounds the nodes of an expression with its named statements written out.
	maxExpanded = 5 * MaxNodes
)

// Shape finds the columns of one kind of record, by name.
type Shape func(name string) (Column, bool)

// Column is something that an expression can read from a record.
type Column struct {
	Kind value.Kind
	// Slot is the column's place in a row. Read, if set, takes a part from the value there.
	Slot int
	Read func(value.Value) value.Value
	// SQL writes the column of the table that has this alias.
	SQL func(alias string) string
	// Literal, if set, reads text that is compared with the column, or with one of its Choices.
	Literal func(text string) (value.Value, error)
	// Unit, if set, writes what the column's number is counted in, such as its currency.
	Unit func(alias string) string
	// Choices is set for a JSON list of plain keys, which may stand on the right of in.
	Choices bool
	// Parts, if set, finds what a further name means within the same record.
	Parts Shape
	// Link, if set, leads to other rows.
	Link *Link
	// Responsibility is set if the value is that of an assignment.List.
	Responsibility assignment.Responsibility
	// Tags, if set, makes it the record's tags.
	Tags Tags
	// OnlyPath is set if it has no value of its own, and only leads to others.
	OnlyPath bool
	// Field identifies the column in a Use.
	Field any
}

// Link leads from a column to the record that it refers to, or to many rows.
type Link struct {
	Shape Shape
	Many  bool
	// Anchor is set for one of a scope's Anchors.
	Anchor bool
	// Target is passed to Env.Follow. It is nil for a table, whose rows are the column's value.
	Target any
	// From writes "table alias WHERE condition" for the rows that a record with the alias owner leads to.
	From func(owner, alias string, args *pg.Args) string
}

// Scope says what an expression may name.
type Scope struct {
	// Name is what the expression calls its record. The default is "record".
	Name   string
	Record Shape
	// OtherName, if set, names a second record, such as "old". SQL takes its values as given.
	OtherName string
	Other     Shape
	Params    map[string]json.RawMessage
	// Anchors are references of which a record has one at most, and which a scope with another Name
	// knows as "record". A path must be valid through each or, with AnyAnchor, through one.
	Anchors   []Column
	AnyAnchor bool
	// Statement, if set, finds a named condition, and the scope that it is written for.
	Statement func(name string) (source string, scope Scope, found bool)
	// JoinText allows + on text, with which a filter could ask for any amount of memory.
	JoinText bool
}

// Env holds what an expression reads when it runs.
type Env struct {
	// Other may be nil, and all of it is then empty.
	Record, Other []value.Value
	UserID        string
	Roles, Groups []string
	// Now is in the zone of today.
	Now time.Time
	// Follow returns the record that a reference leads to, or nil.
	Follow func(target any, id value.Value) []value.Value

	element []value.Value
}

// Expression is a checked expression.
type Expression struct {
	root *node
	// Slots and OtherSlots list the columns that it reads of the two records.
	Slots, OtherSlots []int
	// Links lists the links that it follows.
	Links []*Link
	// Uses lists where its source names a column.
	Uses []Use
	// Fields lists every column that it reads, of any record, also through statements.
	Fields []any
	// Roles lists the roles that it looks for by name.
	Roles []string
	// Volatile is set if it reads the time or the user, and Personal if it reads the user.
	Volatile, Personal bool
}

// Use is a name in an expression's source. From and To count characters.
type Use struct {
	From, To int
	Field    any
}

// Kind returns the kind of the expression's value.
func (e *Expression) Kind() value.Kind { return e.root.kind }

// node is one checked operation, with its operands.
type node struct {
	form form
	kind value.Kind
	args []*node

	constant value.Value                        // formConstant
	place    place                              // formColumn, formLenChoices, and the forms over rows and assignments
	operator *operator                          // formOperator
	subject  func(id string) assignment.Subject // formAssigned, if it asks about one
	// perRecord is set if the result depends on the record. Any other node is a bound value in SQL.
	perRecord bool
}

// place is a column, reached from a root through references.
type place struct {
	root   root
	via    []Column
	column Column
}

type root uint8

const (
	rootRecord root = iota
	rootOther
	rootElement // The row that the innermost any, sum or the like looks at.
)

type form uint8

const (
	formConstant form = iota
	formColumn
	formUserID
	formNow
	formToday
	formOperator
	formAnd
	formOr
	formNot
	formEqual
	formIn // The first operand is among the others.
	formInRoles
	formInGroups
	formResponsible
	formAssigned
	formInChoices
	formLenChoices
	formTagged
	formLenTags
	formAny
	formSum
	formCoalesce
	formChoice
)

func newNode(form form, kind value.Kind, args ...*node) *node {
	n := &node{form: form, kind: kind, args: args}
	for _, arg := range args {
		n.perRecord = n.perRecord || arg.perRecord
	}
	return n
}

func constant(v value.Value) *node { return &node{kind: v.Kind(), constant: v} }

var parserLimits = &conf.Config{MaxNodes: MaxNodes, DisableIfOperator: true}

// Compile parses and checks a condition. Its errors are written for the expression's author.
func Compile(source string, scope Scope) (*Expression, error) {
	return compile(source, scope, (*checker).condition)
}

// CompileValue parses and checks an expression of any kind.
func CompileValue(source string, scope Scope) (*Expression, error) {
	return compile(source, scope, (*checker).check)
}

func compile(source string, scope Scope, check func(*checker, ast.Node) (*node, error)) (*Expression, error) {
	tree, err := parse(source)
	if err != nil {
		return nil, err
	}
	scope.Name = cmp.Or(scope.Name, "record")
	c := checker{Expression: &Expression{}, scope: scope, source: source}
	if c.root, err = check(&c, tree); err != nil {
		return nil, err
	}
	return c.Expression, nil
}

func parse(source string) (ast.Node, error) {
	if len(source) > MaxLength {
		return nil, fmt.Errorf("it is longer than %d bytes", MaxLength)
	}
	tree, err := parser.ParseWithConfig(source, parserLimits)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		if strings.HasSuffix(syntax.Message, `Operator("=")`) {
			syntax.Message = "equality is written =="
		}
		return nil, fmt.Errorf("%s, at character %d", syntax.Message, syntax.From+1)
	} else if err != nil {
		return nil, err
	}
	return tree.Node, nil
}
