package query

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The errors of saying which records are meant.
var (
	ErrBadFilter = fault.Malformed("query.filter.invalid", "The filter is not valid.")
	ErrBadTree   = fault.Malformed("query.tree.invalid", "The definition has no Parent, or the relation is not valid.")
)

var archivedSQL = map[entitywire.Archived]string{
	entitywire.ExcludeArchived: "r.archived_at IS NULL",
	entitywire.IncludeArchived: "TRUE",
	entitywire.OnlyArchived:    "r.archived_at IS NOT NULL",
}

// match is a checked entitywire.Match: SQL for the table with the alias r.
type match struct {
	call   *op.Call
	view   *model.View
	params entitywire.Values
	where  string
	args   pg.Args
	// words holds the words of a search. Until one has run, source is the table itself.
	words  []string
	source string
}

func newMatch(call *op.Call, view *model.View, req *entitywire.Match) (*match, error) {
	m := &match{call: call, view: view, params: req.Params, source: view.Table}
	if err := mayQuery(call, view.Definition); err != nil {
		return nil, err
	}
	if !view.Grants(call, entitywire.View) {
		return nil, view.Forbidden(entitywire.View)
	}
	archived, known := archivedSQL[cmp.Or(req.Archived, entitywire.ExcludeArchived)]
	if !known {
		return nil, strictjson.ErrMalformed.Msgf("Archived must be one of %s.", fault.Choices(req.Archived.Enum())).At("Archived")
	}
	m.where = archived + " AND " + view.AllowsSQL(call, entitywire.View, "r", &m.args)
	if strings.TrimSpace(req.Filter) != "" {
		scope := view.Scope(call)
		scope.Params = req.Params
		filter, err := expr.Compile(req.Filter, scope)
		if err != nil {
			return nil, ErrBadFilter.Msgf("The filter is not valid: %v.", err).At("Filter")
		}
		if err := m.mayFollow(filter); err != nil {
			return nil, err
		}
		m.where += " AND " + filter.SQL(view.Env(call, nil, nil), "r", &m.args)
	}
	if req.Tree != nil {
		if err := m.keepRelatives(*req.Tree); err != nil {
			return nil, err
		}
	}
	return m, m.readSearch(req.Search)
}

// mayQuery makes sure that a hook has locked what it queries.
func mayQuery(call *op.Call, d *model.Definition) error {
	if call.Hook != nil && !slices.Contains(call.Hook.Reads, d.ID) {
		return undeclared(call, d, "sdk.Reads")
	}
	return nil
}

func (m *match) mayFollow(e *expr.Expression) error {
	for _, link := range e.Links {
		if d, leaves := link.Target.(*model.Definition); leaves {
			if err := mayQuery(m.call, d); err != nil {
				return err
			}
		}
	}
	return nil
}

// keepRelatives walks the tree through the records that the caller may view, and no further.
func (m *match) keepRelatives(tree entitywire.Tree) error {
	view, parent := m.view, m.view.Parent
	switch {
	case parent == nil:
		return ErrBadTree.Msgf("The definition %s has no Parent.", view.Key).At("Tree")
	case !slices.Contains(tree.Relation.Enum(), tree.Relation) || tree.Of == uuid.Nil && tree.Relation != entitywire.Children:
		return ErrBadTree.Msgf("Relation must be one of %s, and only Children can do without Of.", fault.Choices(tree.Relation.Enum())).At("Tree")
	case tree.Of == uuid.Nil:
		m.where += " AND " + parent.SQL("r") + " IS NULL"
		return nil
	}
	of := m.args.Value(value.OfID(tree.Of))
	if tree.Relation == entitywire.Children {
		m.where += " AND " + parent.SQL("r") + " = " + of
		return nil
	}
	step := parent.SQL("n") + " = walk.id"
	if tree.Relation == entitywire.Ancestors {
		step = "n.id = walk.parent"
		m.where += " AND r.id <> " + of
	}
	node, visible := "SELECT n.id, "+parent.SQL("n")+" FROM "+view.Table+" n", view.AllowsSQL(m.call, entitywire.View, "n", &m.args)
	m.where += " AND r.id IN (WITH RECURSIVE walk (id, parent) AS (" + node + " WHERE n.id = " + of + " AND " + visible +
		" UNION " + node + " JOIN walk ON " + step + " WHERE " + visible + ") SELECT id FROM walk)"
	return nil
}

// term is a value of each record that a query sorts, groups or measures by.
type term struct {
	sql      string
	kind     value.Kind
	nullable bool
	// field is the one that a plain path ends in. It is nil for any other expression.
	field *field.Field
}

var plainPath = regexp.MustCompile(`^\w+(\.\w+)*$`)

// term reads a path such as "customer.name", or an expression. Its errors are for the caller.
func (m *match) term(source string, scope expr.Scope, alias string) (t term, err error) {
	isPath := plainPath.MatchString(source)
	if scope.Params = m.params; isPath {
		source = "record." + source
	}
	e, err := expr.CompileValue(source, scope)
	if err != nil {
		return t, err
	}
	t = term{sql: e.ValueSQL(m.view.Env(m.call, nil, nil), alias, &m.args), kind: e.Kind(), nullable: true}
	if isPath {
		t.field, _ = e.Uses[len(e.Uses)-1].Field.(*field.Field)
		t.nullable = !t.field.Required || len(e.Links) > 0
	} else if t.kind.IsNumber() {
		t.sql, t.kind = t.sql+"::numeric", value.Decimal
	}
	if t.field != nil && !t.field.Ordered() || slices.Contains([]value.Kind{value.Null, value.JSON, value.Duration}, t.kind) {
		return t, fmt.Errorf("%s has no order; name one of its parts, or another field", fault.Quote(strings.TrimPrefix(source, "record.")))
	}
	return t, m.mayFollow(e)
}

// refusal makes the fault for an error from term.
func refusal(code *fault.Code, member string, err error) error {
	if fault.From(err) != nil {
		return err
	}
	return code.Msgf("%s is not valid: %v.", member, err).At(member)
}
