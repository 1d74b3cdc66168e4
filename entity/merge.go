package entity

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The limits of a merge.
const (
	MaxSources   = 100
	MaxRepointed = 10_000
)

// The errors of a merge.
var (
	ErrBadMerge  = fault.Malformed("merge.invalid", "A merge has one target and 1 to 100 other records as sources, each with its Id and RowVersion.")
	ErrMergeSize = fault.Refused("merge.tooLarge", "More than 10,000 records refer to the sources. Repoint some with bulk updates first.")
)

func (m *Module) mergeOperation() *op.Operation {
	return op.Batched(op.Spec{
		Name: "records.merge", Method: http.MethodPost, Path: recordsPath + "/merge", Access: op.SignedIn,
		Summary: "Point every reference to the sources at the target, give it their comments, files and tags, and archive them",
		Errors:  slices.Concat(ChangeErrors, ValueErrors, reasonErrors, []*fault.Code{ErrBadMerge, save.ErrMergeBlocked, ErrMergeSize, save.ErrArchived}),
	}, m.merge)
}

// merge saves each referring record through the pipeline, so its access, rules and history hold too.
func (m *Module) merge(ctx context.Context, call *op.Call, req entitywire.MergeRequest) (encodedRecord, error) {
	view, err := namedView(call)
	if err != nil {
		return nil, err
	} else if !view.Grants(call, entitywire.Merge) {
		return nil, view.Forbidden(entitywire.Merge)
	}
	repoint := &save.Repoint{Definition: view.ID, To: req.Target.ID}
	under := func(path string) func(*fault.Error) *fault.Error {
		return func(e *fault.Error) *fault.Error {
			if e.Problems[0].Field == "Reason" { // The request has one for all.
				return e
			}
			return LocateStep(e, path)
		}
	}
	var sources []*save.Mutation
	for i, source := range req.Sources {
		if source.ID == req.Target.ID || slices.Contains(repoint.From, source.ID) || len(source.Values) > 0 || i == MaxSources {
			return nil, ErrBadMerge.New().At("Sources")
		}
		repoint.From, sources = append(repoint.From, source.ID), append(sources, &save.Mutation{
			Kind: entitywire.SaveArchive, Action: entitywire.Merge, View: view, ID: source.ID, RowVersion: source.RowVersion,
			Reason: req.Reason, Locate: under(fmt.Sprintf("Sources[%d]", i)),
		})
	}
	if len(sources) == 0 || req.Target.RowVersion == "" {
		return nil, ErrBadMerge
	}
	target := &save.Mutation{
		Kind: entitywire.SaveUpdate, Action: entitywire.Merge, View: view, ID: req.Target.ID, RowVersion: req.Target.RowVersion,
		Values: req.Target.Values, Reason: req.Reason, Repoint: repoint, Locate: under("Target"),
	}

	// With every writer of a referring definition kept out, no new reference can slip past.
	request := save.Request{Only: view, OnlyAt: len(sources), Exclusive: []*model.Definition{view.Definition}, Refusal: view.CheckVersion(req.Expect)}
	for _, d := range view.Catalog.All() {
		if d != view.Definition && referrersSQL(d, repoint) != "" {
			request.Exclusive = append(request.Exclusive, d)
		}
	}
	request.Plan = func(ctx context.Context, db pg.Querier) ([]*save.Mutation, error) {
		referrers, err := findReferrers(ctx, db, call, request.Exclusive, repoint, req.Reason)
		// The sources free their unique values for the target, by whose new values the referrers are judged.
		return slices.Concat(sources, []*save.Mutation{target}, referrers), err
	}
	request.Then = func(ctx context.Context, tx *txn.Tx, saves []*save.Save) error {
		return m.Resources.Merged(ctx, call, tx, resource.Merge{From: repoint.From, Into: m.opened(view, repoint.To, saves[len(sources)].New)})
	}
	return m.saveRecord(ctx, call, view, req.Show, request)
}

// referrersSQL writes the query for the ids of d's records that refer to one of the target's in $1, or "".
func referrersSQL(d *model.Definition, repoint *save.Repoint) string {
	var queries []string
	for _, f := range d.AllFields() {
		if repoint.Covers(f) {
			id := map[bool]string{true: "id", false: "owner_id"}[f.Owner == nil]
			queries = append(queries, "SELECT DISTINCT "+id+" FROM "+d.ShapeOf(f).Table+" WHERE "+f.Column+" = ANY($1)")
		}
	}
	return strings.Join(queries, " UNION ")
}

func findReferrers(ctx context.Context, db pg.Querier, call *op.Call, definitions []*model.Definition, repoint *save.Repoint, reason string) (found []*save.Mutation, _ error) {
	for _, d := range definitions {
		sql := referrersSQL(d, repoint)
		if sql == "" {
			continue
		}
		rows, _ := db.Query(ctx, sql+" LIMIT "+strconv.Itoa(MaxRepointed+MaxSources+2), pg.IDs(repoint.From))
		ids, err := pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
		if err != nil {
			return nil, err
		}
		view := d.Own().For(call.Caller)
		refersUnseen := slices.ContainsFunc(d.AllFields(), func(f *field.Field) bool {
			return repoint.Covers(f) && !view.Sees(f)
		})
		for _, id := range ids {
			if d.ID == repoint.Definition && (id == repoint.To || slices.Contains(repoint.From, id)) {
				continue
			}
			found = append(found, &save.Mutation{
				Kind: entitywire.SaveUpdate, View: view, ID: id, Reason: reason, Repoint: repoint,
				Locate: func(e *fault.Error) *fault.Error {
					if errors.Is(e, model.ErrNoRecord) || refersUnseen {
						return save.ErrMergeBlocked.New()
					}
					return e.With("Entity", d.Key).With("Id", id)
				},
			})
		}
		if len(found) > MaxRepointed {
			return nil, ErrMergeSize
		}
	}
	return found, nil
}
