package actors_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/actorwire"
)

const add = "actors/counter/a/add"

func TestKeyedCommandsThroughTwoHostsLeaveNoGapAndNoRepeat(t *testing.T) {
	ws := newApp(t)
	hosts := []*Client{ws.Client, ws.Another().Client}
	// Each is sent three times at once, to both hosts.
	answers := Together(600, func(i int) *Answer {
		return hosts[i/200%2^i%2].Key(fmt.Sprint(i%200)).Post(add, Values{"By": i%200 + 1})
	})
	events, firsts := eventsOf(ws.Client, "counter/a"), 0
	for i, answer := range answers {
		reply := Data[count](answer)
		Equal(t, Data[count](answers[i%200]), reply)
		Equal(t, fmt.Sprintf(`{"By":%d}`, i%200+1), string(events[reply.Version-1].Data))
		if !answer.Replayed() {
			firsts++
		}
	}
	for i, event := range events {
		Equal(t, int64(i+1), event.Version)
	}
	Equal(t, []any{200, 200, count{20100, 200}}, []any{len(events), firsts, Data[count](hosts[1].Post(add, nil))})
}

func TestNoHostGivesAStaleReply(t *testing.T) {
	ws := newApp(t)
	hosts := []*Client{ws.Client, ws.Another().Client}
	for i := range int64(20) {
		hosts[i/3%2].Post("actors/resident/a/add", Values{"By": 1}).OK()
		Equal(t, count{i + 1, i + 1}, Data[count](hosts[i%2].Post("actors/resident/a/add", nil)))
	}
	var want []string
	for i := range 20 {
		want = append(want, fmt.Sprintf("a@%d+1", i+1))
	}
	pgtest.Eventually(t, "the trigger", func() bool { return ws.Count("note") >= 20 })
	Equal(t, strings.Join(want, " "), notes(ws.Client))

	// A turn that another host overtakes runs again, and its refusal then counts.
	meeting := NewMeeting(t)
	slow := Later(func() *Answer {
		return hosts[0].Post("actors/resident/a/add", Values{"By": -15, "Script": "meet " + meeting.File})
	})
	meeting.Await("")
	hosts[1].Post("actors/resident/a/add", Values{"By": -10}).OK()
	meeting.Leave()
	slow().Fails(422, "counter.negative@By")
	Equal(t, count{10, 21}, Data[count](hosts[0].Post("actors/resident/a/add", nil)))
}

func TestRefusalsAndFailuresStoreNothing(t *testing.T) {
	ws := newApp(t)
	ws.Post(add, Values{"By": 1}).OK()
	for script, want := range map[string]struct {
		status int
		code   string
	}{
		"reject": {422, "test.no"}, "error": {422, "functions.failed"}, "panic": {500, "functions.panicked"},
		"note x": {422, "actors.turn.readOnly"}, "add a": {422, "actors.turn.readOnly"},
	} {
		ws.Key("again").Post(add, Values{"By": 100, "Script": script}).Fails(want.status, want.code)
	}
	ws.Post(add, Values{"By": "one"}).Fails(422, "functions.arguments.invalid@By")
	ws.Post(add, Values{"Bye": 1}).Fails(400, "request.unknownMember@Bye")
	ws.Post("actors/counter/a/subtract", nil).Fails(404, "functions.notFound")
	ws.Post("actors/twice/a/add", nil).Fails(404, "functions.notFound")
	ws.Post("actors/counter/"+strings.Repeat("x", 201)+"/add", nil).Fails(400, "actors.id.invalid")
	ws.Post("events", Values{"Type": "actor.counter.added"}).Fails(422, "events.invalid@Type")
	Equal(t, count{2, 2}, Data[count](ws.Key("again").Post(add, Values{"By": 1})))
	ws.Key("again").Post(add, Values{"By": 2}).Fails(409, "security.idempotency.keyReuse")
	ws.Get("admin/actors/counter/never").Fails(404, "actors.notFound")
	Equal(t, 0, ws.Count("note"))
}

