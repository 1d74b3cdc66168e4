package functions_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
)

func TestArgumentsAreCheckedAgainstTheirGoType(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	const good = `{"Name":"a","Count":-128,"Price":"987654321098765432.1098","Day":"2027-07-01","Size":"small","Any":12345678901234567890.5,"More":[{"Name":"b"}]}`
	Equal(t, good, string(ws.Post("commands/echo", good).OK().Data))
	for arguments, field := range map[string]string{
		``:                                  "@Name",
		`{"Name":1}`:                        "@Name",
		`{"Name":"a","Count":128}`:          "@Count",
		`{"Name":"a","Count":1.0}`:          "",
		`{"Name":"a","Price":"1,5"}`:        "@Price",
		`{"Name":"a","Price":1e999999999}`:  "",
		`{"Name":"a","Day":"2027-02-30"}`:   "@Day",
		`{"Name":"a","Size":"huge"}`:        "@Size",
		`{"Name":"a","More":[{"Count":1}]}`: "@More[0].Name",
		`[]`:                                "",
	} {
		ws.Post("commands/echo", arguments).Fails(422, "functions.arguments.invalid"+field)
	}
	ws.Post("commands/echo", `{"Name":"a","name":"b"}`).Fails(400, "request.unknownMember@name")
	ws.Post("commands/echo", `{"Name":`).Fails(400, "request.malformed@Name")
	ws.Post("commands/nothing", nil).Fails(404, "functions.notFound")
	ws.Post("commands/item.check", nil).Fails(404, "functions.notFound")
}

func TestCommandActsAsItsCaller(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	ann, clerk := ws.User("ann"), ws.User("carl", "clerk")
	ws.WithToken("").Post("commands/process", nil).Fails(401, "auth.required")
	ann.Post("commands/guarded", nil).Fails(403, "security.forbidden")
	who := Data[identity](clerk.Post("commands/guarded", nil))
	Equal(t, []string{"carl", "PURLIN_EPOCH=1", "GOMEMLIMIT=819MiB"}, append([]string{who.User}, who.Environment...))

	ann.Post("commands/copy", ws.Create("item", Values{"name": "hidden"}).ID).Fails(404, "instances.notFound")
	ann.Post("commands/rooms", false).Fails(403, "security.forbidden")
	ann.Post("commands/rooms", true).OK()
	room := ws.Query("room", nil).Items[0]
	room.Entity = "room"
	origin := ws.History(room)[0].Origin
	Equal(t, wire.Origin{ActorID: "system", OnBehalfOfID: "ann", Source: "Function", Function: "rooms", CorrelationID: origin.CorrelationID}, origin)
	ws.Post("commands/recurse", nil).Fails(422, "functions.depthExceeded")
}

func TestUnitOfWorkFillsInItsRecords(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	item := Data[Values](ws.Post("commands/furnish", 2))
	Equal(t, []any{"desk", "1", ws.Query("room", nil).Items[0].ID.String()}, []any{item["Slug"], item["RowVersion"], item["Room"]})
}

func TestMisbehavingCommandHarmsNoLaterCall(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	ann, before := ws.User("ann"), process(ws.Client).PID
	for _, c := range []struct {
		how, code string
		status    int
		replaced  bool
	}{
		{"panic", "functions.panicked", 500, false},
		{"goexit", "functions.panicked", 500, false},
		{"fail", "functions.failed", 422, false},
		{"overrun", "functions.timedOut", 504, false},
		{"exit", "functions.crashed", 500, true},
		{"loop", "functions.timedOut", 504, true},
	} {
		answer := ann.Post("commands/misbehave", `"`+c.how+`"`).Fails(c.status, c.code)
		Equal(t, false, strings.Contains(answer.Body, "private"))
		if c.replaced {
			pgtest.Eventually(t, "the process to end", func() bool { process(ann); return !isAlive(before) })
		}
		after := process(ann).PID
		Equal(t, c.replaced, after != before)
		before = after
	}
	Equal(t, "a private detail", ws.Post("commands/misbehave", `"fail"`).Errors[0].Metadata["Detail"])
	Equal(t, true, strings.Contains(ws.Log(), "a private detail"))
}

func TestStuckCallDoesNotCutOffItsNeighbours(t *testing.T) {
	t.Parallel()
	ws, slow := newApp(t), newMeeting(t)
	before := process(ws.Client).PID
	neighbour := Later(func() *Answer { return script(ws.Client, "meet "+slow.file, "create late") })
	slow.await()
	ws.Post("commands/misbehave", `"loop"`).Fails(504, "functions.timedOut")
	pgtest.Eventually(t, "a new process", func() bool { return process(ws.Client).PID != before })
	slow.release()
	neighbour().OK()
	pgtest.Eventually(t, "the old process to end", func() bool { return !isAlive(before) })
}

func script(c *Client, steps ...string) *Answer {
	return c.Post("commands/script", Values{"Counter": "00000000-0000-0000-0000-000000000000", "Steps": steps})
}

func TestKeyedCommandReplaysItsAnswer(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	hosts := []*Workspace{ws, ws.Another()}
	answers := Together(8, func(i int) *Answer { return script(hosts[i%2].Key("k"), "create a", "create a") })
	fresh := 0
	for _, answer := range answers {
		if Equal(t, answers[0].Body, answer.OK().Body); !answer.Replayed() {
			fresh++
		}
	}
	Equal(t, []int{1, 2}, []int{fresh, ws.Count("item")})
	script(ws.Key("k"), "create b").Fails(409, "security.idempotency.keyReuse")

	script(ws.Key("refused"), "fail").Fails(422, "functions.failed")
	script(ws.Key("refused"), "create c").OK() // Nothing was written under the key, so it is free.

	clerk := ws.User("carl", "clerk").Key("k")
	script(clerk, "create d").OK()
	ws.Do(http.MethodPatch, "admin/users/carl", Values{"RowVersion": "1", "RoleIds": []string{}}).OK()
	withheld := script(clerk, "create d").OK()
	Equal(t, []string{"null", "security.resultWithheld"}, []string{string(withheld.Data), withheld.Warnings[0].Code})
}

