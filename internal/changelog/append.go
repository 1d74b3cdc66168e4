// Package changelog owns the one append-only table that is history, audit trail and feed.
package changelog

import (
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
)

// Entries collects what one transaction appends. Its zero value is empty.
type Entries struct {
	at, version, record, correlation, detail, depth, quiet, before pg.Array
	texts                                                          [7]pg.Array
}

// Len returns how many there are.
func (l *Entries) Len() int { return l.at.Len() }

// Add notes an entry.
func (l *Entries) Add(e *wire.LogEntry) {
	l.at.Add(value.OfTime(e.At))
	l.version.Add(value.OfInt(e.Version))
	l.record.AddID(e.RecordID)
	l.correlation.AddID(e.CorrelationID)
	l.detail.AddBytes(e.Detail)
	l.depth.Add(value.OfInt(int64(e.Depth)))
	l.quiet.Add(value.OfBool(e.Quiet))
	if e.Before == nil {
		l.before.Add(value.Value{})
	} else {
		l.before.AddBytes(e.Before)
	}
	for i, text := range [...]string{e.Kind, e.Context, e.ActorID, e.OnBehalfOfID, string(e.Source), e.Function, e.Reason} {
		l.texts[i].Add(value.OfText(text))
	}
}

// Queue adds the statements that store the entries, if there are any. They must be the last
// before COMMIT: ids are drawn under a shared lock, and readers wait for its holders.
func (l *Entries) Queue(batch *pgx.Batch) {
	if l.at.Len() == 0 {
		return
	}
	args := []any{&l.at, &l.version, &l.record, &l.correlation, &l.detail}
	for i := range l.texts {
		args = append(args, &l.texts[i])
	}
	args = append(args, &l.depth, &l.quiet, &l.before)
	batch.Queue(`SELECT pg_advisory_xact_lock_shared($1, 0)`, pg.LockChangeLog)
	batch.Queue(`
		INSERT INTO purlin.changes (at, version, record_id, correlation_id, detail,
		                            kind, context, actor_id, on_behalf_of_id, source, function, reason, depth, quiet, before)
		SELECT unnest($1::timestamptz[]), unnest($2::bigint[]), unnest($3::uuid[]), unnest($4::uuid[]), unnest($5::json[]),
		       unnest($6::text[]), unnest($7::text[]), unnest($8::text[]), unnest($9::text[]),
		       unnest($10::text[]), unnest($11::text[]), unnest($12::text[]), unnest($13::bigint[]), unnest($14::boolean[]),
		       unnest($15::json[])`, args...)
}
