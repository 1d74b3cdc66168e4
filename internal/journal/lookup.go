package journal

import (
	"context"
	"errors"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// The errors of consulting the journal.
var (
	ErrKeyReuse   = fault.Conflict("security.idempotency.keyReuse", "This operation key was used for another request.")
	ErrSuperseded = fault.Conflict("security.idempotency.superseded", "A later attempt has taken over this operation key.")
	// ErrHeld reports that another transaction holds a key, to one that chose not to wait.
	ErrHeld = errors.New("the operation key is held")
)

// Lookup is what one transaction knows of its keys.
type Lookup struct {
	held    map[uuid.UUID]bool // by another transaction
	entries map[uuid.UUID]entry
}

type entry struct {
	fingerprint uuid.UUID
	createdAt   time.Time
	result      []byte
	attempt     int64
	leased      bool
}

// Consult queues the statements that lock the keys and then read their entries. The lookup is
// filled once the batch has run. With wait set, there may be only one key.
func Consult(batch *pgx.Batch, keys []*Key, wait bool) *Lookup {
	l := &Lookup{}
	if len(keys) == 0 {
		return l
	}
	own, claims := make([]uuid.UUID, 0, len(keys)), []uuid.UUID(nil)
	for _, key := range keys {
		own = append(own, key.ID)
		if key.Claim != nil {
			claims = append(claims, key.Claim.ID)
		}
	}
	// A step shares its claim's lock, so that no takeover falls between its check and its commit.
	l.lock(batch, claims, wait, "advisory_xact_lock_shared")
	l.lock(batch, own, wait, "advisory_xact_lock")
	batch.Queue(`
		SELECT id, fingerprint, created_at, result, COALESCE(attempt, 0), COALESCE(lease_until > now(), false)
		FROM purlin.journal WHERE id = ANY($1)`, pg.IDs(append(own, claims...)),
	).Query(func(rows pgx.Rows) error {
		for rows.Next() {
			var id uuid.UUID
			var e entry
			if err := rows.Scan(&id, &e.fingerprint, &e.createdAt, &e.result, &e.attempt, &e.leased); err != nil {
				return err
			}
			if l.entries == nil {
				l.entries = map[uuid.UUID]entry{}
			}
			l.entries[id] = e
		}
		return nil
	})
	return l
}

func (l *Lookup) lock(batch *pgx.Batch, ids []uuid.UUID, wait bool, function string) {
	if len(ids) == 0 {
		return
	}
	if wait {
		batch.Queue(`SELECT pg_`+function+`($1::bigint)`, lockOf(ids[0]))
		return
	}
	locks := pg.NewArray(len(ids))
	for _, id := range ids {
		locks.Add(value.OfInt(lockOf(id)))
	}
	batch.Queue(`
		SELECT place FROM unnest($1::bigint[]) WITH ORDINALITY AS k(lock, place)
		WHERE NOT pg_try_`+function+`(lock)`, locks,
	).Query(func(rows pgx.Rows) error {
		var place int
		_, err := pgx.ForEachRow(rows, []any{&place}, func() error {
			if l.held == nil {
				l.held = map[uuid.UUID]bool{}
			}
			l.held[ids[place-1]] = true
			return nil
		})
		return err
	})
}

// find returns the entry under a key, if the key may be used.
func (l *Lookup) find(key *Key) (entry, bool, error) {
	if l.held[key.ID] || key.Claim != nil && l.held[key.Claim.ID] {
		return entry{}, false, ErrHeld
	}
	if key.Claim != nil && l.entries[key.Claim.ID].attempt != key.Claim.attempt {
		return entry{}, false, ErrSuperseded
	}
	e, found := l.entries[key.ID]
	if found && e.fingerprint != key.Fingerprint {
		return entry{}, false, ErrKeyReuse
	}
	return e, found, nil
}

// MayHave reports whether the key with this id has an entry, or that cannot be told. It takes no lock.
func MayHave(ctx context.Context, db pg.Querier, id uuid.UUID) (found bool) {
	return db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM purlin.journal WHERE id = $1)`, id).Scan(&found) != nil || found
}

// FindKnown queues MayHave for many keys. It reports each that has an entry.
func FindKnown(batch *pgx.Batch, ids []uuid.UUID, known func(uuid.UUID)) {
	if len(ids) > 0 {
		batch.Queue(`SELECT id FROM purlin.journal WHERE id = ANY($1)`, pg.IDs(ids)).Query(pg.EachID(known))
	}
}
