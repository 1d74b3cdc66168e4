package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Query asks for a page of records.
type Query struct {
	// Filter is an expression, as in "record.status == params.status". Put values in Params.
	Filter   string
	Params   map[string]any
	Search   string
	Tree     *entitywire.Tree
	Archived entitywire.Archived

	// Sort lists paths. A leading "-" sorts descending.
	Sort []string
	// Select, if given, leaves every other field zero.
	Select []string
	// Include lists the references whose records are to come too. [Entity.In] reads them.
	Include []string
	// Limit is 50 if zero, and 1,000 at most.
	Limit  int
	Cursor string
	Count  bool
}

func (q Query) request() (request entitywire.QueryRequest, err error) {
	request = entitywire.QueryRequest{
		Filter: q.Filter, Params: map[string]json.RawMessage{}, Search: q.Search, Tree: q.Tree, Archived: q.Archived,
		Sort: q.Sort, Select: q.Select, Include: q.Include, Count: q.Count, Limit: q.Limit, Cursor: q.Cursor,
	}
	for name, v := range q.Params {
		if request.Params[name], err = json.Marshal(v); err != nil {
			return request, fmt.Errorf("write the parameter %s: %w", name, err)
		}
	}
	return request, nil
}

// Page is one page of a query's records.
type Page[T any] struct {
	Items []T
	// NextCursor is "" on the last page.
	NextCursor string
	// TotalCount is set only if the query asked for Count.
	TotalCount int64
}

func (e *Entity[T]) page(ctx context.Context, path string, request any) (page Page[T], err error) {
	var found Page[json.RawMessage]
	if err = Call(ctx, http.MethodPost, path, request, &found); err == nil {
		page.NextCursor, page.TotalCount = found.NextCursor, found.TotalCount
		page.Items, err = e.decodeAll(found.Items)
	}
	return page, err
}

// Query returns a page of the records that match, and that the caller may see.
func (e *Entity[T]) Query(ctx context.Context, query Query) (Page[T], error) {
	request, err := query.request()
	if err != nil {
		return Page[T]{}, err
	}
	return e.page(ctx, e.path("/query"), request)
}

// In returns the records of this definition that a read included under a path.
func (e *Entity[T]) In(included Included, path string) ([]T, error) {
	return e.decodeAll(included[path])
}

// Picker names a reference, and what is known of the record that is to have it.
type Picker struct {
	Entity AnyEntity
	// Field is a key, or for a table's rows a path such as "lines.product".
	Field string
	// ID is that of the record, if it exists. Values holds what differs in its form.
	ID     uuid.UUID
	Values map[string]any
	// Level and Under choose one level of the field's Hierarchy.
	Level *int
	Under uuid.UUID
}

// Candidates returns a page of this definition's records that the picker's reference may be set to.
func (e *Entity[T]) Candidates(ctx context.Context, picker Picker, query Query) (Page[T], error) {
	request, err := query.request()
	values, valuesErr := Query{Params: picker.Values}.request()
	if err = errors.Join(err, valuesErr); err != nil {
		return Page[T]{}, err
	}
	return e.page(ctx, "entity/"+picker.Entity.Key()+"/fields/"+picker.Field+"/candidates",
		entitywire.CandidatesRequest{ID: picker.ID, Values: values.Params, Level: picker.Level, Under: picker.Under, QueryRequest: request})
}

// Aggregate asks for figures about the records that a query matches.
type Aggregate struct {
	// Rows names a table, whose rows are then counted.
	Rows     string
	GroupBy  []entitywire.GroupKey
	Measures []entitywire.Measure
	TimeZone string
}

// Group is one row of an aggregate.
type Group entitywire.AggregateRow

// Scan reads the keys, and then the measures, into the variables that targets point to.
func (g Group) Scan(targets ...any) error {
	all := slices.Concat(g.Keys, g.Values)
	if len(all) != len(targets) {
		return fmt.Errorf("sdk: the group has %d keys and measures, and Scan was given %d targets", len(all), len(targets))
	}
	for i, raw := range all {
		if err := unmarshalExact(raw, targets[i]); err != nil {
			return err
		}
	}
	return nil
}

// Aggregate returns the groups, in the order of their keys. With no GroupBy there is exactly one.
func (e *Entity[T]) Aggregate(ctx context.Context, query Query, aggregate Aggregate) ([]Group, error) {
	request, err := query.request()
	var result struct{ Items []Group }
	if err == nil {
		err = Call(ctx, http.MethodPost, e.path("/aggregate"), entitywire.AggregateRequest{
			Match: request.Match, Rows: aggregate.Rows, GroupBy: aggregate.GroupBy, Measures: aggregate.Measures, TimeZone: aggregate.TimeZone,
		}, &result)
	}
	return result.Items, err
}
