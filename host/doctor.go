package host

import (
	"context"
	"fmt"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/pause"
	"github.com/purlin/purlin/migrations"
)

// Where the doctor begins to warn.
const (
	maxClockSkew       = 2 * time.Second
	minFreeBytes       = 1 << 30
	longestTransaction = time.Hour
	// sideConnections is how many a host opens beside its pool, at most.
	sideConnections = 4
)

// Finding is the outcome of one of the doctor's checks.
type Finding struct {
	Check string
	// Problem is nil if the check has passed. Unless Grave is set, a host works in spite of it.
	Problem error
	Grave   bool
}

// settingChecks are queries that give a problem, or NULL. Their arguments are the host's connections and longestTransaction.
var settingChecks = []struct {
	check, query string
	grave        bool
}{
	{"Commits are durable", `
		SELECT string_agg(name, ' and ') || ' is off in PostgreSQL, so a failure of power can lose or damage acknowledged writes'
		FROM pg_settings WHERE name IN ('fsync', 'full_page_writes') AND setting = 'off'`, true},
	{"The database takes writes", `SELECT 'this is a standby; give the address of the primary' WHERE pg_is_in_recovery()`, true},
	{"Old rows are vacuumed", `SELECT 'autovacuum is off, so tables grow without end' WHERE current_setting('autovacuum') = 'off'`, false},
	{"There are connections for one more host", `
		SELECT format('%s of max_connections are free, and a host takes up to %s', free, connections)
		FROM given, LATERAL (SELECT current_setting('max_connections')::integer - count(*) AS free FROM pg_stat_activity WHERE datname IS NOT NULL) s
		WHERE free < connections`, false},
	{"No transaction holds vacuum back", `
		SELECT format('that of the session %s has been open since %s', pid, date_trunc('second', xact_start))
		FROM given, pg_stat_activity WHERE datname = current_database() AND xact_start < now() - longest ORDER BY xact_start LIMIT 1`, false},
	{"Indexes match the collations", `
		SELECT 'a collation has changed with the system; run REINDEX DATABASE, and then ALTER DATABASE and ALTER COLLATION with REFRESH'
		WHERE EXISTS (SELECT FROM pg_database WHERE datname = current_database() AND datcollversion <> pg_database_collation_actual_version(oid))
		   OR EXISTS (SELECT FROM pg_collation WHERE collnamespace = to_regnamespace('purlin') AND collversion <> pg_collation_actual_version(oid))`, false},
}

// Doctor checks what a host with these options would find. It changes nothing.
func Doctor(ctx context.Context, options Options) (findings []Finding) {
	note := func(check string, grave bool, problem error) {
		findings = append(findings, Finding{check, problem, grave})
	}
	err := options.mustExist()
	if err == nil {
		err = visit(ctx, options, true, func(h *Host, pool *pgxpool.Pool) error {
			note("The database answers", true, nil)
			for _, c := range settingChecks {
				var problem *string
				err := pool.QueryRow(ctx, `WITH given (connections, longest) AS (SELECT $1::integer, $2::interval) SELECT (`+c.query+`) FROM given`,
					h.Connections+sideConnections, longestTransaction).Scan(&problem)
				if err == nil && problem != nil {
					err = fmt.Errorf("%s", *problem)
				}
				note(c.check, c.grave, err)
			}
			note("The clocks agree", false, h.checkClock(ctx, pool))
			note("The data folder has room", false, h.checkRoom())
			h.examine(ctx, pool, note)
			return nil
		})
	}
	if err != nil {
		note("The database answers", true, err)
	}
	return findings
}

func (h *Host) examine(ctx context.Context, pool *pgxpool.Pool, note func(check string, grave bool, problem error)) {
	version, err := migrations.Version(ctx, pool)
	if latest := migrations.Latest(); err == nil && version != latest {
		err = fmt.Errorf("it is at version %d, and this program at %d; a start migrates an older one", version, latest)
	}
	if note("The database is up to date", version > migrations.Latest(), err); version == 0 {
		return
	}
	_, err = h.sealingKey(ctx, pool)
	note("The master key fits", true, err)
	site, err := h.site(pool)
	if err == nil {
		err = site.Files.Check(ctx)
	}
	note("The files can be reached", true, err)
	note("The active code builds", false, functions.ProveBuild(ctx, pool, h.Functions, true))
	paused, err := pause.IsSet(ctx, pool)
	if paused {
		err = errPaused
	}
	note("Background work is on", false, err)
}

func (h *Host) checkClock(ctx context.Context, pool *pgxpool.Pool) error {
	var theirs time.Time
	err := pool.QueryRow(ctx, `SELECT clock_timestamp()`).Scan(&theirs)
	if skew := h.Clock().Sub(theirs).Abs(); err == nil && skew > maxClockSkew {
		err = fmt.Errorf("this machine's is %v from the database's, which moves timers, schedules and times in history", skew.Round(time.Second))
	}
	return err
}

func (h *Host) checkRoom() error {
	var disk syscall.Statfs_t
	err := syscall.Statfs(h.DataDir, &disk)
	if free := disk.Bavail * uint64(disk.Bsize); err == nil && free < minFreeBytes {
		err = fmt.Errorf("%d MiB are free", free>>20)
	}
	return err
}
