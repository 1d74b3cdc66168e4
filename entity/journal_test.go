package entity_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/journal"
)

func TestReplayGivesTheFirstAnswerAndWritesNothing(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	create := func() *Answer { return ws.Key("create").TryCreate("ticket", `{"title":"a","amount":1.5}`) }
	created := create().OK()
	record := ws.Query("ticket", nil).Items[0]
	record.Entity = "ticket"
	update := func() *Answer {
		return ws.Key("update").TryUpdate(record, Values{"title": "b", "amount": nil, "qty": 1})
	}
	updated := update().OK()
	ws.Archive(ws.User("boss", "admin").Update(ws.Read(record), Values{"title": "c", "qty": nil}))

	for first, again := range map[*Answer]*Answer{created: create(), updated: update()} {
		Equal(t, first.Body, again.Body)
		Equal(t, []bool{false, true}, []bool{first.Replayed(), again.Replayed()})
	}
	Equal(t, true, ws.Key("create").TryCreate("ticket", `{ "amount": 1.5, "title": "a" }`).Replayed())
	Equal(t, 4, len(ws.History(record)))
}

func TestKeyBelongsToOneRequestAndOneUser(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	keyed := ws.Key("k")
	keyed.TryCreate("ticket", Values{}).Fails(422, "field.required@title") // A refusal is not stored.
	first := keyed.Create("ticket", `{"title":"a","amount":987654321098765432.1098}`)
	keyed.TryCreate("ticket", `{"title":"a","amount":987654321098765432.1099}`).Fails(409, "security.idempotency.keyReuse")
	keyed.TryCreate("customer", Values{}).Fails(409, "security.idempotency.keyReuse")

	others := ws.User("boss", "admin").Key("k").Create("ticket", `{"title":"a","amount":987654321098765432.1098}`)
	Equal(t, false, others.ID == first.ID)
	ws.Key(strings.Repeat("k", 128)).Create("customer", Values{})
	ws.Key(strings.Repeat("k", 129)).TryCreate("customer", Values{}).Fails(400, "security.idempotency.keyInvalid")
	ws.Key("").TryCreate("customer", Values{}).Fails(400, "security.idempotency.keyInvalid")
}

func TestReplayShowsOnlyWhatTheCallerMaySeeNow(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	ann, values := ws.User("ann").Key("k"), Values{"title": "marker", "assignee": "ann"}
	record := ann.Create("ticket", values)
	ws.Update(record, Values{"assignee": "bob"})
	again := ann.TryCreate("ticket", values).OK()
	Equal(t, []bool{true, true, false}, []bool{again.Replayed(), strings.Contains(again.Body, record.ID.String()), strings.Contains(again.Body, "marker")})
}

func TestParallelCreatesWithOneKeyMakeOneRecord(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	hosts := []*Workspace{ws, ws.Another()}
	for round := range 10 {
		answers := Together(10, func(i int) *Answer {
			return hosts[i%2].Key(fmt.Sprint(round)).TryCreate("ticket", Values{"title": "a"})
		})
		for _, answer := range answers {
			Equal(t, answers[0].Body, answer.OK().Body)
		}
	}
	Equal(t, 10, ws.Count("ticket"))
}

func TestReceiptsLastSevenDays(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers)
	for _, c := range []struct {
		age      string
		replayed bool
	}{{"0", false}, {"6 days 23 hours", true}, {"7 days 1 hour", false}} {
		ws.DB.Run(`UPDATE purlin.journal SET created_at = now() - $1::interval`, c.age)
		Equal(t, nil, journal.Sweep(t.Context(), ws.DB))
		Equal(t, c.replayed, ws.Key("k").TryCreate("customer", Values{}).OK().Replayed())
	}
}
