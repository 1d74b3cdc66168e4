package boards

import (
	"cmp"
	"context"
	"crypto/sha256"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/boardwire"
)

// The errors of importing for a record that has an item which no import made.
var (
	ErrNeedsRecovery = fault.Conflict("boards.import.recoveryNeeded", "The record has an item that was not imported. Send what import/recovery says of it as Recover.")
	ErrAmbiguous     = fault.Conflict("boards.import.ambiguous", "The record has had several items, not all of them imported, so an import cannot tell which one is meant.")
)

// source is where an item was imported from.
type source struct {
	key    string
	item   uuid.UUID
	digest [sha256.Size]byte
	// stays is set in a command, unless it only repairs.
	stays []boardwire.Stay
}

func isSourceKey(key string) bool {
	return key != "" && utf8.RuneCountInString(key) <= MaxSourceKeyLength && value.IsStorable(key)
}

type sources struct {
	byKey  map[string]*source
	byItem map[uuid.UUID]*source
}

func (b *board) readSources(ctx context.Context, db pg.Querier, keys []string, items []uuid.UUID) (sources, error) {
	found := sources{map[string]*source{}, map[uuid.UUID]*source{}}
	var s source
	var digest []byte
	rows, _ := db.Query(ctx, `
		SELECT key, item_id, digest FROM purlin.board_sources WHERE key = ANY($2) AND (board = $1) IS TRUE
		UNION ALL
		SELECT key, item_id, digest FROM purlin.board_sources WHERE item_id = ANY($3) AND (board = $1) IS TRUE`, b.ID, keys, pg.IDs(items))
	_, err := pgx.ForEachRow(rows, []any{&s.key, &s.item, &digest}, func() error {
		s.digest = [sha256.Size]byte(digest)
		found.byKey[s.key], found.byItem[s.item] = new(s), new(s)
		return nil
	})
	return found, err
}

func writeSources(batch *pgx.Batch, steps []*step) {
	if steps == nil {
		return
	}
	var keys, items, digests pg.Array
	for _, s := range steps {
		keys.Add(value.OfText(s.source.key))
		items.AddID(s.ID)
		digests.AddBytes(s.source.digest[:])
	}
	batch.Queue(`
		INSERT INTO purlin.board_sources SELECT $1, unnest($2::text[]), unnest($3::uuid[]), unnest($4::bytea[])
		ON CONFLICT (key, board) DO UPDATE SET digest = excluded.digest`, steps[0].board.ID, &keys, &items, &digests)
}

// recovery is how an import can go on with a record. Its zero value is that of one which needs none.
type recovery struct {
	boardwire.Recovery
	ambiguous bool
}

// admits holds what an import says it will do against what must be done.
func (r recovery) admits(asked *boardwire.Recovery) *fault.Error {
	switch {
	case r.ambiguous:
		return ErrAmbiguous.New().At("Target")
	case r.Mode == "" && (asked == nil || asked.Mode == boardwire.NotNeeded):
		return nil
	case asked == nil:
		return ErrNeedsRecovery.New().At("Recover")
	case *asked != r.Recovery:
		return op.ErrStaleRowVersion.Msgf("The record's items are not as Recover says. Ask import/recovery again.").At("Recover")
	}
	return nil
}

// recoveries looks at the records whose latest item no import made. One with no target needs no recovery.
func (b *board) recoveries(ctx context.Context, db pg.Querier, passes []pass) (map[pass]recovery, error) {
	var batch pgx.Batch
	found := map[pass]recovery{}
	for _, f := range b.Anchors {
		var targets pg.Array
		for _, p := range passes {
			if p.anchor == f {
				targets.AddID(p.target)
			}
		}
		batch.Queue(`
			SELECT target, id, version::text, removed, passes > 1 FROM (
				SELECT DISTINCT ON (1) `+f.SQL("r")+` AS target, id, version, archived_at IS NOT NULL AS removed, count(*) OVER (PARTITION BY `+f.SQL("r")+`) AS passes
				FROM `+b.Table+` r WHERE `+f.SQL("r")+` = ANY($1) ORDER BY 1, number DESC) latest
			WHERE NOT EXISTS (SELECT FROM purlin.board_sources WHERE item_id = id AND board = $2)`, &targets, b.ID,
		).Query(func(rows pgx.Rows) error {
			var target uuid.UUID
			var r recovery
			var removed bool
			_, err := pgx.ForEachRow(rows, []any{&target, &r.ItemID, &r.RowVersion, &removed, &r.ambiguous}, func() error {
				r.Mode = map[bool]boardwire.RecoveryMode{false: boardwire.Adopt, true: boardwire.AfterRemoval}[removed]
				found[pass{f, target}] = r
				return nil
			})
			return err
		})
	}
	return found, db.SendBatch(ctx, &batch).Close()
}

func (m *Module) recovery(ctx context.Context, call *op.Call, target boardwire.TargetRef) (boardwire.Recovery, error) {
	b, err := m.batchOf(call, 1)
	if err != nil {
		return boardwire.Recovery{}, err
	}
	anchor, _, problem := b.anchorFor(call, target.Entity)
	if anchor == nil {
		return boardwire.Recovery{}, cmp.Or(problem, ErrTarget.Msgf("Only an item that has a target can be recovered.").At("Entity"))
	}
	all, err := b.recoveries(ctx, m.runner.Pool, []pass{{anchor, target.ID}})
	found := all[pass{anchor, target.ID}]
	if found.Mode = cmp.Or(found.Mode, boardwire.NotNeeded); found.ambiguous {
		err = ErrAmbiguous
	}
	return found.Recovery, err
}
