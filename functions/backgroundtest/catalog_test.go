package backgroundtest

import (
	"go/parser"
	"go/token"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

func (a app) entry(id string) functionwire.CatalogEntry {
	all := Data[wire.Page[functionwire.CatalogEntry]](a.Get("admin/project/functions")).Items
	return all[slices.IndexFunc(all, func(e functionwire.CatalogEntry) bool { return e.ID == id })]
}

func TestSingleFunctions(t *testing.T) {
	t.Parallel()
	ws, a := newApp(t)
	other, run := a.as(ws.Another().Client), a.cases()

	run("one that is disabled by default runs once it is enabled", func(t *testing.T, a app) {
		a.tryEnqueue("dormant").Fails(409, "functions.disabled")
		a.enable("dormant", true)
		a.ends(other.enqueue("dormant"), jobwire.Succeeded, 1, "")
		a.Do(http.MethodDelete, "admin/functions/dormant", nil).OK()
		Equal(t, false, other.entry("dormant").Enabled)
		a.Do(http.MethodPut, "admin/functions/absent", Values{"Enabled": true}).Fails(404, "functions.notFound@Id")
		a.User("ann").Do(http.MethodPut, "admin/functions/dormant", Values{"Enabled": true}).Fails(403, "security.forbidden")
	})

	run("disabling binds every host at once", func(_ *testing.T, a app) {
		queued := a.enqueue("once?DelaySeconds=3600")
		for _, id := range []string{"do", "item.noSpam", "once"} {
			a.enable(id, false)
		}
		other.Post("commands/do", script()).Fails(409, "functions.disabled")
		other.Create("item", Values{"title": "spam"})
		hurry(ws)
		a.ends(queued, jobwire.Failed, 1, "functions.disabled")
		a.Post(queued+"/again", nil).Fails(409, "functions.disabled")
		a.enable("once", true)
		a.ends(Enqueued(a.Post(queued+"/again", nil)), jobwire.Succeeded, 1, "")
	})

	run("a setting follows the id to a new key, and is a part of the workspace's files", func(t *testing.T, a app) {
		a.enable("durable", false)
		a.Apply(secondEdition(t)).OK()
		a.tryEnqueue("renamed").Fails(409, "functions.disabled")
		e := a.entry("durable")
		Equal(t, []any{"renamed", "A name", "What it is for.", false}, []any{e.Key, e.Name, e.Description, e.Enabled})

		files := Data[workspacewire.Files](a.Get("admin/workspace/export")).Files
		copied := a.as(New(t).Client)
		copied.Apply(files).OK()
		Equal(t, []bool{false, true}, []bool{copied.entry("durable").Enabled, copied.entry("script").Enabled})
		delete(files, "functions.yaml")
		copied.Apply(files).OK()
		Equal(t, true, copied.entry("durable").Enabled)
	})

	run("the developer surface names all that code can use", func(t *testing.T, a app) {
		a.Do(http.MethodPut, "admin/secrets/mail.token", Values{"Value": "not for the surface"}).OK()
		a.Do(http.MethodPut, "admin/variables/region", Values{"Value": "north"}).OK()
		s := Data[functionwire.Surface](a.Get("admin/project/developer-surface"))
		Equal(t, [][]string{{"mail.token"}, {"region"}, {"app.guarded"}}, [][]string{s.Secrets, s.Variables, s.Permissions})
		Equal(t, []bool{true, true}, []bool{slices.Contains(s.Roles, "clerk"), strings.Contains(s.GoMod, "module workspace")})
		job := s.Kinds[slices.IndexFunc(s.Kinds, func(k functionwire.KindTerms) bool { return k.Kind == functionwire.Job })]
		Equal(t, []any{int64(86_400_000), true}, []any{job.MaxTimeout, slices.Contains(job.Options, "sdk.Concurrency")})
		Equal(t, true, slices.ContainsFunc(s.Operations, func(o functionwire.Operation) bool { return o.Path == "jobs/{id}/cancel" }))
		for path, outline := range s.Packages {
			_, err := parser.ParseFile(token.NewFileSet(), path, outline, 0)
			Equal(t, nil, err)
		}
		outline := s.Packages["github.com/purlin/purlin/sdk"]
		for want, is := range map[string]bool{
			"// Job declares background work.": true, "func (jobs) Wait(": true, "func (e *Entity[T]) Create(": true, "Old is nil on create": true,
			"func scopeOf": false, "return ask": false, "asSystem": false,
		} {
			Equal(t, []any{want, is}, []any{want, strings.Contains(outline, want)})
		}
	})
}

func TestDeclarationsAreChecked(t *testing.T) {
	t.Parallel()
	mistakes := [][2]string{
		{`sdk.Job("a", job, sdk.Timeout(999e6))`, "a second or more"},
		{`sdk.Job("b", job, sdk.Timeout(86401e9))`, "to 24h"},
		{`sdk.Job("c", job, sdk.Retries(101, 1e9))`, "1 to 100 attempts"},
		{`sdk.Job("d", job, sdk.Retries(3, 30))`, "first pause"},
		{`sdk.Job("e", job, sdk.Concurrency(0))`, "its concurrency"},
		{`sdk.Job("f", job, sdk.AlsoFunctionWrites())`, "takes no sdk.AlsoFunctionWrites"},
		{`sdk.Job("g", job, sdk.ID("fine"))`, "another function has this id"},
		{`sdk.OnEvent("h", sdk.EventType[int]{Name: "Bad"}, func(context.Context, sdk.Event[int]) error { return nil })`, "is dotted"},
	}
	source := `package main
import ("context"; "github.com/purlin/purlin/sdk")
func job(context.Context, struct{}) error { return nil }
func main() { sdk.Serve(sdk.Job("fine", job, sdk.Timeout(86400e9), sdk.Retries(100, 3600e9)),
`
	for _, mistake := range mistakes {
		source += mistake[0] + ",\n"
	}
	problems := New(t).Post("admin/project/deploy", Values{"Files": Values{"main.go": source + ")}"}}).Errors
	Equal(t, len(mistakes), len(problems))
	for i, problem := range problems {
		if !strings.Contains(problem.Message, mistakes[i][1]) {
			t.Errorf("%s: got %s", mistakes[i][0], problem.Message)
		}
	}
}
