package actors_test

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/actorwire"
)

func start(c *Client, id string, lines ...string) {
	c.Post("actors/script/"+id+"/start", Values{"Lines": lines}).OK()
}

func ended(c *Client, id string) actor.Standing {
	return Data[actor.Standing](c.Get("actors/script/" + id + "?WaitSeconds=60"))
}

// until returns the saga once it meets a condition.
func until(t *testing.T, c *Client, id string, meets func(actorwire.Saga) bool) (saga actorwire.Saga) {
	t.Helper()
	pgtest.Eventually(t, "the saga "+id, func() bool {
		saga = *Data[actorwire.Stream](c.Get("admin/actors/script/" + id)).Saga
		return meets(saga)
	})
	return saga
}

func waits(s actorwire.Saga) bool { return s.Waiting.For != "" }

func triedOften(s actorwire.Saga) bool { return s.Attempts > 4 }

func listed(c *Client, query string) (ids []string) {
	for _, stream := range Data[wire.Page[actorwire.Stream]](c.Get("admin/actors?" + query)).Items {
		ids = append(ids, stream.ID)
	}
	return ids
}

func TestASagaWaitsForCommandsAndTimers(t *testing.T) {
	var ahead atomic.Int64
	ws := newApp(t, func(o *host.Options) {
		o.Clock = func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	})
	ann := ws.User("ann")
	ann.Post("actors/script/a/go", nil).Fails(404, "actors.notFound")
	start(ann, "a", "note one", "wait", "add b", "sleep 3h", "note two")
	ann.Post("actors/script/a/start", nil).Fails(409, "actors.exists")
	Equal(t, actorwire.Saga{Standing: actor.Standing{Status: actor.StatusRunning, Waiting: actor.Waiting{For: "a go"}}}, until(t, ws.Client, "a", waits))
	ann.Post("actors/script/a/go", Values{"Script": "reject"}).Fails(422, "test.no")
	ann.Post("actors/script/a/go", nil).OK()
	asleep := until(t, ws.Client, "a", func(s actorwire.Saga) bool { return s.Waiting.For == "timer 3" })
	Equal(t, []any{asleep.Waiting.Until, "one", []string{"a"}}, []any{*asleep.NextAt, notes(ws.Client), listed(ws.Client, "Status=Running")})

	other := ws.Another()
	Equal(t, nil, ws.Host.Stop())
	ahead.Store(int64(3 * time.Hour))
	ann = ann.At(other.URL)
	Equal(t, actor.Standing{Status: actor.StatusCompleted, Result: []byte("5")}, ended(ann, "a"))
	Equal(t, []any{"one two", 1}, []any{notes(other.Client), len(eventsOf(other.Client, "counter/b"))})
	ann.Post("actors/script/a/go", nil).Fails(409, "actors.saga.finished")
	other.User("bob").Get("actors/script/a").Fails(404, "actors.notFound")
	origin := other.Feed("0", "Types=record").Items[0].Origin
	Equal(t, []any{wire.SourceSaga, "system", "ann", "script"}, []any{origin.Source, origin.ActorID, origin.OnBehalfOfID, origin.Function})
}

func TestWhatFailsASaga(t *testing.T) {
	ws := newApp(t)
	const secret = "a-long-secret-that-is-cut-in-half"
	ws.Do(http.MethodPut, "admin/secrets/token", Values{"Value": secret}).OK()
	for i, c := range []struct{ line, code, reason string }{
		{"reject", "test.no", "the step step/2 has failed: No."},
		{"note " + strings.Repeat("x", 101), "field.tooLong", "the step step/2 has failed"},
		{"read;ask a;call ask a;reject", "test.no", "No."},
		{"error", "functions.failed", "the step step/2 has failed: boom"},
		{"panic", "functions.panicked", "panic in main.go:"},
		{"run error", "", "boom"},
		{"run note x", "actors.turn.readOnly", "can only read"},
		{"leak", "functions.failed", "xxx"},
		{"run leak", "", "xxx"},
	} {
		id := fmt.Sprint("s", i)
		start(ws.Client, id, fmt.Sprintf("note %s:a|note %[1]s:-a", id), fmt.Sprintf("note %s:b|note %[1]s:-b", id), c.line, "note never")
		standing := ended(ws.Client, id)
		if standing.Status != actor.StatusFailed || standing.Failure.Code != c.code || !strings.Contains(standing.Failure.Reason, c.reason) {
			t.Errorf("%s: got %+v", c.line, standing)
		}
		Equal(t, true, strings.HasSuffix(notes(ws.Client), fmt.Sprintf("%s:a %[1]s:b %[1]s:-b %[1]s:-a", id)))
	}
	Equal(t, 0, ws.DB.Int(`SELECT count(*) FROM (SELECT detail FROM purlin.changes UNION ALL SELECT saga FROM purlin.streams) a WHERE detail::text LIKE '%a-long%'`))

	ann := ws.User("ann")
	start(ann, "watched", "wait")
	for range 2 {
		ann.Key("k").Post("actors/script/watched/go", Values{"Script": "error"}).Fails(422, "actors.saga.failed")
	}
	Equal(t, []string{"", "boom"}, []string{ended(ann, "watched").Failure.Reason, ended(ws.Client, "watched").Failure.Reason})
	pgtest.Eventually(t, "the trigger", func() bool { return strings.HasSuffix(notes(ws.Client), "failed:") })
	Equal(t, "1", string(ann.Post("commands/execute", Values{"Lines": []string{"read"}}).OK().Data))
	Equal(t, actor.Failure{Code: "test.no"}, Data[actor.Failure](ann.Post("commands/execute", Values{"Lines": []string{"reject"}})))
}

