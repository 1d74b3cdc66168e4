// Package functions owns a workspace's Go code: its builds, the epoch that runs the active one,
// and the ways in which it is called. Code reaches the rest of the host only through the gateway,
// by the same operations as any REST caller.
package functions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/functions/epoch"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/spool"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// part holds the active build. It is nil before the first deploy.
var part = config.NewPart[*active]("active build")

// Module is the host's functions.
type Module struct {
	// Settings is the section that enables and disables single functions.
	Settings *section.List[functionwire.Setting]
	// Invariants is the section that enables invariants. It must follow the code's.
	Invariants invariantSettings
	// Schedules is the section of the schedules. It must follow the code's.
	Schedules ScheduleSection
	// MayGrow returns nil unless the workspace has reached a limit of its usage. It never waits.
	MayGrow func() error
	// Review checks that a build can read what actors have stored.
	Review Reviewer

	records    *entity.Module
	events     *events.Module
	queue      *jobs.Queue
	later      *runs.Later
	dispatcher *op.Dispatcher
	pool       *pgxpool.Pool
	log        *slog.Logger
	builder    *build.Builder
	supervisor *epoch.Supervisor
	// artifacts is the folder of the programs in use.
	artifacts string
	// warm holds, by build id, the *active that a deploy on this host has verified and is switching to.
	warm sync.Map
	// forecasts bounds the connections that invariants hold outside any write.
	forecasts chan struct{}
	// spools holds signed bodies until they are verified, and strangers when each kind of failure to was last recorded.
	spools    *spool.Room
	strangers sync.Map
}

// Options says how the code is built and run. Each may be left out.
type Options struct {
	// GoCommand is the go command's name or path.
	GoCommand string
	// Memory is how many MiB an epoch's process may hold.
	Memory int
}

// New makes the module, which keeps its files in dir. It must register after every other part of
// the configuration: loading a new build retires the old one.
func New(dispatcher *op.Dispatcher, records *entity.Module, feed *events.Module, queue *jobs.Queue, dir string, options Options) (*Module, error) {
	m := &Module{
		records: records, events: feed, queue: queue, later: runs.NewLater(dispatcher.Runner.Pool, dispatcher.Log),
		dispatcher: dispatcher, pool: dispatcher.Runner.Pool, log: dispatcher.Log,
		builder:    build.NewBuilder(filepath.Join(dir, "build"), cmp.Or(options.GoCommand, "go")),
		supervisor: epoch.NewSupervisor(dispatcher.Log, cmp.Or(options.Memory, epoch.DefaultMemory)),
		artifacts:  filepath.Join(dir, "epochs"),
		spools:     &spool.Room{Dir: dir, Size: MaxUnverified},
	}
	if err := errors.Join(os.RemoveAll(m.artifacts), os.MkdirAll(m.artifacts, 0o700)); err != nil {
		return nil, fmt.Errorf("prepare the folder of epochs: %w", err)
	}
	m.Settings = m.newSettings()
	m.Settings.Register(dispatcher.Runner.Config)
	m.Schedules = m.newScheduleSection()
	m.Schedules.Register(dispatcher.Runner.Config)
	queue.Work(jobwire.Trigger, m.worker(functionwire.Trigger, m.triggerInput))
	queue.Work(jobwire.Function, m.worker(functionwire.Job, func(_ context.Context, e *execution) ([]byte, error) { return e.job.Arguments, nil }))
	queue.Gate(jobwire.Trigger, m.hasProgram)
	queue.Gate(jobwire.Function, m.hasProgram)
	m.Invariants = newInvariantSettings(dispatcher.Runner.Config)
	config.Register(dispatcher.Runner.Config, part, m.load)
	m.registerJudge()
	return m, nil
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return slices.Concat(m.projectOperations(), []*op.Operation{m.commandOperation(), commandsOperation(), catalogOperation()}, m.endpointOperations(),
		m.jobOperations(), m.scheduleOperations(), m.runOperations(), m.Settings.Operations(), m.actionOperations(), m.invariantOperations())
}

// Run does the module's background work until ctx ends.
func (m *Module) Run(ctx context.Context) { m.later.Keep(ctx) }

// Close ends every epoch.
func (m *Module) Close() { m.supervisor.Close() }

// load also fetches the artifact. A hook could not: its save may hold the last free connection.
func (m *Module) load(ctx context.Context, db pg.Querier, next *config.Snapshot) (*active, error) {
	previous := part.In(next)
	var id uuid.UUID
	if err := db.QueryRow(ctx, `SELECT active_build_id FROM purlin.project`).Scan(&id); err != nil {
		return nil, err
	}
	if previous != nil && previous.ID == id {
		return previous, nil
	}
	var current *active
	if warm, ok := m.warm.LoadAndDelete(id); ok {
		current, _ = warm.(*active)
	} else if id != uuid.Nil {
		stored, err := readBuild(ctx, db, id)
		if err != nil {
			return nil, err
		}
		if current = newActive(stored); current.mistakes != nil {
			m.log.Error("some functions cannot run", "build", id, "cause", outdated(current.mistakes))
		}
		if current.epoch, err = m.epochOf(ctx, db, id); err != nil {
			return nil, err
		}
	}
	if previous != nil {
		previous.epoch.Retire()
	}
	return current, nil
}
