package entity_test

import (
	"fmt"
	"testing"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

var configurationLock = fmt.Sprintf(`SELECT pg_advisory_xact_lock(%d, 0)`, pg.LockConfiguration)

// rowsRead stops the hosts, so that their sessions report, and returns how many rows of a table were read.
func rowsRead(t *testing.T, table string, hosts ...*Workspace) int {
	t.Helper()
	return Statistic(t, `SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_user_tables WHERE relid = '`+table+`'::regclass`, hosts...)
}

func TestParallelPatchesOfOneVersionHaveOneWinner(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	hosts := []*Workspace{ws, ws.Another()}
	record := ws.Create("ticket", Values{"title": "a"})
	for range 10 {
		answers := Together(10, func(i int) *Answer { return hosts[i%2].TryUpdate(record, Values{"qty": i}) })
		Equal(t, map[int]int{200: 1, 409: 9}, Statuses(answers))
		record = ws.Read(record)
	}
	Equal(t, 11, len(ws.History(record)))
}

func TestOneBadSaveInAGroupFailsAlone(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	ws.Create("ticket", Values{"title": "first", "code": "taken"})
	for _, c := range []struct {
		bad     Values
		status  int
		problem string
	}{
		{Values{"title": "bad", "qty": -1}, 422, "ticket.negative@qty"},
		{Values{"title": "bad", "code": "taken"}, 409, "instances.duplicate@code"}, // PostgreSQL refuses the whole statement.
	} {
		before := ws.DB.Int(`SELECT max(id) FROM purlin.changes`)
		release := ws.DB.Hold(configurationLock) // The saves pile up behind it.
		saves := Later(func() *Answer {
			answers := Together(40, func(i int) *Answer {
				if i%10 == 9 {
					return ws.TryCreate("ticket", c.bad).Fails(c.status, c.problem)
				}
				return ws.TryCreate("ticket", Values{"title": "good"})
			})
			Equal(t, map[int]int{200: 36, c.status: 4}, Statuses(answers))
			return nil
		})
		ws.DB.AwaitWaiters(2)
		release()
		saves()
		Equal(t, 36, ws.DB.Int(`SELECT count(*) FROM purlin.changes WHERE id > $1`, before))
		if commits := ws.DB.Int(`SELECT count(DISTINCT xmin::text) FROM purlin.changes WHERE id > $1`, before); c.status == 422 && commits == 36 {
			t.Error("no saves shared a commit")
		}
	}
	Equal(t, 73, ws.Count("ticket"))
}

func TestOpposedCompositesNeverDeadlockOrHalve(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	other := ws.Another()
	a, b := ws.Create("ticket", Values{"title": "0"}), ws.Create("customer", Values{"name": "0"})
	for round := range 50 {
		answers := Together(2, func(i int) *Answer {
			mark := fmt.Sprint(round, "-", i)
			steps := []Values{UpdateStep(a, Values{"title": mark}), UpdateStep(b, Values{"name": mark})}
			return []*Workspace{ws, other}[i].Composite(steps[i], steps[1-i])
		})
		Equal(t, map[int]int{200: 1, 409: 1}, Statuses(answers))
		a, b = ws.Read(a), ws.Read(b)
		Equal(t, a.Text("title"), b.Text("name"))
	}
	Equal(t, 0, Deadlocks(t, ws, other))
}

// The tests below keep the rules under "Locks and commits" in docs/architecture.md.

func TestDuplicateOnAnotherHostGetsItsReplay(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	hosts := []*Workspace{ws, ws.Another()}
	record := ws.Create("ticket", Values{"title": "a"})
	for round := range 30 {
		answers := Together(4, func(i int) *Answer { return hosts[i%2].Key(fmt.Sprint(round)).TryUpdate(record, Values{"qty": round}) })
		Equal(t, map[int]int{200: 4}, Statuses(answers))
		record = ws.Read(record)
	}
	Equal(t, "31", record.RowVersion)
}

func TestSaveReadsAfterItsWait(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	ticket, customer := ws.Create("ticket", Values{"title": "a"}), ws.Create("customer", Values{})
	ticketTable, _ := ws.Table("ticket")
	customerTable, _ := ws.Table("customer")
	commit := ws.DB.Hold(`SELECT FROM `+ticketTable+` FOR UPDATE`, `UPDATE `+customerTable+` SET archived_at = now()`)
	update := Later(func() *Answer { return ws.TryUpdate(ticket, Values{"customer": customer.ID}) })
	ws.DB.AwaitWaiters(1)
	commit()
	update().Fails(422, "field.reference.notFound@customer")
}

func TestSaveThatWaitedObeysTheNewerRule(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers)
	ws.Create("customer", Values{"name": "x"})
	commit := ws.DB.Hold(configurationLock, `UPDATE purlin.state SET config_version = config_version + 1`,
		`UPDATE purlin.definitions SET document = document::jsonb || '{"RowVersion": "2", "Rules": [{"Code": "new.rule", "Check": "false"}]}'`)
	create := Later(func() *Answer { return ws.TryCreate("customer", Values{"name": "x"}) })
	ws.DB.AwaitWaiters(1)
	commit()
	create().Fails(422, "new.rule")
}

