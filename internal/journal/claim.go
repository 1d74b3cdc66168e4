package journal

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
)

// Lease is how long a claim outlives its last renewal, and so how long a retry waits after a crash.
const Lease = 5 * time.Second

// ErrInProgress reports a live claim by another attempt.
var ErrInProgress = fault.Conflict("security.idempotency.inProgress", "A request with this operation key is still running. Send it again later.")

// Claim is one attempt's hold on the key of an orchestrating operation.
type Claim struct {
	ID uuid.UUID
	// Started is when the first attempt began.
	Started time.Time
	// Earlier holds what earlier attempts stored under the claim, by id.
	Earlier map[uuid.UUID][]byte
	attempt int64
}

// Claim queues the statements that take a key which has no result. The claim is complete once
// the batch has run.
func (l *Lookup) Claim(batch *pgx.Batch, key *Key, now time.Time) (*Claim, error) {
	e, found, err := l.find(key)
	if err != nil {
		return nil, err
	}
	if e.leased {
		return nil, ErrInProgress
	}
	c := &Claim{ID: key.ID, Started: now.Truncate(time.Microsecond), attempt: rand.Int64() | 1}
	if key.queueReads(batch); !found {
		batch.Queue(`
			INSERT INTO purlin.journal (id, fingerprint, created_at, attempt, lease_until, claim_id, inert)
			VALUES ($1, $2, $3, $4, now() + $5::interval, $6, true)`, c.ID, key.Fingerprint, c.Started, c.attempt, Lease, key.claimID())
		return c, nil
	}
	c.Started = e.createdAt
	batch.Queue(`UPDATE purlin.journal SET attempt = $2, lease_until = now() + $3::interval WHERE id = $1`, c.ID, c.attempt, Lease)
	c.queueEarlier(batch)
	return c, nil
}

func (c *Claim) queueEarlier(batch *pgx.Batch) {
	c.Earlier = map[uuid.UUID][]byte{}
	batch.Queue(`SELECT id, result FROM purlin.journal WHERE claim_id = $1`, c.ID).Query(func(rows pgx.Rows) error {
		var id uuid.UUID
		var result []byte
		_, err := pgx.ForEachRow(rows, []any{&id, &result}, func() error {
			c.Earlier[id] = result
			return nil
		})
		return err
	})
}

// Renew extends the lease.
func (c *Claim) Renew(ctx context.Context, db pg.Querier) error {
	_, err := db.Exec(ctx, `
		UPDATE purlin.journal SET lease_until = now() + $3::interval
		WHERE id = $1 AND attempt = $2`, c.ID, c.attempt, Lease)
	return err
}

// Complete queues the statement that turns the claim into a receipt.
func (l *Lookup) Complete(batch *pgx.Batch, c *Claim, result []byte) error {
	if l.entries[c.ID].attempt != c.attempt {
		return ErrSuperseded
	}
	batch.Queue(`UPDATE purlin.journal SET result = $2, attempt = NULL, lease_until = NULL WHERE id = $1`, c.ID, result)
	return nil
}

// Release queues the statements that give up the claim after a failure. If a step has committed,
// the key stays bound to its request, so that the next attempt replays that step.
func (c *Claim) Release(batch *pgx.Batch) {
	batch.Queue(`
		DELETE FROM purlin.journal
		WHERE id = $1 AND attempt = $2 AND NOT EXISTS (SELECT FROM purlin.journal WHERE claim_id = $1)`, c.ID, c.attempt)
	batch.Queue(`UPDATE purlin.journal SET attempt = 0, lease_until = NULL WHERE id = $1 AND attempt = $2`, c.ID, c.attempt)
}
