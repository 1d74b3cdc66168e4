package journal

import (
	"context"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
)

// Retention is how long a receipt is kept.
const Retention = 7 * 24 * time.Hour

// Replay returns the result stored under a key, or nil if the write has not happened.
//
// A replay queues a write of its own. The first attempt may have committed here without
// reaching a synchronous standby, and only a later commit that writes waits for it to arrive.
func (l *Lookup) Replay(batch *pgx.Batch, key *Key) ([]byte, error) {
	e, _, err := l.find(key)
	if e.result != nil {
		batch.Queue(`UPDATE purlin.journal SET fingerprint = fingerprint WHERE id = $1`, key.ID)
	}
	return e.result, err
}

// QueueInert stores the receipt of a job's step that has changed nothing.
func QueueInert(batch *pgx.Batch, key *Key, result []byte) {
	key.queueReads(batch)
	batch.Queue(`INSERT INTO purlin.journal (id, fingerprint, claim_id, result, inert) VALUES ($1, $2, $3, $4, true)`, key.ID, key.Fingerprint, key.claimID(), result)
}

// Receipts collects the results that a transaction stores.
type Receipts struct {
	ids, fingerprints, claims, results pg.Array
	withReads                          []*Key
}

// Add notes the result of the write under a key.
func (r *Receipts) Add(key *Key, result []byte) {
	if len(key.Reads) > 0 {
		r.withReads = append(r.withReads, key)
	}
	r.ids.AddID(key.ID)
	r.fingerprints.AddID(key.Fingerprint)
	r.claims.AddID(key.claimID())
	r.results.AddBytes(result)
}

// Queue adds the statement that stores the receipts, if there are any.
func (r *Receipts) Queue(batch *pgx.Batch) {
	for _, key := range r.withReads {
		key.queueReads(batch)
	}
	if r.ids.Len() > 0 {
		batch.Queue(`
			INSERT INTO purlin.journal (id, fingerprint, claim_id, result)
			SELECT unnest($1::uuid[]), unnest($2::uuid[]), unnest($3::uuid[]), unnest($4::bytea[])`,
			&r.ids, &r.fingerprints, &r.claims, &r.results)
	}
}

// Sweep removes the entries that are older than Retention. It keeps those of the jobs, and of the commands that they called.
func Sweep(ctx context.Context, db pg.Querier, jobs ...uuid.UUID) error {
	return pg.DeleteInSteps(ctx, db, "purlin.journal", `created_at < now() - $1::interval AND (lease_until IS NULL OR lease_until < now()) AND id NOT IN (
		WITH RECURSIVE kept (id) AS (SELECT unnest($2::uuid[]) UNION SELECT step.id FROM purlin.journal step JOIN kept ON step.claim_id = kept.id)
		SELECT id FROM kept)`, Retention, claimsOf(jobs))
}
