package schema

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
)

const (
	// shadowPrefix starts the name of a column that is filled before it takes another's place.
	shadowPrefix = "n_"
	turnPoll     = 50 * time.Millisecond
	turnTimeout  = 10 * time.Minute
	// Everything queues behind a statement that waits to alter a table, so it waits briefly and tries again.
	alterWait     = 200 * time.Millisecond
	alterAttempts = 150
)

var errTurnTaken = errors.New("another change of definitions is being prepared")

// session is a connection of its own that holds the schema lock. One change is prepared at a time.
type session struct {
	*pgx.Conn
	runner *txn.Runner
}

// openSession polls for the lock. A statement that waited for it would hold a snapshot, which the
// holder's concurrent index build would wait for in turn.
func openSession(ctx context.Context, runner *txn.Runner, wait bool) (*session, error) {
	conn, err := pg.Connect(ctx, runner.Pool)
	if err != nil {
		return nil, err
	}
	s := &session{conn, runner}
	for deadline, locked := time.Now().Add(turnTimeout), false; err == nil && !locked; {
		if err = conn.QueryRow(ctx, `SELECT pg_try_advisory_lock($1, 0)`, pg.LockSchema).Scan(&locked); err != nil || locked {
			break
		}
		if err = txn.Sleep(ctx, turnPoll); !wait || time.Now().After(deadline) {
			err = errors.Join(txn.ErrBusy, errTurnTaken)
		}
	}
	if err == nil {
		err = s.confirm(ctx)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) close() { _ = s.Close(context.Background()) } // That frees the lock.

// confirm makes the host's catalog the stored one, also after a switch whose outcome is still open.
func (s *session) confirm(ctx context.Context) error {
	if _, err := s.Exec(ctx, `SELECT pg_advisory_xact_lock_shared($1, 0)`, pg.LockConfiguration); err != nil {
		return err
	}
	return s.runner.Config.Confirm()
}

// alter runs a statement that needs a table to itself for a moment.
func (s *session) alter(ctx context.Context, statement string) (err error) {
	for range alterAttempts {
		_, err = s.Exec(ctx, `SET LOCAL lock_timeout = `+pg.Milliseconds(alterWait)+`; `+statement)
		if pg.Failure(err).Code != pg.LockNotAvailable || txn.Sleep(ctx, alterWait) != nil {
			break
		}
	}
	return err
}

// existing is what the records' schema holds.
type existing struct {
	// columns tells, by table and name, whether a column is required.
	columns map[string]map[string]bool
	// indexes holds the valid ones that Purlin manages, and keys the foreign keys, by name.
	indexes map[string]bool
	keys    map[string]bool
}

// tidy drops the shadow columns and indexes that the current catalog does not want, which a change
// that failed or was cut short has left. It returns what remains.
func (s *session) tidy(ctx context.Context) (existing, error) {
	e := existing{map[string]map[string]bool{}, map[string]bool{}, map[string]bool{}}
	wanted, live := map[string]bool{}, map[string]bool{}
	for _, d := range model.Part.In(s.runner.Config.Current()).All() {
		for _, index := range d.Indexes {
			wanted[index.Name] = true
		}
		for _, t := range tablesOf(d) {
			live[t.name] = true
		}
	}
	rows, _ := s.Query(ctx, `
		WITH tables AS (SELECT oid, $1 || relname AS name FROM pg_class WHERE relnamespace = $2::regnamespace AND relkind = 'r')
		SELECT 'column', t.name, attname::text, attnotnull OR EXISTS (SELECT FROM pg_constraint WHERE conrelid = t.oid AND conname = $3 || attname)
		FROM tables t JOIN pg_attribute ON attrelid = t.oid WHERE attnum > 0 AND NOT attisdropped
		UNION ALL
		SELECT 'index', t.name, relname, indisvalid FROM tables t JOIN pg_index ON indrelid = t.oid JOIN pg_class i ON i.oid = indexrelid
		WHERE starts_with(relname, 'ix_')
		UNION ALL
		SELECT 'key', t.name, conname, true FROM tables t JOIN pg_constraint ON conrelid = t.oid WHERE contype = 'f'`,
		model.Schema, strings.TrimSuffix(model.Schema, "."), requiredPrefix)
	var kind, table, name string
	var flag bool
	var shadows, indexes []string
	_, err := pgx.ForEachRow(rows, []any{&kind, &table, &name, &flag}, func() error {
		switch {
		case kind == "key":
			e.keys[name] = true
		case kind == "index" && flag && (wanted[name] || !live[table]):
			e.indexes[name] = true
		case kind == "index":
			indexes = append(indexes, name)
		case strings.HasPrefix(name, shadowPrefix):
			shadows = append(shadows, `ALTER TABLE `+table+` DROP COLUMN `+name)
		case e.columns[table] == nil:
			e.columns[table] = map[string]bool{name: flag}
		default:
			e.columns[table][name] = flag
		}
		return nil
	})
	for _, name := range indexes {
		if err == nil {
			_, err = s.Exec(ctx, `DROP INDEX CONCURRENTLY `+model.Schema+name)
		}
	}
	for _, statement := range shadows {
		if err == nil {
			err = s.alter(ctx, statement)
		}
	}
	return e, err
}
