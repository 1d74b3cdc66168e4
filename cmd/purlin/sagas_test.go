package main

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/actorwire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
	"github.com/purlin/purlin/secrets"
)

// gate holds a host at the worst moment: a step or an Undo has committed its write, and its end is about to be stored.
const gate = `
	CREATE TABLE public.gate AS SELECT 0 AS passes;
	CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
		IF (SELECT count(*) FROM purlin.changes WHERE kind ~ 'saga.step(Done|Undone)$') >= (SELECT passes FROM public.gate) THEN
			PERFORM pg_sleep(600);
		END IF;
		RETURN NEW;
	END $$;
	CREATE TRIGGER hold BEFORE INSERT ON purlin.changes FOR EACH ROW WHEN (NEW.kind ~ 'saga.step(Done|Undone)$') EXECUTE FUNCTION hold()`

const held = `FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()`

// killedShop is the orders example, whose host is killed once in every step but so many that are spared.
type killedShop struct {
	*Client
	t              *testing.T
	db             pgtest.DB
	machine        *machine
	host           *process
	product, order Record
	saga           string
}

func newKilledShop(t *testing.T, spared int) *killedShop {
	database := pgtest.Database(t)
	s := &killedShop{t: t, db: pgtest.Open(t, database), machine: newMachine(t, ownerPassword, "PURLIN_DATABASE_URL="+database, "PURLIN_MASTER_KEY="+secrets.NewMasterKey())}
	s.db.Run(gate)
	s.db.Run(`UPDATE public.gate SET passes = $1`, spared)
	s.host = s.machine.serve("serve")
	s.Client = s.host.client().SignIn("owner", Password)
	s.Apply(Files(t, "../../examples/orders", nil)).OK()
	s.Post("admin/workers", Values{"Id": "packer", "UserId": "owner", "Profile": "packer"}).OK()
	customer := s.Create("customer", Values{"name": "Acme", "credit_limit": 1000})
	s.product = s.Create("product", Values{"sku": "G-1", "name": "Girder", "price": 75, "stock": 10})
	s.order = s.Create("order", Values{"customer": customer.ID, "status": "confirmed", "lines": []Values{{"Values": Values{"product": s.product.ID, "quantity": 3}}}})
	s.saga = "actors/fulfilment/" + s.order.ID.String()
	s.Post(s.saga+"/start", nil).OK()
	return s
}

func (s *killedShop) standing() actorwire.Saga {
	return *Data[actorwire.Stream](s.Get("admin/" + s.saga)).Saga
}

// killIn kills the host in a step, and starts another. meanwhile runs before that one may go on.
func (s *killedShop) killIn(step string, meanwhile func()) {
	s.t.Helper()
	pgtest.Eventually(s.t, "the end of "+step, func() bool { return s.db.Int(`SELECT count(*) `+held) > 0 })
	s.host.end(syscall.SIGKILL)
	s.db.Run(`SELECT pg_terminate_backend(pid, 60000) ` + held)
	s.db.Run(`UPDATE public.gate SET passes = passes + 1`)
	s.db.Run(`UPDATE purlin.streams SET leased_until = now() + interval '1 hour'`)
	s.host = s.machine.serve("serve")
	s.Client = s.At(s.host.url)
	standing := s.standing()
	Equal(s.t, step, map[bool]string{true: "undo "}[standing.Undoing]+standing.Step)
	if meanwhile != nil {
		meanwhile()
	}
	s.db.Run(`UPDATE purlin.streams SET leased_until = now()`) // As a few seconds would.
}

func (s *killedShop) task() taskwire.Task {
	tasks := Data[wire.Page[taskwire.Task]](s.Post("tasks/query", Values{})).Items
	Equal(s.t, 1, len(tasks))
	return tasks[0]
}

// effects lists every write that the saga has made, in order.
func (s *killedShop) effects() (kinds []string) {
	for _, entry := range Data[wire.Page[wire.LogEntry]](s.Get("admin/changes?Limit=1000")).Items {
		if entry.Source == wire.SourceSaga && !strings.HasPrefix(entry.Kind, "event ") {
			kinds = append(kinds, entry.Kind)
		}
	}
	return kinds
}

func TestASagaCompletesThoughItsHostIsKilledInEveryStep(t *testing.T) {
	t.Parallel()
	s := newKilledShop(t, 0)
	s.killIn("reserveStock", nil)
	s.killIn("charge", func() { // The new code would book another payment than the one that has committed.
		files := Files(t, "../../examples/orders", nil)
		files["fulfilment_steps.go"] = strings.NewReplacer(`"Charge"`, `"Debit"`, `"Pack the order"`, `"Pack it"`).Replace(files["fulfilment_steps.go"])
		s.Apply(files).OK()
	})
	s.killIn("addToBoard", nil)
	s.killIn("orderPacking", nil)
	task := Data[taskwire.Task](s.Post("task-queues/warehouse/take-next", Values{"Start": true}))
	s.Post(fmt.Sprintf("tasks/%s/complete", task.ID), Values{"RowVersion": task.RowVersion}).OK()
	s.killIn("ship", nil)

	Equal(t, actor.Standing{Status: actor.StatusCompleted, Result: []byte(`"O-1"`)}, Data[actor.Standing](s.Get(s.saga+"?WaitSeconds=60")))
	Equal(t, []any{"7", []string{"Charge"}, "Pack it", "paid"},
		[]any{s.Read(s.product).Text("stock"), s.Column("payment", "note", nil), s.task().Subject, s.Read(s.order).Text("status")})
	Equal(t, []string{"boardItem.Add", "boardItem.Close", "record.Create", "record.Update", "record.Update", "task.Create"}, slices.Sorted(slices.Values(s.effects())))
}

func TestASagaIsCompensatedThoughItsHostIsKilledInEveryUndo(t *testing.T) {
	t.Parallel()
	s := newKilledShop(t, 3)
	s.killIn("orderPacking", func() { s.Post(s.saga+"/cancel", Values{"Reason": "Changed our mind"}).OK() })
	for _, step := range []string{"orderPacking", "addToBoard", "charge", "reserveStock"} {
		s.killIn("undo "+step, nil)
	}

	failure := actor.Failure{Code: "fulfilment.cancelled", Reason: "Changed our mind"}
	Equal(t, actor.Standing{Status: actor.StatusFailed, Failure: failure}, Data[actor.Standing](s.Get(s.saga+"?WaitSeconds=60")))
	Equal(t, []any{"10", []string{"225.00", "-225.00"}, taskwire.Cancelled, "confirmed"},
		[]any{s.Read(s.product).Text("stock"), s.Column("payment", "amount", Values{"Sort": []string{"CreatedAt"}}), s.task().State, s.Read(s.order).Text("status")})
	Equal(t, []string{"record.Update", "record.Create", "boardItem.Add", "task.Create", "task.Cancel", "boardItem.Remove", "record.Create", "record.Update"}, s.effects())
}
