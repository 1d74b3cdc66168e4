package query

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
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
	newest := int64(math.MaxInt64)
	if req.Cursor != "" {
		if newest, err = strconv.ParseInt(req.Cursor, 10, 64); err != nil || newest < 1 {
			return page, op.ErrBadCursor
		}
	}
	switch row, err := r.find(ctx, call, view, id); {
	case err != nil:
		return page, err
	case row == nil && op.Administrators.Allows(call.Caller):
	case row == nil || !view.Allows(call, entitywire.View, row):
		return page, model.ErrNoRecord
	case !view.Allows(call, entitywire.ViewHistory, row):
		return page, view.Forbidden(entitywire.ViewHistory)
	default:
		newest = min(newest, row.Version()) // A later change may have taken the record out of the caller's sight.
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
			Kind: entitywire.SaveKind(strings.TrimPrefix(entry.Kind, model.LogPrefix)), At: entry.At,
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
func (r *Reader) AtVersion(ctx context.Context, call *op.Call, view *model.View, saved model.Saved) (model.Row, error) {
	row, err := r.find(ctx, call, view, saved.ID)
	if err != nil || row == nil || !view.Allows(call, entitywire.View, row) {
		return nil, err
	}
	return r.rewind(ctx, view, row, saved.Version)
}

func (r *Reader) rewind(ctx context.Context, view *model.View, row model.Row, version int64) (model.Row, error) {
	if row.Version() <= version {
		return row, nil
	}
	row = slices.Clone(row)
	for {
		entries, err := changelog.OfRecord(ctx, r.pool, view.ID, row.ID(), row.Version(), int(min(row.Version()-version+1, op.MaxLimit)))
		if err != nil {
			return nil, err
		} else if len(entries) == 0 {
			return nil, fmt.Errorf("the history of record %s has no version %d", row.ID(), row.Version())
		}
		for _, entry := range entries {
			if entry.Version <= version {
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

// unrepeated returns, by record, the first version that an earlier attempt of the calling command
// wrote and that this attempt has not come to yet.
func unrepeated(call *op.Call) (first map[uuid.UUID]int64) {
	if call.Hook != nil {
		return nil
	}
	for _, stored := range call.Unrepeated() {
		var receipt model.Receipt
		if json.Unmarshal(stored, &receipt) != nil { // The receipt of some other kind of write.
			continue
		}
		for _, saved := range receipt.Saved {
			if first == nil {
				first = map[uuid.UUID]int64{}
			}
			if known, ok := first[saved.ID]; !ok || saved.Version < known {
				first[saved.ID] = saved.Version
			}
		}
	}
	return first
}

// beforeUnrepeated shows a retried command the record as it was before its own earlier change.
// It then computes the same change, which is replayed. Otherwise "add 1" would add 2.
func (r *Reader) beforeUnrepeated(ctx context.Context, view *model.View, row model.Row, first map[uuid.UUID]int64) (model.Row, error) {
	if version := first[row.ID()]; version > 1 {
		return r.rewind(ctx, view, row, version-1)
	}
	return row, nil
}
