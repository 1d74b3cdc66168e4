package boards

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

var contextChanged = events.DeclareAttached(boardwire.ContextChangedEvent)

// column is one status of the board that has an id.
type column struct{ board, status string }

func queueCounts(batch *pgx.Batch, boardID string, into map[column]int64) {
	batch.Queue(`SELECT status, sum(items)::bigint FROM purlin.board_counts WHERE board = $1 GROUP BY status`, boardID).Query(func(rows pgx.Rows) error {
		var status string
		var items int64
		_, err := pgx.ForEachRow(rows, []any{&status, &items}, func() error { into[column{boardID, status}] = items; return nil })
		return err
	})
}

// Write implements save.Round.
func (r *round) Write(saves []*save.Save) {
	changes := map[column]int64{}
	var imported []*step
	for _, saved := range saves {
		s := r.steps[saved]
		if s == nil {
			continue
		}
		for sign, item := range map[int64]model.Row{-1: s.Old, 1: s.New} {
			if item != nil && !item.Archived() {
				changes[column{s.board.ID, s.board.statusOf(item)}] += sign
			}
		}
		if r.writeLinks(s); s.source != nil && s.source.stays != nil {
			imported = append(imported, s)
		}
	}
	writeSources(r.tx.Batch, imported)
	maps.DeleteFunc(changes, func(_ column, change int64) bool { return change == 0 })
	if len(changes) == 0 {
		return
	}
	var boards, statuses, items pg.Array
	for _, c := range slices.SortedFunc(maps.Keys(changes), func(a, b column) int { return cmp.Or(cmp.Compare(a.board, b.board), cmp.Compare(a.status, b.status)) }) {
		boards.Add(value.OfText(c.board))
		statuses.Add(value.OfText(c.status))
		items.Add(value.OfInt(changes[c]))
	}
	r.tx.Batch.Queue(`
		INSERT INTO purlin.board_counts AS c SELECT unnest($1::text[]), unnest($2::text[]), pg_backend_pid() % 31, unnest($3::bigint[])
		ON CONFLICT (board, status, stripe) DO UPDATE SET items = c.items + excluded.items`, &boards, &statuses, &items)
}

// Entries implements save.Round. The record is told only that something has changed, as its viewers may not see each field of the item.
func (r *round) Entries(saved *save.Save) []wire.LogEntry {
	s := r.steps[saved]
	if s == nil {
		return nil
	}
	entries, b := s.linkEntries(), s.board
	if p := s.pass(); p.anchor != nil && s.New != nil && !slices.Contains(quietVerbs, s.Verbs[0]) {
		change := boardwire.ContextChange{Board: b.name, Version: s.turn}
		entries = append(entries, contextChanged.Entry(s.Call, resource.Ref{Context: p.anchor.TargetID, ID: p.target}, b.followers, change, nil))
	}
	return entries
}

// quietVerbs change nothing that a filter of records can ask about.
var quietVerbs = []entitywire.SaveKind{boardwire.Link, boardwire.Unlink, boardwire.Reorder}
