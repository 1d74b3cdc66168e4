package entity_test

import (
	"context"
	"net/http"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
)

const (
	gate       = `pg_advisory_xact_lock(4711)`
	waitAtGate = `PERFORM ` + gate
)

// onWrite has PostgreSQL run a statement after each write of a row: at once, or else as the transaction commits.
func onWrite(ws *Workspace, key, when, statement string) {
	table, _ := ws.Table(key)
	ws.DB.Run(`CREATE FUNCTION on_write() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN ` + statement + `; RETURN NULL; END $$`)
	ws.DB.Run(`CREATE CONSTRAINT TRIGGER on_write AFTER INSERT OR UPDATE ON ` + table + ` DEFERRABLE INITIALLY ` + when + ` FOR EACH ROW EXECUTE FUNCTION on_write()`)
}

func TestSaveRunsAgainAfterADeadlock(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers)
	ws.DB.Run(`CREATE SEQUENCE public.tries`)
	onWrite(ws, "customer", "IMMEDIATE", `IF nextval('public.tries') < 4 THEN RAISE deadlock_detected; END IF`)
	ws.Create("customer", Values{})
	Equal(t, []int{1, 4}, []int{ws.Count("customer"), ws.DB.Int(`SELECT last_value FROM public.tries`)})
}

func TestCommitOutlivesItsCaller(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers)
	onWrite(ws, "customer", "DEFERRED", waitAtGate)
	open := ws.DB.Hold(`SELECT ` + gate)
	ctx, hangUp := context.WithCancel(t.Context())
	// A bulk request has a transaction of its own, which no group keeps alive.
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, ws.URL+wire.BasePath+"entity/customer/instances/bulk-create", strings.NewReader(`{"Items": [{"Values": {}}]}`))
	request.Header.Set("Authorization", "Bearer "+ws.Token)
	go func() { ws.DB.AwaitWaiters(1); hangUp() }()
	if response, err := http.DefaultClient.Do(request); err == nil {
		t.Fatal("the request was answered", response.Body.Close())
	}
	for range 20 { // Gives a cancellation the time to arrive.
		Equal(t, 0, ws.Count("customer"))
	}
	open()
	pgtest.Eventually(t, "the commit", func() bool { return ws.Count("customer") == 1 })
}

func TestRowsAreLockedInTheOrderOfTheirIds(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers)
	const low, high = "00000000-0000-4000-8000-000000000001", "00000000-0000-4000-8000-000000000002"
	var steps []Values
	for _, id := range []string{high, low} {
		record := Data[Record](ws.Post("entity/customer/instances", Values{"Id": id, "Values": Values{}}))
		record.Entity = "customer"
		steps = append(steps, UpdateStep(record, Values{"name": "x"}))
	}
	table, _ := ws.Table("customer")
	release := ws.DB.Hold(`SELECT FROM ` + table + ` WHERE id = '` + low + `' FOR UPDATE`)
	both := Later(func() *Answer { return ws.Composite(steps...) })
	ws.DB.AwaitWaiters(1)
	ws.DB.Run(`SELECT FROM ` + table + ` WHERE id = '` + high + `' FOR UPDATE NOWAIT`)
	release()
	both().OK()
}

func TestRecordBeingUpdatedCanBeReferredTo(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	customer := ws.Create("customer", Values{})
	onWrite(ws, "customer", "IMMEDIATE", waitAtGate)
	open := ws.DB.Hold(`SELECT ` + gate)
	update := Later(func() *Answer { return ws.TryUpdate(customer, Values{"name": "x"}) })
	ws.DB.AwaitWaiters(1)
	ws.Create("ticket", Values{"title": "a", "customer": customer.ID})
	open()
	update().OK()
}

func TestDeleteWaitsForASaveThatRefersToItsRecord(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	customer := ws.Create("customer", Values{})
	onWrite(ws, "ticket", "DEFERRED", waitAtGate)
	open := ws.DB.Hold(`SELECT ` + gate)
	create := Later(func() *Answer { // A single save would give up its wait, and start again.
		return ws.Composite(CreateStep("ticket", Values{"title": "a", "customer": customer.ID}), CreateStep("customer", Values{}))
	})
	ws.DB.AwaitWaiters(1)
	archived := ws.Archive(customer)
	deletion := Later(func() *Answer { return ws.TryDelete(archived) })
	ws.DB.AwaitWaiters(2)
	open()
	create().OK()
	deletion().Fails(409, "instances.delete.referenced")
}

func TestHeldKeyStallsOnlyItsOwnSaves(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	onWrite(ws, "customer", "IMMEDIATE", waitAtGate)
	open, other := ws.DB.Hold(`SELECT `+gate), ws.Another()
	create := func(c *Workspace) func() *Answer {
		return Later(func() *Answer { return c.Key("k").TryCreate("customer", Values{}) })
	}
	waiting := []func() *Answer{create(other)}
	ws.DB.AwaitWaiters(1)
	for i := range 3 { // More than there are lanes.
		waiting = append(waiting, create(ws))
		ws.DB.AwaitWaiters(i + 2)
	}
	ws.Key("another").Create("ticket", Values{"title": "unrelated"})
	open()
	for _, answer := range waiting {
		answer().OK()
	}
	Equal(t, 1, ws.Count("customer"))
}

func TestOneKeyTwiceInAGroupMakesOneRecord(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers)
	release := ws.DB.Hold(configurationLock)
	saves := Later(func() *Answer {
		answers := Together(40, func(i int) *Answer { return ws.Key(string(rune('a'+i/4))).TryCreate("customer", Values{}) })
		Equal(t, map[int]int{200: 40}, Statuses(answers))
		return nil
	})
	ws.DB.AwaitWaiters(2)
	release()
	saves()
	Equal(t, 10, ws.Count("customer"))
}
