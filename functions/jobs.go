package functions

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// The limits of jobs over REST.
const (
	MaxJobArguments = 1 << 20
	MaxWait         = time.Minute
	MaxConcurrency  = 10_000
)

// How often a watched job is read.
const (
	firstWatchPoll = 5 * time.Millisecond
	maxWatchPoll   = 200 * time.Millisecond
)

// ErrBadTiming reports a delay or a wait that is out of range.
var ErrBadTiming = fault.Malformed("jobs.timing.invalid", "DelaySeconds is from 0 to a year, and WaitSeconds from 0 to 60.")

func (a *active) addJob(f *function) error {
	err := f.checkOptionalAccess()
	if f.Concurrency < 0 || f.Concurrency > MaxConcurrency {
		err = fmt.Errorf("its concurrency must be from 1 to %d", MaxConcurrency)
	}
	return cmp.Or(err, f.addBackground(), f.compileArguments(), a.addSchedules(f))
}

// newJob returns a job that calls the function, for what a call does.
func (f *function) newJob(cause op.Cause, arguments []byte) *jobs.Job {
	job := f.job(jobwire.Function)
	if job.Cause, job.Arguments = cause, arguments; f.Concurrency > 0 {
		job.Lane, job.Width = "Job "+f.ID, f.Concurrency
	}
	return &job
}

func (m *Module) jobOperations() []*op.Operation {
	const path = "jobs/{id}"
	return []*op.Operation{
		op.Joinable(op.Spec{
			Name: "jobs.enqueue", Method: http.MethodPost, Path: "functions/{key}/enqueue", Access: op.SignedIn, MaxBody: MaxJobArguments,
			Summary: "Enqueue a job. The body is its arguments", Errors: []*fault.Code{ErrNoFunction, ErrDisabled, ErrBadArguments, ErrBadTiming, jobs.ErrTakenID},
		}, m.enqueue),
		op.Read(op.Spec{
			Name: "jobs.list", Method: http.MethodGet, Path: "admin/jobs", Access: op.Configurators,
			Summary: "List the jobs and the deliveries, newest first", Errors: []*fault.Code{op.ErrBadLimit, op.ErrBadCursor},
		}, func(ctx context.Context, _ *op.Call, req jobwire.JobsRequest) (wire.Page[jobwire.Job], error) {
			if req.Kind != "" && !slices.Contains(req.Kind.Enum(), req.Kind) || req.State != "" && !slices.Contains(req.State.Enum(), req.State) {
				return wire.Page[jobwire.Job]{}, strictjson.ErrMalformed.Msgf("Kind is one of %v, and State one of %v.", req.Kind.Enum(), req.State.Enum())
			}
			return op.PageBackwards(req.PageRequest, func(j jobwire.Job) uuid.UUID { return j.ID }, func(before uuid.UUID, limit int) ([]jobwire.Job, error) {
				return jobs.List(ctx, m.pool, req, before, limit)
			})
		}),
		op.Read(op.Spec{
			Name: "jobs.get", Method: http.MethodGet, Path: path, Access: op.SignedIn,
			Summary: "Get a job, or wait for it", Errors: []*fault.Code{jobs.ErrNoJob, ErrBadTiming},
		}, m.watch),
		op.Transactional(op.Spec{
			Name: "jobs.cancel", Method: http.MethodPost, Path: path + "/cancel", Access: op.SignedIn,
			Summary: "Cancel a job. What it has written stays", Errors: []*fault.Code{jobs.ErrNoJob, jobs.ErrFinished},
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, none wire.None) (wire.None, error) {
			job, err := namedJob(ctx, call, tx.DB())
			if err == nil {
				err = m.queue.Cancel(ctx, tx, job)
			}
			return none, cmp.Or(err, call.Audit(tx, "job.Cancel", job.ID.String(), none))
		}),
		op.Transactional(op.Spec{
			Name: "jobs.again", Method: http.MethodPost, Path: path + "/again", Access: op.SignedIn,
			Summary: "Run a job that has ended again, as a new job", Errors: []*fault.Code{jobs.ErrNoJob, jobs.ErrUnended, ErrNoFunction, ErrDisabled},
		}, func(ctx context.Context, call *op.Call, tx *txn.Tx, _ wire.None) (jobwire.Enqueued, error) {
			job, err := namedJob(ctx, call, tx.DB())
			if err != nil {
				return jobwire.Enqueued{}, err
			}
			if a := part.In(call.Config); job.Kind != jobwire.Webhook && (a == nil || a.byID[job.Name] == nil) {
				return jobwire.Enqueued{}, ErrNoFunction
			} else if job.Kind != jobwire.Webhook && !a.byID[job.Name].isEnabled(call.Config) {
				return jobwire.Enqueued{}, ErrDisabled
			} else if err := m.mayEnqueue(call); err != nil && job.Kind == jobwire.Function {
				return jobwire.Enqueued{}, err
			}
			return m.queue.Again(call, tx, job)
		}),
	}
}

