package functions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin/purlin/functions/build"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

func statusOf(c *Client) functionwire.ProjectStatus {
	return Data[functionwire.ProjectStatus](c.Get("admin/project"))
}

func awaitReady(t *testing.T, ws *Workspace) {
	t.Helper()
	pgtest.Eventually(t, "the host to have a program", func() bool { return statusOf(ws.Client).Ready })
}

func awaitProblem(t *testing.T, ws *Workspace, text string) {
	t.Helper()
	pgtest.Eventually(t, "the host to say "+text, func() bool {
		return strings.Contains(statusOf(ws.Client).Problem, text) && strings.Contains(ws.Log(), text)
	})
}

func TestUpgradeRebuildsTheActiveBuildOnceAndNeverTheDraft(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	active := buildsOf(ws.Client)[0].ID
	saveDraft(ws.Client, "1", source(t, 7)).OK()
	ws.DB.Run(`UPDATE purlin.artifacts SET contract = contract - 1`)

	bare := ws.Another(withoutGo)
	awaitProblem(t, bare, "no go command")
	Equal(t, true, strings.Contains(bare.TryCreate("item", Values{"name": "a"}).Fails(503, "functions.unavailable").Body, "no go command"))
	bare.Post("commands/process", nil).Fails(503, "functions.unavailable")
	bare.Post("admin/project/builds/"+active.String()+"/activate", nil).Fails(503, "functions.unavailable")
	bare.Create("room", Values{}) // It has no hooks.

	runs, gate := filepath.Join(t.TempDir(), "runs"), newMeeting(t)
	counted := goCommand(t, fmt.Sprintf(`printf x >> '%s'; touch '%[2]s'; while [ -e '%[2]s' ]; do sleep 0.02; done`, runs, gate.file))
	upgraded := []*Workspace{ws.Another(counted), ws.Another(counted), ws.Another(counted)}
	gate.await()
	awaitProblem(t, upgraded[2], "being compiled")
	gate.release()
	for _, h := range append(upgraded, bare) {
		awaitReady(t, h)
		Equal(t, functionwire.ProjectStatus{ActiveBuildID: &active, Platform: build.Platform, Contract: link.Contract, Ready: true}, statusOf(h.Client))
		Equal(t, 0, process(h.Client).Version)
		h.TryCreate("item", Values{"name": "a", "qty": -1}).Fails(422, "item.negative@qty")
	}
	compiled, _ := os.ReadFile(runs)
	Equal(t, []any{"x", 1, source(t, 7)}, []any{string(compiled), len(buildsOf(ws.Client)), draftOf(ws.Client).Files})
	Equal(t, 2, ws.DB.Int(`SELECT count(DISTINCT contract) FROM purlin.artifacts`)) // The older hosts keep theirs.
}

func TestFailedRebuildSaysWhyAndIsTriedAgain(t *testing.T) {
	t.Parallel()
	ws, outage := New(t), filepath.Join(t.TempDir(), "outage")
	deploy(ws.Client, answering("1", "")).OK()
	ws.DB.Run(`UPDATE purlin.artifacts SET platform = 'plan9/arm'`)
	Equal(t, nil, os.WriteFile(outage, nil, 0o600))
	other := ws.Another(goCommand(t, fmt.Sprintf(`[ -e '%s' ] && echo the proxy is down && exit 1`, outage)))
	awaitProblem(t, other, "the proxy is down")
	Equal(t, nil, os.Remove(outage))
	awaitReady(t, other)
	Equal(t, []any{"1", 2}, []any{answerOf(other.Client), ws.DB.Int(`SELECT count(DISTINCT platform) FROM purlin.artifacts`)})
}

func TestDeployMendsABuildThatCannotBeRebuilt(t *testing.T) {
	t.Parallel()
	for cause, change := range map[string][2]string{"undefined: sdk.Gone": {"sdk.Serve", "sdk.Gone"}, "declares other functions": {"answer", "other"}} {
		ws := New(t)
		deploy(ws.Client, answering("1", "")).OK()
		ws.DB.Run(`UPDATE purlin.builds SET files = replace(files::text, $1, $2)::json`, change[0], change[1])
		ws.DB.Run(`UPDATE purlin.artifacts SET contract = contract + 1`)
		other := ws.Another()
		awaitProblem(t, other, cause)
		deploy(other.Client, answering("1", "")).OK()
		Equal(t, []any{"1", true}, []any{answerOf(other.Client), statusOf(other.Client).Ready})
	}
}

func TestProgramOfAnotherContractIsRefusedWhateverItsRowSays(t *testing.T) {
	t.Parallel()
	const greeting = `func init() { fmt.Fprintln(os.NewFile(3, "host"), "{\"Contract\": 999}") }`
	deploy(New(t).Client, answering("1", greeting, "fmt", "os")).Fails(422, "project.build.failed").Says("contract 999")
}
