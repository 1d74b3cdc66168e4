package tasks

import (
	"context"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

const queuePath = "task-queues/{key}"

func (m *Module) queueOperations() []*op.Operation {
	return []*op.Operation{
		op.Read(reading("queues", "task-queues", "List the queues that you have a part in"), m.queueOutlines),
		op.Read(reading("workload", queuePath+"/workload", "Get the load of each worker in a queue's pool, over all their work", ErrNoQueue), m.workload),
	}
}

// anyAdmitted reports whether something holds for one of the definitions that a queue admits.
func (a *actor) anyAdmitted(q *queue, holds func(*definition) bool) bool {
	a.ReliesOn(string(taskPrefix))
	return slices.ContainsFunc(q.Definitions, func(key string) bool { return holds(a.definitions[key]) })
}

func (a *actor) oversees(q *queue) bool {
	return a.anyAdmitted(q, a.administers) || slices.Contains(a.dispatches, q.Key) || op.Administrators.Allows(a.Caller)
}

func (a *actor) discovers(q *queue) bool {
	return a.oversees(q) || slices.Contains(a.pools, q.Key) || a.anyAdmitted(q, func(d *definition) bool { return a.mayAlways(taskwire.View, d) || a.mayCreateIn(d, q.Key) })
}

func (a *actor) queueNamed(key string) (*queue, *fault.Error) {
	if q := a.queues[key]; q != nil && a.discovers(q) {
		return q, nil
	}
	return nil, ErrNoQueue.New()
}

func (m *Module) queueOutlines(ctx context.Context, call *op.Call, _ wire.None) (page wire.Page[taskwire.QueueOutline], _ error) {
	who, places := actorOf(call), map[string]int{}
	for _, q := range sortedValues(who.queues) {
		if who.discovers(q) {
			places[q.Key], page.Items = len(page.Items), append(page.Items, taskwire.QueueOutline{
				Key: q.Key, DisplayName: q.DisplayName, State: q.State, Order: q.Order, Acquisition: q.Acquisition,
				CanAcquire: q.State != taskwire.Inactive && slices.Contains(who.pools, q.Key), CanDispatch: q.State != taskwire.Inactive && who.oversees(q), CanViewWorkload: who.oversees(q),
			})
		}
	}
	var where pg.Where
	where.If(true, "queue = ANY(%s)", slices.Collect(maps.Keys(places)), "text[]")
	who.keepVisible(&where)
	var batch pgx.Batch
	batch.Queue(pg.PlanFreely, pg.Milliseconds(query.MaxQueryTime))
	batch.Queue(`SELECT queue, count(*) FROM purlin.tasks t WHERE `+inQueueSQL+where.SQL+` GROUP BY queue`, where.Args...).Query(func(rows pgx.Rows) error {
		var key string
		var count int64
		_, err := pgx.ForEachRow(rows, []any{&key, &count}, func() error { page.Items[places[key]].Unfinished = count; return nil })
		return err
	})
	return page, m.pool.SendBatch(ctx, &batch).Close()
}

// loadsOf reads those of a queue's pool, and locks nothing.
func (m *Module) loadsOf(ctx context.Context, s *setup, q *queue) (*facts, error) {
	known := newFacts()
	for _, w := range q.members {
		known.loadOf(w.ID)
	}
	known.turnOf(q)
	var batch pgx.Batch
	known.fetch(&batch, s)
	return known, m.pool.SendBatch(ctx, &batch).Close()
}

func (m *Module) workload(ctx context.Context, call *op.Call, _ wire.None) (page wire.Page[taskwire.Workload], _ error) {
	who := actorOf(call)
	q := who.queues[call.Param("key")]
	if q == nil || !who.oversees(q) {
		return page, ErrNoQueue
	}
	known, err := m.loadsOf(ctx, who.setup, q)
	past := func(count int, limit *int) bool { return limit != nil && count > *limit }
	for _, w := range q.members {
		l, p := known.loadOf(w.ID), w.profile
		page.Items = append(page.Items, taskwire.Workload{
			WorkerID: w.ID, DisplayName: w.DisplayName, Assigned: l.assigned, Executing: l.executing, Postponed: l.postponed, Profile: p,
			Overloaded: past(l.assigned, p.MaxAssigned) || past(l.executing, p.MaxExecuting) || past(l.postponed, p.MaxPostponed),
		})
	}
	return page, err
}
