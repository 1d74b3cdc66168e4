package runs

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

const (
	// writePause is how long a run waits for others to be written with.
	writePause = 50 * time.Millisecond
	// maxPendingBytes bounds what waits while the database does not take it. Further runs are lost.
	maxPendingBytes = 32 << 20
	bytesPerRun     = 200
)

// Later writes runs in batches, after their answers. A crash loses those of its last moment.
type Later struct {
	db   pg.Querier
	log  *slog.Logger
	wake chan struct{}
	// writing is held by a flush, so that a second one returns only when the first has.
	writing sync.Mutex

	mu          sync.Mutex
	pending     *Rows
	bytes, lost int
}

// NewLater makes a writer, which needs Keep to be running.
func NewLater(db pg.Querier, log *slog.Logger) *Later {
	return &Later{db: db, log: log, wake: make(chan struct{}, 1), pending: &Rows{}}
}

// Add notes a run that has ended.
func (l *Later) Add(run *jobwire.Run) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.bytes > maxPendingBytes {
		l.lost++
		return
	}
	l.bytes += bytesPerRun*(1+len(run.Errors)) + len(run.Detail) + len(run.Answer)
	for _, line := range run.Log {
		l.bytes += len(line.Text)
	}
	if l.pending.Add(run); l.pending.Len() == 1 {
		coalesce.Signal(l.wake)
	}
}

// Flush writes what has been added so far.
func (l *Later) Flush(ctx context.Context) {
	l.writing.Lock()
	defer l.writing.Unlock()
	l.mu.Lock()
	rows, lost := l.pending, l.lost
	l.pending, l.bytes, l.lost = &Rows{}, 0, 0
	l.mu.Unlock()
	var batch pgx.Batch
	var err error
	if rows.Len() > 0 {
		batch.Queue(pg.CommitLazily)
		rows.Queue(&batch)
		if err = l.db.SendBatch(context.WithoutCancel(ctx), &batch).Close(); err != nil {
			lost += rows.Len()
		}
	}
	if lost > 0 {
		l.log.Warn("some runs were not recorded", "runs", lost, "error", err)
	}
}

// Keep writes until ctx ends, and then what is left.
func (l *Later) Keep(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-l.wake:
			_ = txn.Sleep(ctx, writePause)
		case <-ctx.Done():
		}
		l.Flush(ctx)
	}
	l.Flush(ctx)
}
