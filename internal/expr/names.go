package expr

import (
	stdjson "encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

func identifier(name string) (*node, error) {
	switch name {
	case "null":
		return constant(value.Value{}), nil
	case "now":
		return newNode(formNow, value.DateTime), nil
	case "today":
		return newNode(formToday, value.Date), nil
	case "record", "old", "user", "params":
		return nil, fmt.Errorf("%s needs a member, as in %s.Id", name, name)
	}
	return nil, fmt.Errorf("the name %s is unknown; write a field as record.key, and text in quotes", fault.Quote(name))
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
	case root == "record":
		return c.column(formRecord, name)
	case root == "old" && c.scope.Old:
		return c.column(formOld, name)
	case root == "old":
		return nil, errors.New("old is known only in rules")
	case root == "user" && name == "Id":
		return newNode(formUserID, value.Text), nil
	case root == "user":
		return nil, errors.New("user has only Id, and Roles on the right of in")
	case root == "params":
		raw, err := c.param(name)
		if err != nil {
			return nil, err
		}
		return fromJSON(raw)
	}
	return nil, fmt.Errorf("%s is unknown", fault.Quote(t.String()))
}

func (c *checker) column(form form, name string) (*node, error) {
	column, ok := c.scope.Column(name)
	if !ok {
		return nil, fmt.Errorf("there is no field %s", fault.Quote(name))
	}
	if !slices.Contains(c.slots, column.Slot) {
		c.slots = append(c.slots, column.Slot)
	}
	return &node{form: form, kind: column.Kind, column: column, perRecord: true}, nil
}

func (c *checker) param(name string) (stdjson.RawMessage, error) {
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
		return nil, errors.New("in needs a list, a parameter or user.Roles on its right")
	}
	raw, err := c.param(name)
	if err != nil {
		return nil, err
	}
	var items []stdjson.RawMessage
	if json.Unmarshal(raw, &items) != nil {
		return nil, fmt.Errorf("the parameter %s must be a list", fault.Quote(name))
	}
	if c.listed += len(items); c.listed > MaxList {
		return nil, fmt.Errorf("its lists hold more than %d items", MaxList)
	}
	return each(items, fromJSON)
}

func fromJSON(raw stdjson.RawMessage) (*node, error) {
	kind := value.Text
	switch jsontext.Value(raw).Kind() {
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