func TestOutdatedPlanIsMadeAgain(t *testing.T) {
	t.Parallel()
	ws := New(t, func(o *host.Options) { o.Connections = 2 }).Define(customers)
	table, column := ws.Table("customer")
	record := ws.Update(ws.Read(ws.Create("customer", Values{"name": "a"})), Values{"name": "b"})
	ws.DB.Run(`ALTER TABLE ` + table + ` ALTER ` + column["name"] + ` TYPE varchar`)
	Equal(t, "c", ws.Update(ws.Read(record), Values{"name": "c"}).Text("name"))
}

func TestWaitingChangeLetsSavesThrough(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers)
	table, _ := ws.Table("customer")
	endLongRead := ws.DB.Hold(`SELECT FROM ` + table)
	definition := ws.Definition("customer")
	definition.Fields = append(definition.Fields, entitywire.Field{Key: "extra", Type: "Text"})
	change := Later(func() *Answer { return ws.Do("PUT", definitions+"/customer", definition) })
	for range 3 {
		ws.DB.AwaitWaiters(1)
		ws.Create("customer", Values{})
	}
	endLongRead()
	change().OK()
}

func TestHeldRowStallsOnlyItsOwnSaves(t *testing.T) {
	t.Parallel()
	ws := New(t, func(o *host.Options) { o.Connections = 4 }).Define(customers, tickets)
	held, free := ws.Create("customer", Values{"name": "held"}), ws.Create("customer", Values{"name": "free"})
	table, _ := ws.Table("customer")
	release := ws.DB.Hold(`SELECT FROM ` + table + ` WHERE id = '` + held.ID.String() + `' FOR NO KEY UPDATE`)
	stalled := Later(func() *Answer {
		Equal(t, map[int]int{200: 1, 409: 31}, Statuses(Together(32, func(int) *Answer { return ws.TryUpdate(held, Values{"name": "x"}) })))
		return nil
	})
	ws.DB.AwaitWaiters(1)
	ws.Update(free, Values{"name": "still free"})
	referring := Together(8, func(int) *Answer { return ws.TryCreate("ticket", Values{"title": "a", "customer": held.ID}) })
	Equal(t, map[int]int{200: 8}, Statuses(referring))
	release()
	stalled()
	Equal(t, 60_000, ws.DB.Int(`SELECT setting::int FROM pg_settings WHERE name = 'idle_in_transaction_session_timeout'`))
}

func TestGroupDoesNotWaitForOneMembersTarget(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	customer := ws.Create("customer", Values{})
	table, _ := ws.Table("customer")
	release := ws.DB.Hold(`SELECT FROM ` + table + ` FOR UPDATE`)
	var waiting []func() *Answer
	for range 3 { // More than there are lanes.
		waiting = append(waiting, Later(func() *Answer { return ws.TryCreate("ticket", Values{"title": "a", "customer": customer.ID}) }))
	}
	ws.DB.AwaitWaiters(3)
	ws.Create("ticket", Values{"title": "unrelated"})
	release()
	for _, create := range waiting {
		create().OK()
	}
}

func TestKeyLookupsIgnoreStatisticsOfEmptyTables(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	table, _ := ws.Table("ticket")
	ws.DB.Run(`ALTER TABLE purlin.journal SET (autovacuum_enabled = off)`)
	ws.DB.Run(`VACUUM ANALYZE`)
	const n = 150
	for i := range n {
		record := ws.Key(fmt.Sprint("c", i)).Create("ticket", Values{"title": "a"})
		ws.Read(ws.Key(fmt.Sprint("u", i)).Update(record, Values{"qty": i}))
	}
	for _, name := range []string{table, "purlin.journal", "purlin.changes"} {
		if read := rowsRead(t, name, ws); read > 5*n || name == table && read < n {
			t.Errorf("%d saves read %d rows of %s", 2*n, read, name)
		}
	}
}
