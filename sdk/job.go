package sdk

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/link"
	"github.com/purlin/purlin/sdk/wire/typeschema"
)

// Job declares background work. It acts as the system, and is tried again if it fails, unless it is
// refused by [Reject] or by a rule. However often it is tried, each of its writes commits once.
//
// With [AnyAuthenticatedUser] or [Permission] it can also be enqueued at POST functions/{key}/enqueue.
func Job[Args any](key string, job func(context.Context, Args) error, options ...Option) Function {
	f := declare(key, functionwire.Job, options)
	f.declared.Arguments, f.fault = typeschema.Document(reflect.TypeFor[Args]())
	f.run = inBackground(func(ctx context.Context, input []byte) error {
		var args Args
		if err := unmarshalExact(input, &args); err != nil {
			return badArguments{err}
		}
		return job(ctx, args)
	})
	return f
}

func inBackground(work func(ctx context.Context, input []byte) error) func(context.Context, []byte) ([]byte, error) {
	return func(ctx context.Context, input []byte) ([]byte, error) {
		job := &scopeOf(ctx).invocation.job
		if err := json.Unmarshal(input, job); err != nil {
			return nil, err
		}
		return nil, work(ctx, job.Input)
	}
}

// Retries sets how often a job, a trigger or a saga's step is tried in all, and the pause after the first failure,
// which then doubles up to an hour. The defaults are 10 and a second.
func Retries(attempts int, firstPause time.Duration) Option {
	return func(f *functionwire.Function) {
		f.Attempts, f.Backoff = cmp.Or(attempts, -1), cmp.Or(firstPause.Milliseconds(), -1)
	}
}

// Concurrency limits how many jobs of this function run at once, on all hosts together.
func Concurrency(limit int) Option {
	return func(f *functionwire.Function) { f.Concurrency = cmp.Or(limit, -1) }
}

// Attempt returns the id of the job or the delivery that a function runs for, and which attempt at it
// this is. The id suits another service as a key, since it is the same on every attempt.
func Attempt(ctx context.Context) (job uuid.UUID, attempt int) {
	if i := scopeOf(ctx).invocation; i != nil {
		return i.job.ID, i.job.Attempt
	}
	return uuid.Nil, 0
}

// Progress tells whoever watches the job how far it has come. Outside a job it does nothing.
func Progress(ctx context.Context, done, total int64, message string) {
	if i := scopeOf(ctx).invocation; i != nil && i.job.Attempt > 0 {
		body, _ := json.Marshal(jobwire.Progress{Done: done, Total: total, Message: message}) // It holds only numbers and a text.
		_, _ = i.call(ctx, scope{}, link.ReportProgress, "", body)                            // Progress is no reason to fail.
	}
}

func enqueuePath(key string, id uuid.UUID, delay time.Duration) string {
	query := url.Values{"DelaySeconds": {strconv.FormatFloat(max(delay, 0).Seconds(), 'f', -1, 64)}}
	if id != uuid.Nil {
		query.Set("JobId", id.String())
	}
	return below("functions", key, "enqueue") + "?" + query.Encode()
}

// Enqueue adds a job, which starts after the delay. A function may enqueue any job.
func Enqueue(ctx context.Context, key string, args any, delay time.Duration) (uuid.UUID, error) {
	result, err := ask[jobwire.Enqueued](ctx, http.MethodPost, enqueuePath(key, uuid.Nil, delay), args)
	return result.JobID, err
}

// Enqueue stages a job, which exists only if the work commits.
func (w *Work) Enqueue(key string, args any, delay time.Duration) uuid.UUID {
	content, _ := json.Marshal(args) // join reports what is wrong with them.
	id := w.newID("job " + key + string(content))
	w.join(enqueuePath(key, id, delay), args)
	return id
}

// Jobs looks after jobs, and the deliveries of triggers and webhooks.
var Jobs jobs

type jobs struct{}

// Get returns a job as it stands.
func (jobs) Get(ctx context.Context, id uuid.UUID) (jobwire.Job, error) {
	return ask[jobwire.Job](ctx, http.MethodGet, "jobs/"+id.String(), nil)
}

// Wait returns a job once it has ended, in whichever way.
func (jobs) Wait(ctx context.Context, id uuid.UUID) (job jobwire.Job, err error) {
	for {
		if job, err = ask[jobwire.Job](ctx, http.MethodGet, "jobs/"+id.String()+"?WaitSeconds=20", nil); err != nil || job.State.IsFinal() {
			return job, err
		}
	}
}

// List returns a page of jobs, newest first.
func (jobs) List(ctx context.Context, request jobwire.JobsRequest) (wire.Page[jobwire.Job], error) {
	return list[jobwire.Job](ctx, "admin/jobs", request)
}

// Cancel ends a job. What it has written stays.
func (jobs) Cancel(ctx context.Context, id uuid.UUID) error {
	return Call(ctx, http.MethodPost, "jobs/"+id.String()+"/cancel", nil, nil)
}

// Again enqueues a new job like one that has ended, and returns its id.
func (jobs) Again(ctx context.Context, id uuid.UUID) (uuid.UUID, error) {
	result, err := ask[jobwire.Enqueued](ctx, http.MethodPost, "jobs/"+id.String()+"/again", nil)
	return result.JobID, err
}

// Runs returns a page of the runs of functions and webhooks, newest first.
func Runs(ctx context.Context, request jobwire.RunsRequest) (wire.Page[jobwire.Run], error) {
	return list[jobwire.Run](ctx, "admin/runs", request)
}
