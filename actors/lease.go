package actors

import (
	"context"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/internal/coalesce"
	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/pg"
)

const (
	// pollInterval is how late a host finds a timer or a lapsed lease. A saga that a command has made due wakes its host at once.
	pollInterval = 500 * time.Millisecond
	// stopGrace is how long a stopping host lets steps finish.
	stopGrace = 5 * time.Second
)

// lease is this host's right to drive one saga.
type lease struct {
	id   uuid.UUID
	turn int64
	// revoke cuts its step short.
	revoke context.CancelFunc
}

// Run drives the sagas that are due, until ctx ends. A saga's row alone says so, which is why any host goes on after a crash or a deploy.
func (m *Module) Run(ctx context.Context) {
	var drivers, renewer sync.WaitGroup
	working, stop := context.WithCancel(context.WithoutCancel(ctx))
	renewer.Go(func() { m.keepLeases(working) })
	defer renewer.Wait()
	defer stop()
	for polls := time.Tick(pollInterval); ctx.Err() == nil; {
		due, err := m.claim(ctx)
		if err != nil && ctx.Err() == nil {
			m.dispatcher.Log.Warn("the sagas that are due cannot be found now", "error", err)
		}
		for _, h := range due {
			m.drivers <- struct{}{}
			drivers.Go(func() { m.driveLeased(ctx, working, h) })
		}
		select {
		case <-ctx.Done():
		case <-m.due:
		case <-polls:
		}
	}
	defer time.AfterFunc(stopGrace, stop).Stop()
	drivers.Wait()
}

// wakeAt spares a saga the wait for the next poll.
func (m *Module) wakeAt(at time.Time) {
	if wait := at.Sub(m.dispatcher.Clock()); wait <= 0 {
		coalesce.Signal(m.due)
	} else if wait < 2*pollInterval {
		time.AfterFunc(wait, func() { coalesce.Signal(m.due) })
	}
}

// claim leases as many due sagas as there is room for, of the types that this host can run.
func (m *Module) claim(ctx context.Context) ([]head, error) {
	var types []string
	snapshot, room := m.runner.Config.Current(), cap(m.drivers)-len(m.drivers)
	for _, typ := range functions.ActorTypes(snapshot) {
		if typ.IsSaga() && typ.CanRun(snapshot) {
			types = append(types, typ.ID)
		}
	}
	if types == nil || room == 0 {
		return nil, nil
	}
	rows, _ := m.pool.Query(ctx, `
		UPDATE purlin.streams SET turn = turn + 1, leased_until = now() + $4::interval
		WHERE id = ANY(ARRAY(
			SELECT id FROM purlin.streams WHERE wake_at <= $1 AND type || '' = ANY($2) AND (leased_until IS NULL OR leased_until < now())
			ORDER BY wake_at LIMIT $3 FOR NO KEY UPDATE SKIP LOCKED))
		RETURNING `+headColumns, m.dispatcher.Clock(), types, room, journal.Lease)
	due, err := pgx.CollectRows(rows, scanHead)
	if len(due) > 0 {
		err = m.runner.Config.Confirm() // No step begins on code that has been replaced.
	}
	if err != nil {
		return nil, err
	}
	return due, nil
}

// driveLeased goes on until the saga rests, or between two turns until host ends. The end of working cuts a turn short.
func (m *Module) driveLeased(host, working context.Context, h head) {
	ctx, revoke := context.WithCancel(working)
	l := &lease{h.id, h.turn, revoke}
	m.leases.Store(l, true)
	d := &driver{Module: m, head: h, turn: h.turn}
	err := d.drive(host, ctx)
	if err != nil && ctx.Err() == nil {
		m.dispatcher.Log.Warn("a saga cannot go on now", "type", h.Type, "id", h.ID, "error", err)
	}
	m.leases.Delete(l)
	if revoke(); host.Err() != nil { // After any other interruption the lease lapses, which makes a pause.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = m.pool.Exec(ctx, `UPDATE purlin.streams SET leased_until = NULL WHERE id = $1 AND turn = $2`, l.id, l.turn)
	}
	wasFull := len(m.drivers) > cap(m.drivers)/2
	if <-m.drivers; wasFull {
		coalesce.Signal(m.due)
	}
}

func (m *Module) keepLeases(ctx context.Context) {
	for ticks := time.Tick(journal.Lease / 5); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			_ = m.renew(ctx) // A lease that lapses costs only this attempt, whose writes are then fenced.
		}
	}
}

// renew extends this host's leases, and revokes those that another host or an administrator has overruled.
func (m *Module) renew(ctx context.Context) error {
	var leases []*lease
	var ids []uuid.UUID
	var turns []int64
	for key := range m.leases.Range {
		l, _ := key.(*lease)
		leases, ids, turns = append(leases, l), append(ids, l.id), append(turns, l.turn)
	}
	if leases == nil {
		return nil
	}
	var place int
	rows, _ := m.pool.Query(ctx, `
		WITH own AS (SELECT * FROM unnest($1::uuid[], $2::bigint[]) WITH ORDINALITY AS own (id, turn, place)),
		renewed AS (
			UPDATE purlin.streams SET leased_until = now() + $3::interval WHERE id = ANY(ARRAY(
				SELECT id FROM purlin.streams s JOIN own USING (id, turn) WHERE s.id = ANY($1) AND leased_until IS NOT NULL FOR NO KEY UPDATE OF s SKIP LOCKED)))
		SELECT place FROM own WHERE turn <> (SELECT turn FROM purlin.streams WHERE id = own.id)`, pg.IDs(ids), turns, journal.Lease)
	_, err := pgx.ForEachRow(rows, []any{&place}, func() error { leases[place-1].revoke(); return nil })
	return err
}

// Claims lists the steps that have been tried for long, whose writes the journal must not forget.
func (m *Module) Claims(ctx context.Context) (effects []uuid.UUID, _ error) {
	rows, _ := m.pool.Query(ctx, `SELECT `+headColumns+` FROM purlin.streams WHERE wake_at IS NOT NULL AND (stuck OR wake_at < now() - interval '1 hour')`)
	heads, err := pgx.CollectRows(rows, scanHead)
	for _, h := range heads {
		if h.saga.Effect != uuid.Nil {
			effects = append(effects, h.saga.Effect)
		}
	}
	return effects, err
}
