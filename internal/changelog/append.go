// Package changelog owns the one append-only table that is history, audit trail and feed.
package changelog

import (
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
)

// Append queues the statements that store the entries. They must be the last before COMMIT:
// ids are drawn under a shared lock, and readers wait for its holders.
func Append(batch *pgx.Batch, entries []wire.LogEntry) {
	if len(entries) == 0 {
		return
	}
	type entry = wire.LogEntry
	batch.Queue(`SELECT pg_advisory_xact_lock_shared($1, 0)`, pg.LockChangeLog)
	batch.Queue(`
		INSERT INTO purlin.changes (at, version, record_id, correlation_id, kind, context,
		                            actor_id, on_behalf_of_id, source, function, reason, detail)
		SELECT unnest($1::timestamptz[]), unnest($2::bigint[]), unnest($3::uuid[]), unnest($4::uuid[]),
		       unnest($5::text[]), unnest($6::text[]), unnest($7::text[]), unnest($8::text[]),
		       unnest($9::text[]), unnest($10::text[]), unnest($11::text[]), unnest($12::json[])`,
		column(entries, func(e *entry) time.Time { return e.At }),
		column(entries, func(e *entry) int64 { return e.Version }),
		column(entries, func(e *entry) uuid.UUID { return e.RecordID }),
		column(entries, func(e *entry) uuid.UUID { return e.CorrelationID }),
		column(entries, func(e *entry) string { return e.Kind }),
		column(entries, func(e *entry) string { return e.Context }),
		column(entries, func(e *entry) string { return e.ActorID }),
		column(entries, func(e *entry) string { return e.OnBehalfOfID }),
		column(entries, func(e *entry) string { return string(e.Source) }),
		column(entries, func(e *entry) string { return e.Function }),
		column(entries, func(e *entry) string { return e.Reason }),
		column(entries, func(e *entry) []byte { return e.Detail }))
}

func column[T any](entries []wire.LogEntry, get func(*wire.LogEntry) T) []T {
	values := make([]T, len(entries))
	for i := range entries {
		values[i] = get(&entries[i])
	}
	return values
}
