// Package pg holds what every user of PostgreSQL shares: the pool and its session settings,
// advisory lock names, bound arguments, and the meaning of errors.
package pg

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// MinServerVersion is the oldest major version of PostgreSQL that Purlin runs on.
const MinServerVersion = 15

// session is set on every pooled connection.
//
// Nearly all of our SQL looks rows up by key. A plan made while a table is empty would scan it
// for ever after, so scans are off, and such plans are made only once. PlanFreely undoes both.
// An acknowledged write must be durable, so a server default of asynchronous commit is overruled.
const session = `
	SET enable_seqscan = off;
	SET plan_cache_mode = force_generic_plan;
	SET jit = off;
	SET timezone = 'UTC';
	SET lock_timeout = '20s';
	SET idle_in_transaction_session_timeout = '60s';
	SET default_transaction_isolation = 'read committed';
	SET standard_conforming_strings = on;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// PlanFreely leaves plans to the statistics, and limits each statement to $1 milliseconds, until
// the transaction or batch ends. It goes before any query whose shape a caller chose.
const PlanFreely = `
	SELECT set_config('enable_seqscan', 'on', true), set_config('plan_cache_mode', 'auto', true),
	       set_config('statement_timeout', $1, true)`

// LimitTime is the limit of PlanFreely alone, for a query whose plan follows from its shape.
const LimitTime = `SELECT set_config('statement_timeout', $1, true)`

// PlanByKey undoes PlanFreely within a transaction.
const PlanByKey = `
	SELECT set_config('enable_seqscan', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true),
	       set_config('statement_timeout', '0', true)`

// Advisory lock classes, in the order in which a transaction takes them. Operation keys come
// between the first two, in the separate space of 64-bit locks.
const (
	LockConfiguration = 0x5075_0001
	LockComment       = 0x5075_0012
	LockTaskImport    = 0x5075_0052
	LockDefinition    = 0x5075_0002
	LockTree          = 0x5075_0003
	LockBoard         = 0x5075_0040
	LockWorker        = 0x5075_0050
	LockInstructions  = 0x5075_0051
	LockLanes         = 0x5075_0006
	LockUploads       = 0x5075_0030
	LockChangeLog     = 0x5075_0004
	// LockSchema is held by a session, outside any transaction, while it prepares a change of tables.
	LockSchema = 0x5075_0005
	// LockRebuild is held by a session of its own, while its host compiles the active build again.
	LockRebuild = 0x5075_0020
)

// Querier is a pool, a connection or a transaction.
type Querier interface {
	Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error)
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	SendBatch(ctx context.Context, batch *pgx.Batch) pgx.BatchResults
}

// Open connects a pool of up to size connections, and checks that the server will do.
func Open(ctx context.Context, url string, size int) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("read the database address: %w", err)
	}
	config.MaxConns = int32(size)
	config.ConnConfig.RuntimeParams["application_name"] = "purlin"
	config.ConnConfig.RuntimeParams["client_encoding"] = "UTF8"
	config.ConnConfig.OnNotice = noteWarning
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		if err := checkServer(conn.PgConn()); err != nil {
			return err
		}
		registerIDs(conn.TypeMap())
		registerArrays(conn.TypeMap())
		_, err := conn.Exec(ctx, session)
		return err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	return pool, nil
}

// Connect opens a connection outside the pool, for long work. It plans freely, and waits for locks without limit.
func Connect(ctx context.Context, pool *pgxpool.Pool) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, pool.Config().ConnConfig)
	if err != nil {
		return nil, err
	}
	if err = pool.Config().AfterConnect(ctx, conn); err == nil {
		_, err = conn.Exec(ctx, `RESET enable_seqscan; SET plan_cache_mode = force_custom_plan; SET lock_timeout = 0; SET statement_timeout = 0`)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	return conn, nil
}

// Major returns the server's major version, or 0.
func Major(conn *pgconn.PgConn) (major int) {
	_, _ = fmt.Sscanf(conn.ParameterStatus("server_version"), "%d", &major)
	return major
}

func checkServer(conn *pgconn.PgConn) error {
	if Major(conn) < MinServerVersion {
		return fmt.Errorf("the server is PostgreSQL %s, and Purlin needs %d or newer", conn.ParameterStatus("server_version"), MinServerVersion)
	}
	if encoding := conn.ParameterStatus("server_encoding"); encoding != "UTF8" {
		return fmt.Errorf("the database's encoding is %s, and Purlin needs UTF8", encoding)
	}
	return nil
}

const warnedKey = "warned"

func noteWarning(conn *pgconn.PgConn, notice *pgconn.Notice) {
	if notice.SeverityUnlocalized == "WARNING" && notice.Routine == "SyncRepWaitForLSN" {
		conn.CustomData()[warnedKey] = true
	}
}

// TakeReplicationWarning reports whether, since the last call, a commit on this connection
// gave up waiting for a synchronous standby. PostgreSQL then reports success all the same.
func TakeReplicationWarning(conn *pgconn.PgConn) bool {
	_, warned := conn.CustomData()[warnedKey]
	delete(conn.CustomData(), warnedKey)
	return warned
}

// Version writes a row's version as callers see it.
func Version(n int64) string { return strconv.FormatInt(n, 10) }

// Milliseconds writes a duration as the value of a time-out setting.
func Milliseconds(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }
