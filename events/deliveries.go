package events

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/jobs"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// MaxDepth is how long a chain of triggers may be. The delivery after that fails, so that it is seen.
const MaxDepth = 8

// ErrTooDeep is the failure of that delivery.
var ErrTooDeep = fault.Refused("triggers.depthExceeded", "Triggers have started each other more than 8 deep.")

// The host that commits an entry delivers it at once. The others look only in case it has died.
var deliveryPace = pace{poll: time.Second, gather: 5 * time.Millisecond}

// Subscription is a trigger or a webhook. It gets a job for each event that it wants, from the
// moment that it enters the configuration.
type Subscription struct {
	// Job is the pattern of its deliveries. Their lane, their cause and their arguments are filled in.
	Job jobs.Job
	// Types lists what it wants, as a filter does. Context, if set, is the id of the one context that it does.
	Types   []string
	Context string
	// Skips, if set, rules out further entries.
	Skips func(entry *wire.LogEntry) bool
}

// Delivery is the arguments of a job that delivers an event.
type Delivery struct {
	Cursor string
}

func (s *Subscription) name() string { return string(s.Job.Kind) + " " + s.Job.Name }

// wants leaves out an imported history that was not announced, and the subscription's own failures.
func (s *Subscription) wants(h happening) bool {
	isOwnFailure := h.Kind == jobwire.FailedEvent && h.Context == jobs.FailureContext+string(s.Job.Kind) && h.Function == s.Job.Name
	return !h.Quiet && h.Depth <= MaxDepth+1 && !isOwnFailure && filter{s.Types, Ref{Context: s.Context}}.keeps(h) && (s.Skips == nil || !s.Skips(h.LogEntry))
}

func (s *Subscription) delivery(h happening) *jobs.Job {
	job := s.Job
	job.Cause = op.Cause{Origin: h.Origin, Depth: h.Depth + 1}
	if job.Cause.Source, job.Arguments = wire.SourceTrigger, fmt.Appendf(nil, `{"Cursor":%q}`, h.Cursor); h.ref.ID != uuid.Nil {
		job.Lane = s.name() + " " + h.ref.ID.String()
	}
	return &job
}

// IsExactly reports whether an entry is an event of this type, and not of one below it.
func IsExactly(entry *wire.LogEntry, name string) bool { return eventType(entry) == name }

// Delivered returns the entry that a job is to deliver.
func (m *Module) Delivered(ctx context.Context, job *jobs.Job) (wire.LogEntry, error) {
	var delivery Delivery
	if err := json.Unmarshal(job.Arguments, &delivery); err != nil {
		return wire.LogEntry{}, err
	}
	entry := &wire.LogEntry{Cursor: delivery.Cursor}
	if err := cmp.Or(ctx.Err(), m.fetches.Do(entry)); err != nil || entry.Kind != "" {
		return *entry, err
	}
	return *entry, fmt.Errorf("the change log has no entry %s", delivery.Cursor)
}

// fetch fills in entries that have only their cursors.
func (m *Module) fetch(group []*wire.LogEntry) error {
	wanted := map[int64][]*wire.LogEntry{}
	for _, entry := range group {
		wanted[changelog.Place(entry)] = append(wanted[changelog.Place(entry)], entry)
	}
	for len(wanted) > 0 {
		found, err := changelog.At(context.Background(), m.pool, slices.Collect(maps.Keys(wanted)))
		if err != nil || len(found) == 0 {
			return err
		}
		for _, entry := range found {
			for _, place := range wanted[changelog.Place(&entry)] {
				*place = entry
			}
			delete(wanted, changelog.Place(&entry))
		}
	}
	return nil
}

func (m *Module) subscriptions(snapshot *config.Snapshot) (all []Subscription) {
	for _, subscriber := range m.Subscribers {
		all = append(all, subscriber(snapshot)...)
	}
	return all
}

// Subscribe belongs in each change of configuration that may add or remove a subscription. No record
// is written meanwhile, so a new one gets exactly the events that come after. Only a transaction's last
// draft counts: one that an apply passes through on its way may lack a subscription that is to stay.
func (m *Module) Subscribe(tx *txn.Tx, draft *config.Snapshot) {
	tx.Finally("subscriptions", func() error { m.subscribe(tx, draft); return nil })
}

func (m *Module) subscribe(tx *txn.Tx, draft *config.Snapshot) {
	names := []string{}
	for _, s := range m.subscriptions(draft) {
		names = append(names, s.name())
	}
	tx.Batch.Queue(`DELETE FROM purlin.subscriptions WHERE name <> ALL($1)`, names)
	tx.Batch.Queue(`
		INSERT INTO purlin.subscriptions SELECT unnest($1::text[]), (SELECT COALESCE(max(id), 0) FROM purlin.changes) ON CONFLICT DO NOTHING`, names)
}

// deliver turns the next entries into jobs, in the transaction that moves the subscriptions past them.
func (m *Module) deliver(ctx context.Context) (found int, _ error) {
	runner := m.dispatcher.Runner
	snapshot := runner.Config.Current()
	subscriptions := m.subscriptions(snapshot)
	if subscriptions == nil {
		return 2, nil // As if entries came in numbers, so that a busy host does not wake it for each.
	}
	end, err := changelog.Settled(ctx, m.pool)
	if err != nil {
		return 0, err
	}
	err = runner.Run(ctx, txn.Options{Snapshot: snapshot}, func(tx *txn.Tx) error {
		cursors, entries := map[string]int64{}, []wire.LogEntry(nil)
		tx.Batch.Queue(pg.LeaseLocks)
		tx.Batch.Queue(`SELECT name, cursor FROM purlin.subscriptions WHERE cursor < $1 ORDER BY name FOR UPDATE`, end).Query(func(rows pgx.Rows) error {
			var name string
			var cursor int64
			_, err := pgx.ForEachRow(rows, []any{&name, &cursor}, func() error { cursors[name] = cursor; return nil })
			return err
		})
		changelog.QueueAfter(tx.Batch, `(SELECT min(cursor) FROM purlin.subscriptions)`, end, scanned, &entries)
		if err := tx.Flush(ctx); err != nil || len(entries) == 0 {
			return cmp.Or(err, txn.ErrDiscard)
		}
		found = len(entries)
		// What a crash undoes here is simply done again. A job's first attempt waits for the disk, and so for this.
		tx.Batch.Queue(pg.CommitLazily)
		m.queue.Enqueue(tx, m.deliveries(subscriptions, cursors, entries)...)
		tx.Batch.Queue(`UPDATE purlin.subscriptions SET cursor = $1 WHERE cursor < $1`, changelog.Place(&entries[found-1]))
		return nil
	})
	return found, err
}

func (m *Module) deliveries(subscriptions []Subscription, cursors map[string]int64, entries []wire.LogEntry) (all []*jobs.Job) {
	var happenings []happening
	for i := range entries {
		if h, isEvent := m.classify(&entries[i]); isEvent {
			happenings = append(happenings, h)
		}
	}
	for _, s := range subscriptions {
		cursor, behind := cursors[s.name()]
		for _, h := range happenings {
			if behind && changelog.Place(h.LogEntry) > cursor && s.wants(h) {
				all = append(all, s.delivery(h))
			}
		}
	}
	return all
}
