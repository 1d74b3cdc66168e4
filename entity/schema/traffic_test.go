package schema_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func TestRetypeLosesNoWriteOfAnyHost(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Indexes: [{Fields: [x]}], Fields: [{Key: x, Type: String, Required: true},
		{Key: lines, Type: Table, Fields: [{Key: qty, Type: String, Required: true}]}]}`)
	table, columns := ws.Table("a")
	for range 3 { // More than a scan takes at once.
		items := make([]Values, 800)
		for i := range items {
			items[i] = Values{"Values": Values{"x": "0"}}
		}
		ws.Post("entity/a/instances/bulk-create", Values{"Items": items}).OK()
	}
	var stop atomic.Bool
	var saves atomic.Int64
	var writers sync.WaitGroup
	for _, at := range []*Workspace{ws, ws.Another(), ws, ws} {
		writers.Go(func() {
			var records []Record
			var written []string
			for n := 1; !stop.Load(); n++ { // Each record is written twice, so that no later write hides a lost one.
				text := fmt.Sprint(n, ".25")
				values := Values{"x": text, "lines": rows(Values{"qty": text})}
				if n%2 == 1 {
					records, written = append(records, at.Create("a", values)), append(written, text)
				} else {
					i := len(records) / 2
					records[i], written[i] = at.Update(records[i], values), text
				}
				saves.Add(1)
			}
			for i, record := range records {
				stored := at.Read(record)
				Equal(t, []string{written[i], written[i]}, append(cells(stored, "lines", "qty"), stored.Text("x")))
			}
		})
	}
	defer writers.Wait()
	defer stop.Store(true)
	for _, to := range []entitywire.FieldType{"Decimal", "String", "Decimal"} {
		before := saves.Load()
		pgtest.Eventually(t, "saves", func() bool { return saves.Load() > before+8 })
		change(ws, "a", retype("x", to), retype("qty", to)).OK()
	}
	Equal(t, 2400, ws.DB.Int(`SELECT count(*) FROM `+table+` WHERE `+columns["x"]+` = 0`))
}

// whileIndexIsBuilt starts a change, and runs meanwhile when its concurrent index build waits for an old snapshot.
func whileIndexIsBuilt(t *testing.T, ws *Workspace, meanwhile func(), edits ...edit) *Answer {
	t.Helper()
	end := ws.DB.Hold(`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ`, `SELECT 1`)
	answer := Later(func() *Answer { return change(ws, "a", edits...) })
	pgtest.Eventually(t, "the index build", func() bool {
		return ws.DB.Int(`SELECT count(*) FROM pg_stat_progress_create_index WHERE datname = current_database() AND phase = 'waiting for old snapshots'`) == 1
	})
	meanwhile()
	end()
	return answer()
}

func TestSavesDuringAChangeAreConvertedOrRefuseIt(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: x, Type: String}, {Key: code, Type: String}]}`)
	record := ws.Create("a", Values{"x": "1", "code": "K7"})
	edits := []edit{retype("x", "Integer"), on("code", func(f *entitywire.Field) { f.Unique = true })}
	whileIndexIsBuilt(t, ws, func() { record = ws.Update(record, Values{"x": "n/a"}) }, edits...).Fails(422, disagree+"@Fields[0]")
	Equal(t, []string{"n/a"}, column(ws, "a", "x"))
	ws.Archive(ws.Create("a", Values{"x": "0", "code": "K7"})) // The index has gone with the change.

	record = ws.Update(record, Values{"x": "2"})
	whileIndexIsBuilt(t, ws, func() {
		ws.Update(record, Values{"x": "3"})
		ws.Create("a", Values{"x": "4"})
		Equal(t, 409, ws.TryCreate("a", Values{"code": "K7"}).Status)
	}, edits...).OK()
	Equal(t, []string{"3", "4"}, column(ws, "a", "x"))
}

func TestIndexesOfNewAndRetypedFieldsAreBuiltWhileSavesGoOn(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: x, Type: String, Unique: true}]}`)
	ws.Create("a", Values{"x": "0"})
	for i, e := range []edit{
		retype("x", "Integer"),
		add(entitywire.Field{Key: "up", Type: "Reference", Target: "a"}),
		func(d *entitywire.Definition) { d.ManualOrder = true },
		func(d *entitywire.Definition) {
			d.Search = []string{"tag"}
			add(entitywire.Field{Key: "tag", Type: "String", Required: true, Default: []byte(`"plain"`)})(d)
		},
	} {
		whileIndexIsBuilt(t, ws, func() { ws.Create("a", map[bool]Values{true: {"x": "1"}, false: {"x": i + 1}}[i == 0]) }, e).OK()
	}
	Equal(t, []string{"plain", "plain", "plain", "plain", "plain"}, ws.Column("a", "tag", Values{"Search": "plain"}))
	ws.TryCreate("a", Values{"x": 1}).Fails(409, "instances.duplicate@x")
	Equal(t, 7, ws.DB.Int(`SELECT count(*) FROM pg_indexes WHERE schemaname = 'purlin_records'`))
}

func TestWritesGoOnWhileAChangeWaitsForASlowReader(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a}`)
	table, _ := ws.Table("a")
	end := ws.DB.Hold(`SELECT count(*) FROM ` + table)
	answer := Later(func() *Answer { return change(ws, "a", add(entitywire.Field{Key: "x", Type: "String"})) })
	ws.DB.AwaitWaiters(1)
	for range 3 {
		ws.Create("a", Values{})
	}
	end()
	answer().OK()
	Equal(t, []string{"null", "null", "null"}, column(ws, "a", "x"))
}

func TestOneOfRivalChangesWins(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: x, Type: String}]}`)
	ws.Create("a", Values{"x": "7"})
	hosts := []*Workspace{ws, ws.Another()}
	rivals := []entitywire.Definition{edited(ws, "a", []edit{retype("x", "Integer")}), edited(ws, "a", []edit{retype("x", "Json")})}
	Equal(t, map[int]int{200: 1, 409: 1}, Statuses(Together(2, func(i int) *Answer { return hosts[i].Do("PUT", definitions+"a", rivals[i]) })))
	Equal(t, []string{"7"}, column(ws, "a", "x"))
}

func TestChangeThatLosesItsConnectionStartsAgain(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: x, Type: String, Unique: true}]}`)
	ws.Create("a", Values{"x": "7"})
	whileIndexIsBuilt(t, ws, func() {
		Equal(t, 1, ws.DB.Int(`SELECT pg_terminate_backend(pid, 10000)::integer FROM pg_stat_progress_create_index WHERE datname = current_database()`))
	}, retype("x", "Integer")).OK()
	Equal(t, []string{"7"}, ws.Column("a", "x", Values{"Filter": "record.x == 7"}))
	ws.TryCreate("a", Values{"x": 7}).Fails(409, "instances.duplicate@x")
	Equal(t, 0, ws.DB.Int(`SELECT count(*) FROM pg_index WHERE NOT indisvalid`))
}
