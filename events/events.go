// Package events turns the change log into events: the feed by page and live, business events,
// deliveries to triggers and webhooks, and the audit trail. It knows other modules only as owners
// of resources, and as subscribers.
package events

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// Ref names a resource. Its Context is an id, such as that of a record's definition.
type Ref struct {
	Context string
	ID      uuid.UUID
}

// Owner is a module whose resources have events. It answers for who may see them.
type Owner interface {
	// About returns the resource of one of the owner's own entries, and false for any other.
	About(entry *wire.LogEntry) (Ref, bool)
	// Context returns the id of the context that a caller names by its key, or "".
	Context(call *op.Call, key string) string
	// Load reads what access to the resources depends on. It passes over those of other owners.
	Load(ctx context.Context, snapshot *config.Snapshot, refs []Ref) (Resources, error)
	// Interests lists topics, one of which every resource has that the caller may see. within narrows
	// them to a context or a resource, if it is given.
	Interests(call *op.Call, within Ref) []string
	// Rules returns texts of which some change whenever the configuration alters who may see what.
	Rules(snapshot *config.Snapshot) []string
}

// Resources is what an owner has loaded. Any number of readers share it.
type Resources interface {
	// Topics lets a live reader be found without asking every one. It is not called once readers share it.
	Topics(ref Ref) []string
	// Show returns the resource if the caller may see it, and else nil. With an entry, it also
	// returns as much of its data as they may, or nil for both if that is nothing.
	Show(ctx context.Context, call *op.Call, ref Ref, entry *wire.LogEntry) (*eventwire.Resource, any, error)
	// Before returns the resource as it was before an entry that has a Before, or nil if it cannot tell.
	Before(ref Ref, entry *wire.LogEntry) Former
}

// Former is a resource as it was before a change. It tells who has lost sight of it.
type Former interface {
	Topics() []string
	// Seen returns the resource if the caller's present rights would have shown it, and else nil.
	Seen(ctx context.Context, call *op.Call) (*eventwire.Resource, error)
}

// Module is the host's events.
type Module struct {
	Owners []Owner
	// Subscribers each list the subscriptions that a configuration has.
	Subscribers []func(*config.Snapshot) []Subscription

	dispatcher *op.Dispatcher
	pool       *pgxpool.Pool
	queue      *jobs.Queue
	hub        *hub
	rules      atomic.Pointer[rules]
	fetches    *coalesce.Queue[*wire.LogEntry]
	// logged is signalled by each commit on this host that adds to the change log.
	logged chan struct{}
}

// New makes the module.
func New(dispatcher *op.Dispatcher, queue *jobs.Queue) *Module {
	m := &Module{dispatcher: dispatcher, pool: dispatcher.Runner.Pool, queue: queue, logged: make(chan struct{}, 1)}
	m.fetches = coalesce.New(coalesce.Limits{Lanes: 1, MaxGroup: scanned}, m.fetch)
	m.hub = newHub(m)
	dispatcher.Runner.Logged = func() {
		coalesce.Signal(m.logged)
		coalesce.Signal(m.hub.logged)
	}
	return m
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return append(m.consumerOperations(), auditOperation(m.pool), changesOperation(m.pool), m.feedOperation(), m.publishOperation())
}

// Run serves live readers and makes deliveries, until ctx ends.
func (m *Module) Run(ctx context.Context) {
	var both sync.WaitGroup
	both.Go(func() { m.follow(ctx, m.hub.logged, livePace, m.hub.offer) })
	m.follow(ctx, m.logged, deliveryPace, m.deliver)
	both.Wait()
}

// pace says how the change log is followed.
type pace struct {
	// poll is how soon the commits of other hosts are seen. gather is how long to let entries collect
	// once they come in numbers, so that following them costs the writers little.
	poll, gather time.Duration
}

// follow calls read whenever there may be new entries. read returns how many it found.
func (m *Module) follow(ctx context.Context, logged chan struct{}, p pace, read func(context.Context) (int, error)) {
	for polls := time.Tick(p.poll); ; {
		select {
		case <-ctx.Done():
			return
		case <-logged:
		case <-polls:
		}
		switch found, err := read(ctx); {
		case errors.Is(err, config.ErrStale):
			_ = m.dispatcher.Runner.Config.Confirm() // The next read reports what is wrong.
			coalesce.Signal(logged)
		case err != nil && ctx.Err() == nil:
			m.dispatcher.Log.Warn("the change log cannot be followed now", "error", err)
			_ = txn.Sleep(ctx, time.Second)
		case found >= scanned:
			coalesce.Signal(logged)
		case found > 1:
			_ = txn.Sleep(ctx, p.gather)
		}
	}
}
