// Package pause keeps a copy of an installation from acting as the original. While it is set, no host runs
// schedules, jobs, triggers, webhooks or sagas.
package pause

import (
	"context"
	"time"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
)

const poll = time.Second

// Set pauses or unpauses. Only a host that starts later obeys a pause.
func Set(ctx context.Context, db pg.Querier, paused bool) error {
	_, err := db.Exec(ctx, `UPDATE purlin.state SET paused = $1`, paused)
	return err
}

// IsSet reads it.
func IsSet(ctx context.Context, db pg.Querier) (paused bool, err error) {
	err = db.QueryRow(ctx, `SELECT paused FROM purlin.state`).Scan(&paused)
	return paused, err
}

// Await reports whether the pause was lifted before ctx ended.
func Await(ctx context.Context, db pg.Querier) bool {
	for txn.Sleep(ctx, poll) == nil {
		if paused, err := IsSet(ctx, db); err == nil && !paused {
			return true
		}
	}
	return false
}
