package backup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"encoding/json/v2"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/attachments/storage"
	"github.com/purlin/purlin/internal/pause"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/migrations"
)

// Read returns the manifest of a backup that is whole, and that this program can restore.
func Read(dir string) (m Manifest, _ error) {
	described, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err == nil {
		err = json.Unmarshal(described, &m)
	}
	if err != nil {
		return m, fmt.Errorf("%s is not a whole backup: %w", dir, err)
	} else if m.Format > format || m.Version > migrations.Latest() {
		return m, errors.New("the backup was made by a newer Purlin, which must restore it")
	}
	dump, err := os.Open(filepath.Join(dir, dumpName))
	if err != nil {
		return m, err
	}
	sum := sha256.New()
	if _, err = io.Copy(sum, dump); err == nil && fmt.Sprintf("%x", sum.Sum(nil)) != m.DumpSHA256 {
		err = fmt.Errorf("%s is damaged: it does not have the checksum in %s", dump.Name(), manifestName)
	}
	return m, errors.Join(err, dump.Close())
}

// Restore fills a database that holds no installation from a backup that Read has passed. Until it has finished, no host starts
// there, and it can be run again. With asCopy, background work stays paused.
func (s Site) Restore(ctx context.Context, dir string, m Manifest, asCopy bool) (files content.Copied, _ error) {
	conn, err := pg.Connect(ctx, s.Pool)
	if err != nil {
		return files, err
	}
	defer func() { _ = conn.Close(context.WithoutCancel(ctx)) }()
	if major := pg.Major(conn.PgConn()); major < m.Postgres {
		return files, fmt.Errorf("the backup is of PostgreSQL %d, and this server is only %d", m.Postgres, major)
	}
	err = migrations.Restoring(ctx, conn, func() (err error) {
		_, err = s.run(ctx, "pg_restore", m.DumpedBy, io.Discard, "--no-owner", "--no-privileges", "--exit-on-error", "--jobs=4", filepath.Join(dir, dumpName))
		if err == nil {
			files, err = s.Files.Import(ctx, storage.Disk{Dir: filepath.Join(dir, filesName)}, asCopy)
		}
		if err == nil && asCopy { // The backup of a copy stays paused too.
			err = pause.Set(ctx, conn, true)
		}
		if err == nil {
			_, err = conn.Exec(ctx, `ANALYZE`)
		}
		return err
	})
	return files, err
}
