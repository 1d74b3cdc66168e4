package txn

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/pg"
)

// The errors of a database that cannot serve now. Nothing was written.
var (
	ErrBusy        = fault.Unavailable("database.busy", "Other work holds what this request needs. Send it again.")
	ErrUnreachable = fault.Unavailable("database.unreachable", "The database cannot be reached. Send the request again.")
)

// How often work runs again. A lost connection gets few tries, so that an outage is reported quickly.
const (
	maxAttempts   = 50
	maxReconnects = 3
	maxRetryPause = 50 * time.Millisecond

	configureTimeout = 45 * time.Second
	firstLockWait    = 100 * time.Millisecond
	// A table may be held by a long read, which is no reason to stall every write.
	longestTableWait = 2 * time.Second
)

// Retry runs attempt until it has an outcome that is not passing. With keyed set, that includes
// a commit of unknown outcome: the next attempt waits on the key's lock and reads the receipt.
func Retry(ctx context.Context, keyed bool, attempt func() error) error {
	var unknown error
	for tries, reconnects := 1, 0; ; tries++ {
		err := attempt()
		var final error
		switch code := pg.Failure(err).Code; {
		case errors.Is(err, ErrOutcomeUnknown):
			unknown, final = err, err
			if reconnects++; !keyed {
				return err
			}
		case err == nil, fault.From(err) != nil:
			return err
		case pg.IsDisconnect(err):
			final = errors.Join(ErrUnreachable, err)
			reconnects++
		case errors.Is(err, config.ErrStale), code == pg.Deadlock, code == pg.SerializationFailure, code == pg.CachedPlanChanged:
			final = errors.Join(ErrBusy, err)
		case code == pg.LockNotAvailable:
			final, tries = errors.Join(ErrBusy, err), maxAttempts
		default:
			return err
		}
		pause := min(time.Duration(tries-1)*time.Millisecond, maxRetryPause) + time.Duration(reconnects)*maxRetryPause
		if tries == maxAttempts || reconnects > maxReconnects || Sleep(ctx, pause) != nil {
			if unknown != nil { // "Nothing was written" would be a guess.
				return unknown
			}
			return final
		}
	}
}

// Configure runs work as a change of configuration. Other writes queue behind a waiting change,
// so it waits only briefly, lets them through, and tries again. Each wait is longer than the last,
// so that it outlasts saves whose hooks hang, and a deploy can mend them.
func (r *Runner) Configure(ctx context.Context, options Options, work func(*Tx) error) error {
	deadline := time.Now().Add(configureTimeout)
	for options.Exclusive = firstLockWait; ; options.Exclusive *= 2 {
		err := r.Run(ctx, options, work)
		if pg.Failure(err).Code != pg.LockNotAvailable || time.Now().After(deadline) {
			return err
		}
		if err := Sleep(ctx, min(options.Exclusive, longestTableWait)); err != nil {
			return err
		}
	}
}

// Sleep waits for about d, or until ctx ends. The spread keeps rivals from meeting again.
func Sleep(ctx context.Context, d time.Duration) error {
	if d <= 0 {
		return ctx.Err()
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d/2 + rand.N(d)):
		return nil
	}
}
