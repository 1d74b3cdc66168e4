package entity

import (
	"context"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The limits of a bulk request.
const (
	MaxItems    = 1000
	MaxBulkBody = 16 << 20
	// MaxVersions is how many versions one import of history brings, over all its records.
	MaxVersions = 20_000
)

// ErrBadBulk reports a bulk request, or one of its items, that is not well-formed.
var ErrBadBulk = fault.Malformed("bulk.invalid", "A bulk request has 1 to 1,000 items, each of a record of its own.")

func (m *Module) bulkOperations() []*op.Operation {
	spec := func(name, path, summary string, access op.Access) op.Spec {
		return op.Spec{
			Name: name, Method: http.MethodPost, Path: recordsPath + path, Access: access, MaxBody: MaxBulkBody, Summary: summary,
			Errors: []*fault.Code{model.ErrNoDefinition, model.ErrStaleDefinition, ErrBadBulk},
		}
	}
	each := func(kind entitywire.SaveKind) op.Handler[entitywire.BulkRequest, entitywire.BulkResult] {
		return func(ctx context.Context, call *op.Call, req entitywire.BulkRequest) (entitywire.BulkResult, error) {
			return m.bulk(ctx, call, req.Expect, len(req.Items), entitywire.Action(kind), func(view *model.View) (save.Request, error) {
				return save.Request{Mutations: itemMutations(view, kind, req.Items)}, nil
			})
		}
	}
	return []*op.Operation{
		op.Batched(spec("records.bulkCreate", "/bulk-create", "Create up to 1,000 records, each on its own", op.SignedIn), each(entitywire.SaveCreate)),
		op.Batched(spec("records.bulkUpdate", "/bulk-update", "Change up to 1,000 records, each on its own", op.SignedIn), each(entitywire.SaveUpdate)),
		op.Batched(spec("records.bulkUpsert", "/bulk-upsert", "Create or change up to 1,000 records by a unique field", op.SignedIn), m.upsert),
		op.Batched(spec("records.importHistory", "/import-history", "Create records with their original authors and times", op.Administrators), m.importHistory),
	}
}

// bulk runs the request that build makes, with an outcome for each item.
func (m *Module) bulk(ctx context.Context, call *op.Call, expect entitywire.Expect, items int, action entitywire.Action,
	build func(*model.View) (save.Request, error),
) (result entitywire.BulkResult, _ error) {
	view, err := namedView(call)
	switch {
	case err != nil:
		return result, err
	case !view.Grants(call, action):
		return result, view.Forbidden(action)
	case items == 0 || items > MaxItems:
		return result, ErrBadBulk.New().At("Items")
	}
	request, err := build(view)
	if err != nil {
		return result, err
	}
	request.Refusal = view.CheckVersion(expect)
	return m.Each(ctx, call, view, request)
}

// Each runs a request whose mutations are of one view, with an outcome for each.
func (m *Module) Each(ctx context.Context, call *op.Call, view *model.View, request save.Request) (result entitywire.BulkResult, _ error) {
	request.Mode = save.Each
	results, err := m.Pipeline.Save(ctx, call, request)
	result.Items = make([]entitywire.ItemResult, len(results))
	for i, r := range results {
		for j, problem := range r.Problems {
			if call.Replayed {
				r.Problems[j] = save.Retell(view, problem)
			}
		}
		if result.Items[i] = (entitywire.ItemResult{Outcome: r.Outcome, ID: r.ID, Errors: r.Problems}); r.Version > 0 {
			result.Items[i].RowVersion = pg.Version(r.Version)
		}
	}
	return result, err
}

func itemMutations(view *model.View, kind entitywire.SaveKind, items []entitywire.Item) []*save.Mutation {
	mutations, seen := make([]*save.Mutation, len(items)), map[uuid.UUID]bool{}
	for i, item := range items {
		mutations[i] = &save.Mutation{Kind: kind, View: view, ID: item.ID, RowVersion: item.RowVersion, Values: item.Values}
		if seen[item.ID] {
			mutations[i].Refusal = ErrBadBulk.Msgf("An earlier item is of this record.").At("Id")
		} else if kind == entitywire.SaveCreate && item.RowVersion != "" {
			mutations[i].Refusal = ErrBadBulk.Msgf("A new record has no RowVersion.").At("RowVersion")
		}
		seen[item.ID] = item.ID != uuid.Nil
	}
	return mutations
}

func (m *Module) importHistory(ctx context.Context, call *op.Call, req entitywire.HistoryRequest) (entitywire.BulkResult, error) {
	return m.bulk(ctx, call, req.Expect, len(req.Items), entitywire.Create, func(view *model.View) (save.Request, error) {
		items, versions := make([]entitywire.Item, len(req.Items)), 0
		for i, item := range req.Items {
			items[i].ID, versions = item.ID, versions+len(item.Versions)
		}
		if versions > MaxVersions {
			return save.Request{}, ErrBadBulk.Msgf("One import brings %d versions at most.", MaxVersions).At("Items")
		}
		mutations := itemMutations(view, entitywire.SaveCreate, items)
		for i, mutation := range mutations {
			if mutation.Past = req.Items[i].Versions; len(mutation.Past) == 0 {
				mutation.Refusal = save.ErrBadPast.Msgf("A record needs a version.").At("Versions")
			}
		}
		request := save.Request{Mutations: mutations, Quiet: !req.Announce}
		if slices.ContainsFunc(view.Fields, (*field.Field).IsGapless) { // Nobody may take a number between its check and the commit.
			request.Exclusive = []*model.Definition{view.Definition}
		}
		return request, nil
	})
}

func (m *Module) upsert(ctx context.Context, call *op.Call, req entitywire.UpsertRequest) (entitywire.BulkResult, error) {
	return m.bulk(ctx, call, req.Expect, len(req.Items), entitywire.View, func(view *model.View) (save.Request, error) {
		f := view.Field(req.MatchOn)
		if f == nil || !f.Unique {
			return save.Request{}, ErrBadBulk.Msgf("MatchOn must name a unique field.").At("MatchOn")
		}
		return save.Request{Exclusive: []*model.Definition{view.Definition}, Plan: func(ctx context.Context, db pg.Querier) ([]*save.Mutation, error) {
			return planUpsert(ctx, db, call, view, f, req.Items)
		}}, nil
	})
}

// planUpsert makes each item an update of its match, or else a create.
func planUpsert(ctx context.Context, db pg.Querier, call *op.Call, view *model.View, f *field.Field, items []entitywire.Item) ([]*save.Mutation, error) {
	mutations, byKey, keys := make([]*save.Mutation, len(items)), map[value.Value]*save.Mutation{}, pg.NewArray(len(items))
	for i, item := range items {
		mutations[i] = &save.Mutation{Kind: entitywire.SaveCreate, View: view, Values: item.Values}
		key, problem := f.Parse(item.Values[view.KeyOf(f)])
		switch {
		case item.ID != uuid.Nil || item.RowVersion != "":
			mutations[i].Refusal = ErrBadBulk.Msgf("An item of an upsert takes no Id or RowVersion.")
		case problem != nil || key.IsNull():
			mutations[i].Refusal = field.ErrRequired.Msgf("Each item needs a valid %s, to be matched by.", f.Label()).At(view.KeyOf(f))
		case byKey[key] != nil:
			mutations[i].Refusal = ErrBadBulk.Msgf("An earlier item has this %s.", f.Label()).At(view.KeyOf(f))
		default:
			byKey[key] = mutations[i]
			keys.Add(key)
		}
	}
	err := query.Matches(ctx, db, call, view, f, keys, nil, func(row model.Row) {
		match := byKey[row[f.Slot]]
		match.Kind, match.ID, match.Match = entitywire.SaveUpdate, row.ID(), save.Duplicate(view, f)
	})
	return mutations, err
}
