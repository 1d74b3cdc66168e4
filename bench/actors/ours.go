package main

import (
	"context"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/actor/pgstore"
)

type counter struct{ Count int64 }

type added struct{ By int64 }

func (e added) Apply(c *counter) { c.Count += e.By }

type (
	addInMemory struct{ By int64 }
	addStored   struct{ By int64 }
)

func (c addInMemory) Handle(_ context.Context, turn *actor.Turn[counter]) (int64, error) {
	turn.State.Count += c.By
	return turn.State.Count, nil
}

func (c addStored) Handle(_ context.Context, turn *actor.Turn[counter]) (int64, error) {
	turn.Raise(added(c))
	return turn.State.Count + c.By, nil
}

var (
	plain  = actor.DefinePlain[counter]("plain")
	stored = actor.Define[counter]("stored").Event[added]("added")
)

type ours struct {
	system  *actor.System
	refs    []actor.Ref[counter]
	command actor.Command[counter, int64]
}

func newOurs(ctx context.Context, pool *pgxpool.Pool, actors int) (counters, error) {
	if pool == nil {
		return startOurs(ctx, nil, plain, addInMemory{1}, actors)
	}
	store, err := pgstore.New(ctx, pool, schema)
	if err != nil {
		return nil, err
	}
	return startOurs(ctx, store, stored, addStored{1}, actors)
}

// forgetful keeps the events out of the measurement of memory, as a database would.
type forgetful struct{ actor.MemoryStore }

func (*forgetful) Append(context.Context, actor.Stream, int64, []actor.Record) error { return nil }

func newOursStoringNothing(ctx context.Context, _ *pgxpool.Pool, actors int) (counters, error) {
	return startOurs(ctx, &forgetful{}, stored, addStored{1}, actors)
}

func startOurs(ctx context.Context, store actor.Store, of *actor.Type[counter], command actor.Command[counter, int64], actors int) (_ counters, err error) {
	o := &ours{refs: make([]actor.Ref[counter], actors), command: command}
	o.system, err = actor.NewSystem(actor.Options{Store: store}, of)
	for i := 0; i < actors && err == nil; i++ {
		o.refs[i], err = o.system.Create(ctx, of, command)
	}
	return o, err
}

func (o *ours) add(ctx context.Context, i int) (int64, error) { return o.refs[i].Ask(ctx, o.command) }
func (o *ours) close() error                                  { return o.system.Close(context.Background()) }
