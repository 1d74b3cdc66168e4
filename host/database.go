package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/pgserver"
	"github.com/purlin/purlin/migrations"
	"github.com/purlin/purlin/workspace"
)

const privateDatabase = "postgres"

var errFolderInUse = errors.New("is in use by another Purlin")

func (o Options) privateDir() string { return filepath.Join(o.DataDir, "postgres") }

// lockDataFolder holds the folder until the host closes. The system frees it if the process dies.
func (h *Host) lockDataFolder() (err error) {
	if h.DataDir, err = filepath.Abs(h.DataDir); err != nil {
		return err
	}
	if err := os.MkdirAll(h.DataDir, 0o700); err != nil {
		return fmt.Errorf("make the data folder: %w", err)
	}
	lock, err := os.OpenFile(filepath.Join(h.DataDir, workspace.DataMarker), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("open the data folder: %w", err)
	}
	h.onClose(lock.Close)
	err = syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return fmt.Errorf("the data folder %s %w; stop that one, or choose another with --data", h.DataDir, errFolderInUse)
	}
	return err
}

func (h *Host) connect(ctx context.Context) (*pgxpool.Pool, error) {
	if h.DatabaseURL == "" {
		server, err := pgserver.Start(ctx, pgserver.Options{Dir: h.privateDir(), Programs: h.PostgresBin, Log: h.Log})
		if err != nil {
			return nil, err
		}
		h.onClose(server.Stop)
		h.DatabaseURL = server.URL(privateDatabase)
	}
	pool, err := pg.Open(ctx, h.DatabaseURL, cmp.Or(h.Connections, DefaultConnections))
	if err != nil {
		return nil, err
	}
	h.onClose(func() error { pool.Close(); return nil })
	return pool, nil
}

func (h *Host) migrate(ctx context.Context, pool *pgxpool.Pool) ([]int64, error) {
	return migrations.Run(ctx, pool.Config().ConnConfig, func(db pg.Querier) error {
		if h.SkipBuildCheck {
			return nil
		} else if err := functions.ProveBuild(ctx, db, h.Functions, false); err != nil {
			return fmt.Errorf("nothing was migrated, as the workspace's active code does not build with this version of Purlin. "+
				"Mend it on the old version, or run purlin migrate --skip-build-check and deploy afterwards: %w", err)
		}
		return nil
	})
}
