package jobs

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// The defaults of a host's Options.
const (
	DefaultWorkers = 100
	DefaultLease   = 20 * time.Second
)

// MaxWorkers is the most that River takes.
const MaxWorkers = river.QueueNumWorkersMax

const (
	ticketKind = "ticket"
	// pollInterval is how late a delayed job may start. Any other wakes the workers itself.
	pollInterval = 500 * time.Millisecond
	// stopGrace is how long a stopping host lets jobs finish, before it hands them back.
	stopGrace = 5 * time.Second
	// ticketRetry is the pause before a ticket is used again, when the database failed an attempt's start or end.
	ticketRetry    = time.Second
	reconnectPause = 250 * time.Millisecond
)

// Options says how a host works jobs.
type Options struct {
	// Workers is how many jobs of each kind run at once.
	Workers int
	// Lease is how long a host may be silent before its jobs are taken over.
	Lease time.Duration
}

// Queue is a host's share of the background work.
type Queue struct {
	Options
	// OtherClaims lists the unfinished work that is no job, but claims its writes as one does.
	OtherClaims func(context.Context) ([]uuid.UUID, error)

	dispatcher *op.Dispatcher
	runner     *txn.Runner
	host       string
	workers    map[jobwire.Kind]Worker
	gates      map[jobwire.Kind]func() bool
	steps      *coalesce.Queue[*attempt]
	// due marks the kinds whose workers are to be woken, once wake is signalled.
	due  map[jobwire.Kind]*atomic.Bool
	wake chan struct{}
	// held holds each *attempt of this host.
	held sync.Map
}

// New makes a queue, which works once Run is called.
func New(dispatcher *op.Dispatcher, options Options) *Queue {
	q := &Queue{
		Options: Options{cmp.Or(options.Workers, DefaultWorkers), cmp.Or(options.Lease, DefaultLease)}, dispatcher: dispatcher, runner: dispatcher.Runner,
		host: uuid.NewString(), workers: map[jobwire.Kind]Worker{}, gates: map[jobwire.Kind]func() bool{},
		due: map[jobwire.Kind]*atomic.Bool{}, wake: make(chan struct{}, 1),
	}
	q.steps = coalesce.New(coalesce.Limits{Lanes: 1, MaxGroup: 500}, q.step)
	for _, kind := range jobwire.Function.Enum() {
		q.due[kind] = &atomic.Bool{}
	}
	return q
}

// Work names the worker for a kind of job.
func (q *Queue) Work(kind jobwire.Kind, worker Worker) { q.workers[kind] = worker }

// Gate leaves the jobs of a kind to other hosts, or for later, while this one is not ready for them.
func (q *Queue) Gate(kind jobwire.Kind, ready func() bool) { q.gates[kind] = ready }

// ticket is what River holds of a job.
type ticket struct {
	Job  uuid.UUID
	Turn int
}

func (ticket) Kind() string { return ticketKind }

type soon struct{}

func (soon) NextRetry(*rivertype.JobRow) time.Time { return time.Now().Add(ticketRetry) }

// Run works jobs until ctx ends, and returns once those of this host are finished or handed back.
func (q *Queue) Run(ctx context.Context) error {
	workers, queues, kinds := river.NewWorkers(), map[string]river.QueueConfig{}, map[string]jobwire.Kind{}
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, t *river.Job[ticket]) error { return q.use(ctx, kinds[t.Queue], t) }))
	for kind := range q.workers {
		name := strings.ToLower(string(kind))
		queues[name], kinds[name] = river.QueueConfig{MaxWorkers: q.Workers}, kind
	}
	client, err := river.NewClient(riverpgxv5.New(q.runner.Pool), &river.Config{
		ID: q.host, Schema: "purlin", Workers: workers, Queues: queues, RetryPolicy: soon{}, Logger: slog.New(onlyWarnings{q.dispatcher.Log.Handler()}),
		FetchCooldown: river.FetchCooldownMin, FetchPollInterval: pollInterval, SoftStopTimeout: stopGrace,
		JobTimeout: -1, RescueStuckJobsAfter: Retention, CompletedJobRetentionPeriod: time.Minute, // Each job has its own time-out, and takeOver rescues it.
		// River's own list has indexes that the migrations drop, of which it would warn every night.
		ReindexerIndexNames: []string{"river_job_pkey", "river_job_prioritized_fetching_index", "river_job_state_and_finalized_at_index"},
	})
	if err != nil {
		return err
	}
	// The host stays alive for as long as its jobs run.
	working, stop := context.WithCancel(context.WithoutCancel(ctx))
	var helpers sync.WaitGroup
	defer helpers.Wait()
	defer stop()
	for q.beat(ctx) != nil || client.Start(working) != nil {
		if txn.Sleep(ctx, ticketRetry) != nil {
			return nil
		}
	}
	helpers.Go(func() { q.keepAlive(working) })
	<-ctx.Done()
	return client.Stop(working)
}

type onlyWarnings struct{ slog.Handler }

func (onlyWarnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

// wakeAfter wakes the workers of every host once the transaction has committed. A NOTIFY within it
// would make all such commits take turns.
func (q *Queue) wakeAfter(tx *txn.Tx, kind jobwire.Kind) {
	tx.AfterCommit(func() { q.wakeNow(kind) })
}

func (q *Queue) wakeNow(kind jobwire.Kind) {
	q.due[kind].Store(true)
	coalesce.Signal(q.wake)
}

// KeepWaking tells the workers of every host of the jobs that this one enqueues, until ctx ends.
func (q *Queue) KeepWaking(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-q.wake:
		}
		var batch pgx.Batch
		batch.Queue(pg.CommitLazily)
		for kind, due := range q.due {
			if due.Swap(false) {
				batch.Queue(`SELECT pg_notify('purlin.river_insert', json_build_object('queue', lower($1))::text)`, kind)
			}
		}
		_ = q.runner.Pool.SendBatch(ctx, &batch).Close() // The next poll finds them.
		time.Sleep(river.FetchCooldownMin)
	}
}

// transact runs bookkeeping that nobody may cancel half way, and that relies on no configuration.
func (q *Queue) transact(work func(ctx context.Context, tx *txn.Tx) error) error {
	ctx := context.Background()
	return txn.Retry(ctx, false, func() error {
		err := q.runner.Run(ctx, txn.Options{}, func(tx *txn.Tx) error {
			tx.Batch.Queue(pg.LeaseLocks)
			return work(ctx, tx)
		})
		if pg.IsDisconnect(err) {
			q.runner.Pool.Reset() // After a restart or a fail-over, the other connections are dead too.
		}
		return err
	})
}
