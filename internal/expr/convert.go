package expr

import (
	"fmt"

	"github.com/purlin/purlin/internal/value"
)

// isWrittenText reports whether the node is text from the source or a parameter. Such text
// stands for a date, an id or a number wherever one is needed.
func (n *node) isWrittenText() bool { return n.form == formConstant && n.kind == value.Text }

func (n *node) isNull() bool { return n.form == formConstant && n.constant.IsNull() }

// literal returns the reader of text that is compared with the node, if it has its own.
func (n *node) literal() func(string) (value.Value, error) {
	if n.form != formColumn || n.place.column.Choices {
		return nil
	}
	return n.place.column.Literal
}

// convert returns the node as the wanted kind. read, if set, reads written text.
func convert(n *node, want value.Kind, read func(string) (value.Value, error)) (*node, error) {
	switch {
	case n.isWrittenText() && read != nil:
		v, err := read(n.constant.Text())
		return literal(n.constant.Text(), v, err)
	case n.kind == want, n.kind.IsNumber() && want.IsNumber():
		return n, nil
	case n.kind == value.Null:
		return &node{kind: want}, nil
	case n.isWrittenText():
		if want == value.Integer {
			want = value.Decimal
		}
		v, err := value.Parse(want, n.constant.Text())
		return literal(n.constant.Text(), v, err)
	}
	return nil, fmt.Errorf("%s cannot be used with %s", n.kind, want)
}

// unify converts the nodes to the kind of the first that has a firm one.
func unify(nodes []*node) error {
	leader := nodes[0]
	for _, n := range nodes {
		if leader.kind == value.Null || leader.isWrittenText() && n.kind != value.Null {
			leader = n
		}
	}
	for i, n := range nodes {
		var err error
		if nodes[i], err = convert(n, leader.kind, leader.literal()); err != nil {
			return err
		}
	}
	return nil
}

// commonKind is the kind of a result that is one of two unified operands.
func commonKind(args []*node) value.Kind {
	if args[0].kind.IsNumber() {
		return value.Decimal
	}
	return args[0].kind
}

// fit converts the nodes to an operator's operands, if it can.
func fit(nodes []*node, operands []value.Kind) ([]*node, bool) {
	if len(nodes) != len(operands) {
		return nil, false
	}
	converted := make([]*node, len(nodes))
	for i, n := range nodes {
		var err error
		if converted[i], err = convert(n, operands[i], nil); err != nil {
			return nil, false
		}
	}
	return converted, true
}
