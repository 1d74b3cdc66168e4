package query

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// History returns a page of a record's changes, newest first. Only administrators see those of
// a deleted record.
func (r *Reader) History(ctx context.Context, call *op.Call, view *model.View, id uuid.UUID, req wire.PageRequest) (page wire.Page[entitywire.Change], err error) {
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return page, err
	}
	newest, err := op.Before(req.Cursor)
	if err != nil {
		return page, err
	}
	row, err := r.Visible(ctx, call, view, id)
	if err == nil {
		newest = min(newest, row.Version()) // A later change may have taken the record out of the caller's sight.
		err = r.Require(ctx, call, view, entitywire.ViewHistory, row)
	}
	if isDeleted := errors.Is(err, model.ErrNoRecord) && op.Administrators.Allows(call.Caller); err != nil && !isDeleted {
		return page, err
	}
	entries, err := changelog.OfRecord(ctx, r.pool, view.ID, id, newest, limit)
	if err != nil {
		return page, err
	} else if len(entries) == 0 {
		return page, model.ErrNoRecord
	}
	for _, entry := range entries {
		changes, err := view.Changes(entry.Detail)
		if err != nil {
			return page, err
		}
		page.Items = append(page.Items, entitywire.Change{
			Kind: view.Family.Verb(entry.Kind), At: entry.At,
			RowVersion: pg.Version(entry.Version), Origin: entry.Origin, Reason: entry.Reason, Changes: changes,
		})
	}
	if oldest := entries[len(entries)-1].Version; oldest > 1 {
		page.NextCursor = new(pg.Version(oldest - 1))
	}
	return page, nil
}

// AtVersion returns a record as it was at one of its versions. It returns nil if the record is
// gone, or the caller may not see it now.
func (r *Reader) AtVersion(ctx context.Context, call *op.Call, view *model.View, id uuid.UUID, version int64) (model.Row, error) {
	row, err := r.Visible(ctx, call, view, id)
	if errors.Is(err, model.ErrNoRecord) {
		return nil, nil //nolint:nilnil // A replay then shows only the id.
	} else if err != nil || row.Version() <= version {
		return row, err
	}
	return rewind(ctx, r.pool, view, row, func(entry *wire.LogEntry) bool { return entry.Version <= version })
}

// asOf returns a record as it was at a time.
func (r *Reader) asOf(ctx context.Context, call *op.Call, view *model.View, row model.Row, at string) (model.Row, error) {
	then, err := value.Parse(value.DateTime, strings.ReplaceAll(at, " ", "+")) // An unescaped + arrives as a space.
	if err != nil {
		return nil, strictjson.ErrMalformed.Msgf("At %v.", err).At("At")
	}
	switch err := r.Require(ctx, call, view, entitywire.ViewHistory, row); {
	case err != nil:
		return nil, err
	case then.Int() < row[model.SlotCreatedAt].Int():
		return nil, model.ErrNoRecord.Msgf("The record did not exist yet at that time.")
	case then.Int() >= row[model.SlotUpdatedAt].Int():
		return row, nil
	}
	db := pg.Querier(r.pool)
	if call.Hook != nil {
		db = call.Hook.Tx.DB()
	}
	return rewind(ctx, db, view, row, func(entry *wire.LogEntry) bool { return !entry.At.After(then.Time()) })
}

// rewind undoes a record's changes, newest first, until it comes to the one that is to stand.
func rewind(ctx context.Context, db pg.Querier, view *model.View, row model.Row, stands func(*wire.LogEntry) bool) (model.Row, error) {
	row = slices.Clone(row)
	for page := 4; ; page = min(4*page, op.MaxLimit) {
		entries, err := changelog.OfRecord(ctx, db, view.ID, row.ID(), row.Version(), page)
		if err != nil {
			return nil, err
		} else if len(entries) == 0 {
			return nil, fmt.Errorf("the history of record %s has no version %d", row.ID(), row.Version())
		}
		for _, entry := range entries {
			if stands(&entry) {
				row[model.SlotUpdatedAt], row[model.SlotUpdatedBy] = value.OfTime(entry.At), value.OfText(entry.ActorID)
				return row, nil
			}
			if err := view.Undo(row, entry.Detail); err != nil {
				return nil, err
			}
			row[model.SlotVersion] = value.OfInt(entry.Version - 1)
		}
	}
}

// Around returns a record as it was before and after one of its changes, whatever has become of it
// since. If it is deleted, it lacks what history does not hold: its number, and who made it when.
func (r *Reader) Around(ctx context.Context, view *model.View, entry *wire.LogEntry) (before, after model.Row, err error) {
	g := &get{id: entry.RecordID}
	if err := r.gets.For(view.Definition).Do(g); err != nil {
		return nil, nil, err
	}
	if after = g.row; after == nil {
		last, err := changelog.OfRecord(ctx, r.pool, view.ID, entry.RecordID, math.MaxInt64, 1)
		if err != nil {
			return nil, nil, err
		}
		after = make(model.Row, len(view.Columns))
		after[model.SlotID], after[model.SlotVersion] = value.OfID(entry.RecordID), value.OfInt(last[0].Version)
	}
	upTo := func(version int64) func(*wire.LogEntry) bool {
		return func(e *wire.LogEntry) bool { return e.Version <= version }
	}
	if after.Version() > entry.Version {
		after, err = rewind(ctx, r.pool, view, after, upTo(entry.Version))
	}
	if err == nil && entry.Version > 1 {
		before, err = rewind(ctx, r.pool, view, after, upTo(entry.Version-1))
	}
	if entry.Kind == view.Family.Operation(entitywire.SaveDelete) {
		after = nil
	}
	return before, after, err
}