func TestWhatIsTriedUntilItSucceeds(t *testing.T) {
	ws := newApp(t)
	file := NewMeeting(t).File
	start(ws.Client, "transient", "transient "+file)
	start(ws.Client, "run", "run transient "+file)
	start(ws.Client, "written", "named a;named b;unless "+file)
	start(ws.Client, "nested", "call note c;unless "+file)
	start(ws.Client, "undo", "read|note undone;unless "+file, "reject")
	start(ws.Client, "unnamed", "note first;note second|note never")
	for id, says := range map[string]string{"transient": "no such file", "run": "no such file", "written": "has written something", "nested": "has written something", "undo": "no such file", "unnamed": "two writes by one route"} {
		if problem := until(t, ws.Client, id, triedOften).Problem; !strings.Contains(problem.Reason, says) {
			t.Errorf("%s: got %+v", id, problem)
		}
	}
	Equal(t, []string{"unnamed", "undo", "nested", "written", "run", "transient"}, listed(ws.Client, "Stuck=true"))

	Equal(t, nil, os.WriteFile(file, nil, 0o600))
	ws.Post("admin/actors/script/unnamed/cancel", Values{"Reason": " "}).Fails(422, "actors.saga.reasonRequired@Reason")
	ws.Post("admin/actors/script/unnamed/cancel", Values{"Reason": "It cannot end.", "Force": true}).OK()
	for id, want := range map[string]actor.Status{"transient": "Completed", "run": "Completed", "written": "Completed", "nested": "Completed", "undo": "Failed", "unnamed": "Failed"} {
		ws.Post("admin/actors/script/"+id+"/resume", nil)
		Equal(t, want, ended(ws.Client, id).Status)
	}
	Equal(t, []any{[]string{"a", "b", "c", "first", "undone"}, []string(nil)}, []any{ws.Column("note", "text", Values{"Sort": []string{"text"}}), listed(ws.Client, "Stuck=true")})
	ws.Post("admin/actors/script/run/resume", nil).Fails(409, "actors.saga.finished")
}

func TestARefusalThatIsMarkedTransientFailsNoStep(t *testing.T) {
	ws := newApp(t)
	start(ws.Client, "a", "notYet")
	saga := until(t, ws.Client, "a", func(s actorwire.Saga) bool { return triedOften(s) || s.Status.IsFinal() })
	Equal(t, actor.StatusRunning, saga.Status)
	Equal(t, true, saga.Problem != nil && strings.Contains(saga.Problem.Reason, "Not yet."))
}

func TestACancelInMidStepUndoesThatStepToo(t *testing.T) {
	ws := newApp(t)
	meeting := NewMeeting(t)
	start(ws.Client, "a", "note a;meet "+meeting.File+"|note -a", "note never")
	meeting.Await("")
	ws.Post("actors/script/a/go", nil).OK()
	ws.Post("admin/actors/script/a/cancel", Values{"Reason": "Not now."}).OK()
	ws.Post("admin/roles", Values{"Id": "new", "Name": "New"}).OK() // No reason to run the step again.
	meeting.Leave()
	Equal(t, []any{actor.Failure{Code: "actors.saga.cancelled", Reason: "Not now."}, "a -a"}, []any{ended(ws.Client, "a").Failure, notes(ws.Client)})
}

func TestAHostThatHasLostItsLeaseWritesNothingMore(t *testing.T) {
	ws := newApp(t)
	meeting := NewMeeting(t)
	start(ws.Client, "a", "named before;meet "+meeting.File+";named after")
	meeting.Await("")
	ws.DB.Run(`UPDATE purlin.streams SET turn = turn + 1, leased_until = now()`) // As if it had been frozen, and another had come and died.
	pgtest.Eventually(t, "the first attempt to be stopped", func() bool { return len(ws.Runs("Failed=true")) > 0 })
	pgtest.Eventually(t, "the second to end", func() bool {
		_ = os.Remove(meeting.File)
		return Data[actor.Standing](ws.Get("actors/script/a")).Status.IsFinal()
	})
	Equal(t, []any{actor.StatusCompleted, "before after"}, []any{ended(ws.Client, "a").Status, notes(ws.Client)})
}

func TestManySagasOnTwoHostsTakeEachStepOnce(t *testing.T) {
	ws := newApp(t)
	hosts := []*Client{ws.Client, ws.Another().Client}
	Equal(t, map[int]int{200: 40}, Statuses(Together(40, func(i int) *Answer {
		id := fmt.Sprint(i)
		start(hosts[i%2], id, "add total", "wait", "sleep 1ms", "note "+id)
		return hosts[1-i%2].Post("actors/script/"+id+"/go", nil)
	})))
	for i := range 40 {
		Equal(t, actor.StatusCompleted, ended(ws.Client, fmt.Sprint(i)).Status)
	}
	Equal(t, []int{40, 40}, []int{ws.Count("note"), len(eventsOf(ws.Client, "counter/total"))})
}
