package boards

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// MaxLinks is how many links one request names, and MaxItemLinks how many an item can give itself.
const (
	MaxLinks     = 100
	MaxItemLinks = 1000
)

// The errors of links.
var (
	ErrBadLink      = fault.Refused("boards.link.invalid", "A link needs one of the board's Relations, and another item that you may see and that is not removed.")
	ErrLinksMissing = fault.Refused("boards.move.linksMissing", "The transition needs links that the item lacks.")
)

var linkAdded, linkDeleted = events.DeclareAttached(boardwire.LinkAdded), events.DeclareAttached(boardwire.LinkDeleted)

// link is one link as one of its ends sees it. Ref is the other end.
type link struct {
	boardwire.LinkChange
	resource.Ref
}

// end is a link that a request names, with its other item if that was read.
type end struct {
	link
	board *model.Definition
	row   model.Row
}

// linksSQL takes an item's id and its board's, and selects the members of link, and then id, created_at and created_by.
const linksSQL = `
	SELECT relation, 'Outgoing', to_board, to_id, id, created_at, created_by FROM purlin.board_links WHERE from_id = $1 AND from_board = $2
	UNION ALL
	SELECT relation, 'Incoming', from_board, from_id, id, created_at, created_by FROM purlin.board_links WHERE to_id = $1 AND (to_board = $2) IS TRUE`

func (m *Module) linkOperations() []*op.Operation {
	linking := func(name, path, summary string, verb entitywire.SaveKind) *op.Operation {
		return op.Batched(writing(name, http.MethodPost, itemPath+path, summary, ErrBadLink), func(ctx context.Context, call *op.Call, req boardwire.LinkRequest) (encodedItem, error) {
			return m.change(ctx, call, req.Show, &save.Mutation{Kind: entitywire.SaveUpdate, RowVersion: req.RowVersion, Command: command{verb: verb, links: req.Links}})
		})
	}
	return []*op.Operation{
		linking("items.link", "/links", "Link an item with others", boardwire.Link),
		linking("items.unlink", "/unlink", "Take some of an item's links away", boardwire.Unlink),
		op.Read(reading("items.links", http.MethodGet, itemPath+"/links", "List an item's links, newest first", op.ErrBadLimit, op.ErrBadCursor), m.links),
	}
}

// readEnds checks what it can of the links that a step names.
func (s *step) readEnds() *fault.Error {
	if len(s.links) > MaxLinks || len(s.links) == 0 && (s.verb == boardwire.Link || s.verb == boardwire.Unlink) {
		return ErrBadLink.Msgf("Links names 1 to %d items.", MaxLinks).At("Links")
	}
	for i, ref := range s.links {
		if t := s.transition; ref.Relation == "" && t != nil && len(t.Links) == 1 {
			ref.Relation, ref.Direction = t.Links[0].Relation, t.Links[0].Direction
		}
		view, absent := family.ViewFor(s.Call, cmp.Or(ref.Board, s.View.Name()))
		ref.Direction = cmp.Or(ref.Direction, boardwire.Outgoing)
		if absent != nil || view.ID == s.board.ID && ref.ItemID == s.ID || !slices.Contains(ref.Direction.Enum(), ref.Direction) ||
			s.verb != boardwire.Unlink && !slices.Contains(s.board.process.Relations, ref.Relation) {
			return ErrBadLink.New().At(fmt.Sprintf("Links[%d]", i))
		}
		s.ends = append(s.ends, &end{Relation: ref.Relation, Direction: ref.Direction, Context: view.ID, ID: ref.ItemID, board: view.Definition})
	}
	return nil
}

// queueLinks reads the links that the item has, if the step needs them. It holds the other ends, so that none is removed meanwhile.
func (r *round) queueLinks(s *step) {
	if t := s.transition; s.ends == nil && s.verb != boardwire.Remove && (t == nil || t.Links == nil) {
		return
	}
	for _, e := range s.ends {
		ids := pg.IDs([]uuid.UUID{e.ID})
		r.tx.Batch.Queue(query.ByIDs(e.board, "")+" FOR SHARE", ids)
		r.tx.Batch.Queue(query.ByIDs(e.board, e.board.ForAccess.SQL), ids).Query(e.board.ForAccess.Each(func(row model.Row, _ [][]byte) { e.row = row }))
	}
	r.tx.Batch.Queue(linksSQL, s.ID, s.board.ID).Query(func(rows pgx.Rows) error {
		var l link
		_, err := pgx.ForEachRow(rows, []any{&l.Relation, &l.Direction, &l.Context, &l.ID, nil, nil, nil}, func() error { s.had = append(s.had, l); return nil })
		return err
	})
}

// checkEnds admits the other ends. To take a link away needs them visible too, or the answer would tell whether it was there.
func (r *round) checkEnds(s *step) *fault.Error {
	for i, e := range s.ends {
		if e.row == nil || e.row.Archived() || !e.board.Allows(s.Call, entitywire.View, e.row, r.linked.Follow) {
			return ErrBadLink.New().At(fmt.Sprintf("Links[%d]", i))
		}
	}
	return nil
}

// settleLinks works out which links the step adds or takes away.
func (s *step) settleLinks() {
	for _, e := range s.ends {
		if slices.Contains(s.had, e.link) == (s.verb == boardwire.Unlink) && !slices.Contains(s.changed, e.link) {
			s.changed = append(s.changed, e.link)
		}
	}
	switch {
	case s.verb == boardwire.Remove:
		s.changed = s.had
	case s.changed == nil && (s.verb == boardwire.Link || s.verb == boardwire.Unlink):
		s.Rest()
	case s.changed != nil && s.addsLinks() && len(s.had)+len(s.changed) > MaxItemLinks:
		s.Stop(ErrBadLink.Msgf("An item has %d links at most.", MaxItemLinks).At("Links"))
	}
}

