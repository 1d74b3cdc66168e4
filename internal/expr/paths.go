package expr

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// locate resolves a path such as record.customer.address.City.
func (c *checker) locate(t *ast.MemberNode) (p place, err error) {
	name, isName := t.Property.(*ast.StringNode)
	if !isName {
		return p, fmt.Errorf("%s is not supported here", fault.Quote(t.String()))
	}
	shape, err := c.shapeOf(t.Node, &p)
	if err != nil {
		return p, err
	}
	var found bool
	if p.column, found = shape(name.Value); !found {
		return p, fmt.Errorf("there is no field %s", fault.Quote(name.Value))
	}
	if c.Fields = append(c.Fields, p.column.Field); !c.inStatement {
		c.Uses = append(c.Uses, Use{name.Location().From, name.Location().To, p.column.Field})
	}
	if slots := [...]*[]int{&c.Slots, &c.OtherSlots, nil}[p.root]; slots != nil && len(p.via) == 0 && !slices.Contains(*slots, p.column.Slot) {
		*slots = append(*slots, p.column.Slot)
	}
	return p, nil
}

// shapeOf resolves what stands before a name, and notes in p how to get there.
func (c *checker) shapeOf(tree ast.Node, p *place) (_ Shape, err error) {
	switch t := tree.(type) {
	case *ast.PointerNode:
		if p.root = rootElement; c.element != nil && t.Name == "" {
			return c.element, nil
		}
	case *ast.IdentifierNode:
		switch t.Value {
		case c.scope.Name:
			return c.scope.Record, nil
		case c.scope.OtherName:
			p.root = rootOther
			return c.scope.Other, nil
		case AnchorName:
			if c.anchor != nil {
				p.via, c.Links, c.Fields = []Column{*c.anchor}, append(c.Links, c.anchor.Link), append(c.Fields, c.anchor.Field)
				return c.anchor.Link.Shape, nil
			}
		case "old":
			return nil, errors.New("old is known only in rules and changes")
		}
	case *ast.MemberNode:
		if *p, err = c.locate(t); err != nil {
			return nil, err
		}
		if p.column.Parts != nil {
			return p.column.Parts, nil
		}
		if link := p.column.Link; link != nil && !link.Many {
			if p.via = append(p.via, p.column); len(p.via) > MaxHops || p.root == rootOther {
				return nil, fmt.Errorf("a path follows %d references at most, and none from %s", MaxHops, cmp.Or(c.scope.OtherName, "old"))
			}
			c.Links = append(c.Links, link)
			return link.Shape, nil
		}
		if p.column.Link != nil {
			return nil, fmt.Errorf("%s has many rows; name their fields within any, all, none, count or sum, as in any(%[1]s, .Id != null)", t)
		}
		return nil, fmt.Errorf("%s has no members here", t)
	}
	return nil, fmt.Errorf("%s is unknown; write a field as %s.key", fault.Quote(tree.String()), c.scope.Name)
}

func isOverRows(function string) bool {
	return slices.Contains([]string{"any", "all", "none", "count", "sum", "len"}, function)
}

// overRows checks any, all, none, count, sum and len of a table or an inverse reference, and len of a MultiSelect.
// It reports false for any other call.
func (c *checker) overRows(t *ast.BuiltinNode) (_ *node, applies bool, _ error) {
	if !isOverRows(t.Name) || len(t.Arguments) == 0 || t.Name == "len" && len(t.Arguments) > 1 {
		return nil, false, nil
	}
	var p place
	var err error
	if member, ok := t.Arguments[0].(*ast.MemberNode); ok && (t.Name != "len" || rootName(member) != "params" && rootName(member) != "user") {
		p, err = c.locate(member)
	}
	if err == nil && t.Name == "len" && p.column.Choices {
		return &node{form: formLenChoices, kind: value.Decimal, place: p, perRecord: p.root != rootOther}, true, nil
	} else if err == nil && t.Name == "len" && p.column.Tags != nil {
		return &node{form: formLenTags, kind: value.Decimal, place: p, perRecord: true}, true, nil
	}
	if link := p.column.Link; err != nil || link == nil || !link.Many {
		return nil, t.Name != "len" || err != nil, cmp.Or(err, fmt.Errorf("%s needs a table or an inverse reference", t.Name))
	}
	c.Links = append(c.Links, p.column.Link)
	each, check := constant(value.OfBool(true)), c.condition
	if t.Name == "sum" {
		check = c.check
	}
	if predicate, ok := t.Arguments[len(t.Arguments)-1].(*ast.PredicateNode); ok {
		outer := c.element
		c.element = p.column.Link.Shape
		each, err = check(predicate.Node)
		c.element = outer
	}
	if err == nil && t.Name == "sum" {
		each, err = convert(each, value.Decimal, nil)
	}
	if err != nil {
		return nil, true, err
	}
	over := func(form form, kind value.Kind, each *node) *node {
		return &node{form: form, kind: kind, args: []*node{each}, place: p, perRecord: p.root != rootOther}
	}
	if p.root == rootOther && c.scope.OtherName != "old" { // SQL could not take it as given.
		return nil, true, fmt.Errorf("the rows of %s cannot be used here", c.scope.OtherName)
	}
	switch t.Name {
	case "any":
		return over(formAny, value.Boolean, each), true, nil
	case "none":
		return newNode(formNot, value.Boolean, over(formAny, value.Boolean, each)), true, nil
	case "all":
		return newNode(formNot, value.Boolean, over(formAny, value.Boolean, newNode(formNot, value.Boolean, each))), true, nil
	case "sum":
		return over(formSum, value.Decimal, each), true, nil
	default:
		return over(formSum, value.Decimal, newNode(formChoice, value.Decimal, each, constant(value.OfInt(1)), constant(value.OfInt(0)))), true, nil
	}
}
