package host

import (
	"context"
	"errors"
	"sync"

	"github.com/purlin/purlin/internal/pause"
	"github.com/purlin/purlin/internal/pg"
)

// Role says which share of the work a host takes. With none, it takes all.
type Role string

// An API host runs no schedules, jobs, triggers, webhooks or sagas. A worker answers only its health checks.
const (
	All    Role = "all"
	API    Role = "api"
	Worker Role = "worker"
)

var errPaused = errors.New("this is a copy, whose schedules, jobs, triggers, webhooks and sagas are paused; purlin unpause starts them")

// work runs the background work that acts for the workspace, unless this host's role or a pause forbids it.
func (h *Host) work(ctx context.Context, db pg.Querier, works ...func(context.Context)) error {
	paused, err := pause.IsSet(ctx, db)
	if err != nil || h.Role == API {
		return err
	} else if paused {
		h.Log.Warn(errPaused.Error())
	}
	h.background(func(ctx context.Context) {
		if paused && !pause.Await(ctx, db) {
			return
		}
		var all sync.WaitGroup
		for _, work := range works {
			all.Go(func() { work(ctx) })
		}
		all.Wait()
	})
	return nil
}
