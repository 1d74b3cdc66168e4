package tasks

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/save"
	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

const (
	// tick is how soon a time that has come is seen, and what another host has done.
	tick = time.Second
	// gather lets commits collect between two rounds.
	gather = 20 * time.Millisecond
)

var autoAssign, autoReturn, fallDue = ruleOf(taskwire.AutoAssign), ruleOf(taskwire.AutoReturn), ruleOf(taskwire.FallDue)

// Run ends postponements, tells of tasks that fall due, and assigns those of automatic queues, until ctx
// ends. Every host does. The table alone says what is to be done, so a restart loses nothing.
func (m *Module) Run(ctx context.Context) {
	for ticks := time.Tick(tick); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		case <-m.changed:
			_ = txn.Sleep(ctx, gather)
		}
		switch err := m.round(ctx); {
		case errors.Is(err, config.ErrStale):
			_ = m.dispatcher.Runner.Config.Confirm() // The next round reports what is wrong.
			coalesce.Signal(m.changed)
		case err != nil && ctx.Err() == nil:
			m.dispatcher.Log.Warn("tasks cannot be returned or assigned now", "error", err)
		}
	}
}

func (m *Module) round(ctx context.Context) error {
	who := actorOf(m.dispatcher.Background(op.Cause{Source: wire.SourceSystem, CorrelationID: uuid.Must(uuid.NewV7())}, nil))
	if len(who.definitions) == 0 {
		return nil
	}
	err := m.wake(ctx, who)
	for _, q := range who.automatic {
		err = errors.Join(err, m.assign(ctx, who, q))
	}
	return err
}

func (m *Module) wake(ctx context.Context, who *actor) error {
	for {
		rows, _ := m.pool.Query(ctx, `SELECT id, wake_at IS NOT DISTINCT FROM postponed_until FROM purlin.tasks WHERE wake_at <= $1 ORDER BY wake_at LIMIT $2`, who.Now, save.Groups.MaxGroup)
		commands, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (*command, error) {
			c, returns := &command{actor: who, rule: autoReturn, apply: func(*decision) *fault.Error { return nil }}, false
			err := row.Scan(&c.id, &returns)
			if !returns {
				c.rule, c.apply = fallDue, func(d *decision) *fault.Error { d.new.DueTold = true; return nil }
			}
			return c, err
		})
		if err == nil {
			err = m.runAll(ctx, commands)
		}
		if err != nil || !slices.ContainsFunc(commands, func(c *command) bool { return c.err == nil }) {
			return err
		}
	}
}

// assign locks only as many tasks as the pool seems to have room for, so that a backlog costs nothing. Its commit starts the next round.
func (m *Module) assign(ctx context.Context, who *actor, q *queue) error {
	if waiting, err := readTasks(ctx, m.pool, `id = (`+q.headSQL("$1")+`)`, q.Key); err != nil || waiting == nil {
		return err
	}
	known, err := m.loadsOf(ctx, who.setup, q)
	free := slices.DeleteFunc(slices.Clone(q.members), func(w *worker) bool { return known.openings(w) == 0 })
	if err != nil || len(free) == 0 {
		return err
	}
	room, declining := 0, ""
	for _, w := range free {
		room += min(known.openings(w), save.Groups.MaxGroup)
	}
	if len(free) == 1 {
		declining = free[0].ID
	}
	rows, _ := m.pool.Query(ctx, `SELECT id FROM purlin.tasks WHERE `+waitingSQL+` AND queue = $1 AND ($2 = '' OR declined_by <> $2)`+q.acquisitionSQL()+` LIMIT $3`,
		q.Key, declining, min(room, save.Groups.MaxGroup))
	commands, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (*command, error) {
		c := &command{actor: who, rule: autoAssign, apply: (*decision).autoAssign}
		return c, row.Scan(&c.id)
	})
	if err != nil {
		return err
	}
	return m.runAll(ctx, commands)
}
