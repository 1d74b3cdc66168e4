// Package pgstore keeps actors' streams in PostgreSQL, for a program with no host. Appends that wait
// at the same moment share a commit.
package pgstore

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/sdk/actor"
)

const tables = `
	SELECT pg_advisory_xact_lock(hashtext('purlin actor store'));
	CREATE SCHEMA IF NOT EXISTS {schema};
	CREATE TABLE IF NOT EXISTS {schema}.events (
		version bigint,
		type text COLLATE "C",
		id text COLLATE "C",
		name text NOT NULL,
		data bytea NOT NULL,
		PRIMARY KEY (id, type, version)
	);
	CREATE TABLE IF NOT EXISTS {schema}.snapshots (
		version bigint NOT NULL,
		type text COLLATE "C",
		id text COLLATE "C",
		snapshot bytea NOT NULL,
		PRIMARY KEY (id, type)
	);
	CREATE TABLE IF NOT EXISTS {schema}.unfinished (
		type text COLLATE "C",
		id text COLLATE "C",
		PRIMARY KEY (type, id)
	)`

// loadPage is how many records are read at once. No connection is held while they are applied.
const loadPage = 2000

// Store is an [actor.Store]. Any number of programs can share its tables: of two appends at one version, one fails.
type Store struct {
	pool    *pgxpool.Pool
	appends *coalesce.Queue[*appending]
	sql     struct{ one, many, manyOfSagas, load, snapshot, saveSnapshot, unfinished string }
}

// New makes a store in a schema of its own, and creates its tables unless they exist.
func New(ctx context.Context, pool *pgxpool.Pool, schema string) (*Store, error) {
	in := strings.NewReplacer("{schema}", pgx.Identifier{schema}.Sanitize()).Replace
	var exists bool // A role that may not create anything can still use tables that are there.
	err := pool.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL`, in("{schema}.unfinished")).Scan(&exists)
	if err == nil && !exists {
		_, err = pool.Exec(ctx, in(tables))
	}
	if err != nil {
		return nil, fmt.Errorf("prepare the actors' tables in the schema %s: %w", schema, err)
	}
	s := &Store{pool: pool}
	s.appends = coalesce.New(appendLimits, s.appendGroup)
	s.sql.one, s.sql.many, s.sql.manyOfSagas = in(appendOne), in(appendMany+answer), in(appendMany+noteSagas+answer)
	s.sql.load = in(`SELECT version, name, data FROM {schema}.events WHERE type = $1 AND id = $2 AND version > $3 ORDER BY version LIMIT $4`)
	s.sql.snapshot = in(`SELECT snapshot FROM {schema}.snapshots WHERE type = $1 AND id = $2`)
	s.sql.saveSnapshot = in(`
		INSERT INTO {schema}.snapshots AS s (type, id, version, snapshot) VALUES ($1, $2, $3, $4)
		ON CONFLICT (id, type) DO UPDATE SET version = $3, snapshot = $4 WHERE s.version <= $3`)
	s.sql.unfinished = in(`SELECT id FROM {schema}.unfinished WHERE type = $1 AND id > $2 ORDER BY id LIMIT $3`)
	return s, nil
}

// Load implements [actor.Store].
func (s *Store) Load(ctx context.Context, stream actor.Stream, after int64) iter.Seq2[actor.Record, error] {
	return func(yield func(actor.Record, error) bool) {
		for from := after; ; {
			rows, _ := s.pool.Query(ctx, s.sql.load, stream.Type, stream.ID, from, loadPage)
			page, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (r actor.Record, err error) {
				err = row.Scan(&r.Version, &r.Name, (*[]byte)(&r.Data))
				return r, err
			})
			if err != nil {
				yield(actor.Record{}, err)
				return
			}
			for _, record := range page {
				if from = record.Version; !yield(record, nil) {
					return
				}
			}
			if len(page) < loadPage {
				return
			}
		}
	}
}

// Snapshot implements [actor.Store].
func (s *Store) Snapshot(ctx context.Context, stream actor.Stream) (snapshot []byte, err error) {
	if err = s.pool.QueryRow(ctx, s.sql.snapshot, stream.Type, stream.ID).Scan(&snapshot); errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return snapshot, err
}

// SaveSnapshot implements [actor.Store].
func (s *Store) SaveSnapshot(ctx context.Context, stream actor.Stream, version int64, snapshot []byte) error {
	_, err := s.pool.Exec(ctx, s.sql.saveSnapshot, stream.Type, stream.ID, version, snapshot)
	return err
}

// Unfinished implements [actor.Store].
func (s *Store) Unfinished(ctx context.Context, typeName, after string, limit int) ([]string, error) {
	rows, _ := s.pool.Query(ctx, s.sql.unfinished, typeName, after, limit)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}