func (s *step) addsLinks() bool { return s.verb != boardwire.Unlink && s.verb != boardwire.Remove }

// missingLinks holds the item against what its transition needs.
func (s *step) missingLinks() *fault.Error {
	if s.transition == nil {
		return nil
	}
	var problems fault.List
	for _, needed := range s.transition.Links {
		has := len(slices.DeleteFunc(slices.Concat(s.had, s.changed), func(l link) bool { return l.Relation != needed.Relation || l.Direction != needed.Direction }))
		if has < needed.Count {
			problems.Add(ErrLinksMissing.Msgf("The item needs %d links of the relation %s (%s), and has %d.", needed.Count, needed.Relation, needed.Direction, has).At("Links").
				With("Relation", needed.Relation).With("Direction", needed.Direction).With("Current", has).With("Missing", needed.Count-has))
		}
	}
	return problems.Fault()
}

// endsOf returns where a link of the step's item comes from, and where it goes.
func (s *step) endsOf(l link) (from, to resource.Ref) {
	own := resource.Ref{Context: s.board.ID, ID: s.ID}
	if l.Direction == boardwire.Incoming {
		return l.Ref, own
	}
	return own, l.Ref
}

func (r *round) writeLinks(s *step) {
	for _, l := range s.changed {
		from, to := s.endsOf(l)
		if args := []any{from.ID, from.Context, l.Relation, to.ID, to.Context}; s.addsLinks() {
			r.tx.Batch.Queue(`
				INSERT INTO purlin.board_links (from_id, from_board, relation, to_id, to_board, created_at, created_by)
				VALUES ($1, $2, $3, $4, $5, $6, $7)`, append(args, s.Call.Now, s.Call.Caller.ID)...)
		} else {
			r.tx.Batch.Queue(`DELETE FROM purlin.board_links WHERE (from_id, from_board, relation, to_id, to_board) = ($1, $2, $3, $4, $5)`, args...)
		}
	}
}

// linkEntries tells each end. Only the change log itself shows which the other was.
func (s *step) linkEntries() (entries []wire.LogEntry) {
	kind := map[bool]events.Attached{true: linkAdded, false: linkDeleted}[s.addsLinks()]
	for _, l := range s.changed {
		from, to := s.endsOf(l)
		entries = append(entries,
			kind.Entry(s.Call, from, nil, boardwire.LinkChange{Relation: l.Relation, Direction: boardwire.Outgoing}, to),
			kind.Entry(s.Call, to, nil, boardwire.LinkChange{Relation: l.Relation, Direction: boardwire.Incoming}, from))
	}
	return entries
}

type storedLink struct {
	link
	place     int64
	createdAt time.Time
	createdBy string
}

func (m *Module) links(ctx context.Context, call *op.Call, req wire.PageRequest) (page wire.Page[boardwire.ItemLink], _ error) {
	b, id, err := m.inPath(call)
	limit, badLimit := op.Limit(req.Limit)
	before, badCursor := op.Before(req.Cursor)
	if err = cmp.Or(err, badLimit, badCursor); err != nil {
		return page, err
	} else if _, err := m.records.Visible(ctx, call, b.view, id); err != nil {
		return page, err
	}
	rows, _ := m.runner.Pool.Query(ctx, `SELECT * FROM (`+linksSQL+`) l WHERE id < $3 ORDER BY id DESC LIMIT $4`, id, b.ID, before, limit+1)
	all, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (l storedLink, err error) {
		err = row.Scan(&l.Relation, &l.Direction, &l.Context, &l.ID, &l.place, &l.createdAt, &l.createdBy)
		return l, err
	})
	if err != nil {
		return page, err
	}
	stored := op.PageOf(all, limit, func(l storedLink) string { return pg.Version(l.place) })
	others, err := m.describeEnds(ctx, call, stored.Items)
	for _, l := range stored.Items {
		shown, visible := others[l.Ref]
		shown.Relation, shown.Direction, shown.Masked, shown.CreatedAt, shown.CreatedBy = l.Relation, l.Direction, !visible, l.createdAt.UTC(), l.createdBy
		page.Items = append(page.Items, shown)
	}
	page.NextCursor = stored.NextCursor
	return page, err
}

// describeEnds returns what the caller may know of the other ends of some links.
func (m *Module) describeEnds(ctx context.Context, call *op.Call, links []storedLink) (map[resource.Ref]boardwire.ItemLink, error) {
	byBoard, found := map[string][]uuid.UUID{}, map[resource.Ref]boardwire.ItemLink{}
	for _, l := range links {
		byBoard[l.Context] = append(byBoard[l.Context], l.ID)
	}
	for boardID, ids := range byBoard {
		d := model.Part.In(call.Config).ByID(boardID)
		if d == nil || d.Through(call.Names) == nil {
			continue
		}
		view := d.Through(call.Names)
		items, _, err := m.records.Permitted(ctx, call, view, entitywire.View, ids...)
		if err != nil {
			return nil, err
		}
		for id, item := range items {
			found[resource.Ref{Context: boardID, ID: id}] = boardwire.ItemLink{Board: view.Name(), ItemID: id, Number: d.Number(item), Status: m.boards.For(d).statusOf(item)}
		}
	}
	return found, nil
}
