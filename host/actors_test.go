package host_test

import (
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/actorwire"
)

// officeSaga is a part of officeCode.
const officeSaga = `
type errand struct{}

func (errand) Handle(context.Context, *actor.Turn[errand]) (bool, error) { return true, nil }
func (errand) Run(context.Context, *actor.Saga[errand]) error             { return nil }

var errands = actor.DefineSaga[errand]("errand").Creator[errand]("start")

var clerks = actor.Define[errand]("clerk").Command[errand]("ask")
`

func actorSamples(t *testing.T, ws *Workspace) []request {
	const errand = "actors/errand/first"
	ws.Post(errand+"/start", nil).OK()
	pgtest.Eventually(t, "the saga to rest", func() bool { return Data[actorwire.Stream](ws.Get("admin/"+errand)).Saga.NextAt == nil })
	ws.Do(http.MethodPut, "admin/functions/errand", Values{"Enabled": false}).OK() // So that it writes nothing by itself.
	return []request{
		{"actors.ask", "actors/clerk/first/ask", Values{}},
		{"actors.outcome", errand, nil},
		{name: "streams.list"},
		{"streams.get", "admin/" + errand, nil},
		{"streams.events", "admin/" + errand + "/events", nil},
		{"sagas.resume", "admin/" + errand + "/resume", nil},
		{"sagas.cancel", "admin/" + errand + "/cancel", Values{"Reason": "A test"}},
	}
}
