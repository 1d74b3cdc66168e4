package actors_test

import (
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire/actorwire"
)

const unreadable = "actors.streams.unreadable"

func TestADeployThatCannotReadWhatIsStoredIsRefused(t *testing.T) {
	ws := newApp(t)
	ws.Post(add, Values{"By": 1}).OK()
	start(ws.Client, "a", "read", "wait")
	until(t, ws.Client, "a", waits)

	answer := ws.Apply(source(t, `type added struct{ By int64 }`, "type added struct{ By int64 `json:\"Amount\"` }", `.Step[step]("step")`, `.Step[step]("stage")`))
	answer.Fails(422, unreadable, unreadable).Says(`what counter has stored: the event added does not fit its Go type`)
	Equal(t, true, strings.Contains(answer.Errors[1].Message, "script a cannot be read at version 3: the step step is not declared"))
	without := source(t, `[script]("script")`, `[script]("play")`)
	ws.Apply(without).Fails(422, unreadable).Says("no longer declares the saga script, of which 1 have not ended")

	ws.Post("actors/script/a/go", nil).OK()
	Equal(t, actor.StatusCompleted, ended(ws.Client, "a").Status)

	// One that starts after the plan's check is found under the lock.
	resume := ws.DB.Hold(`LOCK TABLE purlin.artifacts IN SHARE MODE`)
	late := Later(func() *Answer { return ws.Apply(without) })
	pgtest.Eventually(t, "the deploy to wait", func() bool {
		return ws.DB.Int(`SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()`) > 0
	})
	start(ws.Client, "late", "wait")
	resume()
	late().Fails(422, unreadable)
	ws.Post("admin/actors/script/late/cancel", Values{"Reason": "For a deploy."}).OK()
	ended(ws.Client, "late")
	ws.Apply(without).OK()
	Equal(t, []any{count{1, 1}, []string{"late", "a"}}, []any{Data[count](ws.Post(add, nil)), listed(ws.Client, "Type=script")})
}

func TestARenamedSagaKeepsItsStepKeysAndItsEvents(t *testing.T) {
	ws := newApp(t)
	start(ws.Client, "a", "key")
	before := until(t, ws.Client, "a", triedOften)
	ws.Apply(source(t, `[script]("script")`, `[script]("play")`, `sdk.Saga(scripts,`, `sdk.Saga(scripts, sdk.ID("script"),`)).OK()
	tried := until(t, ws.Client, "a", triedOften).Attempts
	after := until(t, ws.Client, "a", func(s actorwire.Saga) bool {
		ws.Post("admin/actors/play/a/resume", nil).OK()
		return s.Attempts > tried+1
	})
	Equal(t, before.Problem, after.Problem)

	ws.Post("actors/play/watched/start", Values{"Lines": []string{"reject"}}).OK()
	pgtest.Eventually(t, "the trigger", func() bool { return notes(ws.Client) == "failed:test.no" })
	Equal(t, 1, len(ws.Feed("0", "Types=actor.script.saga.failed").Items))
}

func TestMistakesInDeclarationsFailTheBuild(t *testing.T) {
	t.Parallel()
	answer := New(t).Apply(source(t, `sdk.ForCommand("internal")`, `sdk.ForCommand("intern")`, `sdk.Saga(scripts`, `sdk.Actor(scripts`, `"echo", resident`, `"echo", scripts`))
	for i, want := range []string{`see the one for "intern"`, "sdk.Saga one from actor.DefineSaga", "does not declare main.added"} {
		if len(answer.Errors) <= i || !strings.Contains(answer.Errors[i].Message, want) {
			t.Fatalf("want %q, got %s", want, answer.Body)
		}
	}
}
