package backgroundtest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/purlin/purlin/functions"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func (a app) lastRun(query string) jobwire.Run {
	a.t.Helper()
	all := a.Runs(query)
	return all[len(all)-1]
}

func TestRuns(t *testing.T) {
	t.Parallel()
	ws, a := newApp(t)
	ann, cora, run := a.as(a.User("ann")), a.as(a.User("cora", "configurator")), a.cases()

	run("say who ran what, for whom and in which build", func(t *testing.T, a app) {
		ann.Post("commands/do", script("log hello", "enqueue inner note traced")).OK()
		command := a.lastRun("Name=do")
		correlation := command.Origin.CorrelationID
		a.Ended("jobs/" + a.jobs("Name=inner")[0].ID.String())
		both := a.Runs("CorrelationId=" + correlation.String())
		Equal(t, []wire.Origin{
			{ActorID: "ann", Source: wire.SourceUser, CorrelationID: correlation},
			{ActorID: "system", OnBehalfOfID: "ann", Source: wire.SourceJob, CorrelationID: correlation},
		}, []wire.Origin{both[0].Origin, both[1].Origin})
		active := *Data[functionwire.ProjectStatus](a.Get("admin/project")).ActiveBuildID
		for _, r := range both {
			Equal(t, []any{active, true, ""}, []any{r.BuildID, r.Milliseconds > 0, r.FailureCode})
		}
		Equal(t, []string{"Command", "Job", "WARN", "msg=hello"}, []string{both[0].Kind, both[1].Kind, command.Log[0].Level, command.Log[0].Text})
		Equal(t, command, Data[jobwire.Run](a.Get("admin/runs/"+command.ID.String())))
		ann.Get("admin/runs").Fails(403, "security.forbidden")
		a.Get("admin/runs/nonsense").Fails(404, "runs.notFound")

		traced := ann.Create("item", Values{"title": "traced"})
		a.settle()
		trigger := a.Runs("Kind=Trigger&CorrelationId=" + a.History(traced)[0].CorrelationID.String())[0].Origin
		Equal(t, []any{"system", "ann", wire.SourceTrigger}, []any{trigger.ActorID, trigger.OnBehalfOfID, trigger.Source})
	})

	run("a keyed call leaves one for each time that it ran", func(t *testing.T, a app) {
		before := len(a.Runs("Name=do"))
		for range 2 {
			a.Key("good").Post("commands/do", script()).OK()
			a.Key("bad").Post("commands/do", script("fail why")).Fails(422, "functions.failed")
		}
		Equal(t, []any{before + 3, 2, "why"}, []any{len(a.Runs("Name=do")), len(a.Runs("Failed=true")), a.lastRun("Failed=true").Detail})
	})

	run("a long log keeps its start and its end", func(t *testing.T, a app) {
		a.Post("commands/do", script("chatter 1000", "log "+strings.Repeat("é", 5000))).OK()
		log := a.lastRun("Name=do").Log
		Equal(t, []any{functions.MaxLogLines, "msg=0", "Lines are left out here.", "msg=999", functions.MaxLineLength},
			[]any{len(log), log[0].Text, log[100].Text, log[198].Text, len([]rune(log[199].Text))})
	})

	run("NUL and invalid UTF-8 stop nothing", func(t *testing.T, a app) {
		failed, refused := a.enqueue("once", "log aNULb", "progress aNULb", "fail aNULb"), a.enqueue("once", "reject aNULb")
		const kept = "a\x00\ufffdb"
		Equal(t, kept, a.ends(failed, jobwire.Failed, 1, "functions.failed").Progress.Message)
		a.ends(refused, jobwire.Failed, 1, "app.refused")
		Equal(t, []string{`msg="a\x00\xffb"`, kept, kept}, []string{a.runsOf(failed)[0].Log[0].Text, a.runsOf(failed)[0].Detail, a.runsOf(refused)[0].Errors[0].Message})
		for _, path := range []string{"admin/runs?Name=%00", "admin/jobs?Name=%00", "admin/jobs?State=Asleep", "admin/jobs?Cursor=x"} {
			Equal(t, 400, a.Get(path).Status)
		}
	})

	run("secrets are masked", func(t *testing.T, a app) {
		a.Do(http.MethodPut, "admin/secrets/token", Values{"Value": "s3cr3t \"quoted\" t0ken"}).OK()
		for _, how := range []string{"fail", "reject", "panic"} {
			job := a.enqueue("once", "leak "+how)
			Equal(t, "with [secret]", a.Ended(job).Progress.Message)
			Equal(t, `msg="read [secret]" token="[secret]"`, a.runsOf(job)[0].Log[0].Text)
			Equal(t, true, strings.Contains(fmt.Sprint(a.runsOf(job)[0].Notes), "by [secret]"))
		}
		stored := ws.DB.Int(`SELECT (SELECT count(*) FROM purlin.runs r WHERE r::text ~ 's3cr3t|t0ken') + (SELECT count(*) FROM purlin.jobs j WHERE j::text ~ 's3cr3t|t0ken')`)
		Equal(t, []any{0, false}, []any{stored, strings.Contains(ws.Log(), "s3cr3t")})
	})

	run("a refused save keeps 50 errors in order, for those who may see their fields", func(t *testing.T, a app) {
		job := a.enqueue("script", "overfill 60")
		a.ends(job, jobwire.Failed, 1, "field.outOfRange")
		whole, shown := a.runsOf(job)[0].Errors, cora.runsOf(job)[0].Errors
		answer := a.Post("commands/do", script("overfill 60"))
		Equal(t, []int{functions.MaxRunErrors, 62}, []int{len(whole), len(answer.Errors)})
		for i, e := range whole {
			Equal(t, []string{answer.Errors[i].Code, answer.Errors[i].Field, answer.Errors[i].Message}, []string{e.Code, e.Field, e.Message})
			if e.Field == "pay" {
				e = jobwire.RunError{Code: e.Code}
			}
			Equal(t, e, shown[i])
		}

		job = a.enqueue("script", "misrank") // Cora may not view notes at all.
		code := a.Ended(job).FailureCode
		Equal(t, []any{"rank", []jobwire.RunError{{Code: code}}}, []any{a.runsOf(job)[0].Errors[0].Field, cora.runsOf(job)[0].Errors})
		a.Ended(a.enqueue("script", "call overfill 0"))
		Equal(t, false, strings.Contains(strings.ToLower(cora.Get("admin/runs").Body), "pay"))
	})

	run("are kept for so long, and so many, and successes push out no failures", func(t *testing.T, a app) {
		failures := len(a.Runs("Failed=true"))
		const insert = `
			INSERT INTO purlin.runs SELECT (lpad(to_hex((extract(epoch FROM now() + $1::interval) * 1000)::bigint), 12, '0') || lpad(to_hex(n), 20, '0'))::uuid,
			       now(), 0, 0, '00000000-0000-0000-0000-000000000000', NULL, NULL, '', '', '', '', '', $2 FROM generate_series(1, $3) n`
		ws.DB.Run(insert, "-31 days", "functions.failed", 1)
		ws.DB.Run(insert, "-29 days", "functions.failed", 1)
		ws.DB.Run(insert, "1 minute", "", 100)
		Equal(t, nil, runs.Sweep(t.Context(), ws.DB, time.Now(), failures+1))
		Equal(t, []int{failures + 1, 2 * (failures + 1)}, []int{len(a.Runs("Failed=true")), len(a.Runs(""))})
		Equal(t, nil, runs.Sweep(t.Context(), ws.DB, time.Now().AddDate(0, 0, 2), runs.MaxKept))
		Equal(t, failures, len(a.Runs("Failed=true")))
	})
}
