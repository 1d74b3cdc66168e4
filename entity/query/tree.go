package query

import (
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ErrBadTree reports a relation that cannot be followed.
var ErrBadTree = fault.Malformed("query.tree.invalid", "The definition has no Parent, or the relation is not valid.")

func (m *match) keepRelatives(tree entitywire.Tree) error {
	switch {
	case m.view.Tree() == nil:
		return ErrBadTree.Msgf("The definition %s has no Parent.", m.view.Key).At("Tree")
	case !slices.Contains(tree.Relation.Enum(), tree.Relation) || tree.Of == uuid.Nil && tree.Relation != entitywire.Children:
		return ErrBadTree.Msgf("Relation must be one of %s, and only Children can do without Of.", fault.Choices(tree.Relation.Enum())).At("Tree")
	case tree.Relation == entitywire.Children:
		m.where += " AND " + m.childOf(m.view.Parent, tree.Of)
	default:
		m.where += " AND " + m.reachedFrom(tree.Of, tree.Relation)
	}
	return nil
}

// childOf tests whether a reference points to a parent. With no parent it tests for a top, as the
// caller sees the tree: nothing that they may view is just above.
func (m *match) childOf(up *field.Field, parent uuid.UUID) string {
	if parent != uuid.Nil {
		return up.SQL("r") + " = " + m.args.Value(value.OfID(parent))
	}
	if m.view.AllowsAll(m.call, entitywire.View) {
		return up.SQL("r") + " IS NULL"
	}
	return "NOT EXISTS (SELECT FROM " + m.view.From(m.call, up, "r", "above", &m.args) + ")"
}

// reachedFrom tests for the Ancestors or the Subtree of a record. It walks through the records that
// the caller may view, and no further.
func (m *match) reachedFrom(start uuid.UUID, relation entitywire.Relation) string {
	of, parent := m.args.Value(value.OfID(start)), m.view.Parent.SQL("n")
	test, step := "", parent+" = walk.id"
	if relation == entitywire.Ancestors {
		test, step = "r.id <> "+of+" AND ", "n.id = walk.parent"
	}
	node, visible := "SELECT n.id, "+parent+" FROM "+m.view.Table+" n", m.view.AllowsSQL(m.call, entitywire.View, "n", &m.args)
	return "(" + test + "r.id IN (WITH RECURSIVE walk (id, parent) AS (" + node + " WHERE n.id = " + of + " AND " + visible +
		" UNION " + node + " JOIN walk ON " + step + " WHERE " + visible + ") SELECT id FROM walk))"
}
