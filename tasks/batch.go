package tasks

import (
	"context"
	"encoding/json/v2"
	"errors"
	"slices"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// batch is one transaction. It locks source keys, the records that tasks are to be about, then tasks, then workers, and then Parts.
type batch struct {
	*Module
	commands []*command
	// grouped keeps the batch from waiting for any one member's key, task or record.
	grouped bool

	tx       *txn.Tx
	snapshot *config.Snapshot
	// held has the tasks that commands name, drawn those at the heads of queues, and imported those of source keys.
	held     map[uuid.UUID]*task
	drawn    map[string][]*task
	imported map[taskwire.SourceRequest]*task
	numbers  []int64
}

// decided is a command that is accepted.
type decided struct {
	command *command
	*decision
}

// run leaves each command with its outcome, unless it fails as a whole.
func (b *batch) run(ctx context.Context) error {
	options := txn.Options{NoWait: b.grouped}
	for _, c := range b.commands {
		if b.snapshot == nil || c.Config.Version > b.snapshot.Version {
			b.snapshot = c.Config
		}
		if c.key != nil {
			options.Keys = append(options.Keys, c.key)
		}
	}
	options.Snapshot = b.snapshot
	return b.dispatcher.Runner.Run(ctx, options, func(tx *txn.Tx) error {
		b.tx = tx
		fresh, err := b.load(ctx)
		if err != nil {
			return err
		}
		accepted, err := b.decide(ctx, fresh)
		if err == nil {
			err = b.saveParts(ctx, accepted)
		}
		if err != nil {
			return err
		} else if len(accepted) == 0 && !slices.ContainsFunc(b.commands, func(c *command) bool { return c.Replayed }) {
			return txn.ErrDiscard
		}
		b.write(accepted)
		return nil
	})
}

func (b *batch) lockMode(mode string) string {
	if b.grouped {
		return mode + " SKIP LOCKED"
	}
	return mode
}

// load takes the locks and reads the tasks. It returns the commands that are to run in this batch.
func (b *batch) load(ctx context.Context) (fresh []*command, _ error) {
	b.lockSources()
	b.lockContexts()
	b.lockTasks()
	if wanted := len(slices.DeleteFunc(slices.Clone(b.commands), func(c *command) bool { return !c.draws })); wanted > 0 {
		b.tx.Batch.Queue(`SELECT ARRAY(SELECT nextval('purlin.task_numbers') FROM generate_series(1, $1))`, wanted).QueryRow(func(row pgx.Row) error { return row.Scan(&b.numbers) })
	}
	if err := b.tx.Flush(ctx); err != nil {
		return nil, err
	}
	for _, c := range b.commands {
		if b.isFresh(c) {
			fresh = append(fresh, c)
		}
	}
	return fresh, b.judgeContexts(ctx, fresh)
}

// lockTasks reads as it locks, since a task is just its row.
func (b *batch) lockTasks() {
	named, takers := []uuid.UUID{}, map[*queue]int{}
	for _, c := range b.commands {
		switch {
		case c.Config.Version != b.snapshot.Version: // It will be refused, and its queue would be drawn from a second time.
		case c.next != nil:
			takers[c.next]++
		case c.rule != nil:
			named = append(named, c.id)
		}
	}
	b.held, b.drawn = map[uuid.UUID]*task{}, map[string][]*task{}
	lock := b.lockMode(" FOR NO KEY UPDATE")
	if len(named) > 0 {
		b.tx.Batch.Queue(selectTasks+`id = ANY($1)`+lock, pg.IDs(named)).Query(eachTask(func(t *task) { b.held[t.ID] = t }))
	}
	for q, n := range takers {
		b.tx.Batch.Queue(selectTasks+waitingSQL+` AND queue = $1 AND id <> ALL($2)`+q.acquisitionSQL()+` LIMIT $3`+lock, q.Key, pg.IDs(named), n).
			Query(eachTask(func(t *task) { b.drawn[q.Key] = append(b.drawn[q.Key], t) }))
	}
}

// isFresh reports whether the command is to run in this batch. If not, it gives the command its outcome.
func (b *batch) isFresh(c *command) bool {
	if c.err = c.Confirm(b.snapshot.Version); c.err != nil {
		return false
	}
	receipt, err := b.tx.Replay(c.key)
	switch {
	case errors.Is(err, journal.ErrHeld):
		c.apart = true
	case err != nil:
		c.err = err
	case receipt != nil:
		b.replay(c, receipt)
	case c.refusal != nil:
		c.err = c.refusal
	case b.grouped && (c.rule != nil && c.next == nil && b.held[c.id] == nil || c.context.isMissing()):
		c.apart = true
	default:
		return true
	}
	return false
}

func (b *batch) replay(c *command, receipt []byte) {
	if json.Unmarshal(receipt, &c.result) != nil || c.result.Task == nil { // A named step of a function, which another attempt gave to another operation.
		c.err = journal.ErrKeyReuse
		return
	}
	c.Replayed = true
	b.tx.Batch.Queue(selectTasks+`id = $1`, c.result.Task.ID).Query(eachTask(func(t *task) { c.result.Current = t }))
}

// decide gives the commands that it refuses their errors, and returns the others.
func (b *batch) decide(ctx context.Context, commands []*command) (accepted []decided, _ error) {
	known := newFacts()
	for _, c := range commands {
		_, _ = c.decide(b.taskOf(c), known, 0) // Only what it asks for counts.
	}
	known.lock(b.tx.Batch)
	known.fetch(b.tx.Batch, setupPart.In(b.snapshot))
	if err := b.tx.Flush(ctx); err != nil {
		return nil, err
	}
	for _, c := range commands {
		t, number := b.taskOf(c), int64(0)
		if c.apart = b.grouped && c.next != nil && t == nil; c.apart { // What waits may only be locked.
			continue
		} else if c.draws {
			number, b.numbers = b.numbers[0], b.numbers[1:]
		}
		d, problem := c.decide(t, known, number)
		if problem != nil {
			c.err = problem
			continue
		} else if c.next != nil {
			b.drawn[c.next.Key] = b.drawn[c.next.Key][1:]
		}
		known.count(d.old, -1)
		known.count(d.new, 1)
		accepted = append(accepted, decided{c, d})
	}
	for key, worker := range known.turns {
		b.tx.Batch.Queue(`INSERT INTO purlin.task_turns VALUES ($1, $2) ON CONFLICT (queue) DO UPDATE SET worker = $2`, key, worker)
	}
	return accepted, nil
}

// taskOf returns the task that a command is for, or nil.
func (b *batch) taskOf(c *command) *task {
	switch {
	case c.source != nil:
		return b.imported[*c.source]
	case c.next == nil:
		return b.held[c.id]
	case len(b.drawn[c.next.Key]) > 0:
		return b.drawn[c.next.Key][0]
	}
	return nil
}

func (b *batch) write(accepted []decided) {
	var inserted, updated []*task
	var ids pg.Array
	for _, d := range accepted {
		c, entries := d.command, d.conclude()
		for _, entry := range entries {
			entry.Quiet = c.quiet
			b.tx.Log(entry)
		}
		if d.old == nil {
			inserted = append(inserted, d.new)
		} else if *d.new != *d.old {
			updated = append(updated, d.new)
			ids.AddID(d.new.ID)
		}
		if c.result.Task, c.result.Current, c.result.Wrote = d.new, d.new, entries != nil; c.key != nil {
			receipt, _ := json.Marshal(c.result) // Its texts and times were checked.
			b.tx.Receipt(c.key, receipt)
		}
	}
	if inserted != nil {
		b.tx.Batch.Queue(insertTasks, encodeRows(inserted))
	}
	if updated != nil {
		b.tx.Batch.Queue(updateTasks, encodeRows(updated), &ids)
	}
	if len(inserted)+len(updated) > 0 && setupPart.In(b.snapshot).automatic != nil {
		b.tx.AfterCommit(func() { coalesce.Signal(b.changed) })
	}
}
