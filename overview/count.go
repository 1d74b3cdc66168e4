// Package overview gives the figures of a workspace's traffic, failures and backlog. It owns the table of
// minutes, to which each host adds what it has counted in memory, and it reads the runs and the jobs.
package overview

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/pg"
)

const (
	// Retention is how long a minute is kept.
	Retention = 8 * 24 * time.Hour
	// MaxBacklog is the most jobs that are counted.
	MaxBacklog = 100_000
	// flushTimeout keeps a database that is gone from holding up a host that stops.
	flushTimeout = 2 * time.Second
)

// Module is one host's part in the figures.
type Module struct {
	pool *pgxpool.Pool
	log  *slog.Logger
	// flushing is held from taking the counts until they are stored, so that a read after a flush misses none.
	flushing                  sync.Mutex
	answered, refused, failed atomic.Int64
}

// New makes the module.
func New(pool *pgxpool.Pool, log *slog.Logger) *Module { return &Module{pool: pool, log: log} }

// Count notes one request, by the status of its answer.
func (m *Module) Count(status int) {
	switch {
	case status < http.StatusBadRequest:
		m.answered.Add(1)
	case status < http.StatusInternalServerError:
		m.refused.Add(1)
	default:
		m.failed.Add(1)
	}
}

// Run stores the counts at the end of each minute, and once more when ctx ends.
func (m *Module) Run(ctx context.Context) {
	for ctx.Err() == nil {
		minute := time.Now().Truncate(time.Minute)
		select {
		case <-ctx.Done():
		case <-time.After(time.Until(minute.Add(time.Minute))):
		}
		if _, err := m.flush(ctx, minute); err != nil && ctx.Err() == nil {
			m.log.Warn("the counts of requests were not stored, and go to the next minute", "error", err)
		}
	}
}

// flush adds to a minute what was counted since the last flush, and returns the backlog.
func (m *Module) flush(ctx context.Context, minute time.Time) (backlog int64, err error) {
	m.flushing.Lock()
	defer m.flushing.Unlock()
	// A caller who leaves must not cut the write short: nobody would know whether it had counted.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), flushTimeout)
	defer cancel()
	if backlog, err = jobs.Backlog(ctx, m.pool, MaxBacklog); err != nil {
		return 0, err
	}
	answered, refused, failed := m.answered.Load(), m.refused.Load(), m.failed.Load()
	if answered+refused+failed+backlog == 0 {
		return 0, nil
	}
	var batch pgx.Batch
	batch.Queue(pg.CommitLazily)
	batch.Queue(`
		INSERT INTO purlin.minutes AS m VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (minute) DO UPDATE
		SET answered = m.answered + $2, refused = m.refused + $3, failed = m.failed + $4, backlog = greatest(m.backlog, $5)`,
		minute, answered, refused, failed, backlog)
	if err := m.pool.SendBatch(ctx, &batch).Close(); err != nil {
		return 0, err
	}
	m.answered.Add(-answered)
	m.refused.Add(-refused)
	m.failed.Add(-failed)
	return backlog, nil
}

// Sweep removes the minutes that are too old.
func (m *Module) Sweep(ctx context.Context) error {
	_, err := m.pool.Exec(ctx, `DELETE FROM purlin.minutes WHERE minute < $1`, time.Now().Add(-Retention))
	return err
}
