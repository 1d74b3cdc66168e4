package expr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/expr-lang/expr/ast"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

func (c *checker) identifier(name string) (*node, error) {
	switch name {
	case "null":
		return constant(value.Value{}), nil
	case "now":
		c.Volatile = true
		return newNode(formNow, value.DateTime), nil
	case "today":
		c.Volatile = true
		return newNode(formToday, value.Date), nil
	case c.scope.Name, c.scope.OtherName, AnchorName, "user":
		return nil, fmt.Errorf("%s needs a member, as in %s.Id", name, name)
	}
	return nil, fmt.Errorf("the name %s is unknown; write a field as %s.key, and text in quotes", fault.Quote(name), c.scope.Name)
}

func rootName(tree ast.Node) string {
	root, _ := path(tree)
	return root
}

// path splits a tree of the form root.name. For any other, both are "".
func path(tree ast.Node) (root, name string) {
	if member, isMember := tree.(*ast.MemberNode); isMember {
		left, isRoot := member.Node.(*ast.IdentifierNode)
		right, isName := member.Property.(*ast.StringNode)
		if isRoot && isName {
			return left.Value, right.Value
		}
	}
	return "", ""
}

func (c *checker) member(t *ast.MemberNode) (*node, error) {
	switch root, name := path(t); {
	case root == "user" && name == "Id":
		c.Volatile, c.Personal = true, true
		return newNode(formUserID, value.Text), nil
	case root == "user":
		return nil, errors.New("user has only Id, and Roles and Groups on the right of in")
	case root == "params":
		raw, err := c.param(name)
		if err != nil {
			return nil, err
		}
		return fromJSON(raw)
	case root == "statement":
		return c.statement(name)
	}
	p, err := c.locate(t)
	if err != nil {
		return nil, err
	}
	if p.column.Responsibility != "" {
		return nil, fmt.Errorf("%s is a responsibility; use responsible, assigned, assignedToUser or assignedToGroup", t)
	} else if p.column.OnlyPath {
		return nil, fmt.Errorf("%s needs a member", t)
	} else if p.column.Tags != nil {
		return nil, fmt.Errorf("%s is a set; use in or len, as in 'urgent' in %[1]s", t)
	} else if link := p.column.Link; link != nil && link.Many {
		return nil, fmt.Errorf("%s has many rows; use any, all, none, count, sum or len", t)
	}
	return &node{form: formColumn, kind: p.column.Kind, place: p, perRecord: p.root != rootOther}, nil
}

// statement writes a named statement out. One that names itself runs into the limit of depth.
func (c *checker) statement(name string) (*node, error) {
	var source string
	var scope Scope
	found := false
	if c.scope.Statement != nil {
		source, scope, found = c.scope.Statement(name)
	}
	if !found {
		return nil, fmt.Errorf("there is no statement %s", fault.Quote(name))
	}
	tree, err := parse(source)
	if err != nil {
		return nil, err
	}
	defer func(scope Scope, source string, inStatement bool, anchor *Column) {
		c.scope, c.source, c.inStatement, c.anchor = scope, source, inStatement, anchor
	}(c.scope, c.source, c.inStatement, c.anchor)
	scope.Name, scope.Statement, scope.JoinText = cmp.Or(scope.Name, AnchorName), c.scope.Statement, true
	c.scope, c.source, c.inStatement, c.anchor = scope, source, true, nil
	return c.condition(tree)
}

func (c *checker) param(name string) (jsontext.Value, error) {
	raw, ok := c.scope.Params[name]
	if !ok {
		return nil, fmt.Errorf("there is no parameter %s", fault.Quote(name))
	}
	return raw, nil
}

// list checks the right side of in: a list written out, or a parameter that holds one.
func (c *checker) list(tree ast.Node) ([]*node, error) {
	if array, ok := tree.(*ast.ArrayNode); ok {
		items, err := each(array.Nodes, c.check)
		if slices.ContainsFunc(items, func(n *node) bool { return n.perRecord }) {
			return nil, errors.New("a list cannot hold fields; use == and ||")
		}
		return items, err
	}
	root, name := path(tree)
	if root != "params" {
		return nil, errNoList
	}
	raw, err := c.param(name)
	if err != nil {
		return nil, err
	}
	var items []jsontext.Value
	if json.Unmarshal(raw, &items) != nil {
		return nil, fmt.Errorf("the parameter %s must be a list", fault.Quote(name))
	}
	if c.listed += len(items); c.listed > MaxList {
		return nil, fmt.Errorf("its lists hold more than %d items", MaxList)
	}
	return each(items, fromJSON)
}

func fromJSON(raw jsontext.Value) (*node, error) {
	kind := value.Text
	switch raw.Kind() {
	case 't', 'f':
		kind = value.Boolean
	case '0':
		kind = value.Decimal
	case '[', '{':
		return nil, errors.New("a parameter must be a single value, or a list of them on the right of in")
	}
	v, err := value.ParseJSON(kind, raw)
	return literal(string(raw), v, err)
}
