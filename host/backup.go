package host

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/backup"
	"github.com/purlin/purlin/internal/durable"
	"github.com/purlin/purlin/internal/pause"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/secrets"
)

func (h *Host) site(pool *pgxpool.Pool) (backup.Site, error) {
	files, err := h.Files.NewKeeper(pool, h.Clock, h.DataDir)
	if err == nil {
		h.onClose(func() error { files.Close(); return nil })
	}
	return backup.Site{Pool: pool, Programs: h.PostgresBin, Files: files}, err
}

// sealingKey returns the master key that this host is given, if it is the database's.
func (h *Host) sealingKey(ctx context.Context, pool *pgxpool.Pool) (string, error) {
	written := h.MasterKey
	if written == "" {
		stored, err := os.ReadFile(h.keyFile())
		if written = string(stored); errors.Is(err, os.ErrNotExist) {
			return "", h.errNoKeyFile()
		} else if err != nil {
			return "", err
		}
	}
	ring, err := secrets.NewKeyring(written)
	if err == nil {
		err = ring.Check(ctx, pool)
	}
	return written, h.explainKey(err)
}

// Backup copies the database and the files into a new folder, whether or not hosts are running. It migrates nothing.
func Backup(ctx context.Context, options Options, dir string, withMasterKey bool) (manifest backup.Manifest, _ error) {
	if err := options.mustExist(); err != nil {
		return manifest, err
	}
	err := visit(ctx, options, true, func(h *Host, pool *pgxpool.Pool) error {
		var key string
		site, err := h.site(pool)
		if err == nil && withMasterKey {
			key, err = h.sealingKey(ctx, pool)
		}
		if err == nil {
			manifest, err = site.Take(ctx, dir, key)
		}
		return err
	})
	return manifest, err
}

// Restored says how a restore went.
type Restored struct {
	backup.Manifest
	// Copied counts the files that it found in the backup.
	Copied content.Copied
	// KeyProblem says why a host could not start with the master key that the options give.
	KeyProblem error
}

// Restore fills a new data folder or an empty database from a backup.
func Restore(ctx context.Context, options Options, dir string, asCopy bool) (r Restored, err error) {
	if r.Manifest, err = backup.Read(dir); err != nil {
		return r, err
	}
	err = visit(ctx, options, false, func(h *Host, pool *pgxpool.Pool) error {
		site, err := h.site(pool)
		if err == nil {
			err = os.MkdirAll(h.DataDir, 0o700)
		}
		if err == nil {
			r.Copied, err = site.Restore(ctx, dir, r.Manifest, asCopy)
		}
		if _, absent := os.Stat(h.keyFile()); err == nil && r.HoldsMasterKey && h.MasterKey == "" && absent != nil {
			var key []byte
			if key, err = os.ReadFile(filepath.Join(dir, backup.KeyName)); err == nil {
				err = durable.WriteFile(h.keyFile(), key)
			}
		}
		if err == nil {
			_, r.KeyProblem = h.sealingKey(ctx, pool)
		}
		return err
	})
	return r, err
}

// Unpause lets the hosts of a copy do background work.
func Unpause(ctx context.Context, options Options) error {
	if err := options.mustExist(); err != nil {
		return err
	}
	return maintain(ctx, options, true, func(_ *Host, runner *txn.Runner, _ []int64) error {
		return pause.Set(ctx, runner.Pool, false)
	})
}