func TestAReplayRunsNoHandler(t *testing.T) {
	ws := newApp(t)
	file := NewMeeting(t).File
	Equal(t, nil, os.WriteFile(file, nil, 0o600))
	ann, body := ws.User("ann").Key("k"), Values{"By": 1, "Script": "read;unless " + file}
	ann.Post(add, body).OK()
	Equal(t, nil, os.Remove(file))
	again := ann.Post(add, body)
	Equal(t, []any{true, count{1, 1}, 1}, []any{again.Replayed(), Data[count](again), len(ws.Runs("Name=counter"))})

	// The reply may hold what the handler read with rights that have gone.
	ws.Apply(source(t, "record.CreatedBy == user.Id", "record.text == 'x'")).OK()
	again = ann.Post(add, body).OK()
	Equal(t, []string{"null", "security.resultWithheld"}, []string{string(again.Data), again.Warnings[0].Code})
}

func TestACommitOfUnknownOutcomeHappensOnce(t *testing.T) {
	cutter := NewCutter()
	ws := newApp(t, cutter.Between(t))
	ws.Post("actors/resident/a/add", Values{"By": 1}).OK()
	cutter.Arm(`{"By":770077}`)
	answer := Later(func() *Answer { return ws.Key("k").Post("actors/resident/a/add", Values{"By": 770077}) })
	cutter.Deliver()
	Equal(t, count{770078, 2}, Data[count](answer()))
	Equal(t, count{770078, 2}, Data[count](ws.Post("actors/resident/a/add", nil)))
}

func TestAccessAndCallsFromFunctions(t *testing.T) {
	ws := newApp(t)
	ws.Post("admin/roles", Values{"Id": "guard", "Name": "Guard", "Permissions": []string{"counter.guard", "counter.watch"}}).OK()
	ann, gil := ws.User("ann"), ws.User("gil", "guard")
	ann.Post("actors/counter/a/guarded", nil).Fails(403, "security.forbidden")
	gil.Post("actors/counter/a/guarded", nil).OK()
	ws.Post("actors/counter/a/internal", nil).Fails(403, "security.forbidden")

	file := NewMeeting(t).File
	ann.Key("k").Post("commands/twice", Values{"Script": "unless " + file}).Fails(422, "functions.failed")
	Equal(t, nil, os.WriteFile(file, nil, 0o600))
	Equal(t, count{11, 2}, Data[count](ann.Key("k").Post("commands/twice", Values{"Script": "unless " + file})))

	seen := gil.Feed("0", "Types=actor.counter").Items
	Equal(t, []any{2, "actor.counter.added", "ann", `{"ActorId":"a/b c","Version":1,"Name":"added","Data":{"By":1}}`},
		[]any{len(seen), seen[0].Type, seen[0].ActorID, string(seen[0].Data)})
	Equal(t, 0, len(ann.Feed("0", "").Items))
	streams := Data[wire.Page[actorwire.Stream]](ws.Get("admin/actors?Type=counter")).Items
	Equal(t, []any{1, "a/b c", int64(2), "ann"}, []any{len(streams), streams[0].ID, streams[0].Version, streams[0].CreatedBy})

	ws.Do(http.MethodPut, "admin/functions/counter", Values{"Enabled": false}).OK()
	ann.Post(add, nil).Fails(409, "functions.disabled")
}

func TestASnapshotIsUsedOnlyWhileItIsSound(t *testing.T) {
	ws := newApp(t)
	for range 12 {
		ws.Post(add, Values{"By": 1}).OK()
	}
	const spoil = `UPDATE purlin.changes SET detail = replace(detail::text, '"By":1', '"By":2')::json WHERE kind LIKE 'event actor.%' AND version = 1`
	ws.DB.Run(spoil) // So that a replay shows.
	Equal(t, count{12, 12}, Data[count](ws.Another().Post(add, nil)))
	ws.DB.Run(`UPDATE purlin.stream_snapshots SET snapshot = snapshot || 'x'`)
	Equal(t, count{13, 12}, Data[count](ws.Another().Post(add, nil)))
}
