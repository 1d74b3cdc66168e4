// Package backup copies an installation's database and files into a folder while its hosts run, and restores them from there.
package backup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/attachments/storage"
	"github.com/purlin/purlin/internal/durable"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/migrations"
)

// format numbers the layout of a backup's folder.
const format = 1

// What the folder holds. The manifest is written last, so a backup without one is not whole.
const (
	manifestName = "backup.json"
	dumpName     = "database.dump"
	filesName    = "files"
	KeyName      = "master.key"
)

const schemaLockPoll = 200 * time.Millisecond

// Manifest describes a backup.
type Manifest struct {
	Format  int
	TakenAt time.Time
	// Version is that of the last migration.
	Version int64
	// Postgres is the major version of the server, and DumpedBy that of pg_dump.
	Postgres, DumpedBy int
	DumpSHA256         string
	HoldsMasterKey     bool
	Files              content.Copied
}

// Site is an installation's database and files.
type Site struct {
	Pool *pgxpool.Pool
	// Programs, if set, is the folder of pg_dump and pg_restore.
	Programs string
	Files    *content.Keeper
}

// Take writes a backup into a folder that does not exist yet. masterKey is "" to leave that out.
func (s Site) Take(ctx context.Context, dir, masterKey string) (m Manifest, err error) {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return m, fmt.Errorf("a backup needs a new folder: %w", err)
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}()
	conn, err := pg.Connect(ctx, s.Pool)
	if err != nil {
		return m, err
	}
	defer func() { _ = conn.Close(context.WithoutCancel(ctx)) }()
	m = Manifest{Format: format, Postgres: pg.Major(conn.PgConn()), HoldsMasterKey: masterKey != ""}
	snapshot, err := freeze(ctx, conn, &m)
	if err == nil {
		err = s.dump(ctx, filepath.Join(dir, dumpName), snapshot, &m)
	}
	if err == nil {
		_, err = conn.Exec(ctx, `SELECT pg_advisory_unlock($1, 0)`, pg.LockSchema)
	}
	if err == nil {
		m.Files, err = s.Files.Export(ctx, conn, storage.Disk{Dir: filepath.Join(dir, filesName)})
	}
	if err == nil && m.HoldsMasterKey {
		err = durable.WriteFile(filepath.Join(dir, KeyName), []byte(masterKey))
	}
	if err != nil {
		return m, err
	}
	described, err := json.Marshal(m, jsontext.WithIndent("  "))
	return m, errors.Join(err, durable.WriteFile(filepath.Join(dir, manifestName), append(described, '\n')), durable.Flush(filepath.Dir(dir)))
}

// freeze begins the transaction whose snapshot is backed up. It first takes the schema lock, since a snapshot
// sees no rows of a table that is rewritten after it.
func freeze(ctx context.Context, conn *pgx.Conn, m *Manifest) (snapshot string, err error) {
	for locked := false; !locked; {
		if err = conn.QueryRow(ctx, `SELECT pg_try_advisory_lock($1, 0)`, pg.LockSchema).Scan(&locked); err == nil && !locked {
			err = txn.Sleep(ctx, schemaLockPoll)
		}
		if err != nil {
			return "", err
		}
	}
	if _, err = conn.Exec(ctx, `SET idle_in_transaction_session_timeout = 0; BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY`); err == nil {
		err = conn.QueryRow(ctx, `SELECT pg_export_snapshot(), now()`).Scan(&snapshot, &m.TakenAt)
	}
	if m.TakenAt = m.TakenAt.UTC(); err == nil {
		m.Version, err = migrations.Version(ctx, conn)
	}
	if err == nil && m.Version == 0 {
		err = errors.New("the database holds no Purlin installation")
	}
	return snapshot, err
}

func (s Site) dump(ctx context.Context, name, snapshot string, m *Manifest) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	sum := sha256.New()
	m.DumpedBy, err = s.run(ctx, "pg_dump", m.Postgres, io.MultiWriter(file, sum),
		"--format=custom", "--compress=1", "--schema=purlin", "--schema=purlin_records", "--snapshot="+snapshot)
	m.DumpSHA256 = fmt.Sprintf("%x", sum.Sum(nil))
	return errors.Join(err, file.Sync(), file.Close())
}
