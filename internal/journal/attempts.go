package journal

import (
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
)

// A job's claim is not leased: the queue says which attempt is the current one. Attempt n holds the
// claim as 2n, and 2n+1 is nobody's, so that the number only ever rises.

// claimOf returns the id of a job's claim. A caller may choose the job's own, which must not reach another's receipt.
func claimOf(job uuid.UUID) uuid.UUID { return uuid.NewSHA1(uuid.NameSpaceOID, job[:]) }

func claimsOf(jobs []uuid.UUID) *pg.Array {
	ids := pg.NewArray(len(jobs))
	for _, job := range jobs {
		ids.AddID(claimOf(job))
	}
	return ids
}

// OpenFirst queues the claims of the first attempts of jobs, which no step can hold yet.
func OpenFirst(batch *pgx.Batch, ids []uuid.UUID, now time.Time) {
	batch.Queue(`
		INSERT INTO purlin.journal (id, fingerprint, created_at, attempt) SELECT id, id, $2, 2 FROM unnest($1::uuid[]) id
		ON CONFLICT DO NOTHING`, claimsOf(ids), now)
}

// First returns the claim that OpenFirst made.
func First(id uuid.UUID, now time.Time) *Claim {
	return &Claim{ID: claimOf(id), Started: now, attempt: 2}
}

// TakeOver queues the statements by which a later attempt claims a job. They wait for the steps
// that an earlier one is committing. The claim is complete once the batch has run.
func TakeOver(batch *pgx.Batch, id uuid.UUID, attempt int, now time.Time) *Claim {
	id = claimOf(id)
	c := &Claim{ID: id, attempt: 2 * int64(attempt)}
	batch.Queue(`SELECT pg_advisory_xact_lock($1::bigint)`, lockOf(id))
	batch.Queue(`
		INSERT INTO purlin.journal AS j (id, fingerprint, created_at, attempt) VALUES ($1, $1, $2, $3)
		ON CONFLICT (id) DO UPDATE SET attempt = greatest(j.attempt, $3) RETURNING created_at`, id, now, c.attempt,
	).QueryRow(func(row pgx.Row) error { return row.Scan(&c.Started) })
	c.queueEarlier(batch)
	return c
}

// Fence queues the statement after which the present attempts of jobs write no more.
func Fence(batch *pgx.Batch, ids []uuid.UUID) {
	batch.Queue(`UPDATE purlin.journal SET attempt = attempt | 1 WHERE id = ANY($1)`, claimsOf(ids))
}
