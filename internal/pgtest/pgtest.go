// Package pgtest gives each test a database of its own on a real PostgreSQL.
package pgtest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"go.uber.org/goleak"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/pgserver"
	"github.com/purlin/purlin/migrations"
)

const (
	// Patience is how long a test waits for something that should happen.
	Patience     = 60 * time.Second
	pollInterval = 5 * time.Millisecond
	// Tests mostly wait for other processes, so more run at once than there are cores.
	parallelTests = "4"
)

var (
	server    *pgserver.Server
	databases atomic.Int64
	cloning   sync.Mutex
)

// Main runs a package's tests beside a private server, and fails them if a goroutine is left.
// Property tests get a fixed seed, unless -rapid.seed gives another.
func Main(m *testing.M) {
	_ = flag.Set("test.parallel", parallelTests)
	_ = flag.Set("rapid.seed", "1") // It fails in a package that has no property tests.
	_ = flag.Set("rapid.nofailfile", "true")
	dir, err := os.MkdirTemp("", "purlin-test-")
	if err == nil {
		server, err = pgserver.Start(context.Background(), pgserver.Options{
			Dir: dir, Programs: os.Getenv("PURLIN_POSTGRES_BIN"), Log: slog.Default(),
			// An odd zone and, below, a language's collation show up code that relies on the defaults.
			// No test cuts the machine's power, so flushing would only make each new database slow.
			Settings: []string{"shared_buffers=128MB", "max_connections=400", "timezone=Pacific/Chatham", "fsync=off", "wal_init_zero=off"},
		})
	}
	if err != nil {
		log.Fatal(err)
	}
	code := 1
	if err = makeTemplate(); err == nil {
		code = m.Run()
	}
	if err = errors.Join(err, server.Stop(), os.RemoveAll(dir)); err == nil && code == 0 {
		err = goleak.Find(goleak.IgnoreAnyFunction("os/signal.loop"))
	}
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

func admin(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server.URL("postgres"))
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

func makeTemplate() error {
	config, err := pgx.ParseConfig(server.URL("migrated"))
	if err = errors.Join(err, admin(`CREATE DATABASE migrated TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en'`)); err == nil {
		_, err = migrations.Run(context.Background(), config, nil)
	}
	return err
}

func clone(t testing.TB, template string) string {
	t.Helper()
	cloning.Lock()
	defer cloning.Unlock()
	name := fmt.Sprint("test", databases.Add(1))
	if err := admin(`CREATE DATABASE ` + name + ` STRATEGY file_copy TEMPLATE ` + template); err != nil {
		t.Fatal(err)
	}
	return server.URL(name)
}

// Database returns the address of a new, migrated database.
func Database(t testing.TB) string { t.Helper(); return clone(t, "migrated") }

// Empty returns the address of a new database that holds nothing.
func Empty(t testing.TB) string { t.Helper(); return clone(t, "template0") }

// DB is a test's own way into a database. Its methods fail the test on an error.
type DB struct {
	*pgxpool.Pool
	t testing.TB
}

// Open connects as a host would.
func Open(t testing.TB, url string) DB {
	t.Helper()
	pool, err := pg.Open(t.Context(), url, 8)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return DB{pool, t}
}

// Run executes a statement.
func (db DB) Run(sql string, args ...any) {
	db.t.Helper()
	if _, err := db.Exec(db.t.Context(), sql, args...); err != nil {
		db.t.Fatal(err)
	}
}

// Int returns the one number that a query gives.
func (db DB) Int(sql string, args ...any) (n int) {
	db.t.Helper()
	if err := db.QueryRow(db.t.Context(), sql, args...).Scan(&n); err != nil {
		db.t.Fatal(err)
	}
	return n
}

// Hold begins a transaction, runs the statements, and returns the function that commits it.
func (db DB) Hold(statements ...string) (commit func()) {
	db.t.Helper()
	tx, err := db.Begin(db.t.Context())
	if err != nil {
		db.t.Fatal(err)
	}
	db.t.Cleanup(func() { _ = tx.Rollback(context.Background()) })
	for _, statement := range statements {
		if _, err := tx.Exec(db.t.Context(), statement); err != nil {
			db.t.Fatal(err)
		}
	}
	return func() {
		if err := tx.Commit(db.t.Context()); err != nil {
			db.t.Error(err)
		}
	}
}

// Shut ends every session, and refuses new ones until the function that it returns is called.
func (db DB) Shut() (reopen func()) {
	db.t.Helper()
	name := db.Config().ConnConfig.Database
	run := func(statement string) {
		if err := admin(statement); err != nil {
			db.t.Fatal(err)
		}
	}
	run("ALTER DATABASE " + name + " ALLOW_CONNECTIONS false")
	run("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '" + name + "'")
	return func() {
		run("ALTER DATABASE " + name + " ALLOW_CONNECTIONS true")
		db.Reset()
	}
}

// AwaitWaiters returns once at least so many sessions wait for a lock.
func (db DB) AwaitWaiters(n int) {
	db.t.Helper()
	Eventually(db.t, "sessions waiting for a lock", func() bool {
		return db.Int(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`) >= n
	})
}

// Eventually returns once the condition holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for began := time.Now(); !condition(); time.Sleep(pollInterval) {
		if time.Since(began) > Patience {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}
