package comments

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"encoding/json/v2"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/commentwire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

const (
	// activityStep is the most entries that are read at once, with their comments.
	activityStep = 200
	// maxScanTime is how long a page looks for what its reader may see, before it answers with less.
	maxScanTime = 2 * time.Second
)

// happened is an item of an activity, with its entry.
type happened struct {
	commentwire.Activity
	entry *wire.LogEntry
	// One of these is set if the event names a comment or an attachment.
	commentID string
	fileID    uuid.UUID
}

// activity puts its cursor after the last item, and gives none unless another follows. So it tells
// nothing of the entries that are hidden in between.
func (m *Module) activity(ctx context.Context, call *op.Call, req commentwire.ActivityRequest) (page wire.Page[commentwire.Activity], _ error) {
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return page, err
	}
	owner, _ := m.resources.Resolve(call, req.Resource()) // What names nothing admits nobody.
	s := m.sightOf(call, m.pool)
	if err := s.admit(ctx, owner); err != nil {
		return page, err
	}
	read, isMark := changelog.ParseMark(req.Cursor)
	if req.Cursor == "" {
		read, err = changelog.Start(ctx, m.pool)
	} else if !isMark {
		return page, op.ErrBadCursor
	}
	types := strings.FieldsFunc(req.Types, func(r rune) bool { return r == ',' || r == ' ' })
	shown, room, began := read, MaxPageBytes, time.Now()
	for step := min(limit+1, activityStep); err == nil && time.Since(began) < maxScanTime; step = min(4*step, activityStep) {
		var entries []wire.LogEntry
		var more bool
		var items []happened
		if entries, more, err = changelog.Trail(ctx, m.pool, owner.Context, owner.ID, read, step); err == nil {
			items, err = s.happenings(ctx, owner, entries, types)
		}
		for _, item := range items {
			if len(page.Items) == limit || room <= 0 {
				page.NextCursor = new(shown.String())
				return page, err
			}
			shown.Pass(item.entry)
			if page.Items, room = append(page.Items, item.Activity), room-len(item.Data); item.Comment != nil {
				room -= len(item.Comment.Text)
			}
		}
		if !more {
			return page, err
		}
		for i := range entries {
			read.Pass(&entries[i])
		}
	}
	page.NextCursor = new(read.String())
	return page, err
}

// happenings returns the entries as the feed of events shows them, each with what it names as that is now.
// Those about something that has since been kept from the caller are left out.
func (s *sight) happenings(ctx context.Context, owner resource.Ref, entries []wire.LogEntry, types []string) (items []happened, _ error) {
	var ids []string
	var fileIDs []uuid.UUID
	err := s.events.EachEvent(ctx, s.call, entries, func(entry *wire.LogEntry, event *eventwire.Event) {
		if event.Resource == nil || *event.Resource != s.named[owner] || !isWanted(event.Type, types) {
			return
		}
		item := happenedOf(entry, event)
		if items = append(items, item); item.commentID != "" {
			ids = append(ids, item.commentID)
		} else if item.fileID != uuid.Nil {
			fileIDs = append(fileIDs, item.fileID)
		}
	})
	if err != nil || ids == nil && fileIDs == nil {
		return items, err
	}
	found, batch := byID{}, &pgx.Batch{}
	found.queue(batch, wholeColumns, ids...)
	if err := s.db.SendBatch(ctx, batch).Close(); err != nil {
		return nil, err
	} else if err := s.findFiles(ctx, fileIDs); err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(item happened) bool {
		c := found[item.commentID]
		return c != nil && !c.roles.Includes(s.call.Caller) || !s.files[item.fileID].Roles.Includes(s.call.Caller)
	})
	maps.DeleteFunc(found, func(_ string, c *comment) bool { return c.owner != owner || !s.maySee(c) })
	err = s.look(ctx, slices.Collect(maps.Values(found))...)
	for i, item := range items {
		if c := found[item.commentID]; c != nil {
			items[i].Comment = new(s.show(c))
		} else if s.seesFile(item.fileID) && s.files[item.fileID].Owner == owner {
			items[i].File = new(s.showFile(item.fileID))
		}
	}
	return items, err
}

// happenedOf looks only into the host's own events, since a business event's data may say anything.
func happenedOf(entry *wire.LogEntry, event *eventwire.Event) happened {
	var names struct {
		CommentID    string    `json:"CommentId"`
		AttachmentID uuid.UUID `json:"AttachmentId"`
	}
	if !events.TypePattern.MatchString(event.Type) && entry.Version == 0 {
		_ = json.Unmarshal(event.Data, &names) // One without data names nothing.
	}
	return happened{commentwire.Activity{Event: *event}, entry, names.CommentID, names.AttachmentID}
}

// isWanted leaves out mentions unless they are asked for by name, since their comment is there already.
func isWanted(eventType string, types []string) bool {
	if eventType == commentwire.Mentioned {
		return slices.Contains(types, eventType)
	}
	return len(types) == 0 || slices.ContainsFunc(types, func(name string) bool { return strings.HasPrefix(eventType+".", name+".") })
}
