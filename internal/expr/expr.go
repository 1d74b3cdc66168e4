// Package expr is the one language of filters, access conditions and rules. It borrows a parser,
// checks the tree against a scope, and then either evaluates it or writes it as SQL. Both give
// the same answer: numbers are exact, and a condition is true or false, never unknown.
package expr

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"

	"github.com/purlin/purlin/internal/value"
)

// The limits of one expression.
const (
	MaxLength = 8192
	MaxNodes  = 1000
	MaxDepth  = 100
	MaxList   = 10_000
)

// Column is something that an expression can read from a record.
type Column struct {
	Kind value.Kind
	// Slot is the column's place in Env.Record and Env.Old.
	Slot int
	// SQL is the column's identifier. It must not come from a caller.
	SQL string
	// Literal, if set, reads text that is compared with the column for equality or order.
	Literal func(text string) (value.Value, error)
}

// Scope says what an expression may name.
type Scope struct {
	Column func(name string) (Column, bool)
	// Old allows old, the record before a save. Such an expression has no SQL form.
	Old    bool
	Params map[string]json.RawMessage
}

// Env holds what an expression reads when it runs.
type Env struct {
	// Old is nil on a create.
	Record, Old []value.Value
	UserID      string
	Roles       []string
	Now         time.Time
}

// Condition is a checked expression that is true or false.
type Condition struct {
	root *node
	// Slots lists the columns that the condition reads.
	Slots []int
}

// node is one checked operation, with its operands.
type node struct {
	form form
	kind value.Kind
	args []*node

	constant value.Value // formConstant
	column   Column      // formRecord and formOld
	operator *operator   // formOperator
	// perRecord is set if the result depends on the record. Any other node is a bound value in SQL.
	perRecord bool
}

type form uint8

const (
	formConstant form = iota
	formRecord
	formOld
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
func Compile(source string, scope Scope) (*Condition, error) {
	if len(source) > MaxLength {
		return nil, fmt.Errorf("it is longer than %d bytes", MaxLength)
	}
	tree, err := parser.ParseWithConfig(source, parserLimits)
	if syntax, ok := errors.AsType[*file.Error](err); ok {
		return nil, fmt.Errorf("%s, at character %d", syntax.Message, syntax.From+1)
	} else if err != nil {
		return nil, err
	}
	c := checker{scope: scope, source: source}
	root, err := c.condition(tree.Node)
	if err != nil {
		return nil, err
	}
	return &Condition{root: root, Slots: c.slots}, nil
}
