// Package txn is the one way to write. It opens a transaction under the configuration lock,
// consults the journal, and commits the receipts and the change log with the work.
//
// Statements are queued and travel together, so a transaction that reads and then writes takes
// two round trips however much it does.
package txn

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
)

// ErrOutcomeUnknown reports a commit that may or may not have happened.
var ErrOutcomeUnknown = fault.Unavailable("database.outcomeUnknown",
	"The database did not say whether the write was saved. Send the request again with the same operation key.")

// ErrDiscard ends a transaction that has nothing to commit. Run does not report it.
var ErrDiscard = errors.New("nothing to commit")

const rollbackTimeout = 5 * time.Second

// Runner opens transactions.
type Runner struct {
	Pool   *pgxpool.Pool
	Config *config.Store
	// Logged, if set, is called after each commit that adds to the change log.
	Logged func()
}

// Options says how a transaction begins.
type Options struct {
	// Snapshot is the configuration that the work relies on. If another is current once the lock
	// is held, the first Flush fails with config.ErrStale. It is nil for work that relies on none.
	Snapshot *config.Snapshot
	// Exclusive, if not zero, makes this a change of configuration that waits so long for its
	// lock. While it waits, every other write waits behind it.
	Exclusive time.Duration
	Keys      []*journal.Key
	// NoWait only tries the keys' locks. Replay then reports journal.ErrHeld for those it missed.
	NoWait bool
}

// Tx is an open transaction. It is not safe for concurrent use.
type Tx struct {
	// Batch holds the statements of the next round trip.
	Batch *pgx.Batch
	// Journal is filled by the first Flush.
	Journal *journal.Lookup

	conn      *pgxpool.Conn
	snapshot  *config.Snapshot
	version   int64
	receipts  journal.Receipts
	entries   changelog.Entries
	committed []func()
	closing   map[string]func() error
	// broken is the error after which the transaction can only roll back.
	broken error
}

// Run calls work in a transaction, and commits if it returns nil. It makes one attempt; see Retry.
func (r *Runner) Run(ctx context.Context, options Options, work func(*Tx) error) error {
	conn, err := r.Pool.Acquire(ctx)
	if err != nil {
		return err
	}
	tx := &Tx{Batch: &pgx.Batch{}, conn: conn, snapshot: options.Snapshot}
	defer tx.end(ctx)

	tx.Batch.Queue(`BEGIN`)
	if options.Exclusive > 0 {
		tx.Batch.Queue(`SELECT set_config('lock_timeout', $1, true)`, pg.Milliseconds(options.Exclusive))
		tx.Batch.Queue(`SELECT pg_advisory_xact_lock($1, 0), set_config('lock_timeout', $2, true)`,
			pg.LockConfiguration, pg.Milliseconds(min(options.Exclusive, longestTableWait)))
	} else if options.Snapshot != nil {
		tx.Batch.Queue(`SELECT pg_advisory_xact_lock_shared($1, 0)`, pg.LockConfiguration)
	}
	tx.Journal = journal.Consult(tx.Batch, options.Keys, !options.NoWait)
	if options.Snapshot != nil {
		r.Config.Check(tx.Batch, &tx.version)
	}

	switch err := work(tx); {
	case errors.Is(tx.broken, context.DeadlineExceeded) && ctx.Err() == nil && fault.From(err) != nil:
		return err // A function ran out of time in the middle of a read, and the work says which.
	case tx.broken != nil: // It is the cause, whatever the work made of it.
		return tx.broken
	case errors.Is(err, ErrDiscard):
		return nil
	case err != nil:
		return err
	}
	for _, queue := range tx.closing {
		if err := queue(); err != nil {
			return err
		}
	}
	if options.Exclusive > 0 {
		config.Advance(tx.Batch)
	}
	if r.Logged != nil && tx.entries.Len() > 0 {
		tx.AfterCommit(r.Logged)
	}
	if err := tx.commit(ctx); err != nil {
		return err
	}
	for _, then := range tx.committed {
		then()
	}
	return nil
}

