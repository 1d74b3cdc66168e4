package changelog

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
)

// MaxPageBytes ends a page early once its entries' details are this large.
const MaxPageBytes = 16 << 20

// maxWatchDelay is the longest pause between two looks at the appending transactions.
const maxWatchDelay = 100 * time.Millisecond

const columns = `id::text, at, version, record_id, correlation_id, kind, context,
	actor_id, on_behalf_of_id, source, function, reason, detail`

// Read returns the entries after an id, in order. It never passes over an entry that commits
// later, so the last Cursor is always a safe place to go on from.
func Read(ctx context.Context, db pg.Querier, after int64, limit int) ([]wire.LogEntry, error) {
	highest, err := Settled(ctx, db)
	if err != nil {
		return nil, err
	}
	return collect(db.Query(ctx, `
		SELECT `+columns+` FROM purlin.changes c
		WHERE id > $1 AND id <= $2 ORDER BY c.id LIMIT $3`, after, highest, limit))
}

// Settled returns an id up to which every entry that will ever commit has done so.
func Settled(ctx context.Context, db pg.Querier) (highest int64, _ error) {
	if err := db.QueryRow(ctx, `SELECT COALESCE(max(id), 0) FROM purlin.changes`).Scan(&highest); err != nil {
		return 0, err
	}
	return highest, awaitAppenders(ctx, db)
}

// RecordsSince returns the records of a definition that have an entry after an id.
func RecordsSince(ctx context.Context, db pg.Querier, definitionID string, after int64) ([]uuid.UUID, error) {
	rows, _ := db.Query(ctx, `
		SELECT DISTINCT record_id FROM (SELECT record_id, context FROM purlin.changes WHERE id > $1 OFFSET 0) recent
		WHERE context = $2 AND record_id IS NOT NULL`, after, definitionID)
	return pgx.CollectRows(rows, pgx.RowTo[uuid.UUID])
}

// awaitAppenders returns when every transaction that is appending now has ended. It watches
// the lock, because queueing for it would stall the writers that come after.
func awaitAppenders(ctx context.Context, db pg.Querier) error {
	var appenders []string
	for delay := time.Millisecond; ; delay = min(2*delay, maxWatchDelay) {
		err := db.QueryRow(ctx, `
			SELECT ARRAY(
				SELECT virtualtransaction FROM pg_locks
				WHERE locktype = 'advisory' AND classid = $1 AND objsubid = 2
				  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
				  AND ($2::text[] IS NULL OR virtualtransaction = ANY($2)))`,
			uint32(pg.LockChangeLog), appenders).Scan(&appenders)
		if err != nil || len(appenders) == 0 {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(delay):
		}
	}
}

// OfRecord returns a record's entries from the version newest down, newest first. There may be
// fewer than limit before the end, if they are large.
func OfRecord(ctx context.Context, db pg.Querier, definitionID string, id uuid.UUID, newest int64, limit int) ([]wire.LogEntry, error) {
	return collect(db.Query(ctx, `
		SELECT `+columns+` FROM purlin.changes
		WHERE record_id = $1 AND context = $2 AND version <= $3 ORDER BY version DESC LIMIT $4`,
		id, definitionID, newest, limit))
}

// Audit returns the entries that are not of records, from the id newest down. full is set if
// they were too large for there to be limit of them.
func Audit(ctx context.Context, db pg.Querier, req wire.AuditRequest, newest int64, limit int) (entries []wire.LogEntry, full bool, _ error) {
	sql, args := `SELECT `+columns+` FROM purlin.changes c WHERE record_id IS NULL AND id <= $1`, pg.Args{newest, limit}
	keep := func(given bool, condition string, v any, sqlType string) {
		if given {
			sql += " AND " + fmt.Sprintf(condition, args.Bind(v, sqlType))
		}
	}
	keep(strings.Contains(req.Kind, "."), "kind = %s", req.Kind, "text")
	keep(req.Kind != "" && !strings.Contains(req.Kind, "."), "starts_with(kind, %s)", req.Kind+".", "text")
	keep(req.Context != "", "context = %s", req.Context, "text")
	keep(req.ActorID != "", "%s IN (actor_id, on_behalf_of_id)", req.ActorID, "text")
	keep(!req.From.IsZero(), "at >= %s", req.From, "timestamptz")
	keep(!req.To.IsZero(), "at < %s", req.To, "timestamptz")
	entries, err := collect(db.Query(ctx, sql+` ORDER BY c.id DESC LIMIT $2`, args...))
	size := 0
	for _, e := range entries {
		size += len(e.Detail)
	}
	return entries, size >= MaxPageBytes, err
}

// FindUsed queues the query that reports each of the ids that a record of the definition has
// ever had.
func FindUsed(batch *pgx.Batch, definitionID string, ids []uuid.UUID, used func(uuid.UUID)) {
	batch.Queue(`
		SELECT record_id FROM purlin.changes WHERE record_id = ANY($1) AND version = 1 AND context = $2`,
		ids, definitionID,
	).Query(pg.EachID(used))
}

func collect(rows pgx.Rows, err error) ([]wire.LogEntry, error) {
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var entries []wire.LogEntry
	for size := 0; size < MaxPageBytes && rows.Next(); {
		var e wire.LogEntry
		err := rows.Scan(&e.Cursor, &e.At, &e.Version, &e.RecordID, &e.CorrelationID, &e.Kind, &e.Context,
			&e.ActorID, &e.OnBehalfOfID, &e.Source, &e.Function, &e.Reason, (*[]byte)(&e.Detail))
		if err != nil {
			return nil, err
		}
		e.At = e.At.UTC()
		entries, size = append(entries, e), size+len(e.Detail)
	}
	return entries, rows.Err()
}
