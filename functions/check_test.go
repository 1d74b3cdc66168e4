package functions_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

const (
	leaking  = "func leak() int { go func() {}(); return 1 }"
	counting = "var calls int\nfunc count() int { calls++; return calls }"
)

// check returns the verdict, and then a line for each diagnostic.
func check(c *Client, body any) []string {
	result := Data[functionwire.CheckResult](c.Post("admin/project/check", body))
	lines := []string{fmt.Sprint(result.Passed, len(result.Functions))}
	for _, d := range result.Diagnostics {
		lines = append(lines, fmt.Sprintf("%s %s %s:%d", d.Severity, d.Code, d.File, d.Line))
	}
	return lines
}

func TestCheckReportsAndChangesNothing(t *testing.T) {
	t.Parallel()
	ws := New(t)
	deploy(ws.Client, answering("0", "")).OK()
	Equal(t, []string{"false 0", "Error project.build.failed main.go:3", "Error project.build.failed main.go:4"},
		check(ws.Client, Values{"Files": answering("absent", `var _ int = ""`)}))
	Equal(t, []string{"true 1", "Warning source.state.mutable main.go:4"}, check(ws.Client, Values{"Files": answering("count()", counting)}))

	files := answering("leak() + count()", leaking+"\n"+counting)
	files["main.go"] = strings.Replace(files["main.go"], ", sdk.AnyAuthenticatedUser()", "", 1)
	saveDraft(ws.Client, "1", files).OK()
	Equal(t, []string{"false 0", "Error source.goroutine.unawaited main.go:4", "Error project.build.failed main.go:3", "Warning source.state.mutable main.go:5"},
		check(ws.Client, nil))

	ws.Another(withoutGo).Post("admin/project/check", nil).Fails(422, "project.build.noToolchain")
	Equal(t, []any{"0", 1, []string{"2 false", "1 true"}}, []any{answerOf(ws.Client), len(buildsOf(ws.Client)), revisionsOf(ws.Client)})
}

func TestSourceErrorsRefuseAndWarningsDoNot(t *testing.T) {
	t.Parallel()
	ws := New(t)
	deploy(ws.Client, answering("leak()", leaking)).Fails(422, "source.goroutine.unawaited").Says("main.go:4: ")
	ws.Apply(answering("leak()", leaking)).Fails(422, "source.goroutine.unawaited")
	ws.Post("commands/answer", nil).Fails(404, "functions.notFound")
	Equal(t, "source.goroutine.unawaited", buildsOf(ws.Client)[0].Diagnostics[0].Code)
	deploy(ws.Client, answering("leak()", leaking+" //purlin:allow source.goroutine.unawaited It does nothing.")).OK()

	applied := ws.Apply(answering("count()", counting))
	Equal(t, true, strings.HasPrefix(Data[workspacewire.Plan](applied).Notes[0], "warning: main.go:4: "))
	for _, answer := range []*Answer{applied, deploy(ws.Client, answering("count()", counting)), deploy(ws.Client, answering("count() + 1", counting))} {
		Equal(t, 1, len(answer.OK().Warnings))
		Equal(t, []any{"source.state.mutable", Values{"File": "main.go", "Line": 4.0}}, []any{answer.Warnings[0].Code, answer.Warnings[0].Metadata})
	}
	Equal(t, []any{"2", functionwire.Warning}, []any{answerOf(ws.Client), buildsOf(ws.Client)[0].Diagnostics[0].Severity})
}

func TestNewRuleStopsNoOldBuild(t *testing.T) {
	t.Parallel()
	const allow = "//purlin:allow source.goroutine.unawaited It does nothing."
	ws := New(t)
	old := Data[functionwire.Build](deploy(ws.Client, answering("leak()", leaking+allow)))
	ws.DB.Run(`UPDATE purlin.builds SET files = replace(files::text, $1, '')::json`, allow) // As if it were older than the rule.
	ws.DB.Run(`DELETE FROM purlin.artifacts`)
	upgraded := ws.Another()
	awaitReady(t, upgraded)
	Equal(t, "1", answerOf(upgraded.Client))

	deploy(ws.Client, answering("2", "")).OK()
	ws.DB.Run(`DELETE FROM purlin.artifacts WHERE build_id = $1`, old.ID)
	ws.Post("admin/project/builds/"+old.ID.String()+"/activate", nil).OK()
	Equal(t, "1", answerOf(ws.Client))
	deploy(ws.Client, answering("leak()", leaking)).Fails(422, "source.goroutine.unawaited")
}
