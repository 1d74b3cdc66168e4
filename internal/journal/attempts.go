package journal

import (
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
)

// A job's claim is not leased. The queue numbers the job's turns, and the claim is held by the
// highest that has been stored. While none is, it is held by the first attempt, which so costs no row.

// claimOf returns the id of a job's claim. A caller may choose the job's own, which must not reach another's receipt.
func claimOf(job uuid.UUID) uuid.UUID { return uuid.NewSHA1(uuid.NameSpaceOID, job[:]) }

func claimsOf(jobs []uuid.UUID) *pg.Array {
	ids := pg.NewArray(len(jobs))
	for _, job := range jobs {
		ids.AddID(claimOf(job))
	}
	return ids
}

// First returns the claim of a job's first attempt.
func First(job uuid.UUID, started time.Time) *Claim {
	return &Claim{ID: claimOf(job), Started: started}
}

// TakeOver queues the statements by which a later attempt claims a job. The claim is complete once the batch has run.
func TakeOver(batch *pgx.Batch, job uuid.UUID, turn int, started time.Time) *Claim {
	c := &Claim{ID: claimOf(job), Started: started, attempt: int64(turn)}
	AwaitSteps(batch, job)
	Fence(batch, []uuid.UUID{job}, []int{turn})
	c.queueEarlier(batch)
	return c
}

// AwaitSteps queues the statement that waits for the writes which a job is committing, and holds back its others.
func AwaitSteps(batch *pgx.Batch, job uuid.UUID) {
	batch.Queue(`SELECT pg_advisory_xact_lock($1::bigint)`, lockOf(claimOf(job)))
}

// Fence queues the statement after which no attempt at these jobs begins a write, unless it is of these turns or later.
func Fence(batch *pgx.Batch, jobs []uuid.UUID, turns []int) {
	batch.Queue(`
		INSERT INTO purlin.journal AS j (id, fingerprint, attempt) SELECT id, id, turn FROM unnest($1::uuid[], $2::bigint[]) AS t (id, turn)
		ON CONFLICT (id) DO UPDATE SET attempt = greatest(j.attempt, excluded.attempt)`, claimsOf(jobs), turns)
}

// FindWrites queues the query that tells whether any attempt at a job has changed something, itself or through a command.
func FindWrites(batch *pgx.Batch, job uuid.UUID, found func()) {
	batch.Queue(`
		WITH RECURSIVE below (id, inert) AS (
			SELECT $1::uuid, true UNION SELECT step.id, step.inert FROM purlin.journal step JOIN below ON step.claim_id = below.id)
		SELECT FROM below WHERE NOT inert LIMIT 1`, claimOf(job)).Query(pg.IfAny(found))
}
