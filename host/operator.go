package host

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pgserver"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/principals"
)

// visit runs work on the database as it is, without serving. With beside set, it may use the private
// database of a host that is running.
func visit(ctx context.Context, options Options, beside bool, work func(*Host, *pgxpool.Pool) error) (err error) {
	h := newHost(options)
	defer func() { err = errors.Join(err, h.close()) }()
	if h.DatabaseURL == "" {
		if err = h.lockDataFolder(); beside && errors.Is(err, errFolderInUse) {
			h.DatabaseURL, err = pgserver.RunningURL(h.privateDir(), privateDatabase)
		}
		if err != nil {
			return err
		}
	}
	pool, err := h.connect(ctx)
	if err != nil {
		return err
	}
	return work(h, pool)
}

// maintain is visit on a database that it has brought up to date.
func maintain(ctx context.Context, options Options, beside bool, work func(*Host, *txn.Runner, []int64) error) error {
	return visit(ctx, options, beside, func(h *Host, pool *pgxpool.Pool) error {
		applied, err := h.migrate(ctx, pool)
		if err != nil {
			return err
		}
		return work(h, &txn.Runner{Pool: pool, Config: config.NewStore(pool)}, applied)
	})
}

// Migrate brings the database up to date without serving, and returns the versions that it applied.
func Migrate(ctx context.Context, options Options) (applied []int64, err error) {
	err = maintain(ctx, options, false, func(_ *Host, _ *txn.Runner, versions []int64) error { applied = versions; return nil })
	return applied, err
}

// mustExist keeps a mistyped folder from becoming a new installation.
func (o Options) mustExist() error {
	if _, err := os.Stat(o.privateDir()); o.DatabaseURL == "" && err != nil {
		return fmt.Errorf("%s holds no database; name the host's data folder with --data, or its database with --database-url", o.DataDir)
	}
	return nil
}

// ResetPassword gives a person a new password, whether or not hosts are running.
func ResetPassword(ctx context.Context, options Options, login, password string) error {
	if err := options.mustExist(); err != nil {
		return err
	}
	return maintain(ctx, options, true, func(h *Host, runner *txn.Runner, _ []int64) error {
		return principals.New(&op.Dispatcher{Runner: runner, Clock: h.Clock}, 0, principals.DefaultCost).ResetPassword(ctx, login, password)
	})
}
