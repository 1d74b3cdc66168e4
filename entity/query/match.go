package query

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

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

// ErrBadFilter reports a filter that cannot run.
var ErrBadFilter = fault.Malformed("query.filter.invalid", "The filter is not valid.")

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
	// visible is the caller's access, and where all else.
	visible, where string
	args           pg.Args
	// words holds the words of a search. Until one has run, source is the table itself.
	words  []string
	source string
	// assigned, if set, gives the numbers among which every match is.
	assigned model.Numbers
	// filtered is set if more than access and state may rule records out.
	filtered bool
	// targets holds those that the search may look in.
	targets []model.SearchTarget
}

func newMatch(call *op.Call, view *model.View, req *entitywire.Match) (*match, error) {
	m := &match{call: call, view: view, params: req.Params, source: view.Table, filtered: req.Filter != "" || req.Tree != nil || cmp.Or(req.Archived, entitywire.ExcludeArchived) != entitywire.ExcludeArchived}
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
	m.where, m.visible = archived, view.AllowsSQL(call, entitywire.View, "r", &m.args)
	var filter *expr.Expression
	if strings.TrimSpace(req.Filter) != "" {
		scope := view.Scope(call)
		scope.Params = req.Params
		var err error
		if filter, err = expr.Compile(req.Filter, scope); err != nil {
			return nil, ErrBadFilter.Msgf("The filter is not valid: %v.", err).At("Filter")
		}
		if err := m.mayFollow(filter); err != nil {
			return nil, err
		}
		m.where += " AND " + filter.SQL(view.Env(call, nil, nil), "r", &m.args)
	}
	if m.assigned = view.AssignedNumbers(call, filter); m.assigned == nil && filter != nil {
		m.assigned = view.TaggedNumbers(call, filter)
	}
	if req.Tree != nil {
		if err := m.keepRelatives(*req.Tree); err != nil {
			return nil, err
		}
	}
	return m, m.readSearch(req.Search)
}

// condition writes all that a record must meet, but for the search.
func (m *match) condition() string { return m.where + " AND " + m.visible }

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

// term is a value of each record that a query sorts, groups or measures by.
type term struct {
	sql      string
	kind     value.Kind
	nullable bool
	// field is the one that a plain path ends in. It is nil for any other expression.
	field *field.Field
	// currencies writes the least and the greatest currency of the amounts that the value is made of,
	// or "" if it has none.
	currencies func() (least, greatest string)
}

var plainPath = regexp.MustCompile(`^\w+(\.\w+)*$`)

// term reads a path such as "customer.name", or an expression. Its errors are for the caller.
func (m *match) term(source string, scope expr.Scope, alias string) (t term, err error) {
	written, name := source, cmp.Or(scope.Name, "record")
	isPath := plainPath.MatchString(source)
	if scope.Params = m.params; isPath {
		first, _, _ := strings.Cut(source, ".")
		anchored := first == expr.AnchorName && scope.Anchors != nil
		if _, isField := scope.Record(first); isField || first != name && first != "statement" && !anchored {
			source = name + "." + source
		}
		isPath = strings.HasPrefix(source, name+".") || anchored && len(scope.Anchors) == 1
	}
	e, err := expr.CompileValue(source, scope)
	if err != nil {
		return t, err
	}
	env := m.view.Env(m.call, nil, nil)
	t = term{sql: e.ValueSQL(env, alias, &m.args), kind: e.Kind(), nullable: true}
	t.currencies = func() (string, string) { return e.UnitsSQL(env, alias, &m.args) }
	if isPath {
		t.field, _ = e.Uses[len(e.Uses)-1].Field.(*field.Field)
		t.nullable = !t.field.Required || len(e.Links) > 0
	} else if t.kind.IsNumber() {
		t.sql, t.kind = t.sql+"::numeric", value.Decimal
	}
	if t.field != nil && !t.field.Ordered() || slices.Contains([]value.Kind{value.Null, value.JSON, value.Duration}, t.kind) {
		return t, fmt.Errorf("%s has no order; name one of its parts, or another field", fault.Quote(written))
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