// AfterCommit has a function called once the transaction is known to have committed. It must be quick.
func (tx *Tx) AfterCommit(then func()) { tx.committed = append(tx.committed, then) }

// Finally has statements queued once the work is done, or the commit refused. Of those under one name, only the last are.
func (tx *Tx) Finally(name string, queue func() error) {
	if tx.closing == nil {
		tx.closing = map[string]func() error{}
	}
	tx.closing[name] = queue
}

// Flush sends the queued statements and runs their readers.
func (tx *Tx) Flush(ctx context.Context) error {
	if tx.broken == nil && tx.Batch.Len() > 0 {
		batch := tx.Batch
		tx.Batch = &pgx.Batch{}
		tx.broken = tx.conn.SendBatch(ctx, batch).Close()
		if tx.broken == nil && tx.snapshot != nil && tx.version != tx.snapshot.Version {
			tx.broken = config.ErrStale
		}
	}
	return tx.broken
}

// Try runs work, and flushes it, within a savepoint. If PostgreSQL refuses a statement, only the
// work is undone, and the transaction goes on.
func (tx *Tx) Try(ctx context.Context, work func() error) error {
	tx.Batch.Queue(`SAVEPOINT try`)
	err := work()
	if err == nil {
		tx.Batch.Queue(`RELEASE try`)
		err = tx.Flush(ctx)
	}
	if pg.IsViolation(err) {
		tx.Batch = &pgx.Batch{}
		_, tx.broken = tx.conn.Exec(ctx, `ROLLBACK TO try; RELEASE try`)
	}
	return err
}

// Broken returns the error after which the transaction can only roll back, if there was one.
func (tx *Tx) Broken() error { return tx.broken }

// DB returns the transaction's connection, for statements that need their answer at once.
// Whatever is queued has not run yet.
func (tx *Tx) DB() pg.Querier { return tx.conn }

// Replay returns the result stored under one of the transaction's keys, or nil if there is none.
// The transaction must commit before the result is shown.
func (tx *Tx) Replay(key *journal.Key) ([]byte, error) {
	if key == nil {
		return nil, nil
	}
	return tx.Journal.Replay(tx.Batch, key)
}

// Receipt stores the result of the write under a key, which may be nil.
func (tx *Tx) Receipt(key *journal.Key, result []byte) {
	if key != nil {
		tx.receipts.Add(key, result)
	}
}

// Log adds an entry to the change log.
func (tx *Tx) Log(entry wire.LogEntry) { tx.entries.Add(&entry) }

func (tx *Tx) commit(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if tx.snapshot != nil && tx.version == 0 {
		return errors.New("txn: the work never confirmed its snapshot")
	}
	tx.receipts.Queue(tx.Batch)
	tx.entries.Queue(tx.Batch)
	tx.Batch.Queue(`COMMIT`)
	// A cancelled COMMIT may still happen, so it runs to its end whatever the caller does.
	err := tx.Flush(context.WithoutCancel(ctx))
	if pg.TakeReplicationWarning(tx.conn.Conn().PgConn()) {
		return fmt.Errorf("%w: the commit did not reach a synchronous standby", ErrOutcomeUnknown)
	}
	if err != nil && pg.Failure(err).SeverityUnlocalized != "ERROR" { // Only an ERROR is a certain rollback.
		return fmt.Errorf("%w: %s", ErrOutcomeUnknown, err.Error())
	}
	return err
}

func (tx *Tx) end(ctx context.Context) {
	if conn := tx.conn.Conn().PgConn(); conn.TxStatus() != 'I' && !conn.IsClosed() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rollbackTimeout)
		defer cancel()
		_, _ = tx.conn.Exec(ctx, `ROLLBACK`) // If this fails, the pool closes the connection.
	}
	tx.conn.Release()
}

// IsShared reports whether the error of a transaction that several requests share is the outcome of each. After any
// other it has rolled back for certain, and only one of them may be to blame.
func IsShared(err error) bool {
	return errors.Is(err, config.ErrStale) || errors.Is(err, ErrOutcomeUnknown) || pg.IsDisconnect(err)
}
