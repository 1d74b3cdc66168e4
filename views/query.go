package views

import (
	"errors"
	"slices"
	"strings"

	"encoding/json/v2"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/viewwire"
)

// storedQuery is a view's query, with its fields known by id.
type storedQuery struct {
	Filter        text
	Params        entitywire.Values
	Search        string
	Archived      entitywire.Archived
	Sort, Columns []text
	AsTree        bool
}

// reader checks the parts of a query against what one caller knows of a definition. The same checks
// pass a query that they save, and one that they are to be shown.
type reader struct {
	call       *op.Call
	definition *model.View
}

// check gives the places at which a text names fields, or why the caller cannot use it.
type check func(source string) ([]expr.Use, error)

func (r reader) filter(params entitywire.Values) check {
	return func(source string) ([]expr.Use, error) {
		if source == "" {
			return nil, nil
		}
		scope := r.definition.Scope(r.call)
		scope.Params = params
		e, err := expr.Compile(source, scope)
		if err != nil {
			return nil, err
		}
		return e.Uses, nil
	}
}

func (r reader) sortKey(key string) ([]expr.Use, error) {
	path := strings.TrimPrefix(key, "-")
	source := "record." + path
	e, err := expr.CompileValue(source, r.definition.Scope(r.call))
	if err != nil {
		return nil, err
	}
	shift := len(source) - len(key)
	for i := range e.Uses {
		e.Uses[i].From -= shift
		e.Uses[i].To -= shift
	}
	return e.Uses, nil
}

func (r reader) column(key string) ([]expr.Use, error) {
	if key == "Tags" && r.definition.Declared.Tags {
		return nil, nil
	} else if f := r.definition.Find(key); f != nil && f.Owner == nil {
		return []expr.Use{{To: len(key), Field: f}}, nil
	}
	return nil, errors.New("there is no field " + fault.Quote(key))
}

// store checks a query, and gives its stored form.
func (r reader) store(q viewwire.ViewQuery) ([]byte, error) {
	var problems fault.List
	refuse := func(member, reason string) {
		problems.Add(ErrInvalid.Msgf("%s is not valid: %s.", member, reason).At("Query." + member))
	}
	pin := func(member, source string, usable check) text {
		uses, err := usable(source)
		if err != nil {
			refuse(member, err.Error())
		}
		return pinned(r.definition.Catalog, source, uses)
	}
	stored := storedQuery{Search: q.Search, Archived: q.Archived, AsTree: q.AsTree}
	if stored.Filter = pin("Filter", strings.TrimSpace(q.Filter), r.filter(q.Params)); stored.Filter.Source != "" {
		stored.Params = q.Params
	}
	if q.Archived != "" && !slices.Contains(q.Archived.Enum(), q.Archived) {
		refuse("Archived", "it must be one of "+fault.Choices(q.Archived.Enum()))
	}
	if len(q.Sort) > model.MaxOrderKeys {
		refuse("Sort", "it has too many keys")
		return nil, problems.Err()
	}
	for _, key := range q.Sort {
		stored.Sort = append(stored.Sort, pin("Sort", key, r.sortKey))
	}
	for i, key := range q.Columns {
		if slices.Index(q.Columns, key) == i {
			stored.Columns = append(stored.Columns, pin("Columns", key, r.column))
		}
	}
	if problems.Fault() != nil {
		return nil, problems.Err()
	}
	return json.Marshal(stored)
}

// open gives a stored query under today's keys, without what is gone or hidden from the caller.
func (r reader) open(document []byte) (q viewwire.ViewQuery, outdated bool, _ error) {
	var stored storedQuery
	if err := json.Unmarshal(document, &stored); err != nil {
		return q, false, err
	}
	usable := func(passes check, texts ...text) (kept []string) {
		for _, t := range texts {
			if source, whole := t.today(r.definition.Catalog); whole {
				if _, err := passes(source); err == nil {
					kept = append(kept, source)
				}
			}
		}
		return kept
	}
	q = viewwire.ViewQuery{
		Search: stored.Search, Archived: stored.Archived, AsTree: stored.AsTree,
		Sort: usable(r.sortKey, stored.Sort...), Columns: usable(r.column, stored.Columns...),
	}
	filter := usable(r.filter(stored.Params), stored.Filter)
	if filter != nil {
		q.Filter, q.Params = filter[0], stored.Params
	}
	return q, filter == nil, nil
}
