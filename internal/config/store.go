package config

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/pg"
)

// confirmTimeout bounds a shared check, which no single request may cancel.
const confirmTimeout = 30 * time.Second

// Store holds a host's current snapshot.
type Store struct {
	pool    *pgxpool.Pool
	loaders []loader
	current atomic.Pointer[Snapshot]
	checks  *coalesce.Queue[struct{}]

	revoking       sync.Mutex
	lastRevocation atomic.Int64
	onRevoked      func(subjects []string, all bool)
}

type loader func(ctx context.Context, db pg.Querier, next *Snapshot) (*Snapshot, error)

// NewStore makes a store whose first Confirm loads the snapshot.
func NewStore(pool *pgxpool.Pool) *Store {
	s := &Store{pool: pool, onRevoked: func([]string, bool) {}}
	s.current.Store(&Snapshot{})
	s.checks = coalesce.New(coalesce.Limits{Lanes: 1, MaxGroup: math.MaxInt}, func([]struct{}) error { return s.refresh() })
	return s
}

// Register says how a part is loaded. Parts load in the order of registration, all from one
// database snapshot. load is given the version being replaced, with the earlier parts already new.
func Register[T any](s *Store, part *Part[T], load func(ctx context.Context, db pg.Querier, next *Snapshot) (T, error)) {
	s.loaders = append(s.loaders, func(ctx context.Context, db pg.Querier, next *Snapshot) (*Snapshot, error) {
		v, err := load(ctx, db, next)
		if err != nil {
			return nil, fmt.Errorf("load the %s: %w", part.name, err)
		}
		return part.With(next, v), nil
	})
}

// Current returns the newest snapshot that this host has. Confirm it before relying on it.
func (s *Store) Current() *Snapshot { return s.current.Load() }

// Confirm returns once Current reflects every change that was acknowledged before the call.
// Callers that wait at the same moment share one query. They must hold no connection.
func (s *Store) Confirm() error { return s.checks.Do(struct{}{}) }

// Check queues the same confirmation in a round trip that the caller makes anyway. Once the
// batch has run, revocations have been applied and version is the database's.
func (s *Store) Check(batch *pgx.Batch, version *int64) {
	known := s.lastRevocation.Load()
	batch.Queue(`
		SELECT config_version, last_revocation,
		       CASE WHEN last_revocation > $1 THEN ARRAY(SELECT subject FROM purlin.revocations WHERE id > $1) END
		FROM purlin.state`, known,
	).QueryRow(func(row pgx.Row) error {
		var last int64
		var subjects []string
		if err := row.Scan(version, &last, &subjects); err != nil {
			return err
		}
		if last != known {
			s.applyRevocations(known, last, subjects)
		}
		return nil
	})
}

func (s *Store) refresh() error {
	ctx, cancel := context.WithTimeout(context.Background(), confirmTimeout)
	defer cancel()
	var batch pgx.Batch
	var version int64
	s.Check(&batch, &version)
	if err := s.pool.SendBatch(ctx, &batch).Close(); err != nil {
		return err
	}
	if version == s.Current().Version {
		return nil
	}
	return s.reload(ctx)
}

func (s *Store) reload(ctx context.Context) error {
	tx, err := s.pool.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback(ctx) }()
	next := &Snapshot{parts: s.Current().parts}
	if err := tx.QueryRow(ctx, `SELECT config_version FROM purlin.state`).Scan(&next.Version); err != nil {
		return err
	}
	for _, load := range s.loaders {
		if next, err = load(ctx, tx, next); err != nil {
			return err
		}
	}
	s.current.Store(next)
	return nil
}

// Advance queues the statement that ends the current version. The transaction must hold the
// configuration lock exclusively.
func Advance(batch *pgx.Batch) {
	batch.Queue(`UPDATE purlin.state SET config_version = config_version + 1`)
	batch.Queue(`NOTIFY ` + channel)
}
