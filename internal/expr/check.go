package expr

import (
	"errors"
	"fmt"
	"strings"

	"github.com/expr-lang/expr/ast"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

var (
	errStructured = errors.New("a structured value can be compared only with null; name one of its parts")
	errNoList     = errors.New("in needs a list, a parameter, a MultiSelect field, user.Roles or user.Groups on its right")
)

// checker turns the parser's tree into ours, refusing whatever is not listed here.
type checker struct {
	*Expression
	scope  Scope
	source string
	// element is the shape of the rows that the innermost any, sum or the like looks at.
	element Shape
	// anchor is the one that the path being checked starts at.
	anchor *Column
	// inStatement is set within a named statement, whose source is not the expression's own.
	inStatement bool

	depth, nodes, listed int
}

func (c *checker) condition(tree ast.Node) (*node, error) {
	n, err := c.check(tree)
	if err != nil {
		return nil, err
	}
	if n.kind != value.Boolean && n.kind != value.Null {
		return nil, fmt.Errorf("%s is %s, where true or false is needed", fault.Quote(tree.String()), n.kind)
	}
	n.kind = value.Boolean
	return n, nil
}

func (c *checker) check(tree ast.Node) (*node, error) {
	if c.depth++; c.depth > MaxDepth {
		return nil, fmt.Errorf("it is nested more than %d deep", MaxDepth)
	}
	defer func() { c.depth-- }()
	if c.nodes++; c.nodes > maxExpanded {
		return nil, fmt.Errorf("with its statements it has more than %d nodes", maxExpanded)
	}

	if c.anchor == nil && c.scope.Anchors != nil && readsAnchor(tree) {
		return c.throughAnchors(tree)
	}
	switch t := tree.(type) {
	case *ast.NilNode:
		return constant(value.Value{}), nil
	case *ast.BoolNode:
		return constant(value.OfBool(t.Value)), nil
	case *ast.IntegerNode:
		return constant(value.OfInt(int64(t.Value))), nil
	case *ast.FloatNode: // The parser's own float is rounded, so the digits are read again.
		digits := string([]rune(c.source)[t.Location().From:t.Location().To])
		v, err := value.ParseNumber(strings.ReplaceAll(digits, "_", ""))
		return literal(digits, v, err)
	case *ast.StringNode:
		v, err := value.Parse(value.Text, t.Value)
		return literal(t.Value, v, err)
	case *ast.IdentifierNode:
		return c.identifier(t.Value)
	case *ast.MemberNode:
		return c.member(t)
	case *ast.UnaryNode:
		if t.Operator == "!" || t.Operator == "not" {
			return c.logic(formNot, t.Node)
		}
		return c.apply(t.Operator, t.Node)
	case *ast.BinaryNode:
		return c.binary(t)
	case *ast.ConditionalNode:
		return c.choice(t)
	case *ast.BuiltinNode:
		if n, overRows, err := c.overRows(t); overRows {
			return n, err
		}
		return c.apply(t.Name, t.Arguments...)
	case *ast.CallNode:
		if _, isTest := assignmentTests[t.Callee.String()]; isTest {
			return c.assignmentTest(t.Callee.String(), t.Arguments)
		}
		return c.apply(t.Callee.String(), t.Arguments...)
	default:
		return nil, fmt.Errorf("%s is not supported here", fault.Quote(tree.String()))
	}
}

func literal(written string, v value.Value, err error) (*node, error) {
	if err != nil {
		return nil, fmt.Errorf("%s %w", fault.Quote(written), err)
	}
	return constant(v), nil
}

func (c *checker) binary(t *ast.BinaryNode) (*node, error) {
	switch t.Operator {
	case "&&", "and":
		return c.logic(formAnd, t.Left, t.Right)
	case "||", "or":
		return c.logic(formOr, t.Left, t.Right)
	case "in":
		return c.in(t.Left, t.Right)
	}
	ordering := orderings[t.Operator]
	if ordering == nil && t.Operator != "==" && t.Operator != "!=" && t.Operator != "??" {
		return c.apply(t.Operator, t.Left, t.Right)
	}
	args, err := c.alike(t.Left, t.Right)
	if err != nil {
		return nil, err
	}
	if t.Operator == "??" {
		return newNode(formCoalesce, commonKind(args), args...), nil
	}
	if args[0].kind == value.JSON && (ordering != nil || !args[0].isNull() && !args[1].isNull()) {
		return nil, errStructured
	}
	switch t.Operator {
	case "==":
		return newNode(formEqual, value.Boolean, args...), nil
	case "!=":
		return newNode(formNot, value.Boolean, newNode(formEqual, value.Boolean, args...)), nil
	}
	return operation(ordering, args), nil
}

func (c *checker) logic(form form, trees ...ast.Node) (*node, error) {
	args, err := each(trees, c.condition)
	if err != nil {
		return nil, err
	}
	return newNode(form, value.Boolean, args...), nil
}

func (c *checker) choice(t *ast.ConditionalNode) (*node, error) {
	if t.Cond == t.Exp1 {
		return nil, errors.New("?: needs a value between its two signs; use ?? for a fallback")
	}
	condition, err := c.condition(t.Cond)
	if err != nil {
		return nil, err
	}
	args, err := c.alike(t.Exp1, t.Exp2)
	if err != nil {
		return nil, err
	}
	return newNode(formChoice, commonKind(args), condition, args[0], args[1]), nil
}

func (c *checker) in(left, right ast.Node) (*node, error) {
	needle, err := c.check(left)
	if err != nil {
		return nil, err
	}
	if root, name := path(right); root == "user" && (name == "Roles" || name == "Groups") {
		c.Volatile, c.Personal = true, true
		if needle, err = convert(needle, value.Text, nil); err != nil {
			return nil, err
		}
		if name == "Groups" {
			return newNode(formInGroups, value.Boolean, needle), nil
		} else if needle.isWrittenText() {
			c.Roles = append(c.Roles, needle.constant.Text())
		}
		return newNode(formInRoles, value.Boolean, needle), nil
	}
	if needle.kind == value.JSON {
		return nil, errStructured
	}
	if member, isMember := right.(*ast.MemberNode); isMember && rootName(right) != "params" {
		if p, err := c.locate(member); err == nil && p.column.Tags != nil {
			return tagTest(needle, p)
		}
		choices, err := c.check(right)
		if err == nil && !choices.place.column.Choices {
			err = errNoList
		}
		if err == nil {
			needle, err = convert(needle, value.Text, choices.place.column.Literal)
		}
		if err != nil {
			return nil, err
		}
		return newNode(formInChoices, value.Boolean, needle, choices), nil
	}
	items, err := c.list(right)
	if err != nil {
		return nil, err
	}
	args := append([]*node{needle}, items...)
	if err := unify(args); err != nil {
		return nil, err
	}
	return newNode(formIn, value.Boolean, args...), nil
}

func (c *checker) apply(name string, trees ...ast.Node) (*node, error) {
	overloads := operators[name]
	if overloads == nil {
		return nil, fmt.Errorf("there is no operator or function %s", fault.Quote(name))
	}
	args, err := each(trees, c.check)
	if err != nil {
		return nil, err
	}
	if name == "round" && len(args) == 2 && (args[1].constant.Kind() != value.Integer || args[1].constant.Int() < 0 || args[1].constant.Int() > value.MaxDigits) {
		return nil, fmt.Errorf("round takes its places as a whole number from 0 to %d", value.MaxDigits)
	}
	for _, candidate := range overloads {
		if converted, ok := fit(args, candidate.operands); ok && (candidate.result != value.Text || c.scope.JoinText) {
			return operation(candidate, converted), nil
		}
	}
	if name == "duration" && len(args) == 1 && args[0].isWrittenText() {
		return nil, fmt.Errorf("%s is no duration; its units are h, m and s, as in '36h30m'", fault.Quote(args[0].constant.Text()))
	}
	given := make([]string, len(args))
	for i, arg := range args {
		given[i] = arg.kind.String()
	}
	return nil, fmt.Errorf("%s does not take (%s)", name, strings.Join(given, ", "))
}

func operation(op *operator, args []*node) *node {
	n := newNode(formOperator, op.result, args...)
	n.operator = op
	return n
}

// alike checks operands that must be of one kind.
func (c *checker) alike(trees ...ast.Node) ([]*node, error) {
	args, err := each(trees, c.check)
	if err != nil {
		return nil, err
	}
	return args, unify(args)
}

func each[T any](items []T, check func(T) (*node, error)) ([]*node, error) {
	nodes := make([]*node, len(items))
	for i, item := range items {
		var err error
		if nodes[i], err = check(item); err != nil {
			return nil, err
		}
	}
	return nodes, nil
}
