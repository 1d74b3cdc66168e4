package config

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// OnRevoked names the function that drops what a host remembers about the subjects, or about
// everyone if all is set.
func (s *Store) OnRevoked(drop func(subjects []string, all bool)) { s.onRevoked = drop }

// Revoke queues the statement that makes every host drop the subjects before its next request.
// Unlike a change of configuration, it does not hold up other requests.
func Revoke(batch *pgx.Batch, subjects ...string) {
	batch.Queue(`
		WITH next AS (UPDATE purlin.state SET last_revocation = last_revocation + cardinality($1::text[]) RETURNING last_revocation)
		INSERT INTO purlin.revocations (id, subject)
		SELECT last_revocation + 1 - place, subject FROM next, unnest($1::text[]) WITH ORDINALITY AS revoked (subject, place)`, subjects)
}

// Remember calls keep, unless a revocation after asOf has been applied: what was read at asOf
// may be its subject, and would then never be dropped.
func (s *Store) Remember(asOf int64, keep func()) {
	s.revoking.Lock()
	defer s.revoking.Unlock()
	if asOf >= s.lastRevocation.Load() {
		keep()
	}
}

func (s *Store) applyRevocations(known, last int64, subjects []string) {
	s.revoking.Lock()
	defer s.revoking.Unlock()
	wentBack := last < known // As after a restore.
	if !wentBack && last <= s.lastRevocation.Load() {
		return
	}
	s.onRevoked(subjects, int64(len(subjects)) != last-known)
	s.lastRevocation.Store(last)
}

// Sweep removes old revocations. A host that has not seen them forgets every subject instead.
func (s *Store) Sweep(ctx context.Context) error {
	_, err := s.pool.Exec(ctx, `DELETE FROM purlin.revocations WHERE created_at < now() - interval '1 hour'`)
	return err
}
