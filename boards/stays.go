package boards

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"slices"
	"time"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// stays reads an item's way from its history. It goes by EnteredAt, which an import may set back.
func (m *Module) stays(ctx context.Context, call *op.Call, _ wire.None) (result boardwire.Stays, _ error) {
	b, id, err := m.inPath(call)
	if err != nil {
		return result, err
	}
	item, err := m.records.Visible(ctx, call, b.view, id)
	if err == nil {
		err = m.records.Require(ctx, call, b.view, entitywire.ViewHistory, item)
	}
	if err != nil {
		return result, err
	}
	var until *time.Time
	if item.Archived() {
		until = new(item[model.SlotArchivedAt].Time())
	}
	result.Seconds = map[string]float64{}
	at := item[b.entered.Slot].Time()
	for version := item.Version(); version > 0; {
		entries, err := changelog.OfRecord(ctx, m.runner.Pool, b.ID, id, version, op.MaxLimit)
		if err != nil || len(entries) == 0 {
			return result, err
		}
		for _, entry := range entries { // Newest first, so at is when the item entered the status that the entry leaves it in.
			version = entry.Version - 1
			changes, err := b.Own().Changes(entry.Detail)
			if status, moved := changes[statusKey]; moved && err == nil {
				stay := boardwire.TimedStay{At: at, ActorID: entry.ActorID, Reason: entry.Reason, Until: until}
				err, stay.Seconds = json.Unmarshal(status.New, &stay.Status), max(0, cmp.Or(until, &call.Now).Sub(at).Seconds())
				result.Items, until = append(result.Items, stay), new(at)
				result.Seconds[stay.Status] += stay.Seconds
			}
			if entered, changed := changes[enteredKey]; changed {
				err = errors.Join(err, json.Unmarshal(entered.Old, &at))
			}
			if err != nil {
				return result, err
			}
		}
	}
	slices.Reverse(result.Items)
	return result, nil
}