func (m *Module) enqueue(call *op.Call, req jobwire.EnqueueRequest) (result jobwire.Enqueued, _ func(*txn.Tx), _ error) {
	_, f, err := published(call, functionwire.Job)
	if err != nil {
		return result, nil, err
	} else if !isWithin(req.DelaySeconds, jobs.MaxDelay) {
		return result, nil, ErrBadTiming.New().At("DelaySeconds")
	}
	cause := call.Cause()
	cause.Source = wire.SourceJob
	job := f.newJob(cause, orNoArguments(req.Arguments))
	job.ID, job.Delay = cmp.Or(req.JobID, uuid.Must(uuid.NewV7())), time.Duration(req.DelaySeconds*float64(time.Second))
	return jobwire.Enqueued{JobID: job.ID}, func(tx *txn.Tx) { m.queue.Enqueue(tx, job) }, cmp.Or(f.checkArguments(job.Arguments), m.mayEnqueue(call))
}

// mayEnqueue counts a job as growth if it is asked for over REST. A function that runs may go on with its work.
func (m *Module) mayEnqueue(call *op.Call) error {
	if call.Parent != nil {
		return nil
	}
	return m.MayGrow()
}

// isWithin is false for NaN too.
func isWithin(seconds float64, most time.Duration) bool {
	return seconds >= 0 && seconds <= most.Seconds()
}

// namedJob finds the job in the call's path. Configurators reach every job, and
// others those that they enqueued themselves, for as long as they still could.
func namedJob(ctx context.Context, call *op.Call, db pg.Querier) (jobs.Stored, error) {
	id, _ := uuid.Parse(call.Param("id")) // No job has the zero id.
	job, err := jobs.Get(ctx, db, id)
	if err != nil || op.Administrators.Allows(call.Caller) {
		return job, err
	}
	isOwn := job.Kind == jobwire.Function && job.Origin.ActorID == call.Caller.ID
	if !isOwn || job.Origin.Function != "" { // A function may have put there what it read as the system.
		job.Arguments = nil
	}
	a := part.In(call.Config)
	if op.Configurators.Allows(call.Caller) || isOwn && a != nil && a.byID[job.Name] != nil && a.byID[job.Name].permits(call) {
		return job, nil
	}
	return jobs.Stored{}, jobs.ErrNoJob
}

func (m *Module) watch(ctx context.Context, call *op.Call, req jobwire.WatchRequest) (jobwire.Job, error) {
	return Watch(ctx, req.WaitSeconds, func() (jobwire.Job, bool, error) {
		job, err := namedJob(ctx, call, m.pool)
		return job.Job, job.State.IsFinal() || req.Seen != "" && req.Seen != job.RowVersion, err
	})
}

// Watch reads something until it is ready, or for as long as a request's WaitSeconds says.
func Watch[T any](ctx context.Context, seconds float64, read func() (_ T, ready bool, _ error)) (last T, _ error) {
	if !isWithin(seconds, MaxWait) {
		return last, ErrBadTiming.New().At("WaitSeconds")
	}
	deadline := time.Now().Add(time.Duration(seconds * float64(time.Second)))
	for poll := firstWatchPoll; ; poll = min(2*poll, maxWatchPoll) {
		last, ready, err := read()
		if err != nil || ready || !time.Now().Before(deadline) {
			return last, err
		}
		if err := txn.Sleep(ctx, min(poll, time.Until(deadline))); err != nil {
			return last, err
		}
	}
}
