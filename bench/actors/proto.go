package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/asynkron/protoactor-go/persistence"
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgxpool"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

type protoCounter struct{ count int64 }

func (c *protoCounter) Receive(ctx actor.Context) {
	if by, isAdd := ctx.Message().(*wrapperspb.Int64Value); isAdd {
		c.count += by.GetValue()
		ctx.Respond(c.count)
	}
}

type storedProtoCounter struct {
	persistence.Mixin
	count int64
}

func (c *storedProtoCounter) Receive(ctx actor.Context) {
	if by, isAdd := ctx.Message().(*wrapperspb.Int64Value); isAdd {
		sender := ctx.Sender() // The first event asks for a snapshot, which replaces the message.
		c.PersistReceive(by)
		c.count += by.GetValue()
		ctx.Send(sender, c.count)
	}
}

// provider stores each event with one insert. Proto.Actor comes with none for PostgreSQL. The actors are new, so there is nothing to read.
type provider struct {
	*persistence.InMemoryProvider
	pool *pgxpool.Pool
}

func (p provider) GetState() persistence.ProviderState { return p }

func (p provider) PersistEvent(name string, index int, event proto.Message) {
	data, err := proto.Marshal(event)
	if err == nil {
		_, err = p.pool.Exec(context.Background(), `INSERT INTO `+schema+`.events VALUES ($1, $2, $3, $4)`, name, index, string(proto.MessageName(event)), data)
	}
	if err != nil {
		panic(err) // The interface has no other way, and the ask then times out.
	}
}

type theirs struct {
	system *actor.ActorSystem
	pids   []*actor.PID
	one    *wrapperspb.Int64Value
}

func newProto(ctx context.Context, pool *pgxpool.Pool, actors int) (_ counters, err error) {
	quiet := actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) })
	t := &theirs{system: actor.NewActorSystem(quiet), one: wrapperspb.Int64(1)}
	props := actor.PropsFromProducer(func() actor.Actor { return &protoCounter{} })
	if pool != nil {
		_, err = pool.Exec(ctx, `CREATE TABLE `+schema+`.events (actor text COLLATE "C", index bigint, name text, data bytea, PRIMARY KEY (actor, index))`)
		store := persistence.Using(provider{persistence.NewInMemoryProvider(1 << 30), pool})
		props = actor.PropsFromProducer(func() actor.Actor { return &storedProtoCounter{} }, actor.WithReceiverMiddleware(store))
	}
	for i := 0; i < actors && err == nil; i++ {
		var pid *actor.PID
		if pid, err = t.system.Root.SpawnNamed(props, uuid.Must(uuid.NewV7()).String()); err == nil {
			t.pids = append(t.pids, pid)
			_, err = t.add(ctx, i)
		}
	}
	return t, err
}

func (t *theirs) add(_ context.Context, i int) (int64, error) {
	reply, err := t.system.Root.RequestFuture(t.pids[i], t.one, 10*time.Second).Result()
	count, isCount := reply.(int64)
	if !isCount {
		return 0, fmt.Errorf("the reply is %v: %w", reply, err)
	}
	return count, err
}

func (t *theirs) close() error {
	t.system.Shutdown()
	return nil
}
