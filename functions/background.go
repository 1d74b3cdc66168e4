package functions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// How jobs and triggers are tried, unless they say otherwise.
const (
	DefaultBackgroundTimeout = 5 * time.Minute
	DefaultAttempts          = 10
	DefaultBackoff           = time.Second
)

// How long a job waits after it came to a host that has no program or no database, and while its declaration is not valid.
const (
	unavailablePause = time.Second
	mistakePause     = 30 * time.Second
)

func (m *Module) hasProgram() bool {
	a := part.In(m.dispatcher.Runner.Config.Current())
	return a == nil || a.epoch.Unavailable() == nil
}

// addBackground checks what jobs and triggers share.
func (f *function) addBackground() error {
	f.Attempts, f.Backoff = cmp.Or(f.Attempts, DefaultAttempts), cmp.Or(f.Backoff, DefaultBackoff.Milliseconds())
	switch {
	case f.Timeout < time.Second.Milliseconds():
		return errors.New("its time-out must be a second or more")
	case f.Attempts < 1 || f.Attempts > jobs.MaxAttempts || f.Backoff < 0 || f.Backoff > jobs.MaxBackoff.Milliseconds():
		return fmt.Errorf("it has 1 to %d attempts, and a first pause from 1ms to %v", jobs.MaxAttempts, jobs.MaxBackoff)
	}
	return nil
}

// job returns the pattern of the function's jobs.
func (f *function) job(kind jobwire.Kind) jobs.Job {
	return jobs.Job{Kind: kind, Name: f.ID, MaxAttempts: f.Attempts, Timeout: jobs.Milliseconds(f.Timeout), Backoff: jobs.Milliseconds(f.Backoff)}
}

// worker makes the worker for one kind of function. input gives what the function is called with.
func (m *Module) worker(kind functionwire.Kind, input func(context.Context, *execution) ([]byte, error)) jobs.Worker {
	return func(ctx context.Context, call *op.Call, job *jobs.Job) jobs.Outcome {
		for {
			e, err := m.attempt(ctx, call, job, kind, input)
			if errors.Is(err, config.ErrStale) {
				if err = m.dispatcher.Runner.Config.Confirm(); err == nil {
					call.Config = m.dispatcher.Runner.Config.Current()
					continue
				}
			}
			return e.outcome(ctx, err)
		}
	}
}

// outcome says what follows from how an attempt ended, or from why it did not begin.
func (e *execution) outcome(ctx context.Context, err error) jobs.Outcome {
	if known := fault.From(err); e.failure == nil && known != nil {
		e.fail(known, true)
	} else if e.failure == nil && err != nil {
		if e.fail(ErrUnavailable.New(), false); ctx.Err() == nil {
			e.log.Warn("a job could not be started", "job", e.job.ID, "error", err)
		}
	}
	switch {
	case e.failure == nil:
	case e.refused && !(*wire.Error)(e.failure).MayPass():
		return jobs.Outcome{Run: e.run, Final: true}
	case e.f.mistake != nil:
		return jobs.Outcome{Run: e.run, Spared: true, NotBefore: mistakePause}
	case e.a.epoch.Unavailable() != nil, pg.IsDisconnect(err), errors.Is(e.failure, txn.ErrUnreachable), errors.Is(e.failure, txn.ErrOutcomeUnknown):
		return jobs.Outcome{Run: e.run, Spared: true, NotBefore: unavailablePause}
	}
	return jobs.Outcome{Run: e.run}
}

func (m *Module) attempt(ctx context.Context, call *op.Call, job *jobs.Job, kind functionwire.Kind, input func(context.Context, *execution) ([]byte, error)) (*execution, error) {
	a := part.In(call.Config)
	if a == nil || a.byID[job.Name] == nil || a.byID[job.Name].Kind != kind {
		return &execution{run: runs.Begin(call, string(kind), job.Name)}, ErrNoFunction
	}
	e := m.newExecution(a, a.byID[job.Name], call)
	if e.job = job; !e.f.isEnabled(call.Config) {
		return e, ErrDisabled
	}
	data, err := input(ctx, e)
	if err == nil {
		about := link.Job{ID: job.ID, Attempt: job.Attempt, Slot: job.Slot, Input: data}
		if data, err = json.Marshal(about); err == nil {
			_, err = e.execute(ctx.Done(), data)
		}
	}
	return e, err
}
