package migrations

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// The schema purlin_restoring marks a database whose restore has not finished.

var errHalfRestored = errors.New("a restore of this database has not finished; run it again")

func hasSchema(ctx context.Context, conn *pgx.Conn, name string) (exists bool, err error) {
	err = conn.QueryRow(ctx, `SELECT to_regnamespace($1) IS NOT NULL`, name).Scan(&exists)
	return exists, err
}

// Restoring calls restore on a database that holds no installation, or only what an unfinished restore has left.
func Restoring(ctx context.Context, conn *pgx.Conn, restore func() error) error {
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock($1)`, lockID); err != nil {
		return err
	}
	installed, err := hasSchema(ctx, conn, "purlin")
	unfinished, unknown := hasSchema(ctx, conn, "purlin_restoring")
	if err = errors.Join(err, unknown); err != nil {
		return err
	} else if installed && !unfinished {
		return errors.New("the database holds a Purlin installation already; restore into a new data folder, or an empty database")
	}
	if _, err = conn.Exec(ctx, `CREATE SCHEMA IF NOT EXISTS purlin_restoring; DROP SCHEMA IF EXISTS purlin_records, purlin CASCADE`); err == nil {
		err = restore()
	}
	if err == nil {
		_, err = conn.Exec(ctx, `DROP SCHEMA purlin_restoring`)
	}
	return err
}