func TestKeyedCommandRepeatsNoWriteAfterACrash(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	counter := ws.Create("item", Values{"name": "counter", "qty": 0})
	call := Values{"Counter": counter.ID, "Steps": []string{
		"create first attempt only" + once(t), // The second attempt takes another path.
		"create twin", "add", "stamp", "random", "furnish", "add", "exit" + once(t),
		"create twin", "add", "fail" + once(t), "create last",
	}}
	ws.Key("k").Post("commands/script", call).Fails(500, "functions.crashed")
	ws.Key("k").Post("commands/script", call).Fails(422, "functions.failed")
	ws.Key("k").Post("commands/script", call).OK()
	Equal(t, []string{"counter", "first attempt only", "twin", "stamp", "random", "Desk", "twin", "last"}, ws.Column("item", "name", nil))
	Equal(t, []any{"3", 1}, []any{ws.Read(counter).Text("qty"), ws.Count("room")})
}

func TestAttemptThatLostItsLeaseCannotWrite(t *testing.T) {
	t.Parallel()
	ws, frozen := newApp(t), newMeeting(t)
	first := once(t)
	steps := []string{"create both", "meet " + frozen.file + first, "create again" + once(t), "create both"}
	stale := Later(func() *Answer { return script(ws.Key("k"), steps...) })
	frozen.await()
	ws.DB.Run(`UPDATE purlin.journal SET attempt = 0, lease_until = NULL WHERE result IS NULL`) // As if it had lapsed.
	script(ws.Another().Key("k"), steps...).OK()
	frozen.release()
	stale().Fails(409, "security.idempotency.superseded")
	Equal(t, []string{"both", "again", "both"}, ws.Column("item", "name", nil))
}

func TestEndpoint(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	ann := ws.User("ann")
	ann.Header.Set("X-Note", "hi")
	ws.WithToken("").Get("inbound/mirror").Fails(401, "auth.required")
	Equal(t, "ann GET / [hi] ", ann.Get("inbound/mirror").OK().Body)
	answer := ann.Do(http.MethodPut, "inbound/mirror/a%2Fb/c?x=1", "\xff\x00raw").OK()
	Equal(t, "ann PUT /a%2Fb/c?x=1 [hi] \xff\x00raw", answer.Body)
	Equal(t, []string{"", "sandbox"}, []string{answer.Header.Get("Set-Cookie"), answer.Header.Get("Content-Security-Policy")})

	for path, replayed := range map[string]bool{"inbound/mirror": true, "inbound/mirror/teapot": false} {
		first, again := ann.Key(path).Post(path, "x"), ann.Key(path).Post(path, "x")
		Equal(t, []bool{replayed, replayed}, []bool{again.Replayed(), first.Header.Get("X-Nonce") == again.Header.Get("X-Nonce")})
		Equal(t, replayed, again.Status != http.StatusTeapot)
	}
}

func TestRetryIsNotGivenWhatTheCallerMayNoLongerRead(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	ann := ws.User("ann")
	call := Values{"Counter": ann.Create("item", Values{"name": "counter", "qty": 0}).ID, "Steps": []string{"add", "fail" + once(t)}}
	ann.Key("k").Post("commands/script", call).Fails(422, "functions.failed")
	item := ws.Definition("item")
	item.Access = nil
	ws.Do(http.MethodPut, "admin/entity-definitions/item", item).OK()
	ann.Key("k").Post("commands/script", call).Fails(409, "security.idempotency.cannotResume")
}

func TestReplayIsWithheldOnceAccessHasChanged(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	ann := ws.User("ann")
	script(ann.Key("k"), "create a").OK()
	Equal(t, false, strings.Contains(script(ann.Key("k"), "create a").OK().Body, "security.resultWithheld"))
	item := ws.Definition("item")
	item.Access = nil
	ws.Do(http.MethodPut, "admin/entity-definitions/item", item).OK()
	Equal(t, true, strings.Contains(script(ann.Key("k"), "create a").OK().Body, "security.resultWithheld"))
}

func TestRunningAttemptKeepsItsLease(t *testing.T) {
	t.Parallel()
	ws, running := newApp(t), newMeeting(t)
	call := Later(func() *Answer { return script(ws.Key("k"), "meet "+running.file) })
	running.await()
	ws.DB.Run(`UPDATE purlin.journal SET lease_until = '2000-01-01' WHERE result IS NULL`)
	pgtest.Eventually(t, "a renewal", func() bool { return ws.DB.Int(`SELECT count(*) FROM purlin.journal WHERE lease_until > now()`) == 1 })
	running.release()
	call().OK()
}

func TestRetryWaitsForTheWriteOfTheAttemptThatItOvertakes(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	table, _ := ws.Table("item")
	release := ws.DB.Hold(`LOCK ` + table + ` IN SHARE MODE`)
	slow := Later(func() *Answer { return script(ws.Key("k"), "create a") })
	ws.DB.AwaitWaiters(1)
	retry := Later(func() *Answer { return script(ws.Another().Key("k"), "create a") })
	ws.DB.AwaitWaiters(2) // The retry cannot even look at the claim while a write relies on it.
	release()
	Equal(t, slow().OK().Body, retry().OK().Body)
	Equal(t, 1, ws.Count("item"))
}

func TestTextFromGoMustBeUnicode(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	script(ws.Client, "garble").Says("UTF-8")
	Equal(t, 0, ws.Count("item"))
}
