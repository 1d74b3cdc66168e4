package expr

import (
	"cmp"
	"fmt"

	"github.com/expr-lang/expr/ast"

	"github.com/purlin/purlin/internal/value"
)

// AnchorName is what an expression calls the record that its own one stands for.
const AnchorName = "record"

// readsAnchor reports whether a tree is a path that starts at the anchor, or a test or a sum of such a path.
func readsAnchor(tree ast.Node) bool {
	var path ast.Node
	switch t := tree.(type) {
	case *ast.MemberNode:
		path = t
	case *ast.BinaryNode:
		if t.Operator == "in" {
			path = t.Right
		}
	case *ast.BuiltinNode:
		if len(t.Arguments) > 0 && isOverRows(t.Name) {
			path = t.Arguments[0]
		}
	case *ast.CallNode:
		if _, isTest := assignmentTests[t.Callee.String()]; isTest && len(t.Arguments) > 0 {
			path = t.Arguments[0]
		}
	}
	for member, goesOn := path.(*ast.MemberNode); goesOn; member, goesOn = member.Node.(*ast.MemberNode) {
		if rootName(member) == AnchorName {
			return true
		}
	}
	return false
}

// throughAnchors checks such a tree once for each anchor, and chooses by the one that a record has.
func (c *checker) throughAnchors(tree ast.Node) (all *node, failure error) {
	defer func() { c.anchor = nil }()
	for i, anchor := range c.scope.Anchors {
		c.anchor = &c.scope.Anchors[i]
		n, err := c.check(tree)
		if failure = cmp.Or(failure, err); err != nil {
			continue
		}
		if all == nil {
			all = n
			continue
		} else if n.kind != all.kind && (!n.kind.IsNumber() || !all.kind.IsNumber()) {
			return nil, fmt.Errorf("%s is %s for one target and %s for another", tree, all.kind, n.kind)
		}
		id := &node{form: formColumn, kind: anchor.Kind, place: place{column: anchor}, perRecord: true}
		all = newNode(formChoice, commonKind([]*node{n}), newNode(formEqual, value.Boolean, id, &node{kind: anchor.Kind}), all, n)
	}
	if all != nil && failure != nil && !c.scope.AnyAnchor {
		return nil, fmt.Errorf("for one of the targets, %w", failure)
	} else if all == nil {
		return nil, failure
	}
	return all, nil
}
