// Package migrations holds the forward-only SQL that makes Purlin's own tables, and runs it.
package migrations

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/purlin/purlin/internal/pg"
)

//go:embed *.sql
var files embed.FS

// lockID is the advisory lock under which one host at a time migrates.
const lockID = 0x5075_726c_696e

// firstWithCode is the version that has the tables of builds. A first start may have been cut short before it.
const firstWithCode = 4

// Latest returns the version that Run brings a database to.
func Latest() (version int64) {
	names, _ := fs.Glob(files, "*.sql") // The pattern is valid.
	version, _ = goose.NumericComponent(names[len(names)-1])
	return version
}

// Version returns that of a database, which is 0 if it holds no installation.
func Version(ctx context.Context, db pg.Querier) (version int64, err error) {
	var installed bool
	if err = db.QueryRow(ctx, `SELECT to_regclass('purlin.migrations') IS NOT NULL`).Scan(&installed); installed {
		err = db.QueryRow(ctx, `SELECT COALESCE(max(version_id), 0) FROM purlin.migrations`).Scan(&version)
	}
	return version, err
}

// Run brings the database up to date, and returns the versions that it applied.
// It refuses a database that a newer program has migrated. Before it upgrades an installation it calls prove,
// unless that is nil, and an error from that leaves everything as it was.
func Run(ctx context.Context, config *pgx.ConnConfig, prove func(pg.Querier) error) (applied []int64, err error) {
	lock, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	defer func() { _ = lock.Close(context.WithoutCancel(ctx)) }() // Closing frees the lock.
	if _, err := lock.Exec(ctx, `SELECT pg_advisory_lock($1)`, lockID); err != nil {
		return nil, fmt.Errorf("take the migration lock: %w", err)
	}
	if unfinished, err := hasSchema(ctx, lock, "purlin_restoring"); err != nil || unfinished {
		return nil, cmp.Or(err, errHalfRestored)
	}
	if _, err := lock.Exec(ctx, `CREATE SCHEMA IF NOT EXISTS purlin`); err != nil {
		return nil, fmt.Errorf("create the schema purlin: %w", err)
	}

	db := stdlib.OpenDB(*config)
	defer func() { _ = db.Close() }()
	provider, err := goose.NewProvider(goose.DialectPostgres, db, files,
		goose.WithTableName("purlin.migrations"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return nil, err
	}
	current, known, err := provider.GetVersions(ctx)
	if err != nil {
		return nil, fmt.Errorf("read the database's version: %w", err)
	}
	if current > known {
		return nil, fmt.Errorf("the database is at version %d, and this program knows only version %d: run a newer Purlin", current, known)
	}
	if current >= firstWithCode && current < known && prove != nil {
		if err := prove(lock); err != nil {
			return nil, err
		}
	}
	results, err := provider.Up(ctx)
	if err != nil {
		return nil, fmt.Errorf("migrate: %w", err)
	}
	for _, result := range results {
		applied = append(applied, result.Source.Version)
	}
	return applied, migrateRiver(ctx, config)
}

// migrateRiver brings the job queue's own tables up to date.
func migrateRiver(ctx context.Context, config *pgx.ConnConfig) error {
	poolConfig, err := pgxpool.ParseConfig("")
	if err != nil {
		return err
	}
	poolConfig.ConnConfig = config
	pool, err := pgxpool.NewWithConfig(ctx, poolConfig)
	if err != nil {
		return err
	}
	defer pool.Close()
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Schema: "purlin", Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err == nil { // They serve searches that are never made here, and each ticket would pay for them twice.
		_, err = pool.Exec(ctx, `DROP INDEX IF EXISTS purlin.river_job_args_index, purlin.river_job_metadata_index, purlin.river_job_kind`)
	}
	return err
}
