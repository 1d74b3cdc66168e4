package changelog

import (
	"context"
	"strconv"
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
	actor_id, on_behalf_of_id, source, function, reason, depth, quiet, detail, before`

// Read returns the entries after an id, in order. It never passes over an entry that commits
// later, so the last Cursor is always a safe place to go on from.
func Read(ctx context.Context, db pg.Querier, after int64, limit int) ([]wire.LogEntry, error) {
	highest, err := Highest(ctx, db)
	if err != nil || highest <= after {
		return nil, err
	} else if err := awaitAppenders(ctx, db); err != nil {
		return nil, err
	}
	return Between(ctx, db, after, highest, limit)
}

// Between is Read up to an id that is settled.
func Between(ctx context.Context, db pg.Querier, after, settled int64, limit int) ([]wire.LogEntry, error) {
	return collect(db.Query(ctx, betweenSQL("$3"), settled, limit, after))
}

// At returns the entries with these ids. There may be fewer, if they are large.
func At(ctx context.Context, db pg.Querier, ids []int64) ([]wire.LogEntry, error) {
	return collect(db.Query(ctx, `SELECT `+columns+` FROM purlin.changes WHERE id = ANY($1)`, ids))
}

// QueueAfter queues Between, from the id that an SQL expression gives.
func QueueAfter(batch *pgx.Batch, after string, settled int64, limit int, entries *[]wire.LogEntry) {
	batch.Queue(betweenSQL(after), settled, limit).Query(func(rows pgx.Rows) (err error) {
		*entries, err = collect(rows, nil)
		return err
	})
}

func betweenSQL(after string) string {
	return `SELECT ` + columns + ` FROM purlin.changes c WHERE id > ` + after + ` AND id <= $1 ORDER BY c.id LIMIT $2`
}

// Place returns the id of an entry that was read.
func Place(entry *wire.LogEntry) int64 {
	id, _ := strconv.ParseInt(entry.Cursor, 10, 64) // It was written from one.
	return id
}

// Highest returns the highest id that has committed. Lower ones may still be to come.
func Highest(ctx context.Context, db pg.Querier) (highest int64, err error) {
	err = db.QueryRow(ctx, `SELECT COALESCE(max(id), 0) FROM purlin.changes`).Scan(&highest)
	return highest, err
}

// Settled returns an id up to which every entry that will ever commit has done so.
func Settled(ctx context.Context, db pg.Querier) (int64, error) {
	highest, err := Highest(ctx, db)
	if err != nil {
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

// Position is a version of a stream, whose entries have its id as their record's.
type Position struct {
	ID      uuid.UUID
	Version int64
}

// OfStreams returns the entries after each position, in the order of those and then by version.
func OfStreams(ctx context.Context, db pg.Querier, contextID string, after []Position, limit int) ([]wire.LogEntry, error) {
	ids, versions := make([]uuid.UUID, len(after)), make([]int64, len(after))
	for i, p := range after {
		ids[i], versions[i] = p.ID, p.Version
	}
	return collect(db.Query(ctx, `
		SELECT `+columns+` FROM unnest($1::uuid[], $2::bigint[]) WITH ORDINALITY AS s (stream, reached, place), LATERAL (
			SELECT * FROM purlin.changes WHERE record_id = stream AND version > reached AND context = $3 ORDER BY version LIMIT $4) c
		ORDER BY place, version LIMIT $4`, pg.IDs(ids), versions, contextID, limit))
}

// Audit returns the entries that are not of records, from the id newest down. full is set if
// they were too large for there to be limit of them.
func Audit(ctx context.Context, db pg.Querier, req wire.AuditRequest, newest int64, limit int) (entries []wire.LogEntry, full bool, _ error) {
	sql, where := `SELECT `+columns+` FROM purlin.changes c WHERE record_id IS NULL AND id <= $1`, pg.Where{Args: pg.Args{newest, limit}}
	where.If(strings.Contains(req.Kind, "."), "kind = %s", req.Kind, "text")
	where.If(req.Kind != "" && !strings.Contains(req.Kind, "."), "starts_with(kind, %s)", req.Kind+".", "text")
	where.If(req.Context != "", "context = %s", req.Context, "text")
	where.If(req.ActorID != "", "%s IN (actor_id, on_behalf_of_id)", req.ActorID, "text")
	where.If(!req.From.IsZero(), "at >= %s", req.From, "timestamptz")
	where.If(!req.To.IsZero(), "at < %s", req.To, "timestamptz")
	entries, err := collect(db.Query(ctx, sql+where.SQL+` ORDER BY c.id DESC LIMIT $2`, where.Args...))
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
			&e.ActorID, &e.OnBehalfOfID, &e.Source, &e.Function, &e.Reason, &e.Depth, &e.Quiet, (*[]byte)(&e.Detail), &e.Before)
		if err != nil {
			return nil, err
		}
		e.At = e.At.UTC()
		entries, size = append(entries, e), size+len(e.Detail)+len(e.Before)
	}
	return entries, rows.Err()
}
