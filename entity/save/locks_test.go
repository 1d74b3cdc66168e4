package save_test

import (
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
)

func TestOpposedCompositesTakeTreesAndCountersInOneOrder(t *testing.T) {
	t.Parallel()
	definition := func(key string) string {
		return `{Key: ` + key + `, Parent: up, Fields: [{Key: up, Type: Reference, Target: ` + key + `}, {Key: code, Type: String, Series: {Pattern: "{Number}"}}]}`
	}
	ws := New(t).Define(definition("a"), definition("b"))
	hosts, keys := []*Workspace{ws, ws.Another()}, []string{"a", "b"}
	roots := []Record{ws.Create("a", Values{}), ws.Create("b", Values{})}
	for round := range 20 {
		var steps [2][]Values
		for i := range 2 {
			for _, k := range []int{i, 1 - i} {
				steps[i] = append(steps[i], CreateStep(keys[k], Values{}))
				if round%2 == 0 { // The trees' locks alone would keep the two apart.
					steps[i] = append(steps[i], UpdateStep(ws.Create(keys[k], Values{}), Values{"up": roots[k].ID}))
				}
			}
		}
		Equal(t, map[int]int{200: 2}, Statuses(Together(2, func(i int) *Answer { return hosts[i].Composite(steps[i]...) })))
	}
	Equal(t, 0, Deadlocks(t, hosts...))
}

func TestChangePollsForTheSchemaLockWhileAnotherBuildsItsIndex(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: x, Type: String, Unique: true}]}`, `{Key: b, Fields: [{Key: x, Type: String, Unique: true}]}`)
	other := ws.Another()
	retype := func(on *Workspace, key string) func() *Answer {
		on.Create(key, Values{"x": "7"})
		definition := on.Definition(key)
		definition.Fields[0].Type = "Integer"
		return Later(func() *Answer { return on.Do("PUT", "admin/entity-definitions/"+key, definition) })
	}
	await := func(what, from string) {
		pgtest.Eventually(t, what, func() bool { return ws.DB.Int(`SELECT count(*) FROM `+from+` AND datname = current_database()`) > 0 })
	}
	endOldSnapshot := ws.DB.Hold(`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ`, `SELECT 1`)
	first := retype(ws, "a")
	await("the index build", `pg_stat_progress_create_index WHERE phase = 'waiting for old snapshots'`)
	second := retype(other, "b")
	await("the second change to poll", `pg_stat_activity WHERE state = 'idle' AND starts_with(query, 'SELECT pg_try_advisory_lock')`)
	endOldSnapshot()
	first().OK()
	second().OK()
	for _, key := range []string{"a", "b"} {
		Equal(t, []string{"7"}, ws.Column(key, "x", Values{"Filter": "record.x == 7"}))
	}
	Equal(t, 0, Deadlocks(t, ws, other))
}
