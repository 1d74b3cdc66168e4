package backgroundtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func TestEnqueuing(t *testing.T) {
	t.Parallel()
	ws, a := newApp(t)
	run := a.cases()

	run("bad input is refused, and leaves no job", func(t *testing.T, a app) {
		a.tryEnqueue("absent").Fails(404, "functions.notFound")
		a.tryEnqueue("do").Fails(404, "functions.notFound")
		a.tryEnqueue("inner").Fails(403, "security.forbidden").Says("only the workspace's own code")
		a.Post("functions/script/enqueue", Values{"Steps": 1}).Fails(422, "functions.arguments.invalid@Steps")
		for _, delay := range []string{"-1", "31622401", "NaN", "1e300"} {
			Equal(t, 400, a.tryEnqueue("script?DelaySeconds="+delay).Status)
		}
		a.tryEnqueue("script", strings.Repeat("x", 1<<20)).Fails(413, "request.tooLarge")
		a.Get("jobs/nonsense").Fails(404, "jobs.notFound")
		Equal(t, 0, len(a.jobs("")))
	})

	run("a retry of the request makes one job", func(t *testing.T, a app) {
		keyed := a.as(a.Key("k"))
		job := keyed.enqueue("script", "note keyed")
		Equal(t, job, keyed.enqueue("script", "note keyed"))
		a.ends(job, jobwire.Succeeded, 1, "")
		Equal(t, []string{"keyed"}, a.notes("keyed"))
		a.tryEnqueue("script?JobId="+strings.TrimPrefix(job, "jobs/")).Fails(409, "jobs.duplicate")
		a.Get(job+"?WaitSeconds=61").Fails(400, "jobs.timing.invalid@WaitSeconds")
	})

	run("a delay holds it back", func(t *testing.T, a app) {
		far, near := a.enqueue("script?DelaySeconds=31622400"), a.enqueue("script?DelaySeconds=0.3")
		job := a.ends(near, jobwire.Succeeded, 1, "")
		Equal(t, []any{300 * time.Millisecond, false}, []any{job.RunAt.Sub(job.CreatedAt), a.runsOf(near)[0].StartedAt.Before(job.RunAt)})
		Equal(t, jobwire.Queued, a.Job(far).State)
	})

	run("from a function, once however often that is tried", func(t *testing.T, a app) {
		outer := a.ends(a.enqueue("script", "enqueue inner note nested", "@1 fail"), jobwire.Succeeded, 2, "")
		a.awaitNotes("nested", 1)
		inner := a.jobs("Name=inner")
		want := wire.Origin{ActorID: "system", OnBehalfOfID: outer.Origin.ActorID, Source: wire.SourceJob, Function: "script", CorrelationID: outer.Origin.CorrelationID}
		Equal(t, []any{1, want}, []any{len(inner), inner[0].Origin})
	})

	run("with a unit of work, or not at all", func(t *testing.T, a app) {
		before := len(a.jobs("Name=inner"))
		a.Post("commands/do", script("ship spam")).Fails(422, "item.spam@Steps[0].Values.title")
		a.ends(a.enqueue("script", "ship crate", "announce crate alone", "@1 fail"), jobwire.Succeeded, 2, "")
		a.awaitNotes("of crate", 4)
		a.settle()
		Equal(t, []string{"event of crate", "event of crate alone", "job of crate", "job of crate alone"}, slices.Sorted(slices.Values(a.notes("of crate"))))
		Equal(t, []int{before + 2, 0}, []int{len(a.jobs("Name=inner")), len(a.notes("spam"))})
	})

	run("a job that is refused takes the records with it", func(t *testing.T, a app) {
		before, taken := a.Count("loop"), strings.TrimPrefix(a.enqueue("script"), "jobs/")
		with := func(path string, body any) *Answer {
			step := CreateStep("loop", Values{"turns": 0})
			step["StepId"] = "loop"
			return a.Post("composite-mutations", Values{"Steps": []Values{step}, "With": []Values{{"Path": path, "Body": body}}})
		}
		with("functions/inner/enqueue", script()).Fails(403, "security.forbidden@With[0]")
		with("functions/script/enqueue", Values{"Steps": 1}).Fails(422, "functions.arguments.invalid@With[0].Steps")
		with("functions/script/enqueue?JobId="+taken, script()).Fails(409, "jobs.duplicate")
		with("commands/do", script()).Fails(400, "request.with.invalid@With[0].Path")
		Equal(t, before, a.Count("loop"))
	})

	run("users reach their own jobs, for as long as they could enqueue them", func(t *testing.T, a app) {
		ann, bob, cora := a.as(a.User("ann", "clerk")), a.as(a.User("bob")), a.as(a.User("cora", "configurator"))
		bob.tryEnqueue("guarded").Fails(403, "security.forbidden").Says("app.guarded")
		job := ann.enqueue("guarded?DelaySeconds=3600", "note private")
		Equal(t, []string{`{"Steps":["note private"]}`, ""}, []string{string(ann.Job(job).Arguments), string(cora.Job(job).Arguments)})
		bob.Get(job).Fails(404, "jobs.notFound")
		bob.Post(job+"/cancel", nil).Fails(404, "jobs.notFound")
		bob.Post(job+"/again", nil).Fails(404, "jobs.notFound")
		bob.Get("admin/jobs").Fails(403, "security.forbidden")
		ann.Post(job+"/cancel", nil).OK()
		a.Do(http.MethodDelete, "admin/roles/clerk/permissions/app.guarded", nil).OK()
		ann.Post(job+"/again", nil).Fails(404, "jobs.notFound")
	})

	run("the list is newest first, whatever ids were chosen", func(t *testing.T, a app) {
		var want, got []string
		for range 5 {
			want = slices.Insert(want, 0, a.enqueue("once?JobId="+uuid.NewString()))
		}
		for cursor := new(""); cursor != nil; {
			page := Data[wire.Page[jobwire.Job]](a.Get("admin/jobs?Name=once&Limit=2&Cursor=" + *cursor))
			for _, job := range page.Items {
				got = append(got, "jobs/"+job.ID.String())
			}
			cursor = page.NextCursor
		}
		Equal(t, want, got)
	})

	run("from outside, with the SDK", func(t *testing.T, _ app) {
		client, err := sdk.Login(t.Context(), ws.URL, "owner", Password)
		Equal(t, nil, err)
		ctx := sdk.WithClient(t.Context(), client)
		id, err := sdk.Enqueue(ctx, "script", script("note outside"), time.Hour)
		Equal(t, []error{nil, nil}, []error{err, sdk.Jobs.Cancel(ctx, id)})
		id, err = sdk.Jobs.Again(ctx, id)
		Equal(t, nil, err)
		job, err := sdk.Jobs.Wait(ctx, id)
		Equal(t, []any{nil, jobwire.Succeeded}, []any{err, job.State})
		runs, err := sdk.Runs(ctx, jobwire.RunsRequest{JobID: id})
		Equal(t, []any{nil, 1}, []any{err, len(runs.Items)})
		cancelled, err := sdk.Jobs.List(ctx, jobwire.JobsRequest{Name: "script", State: jobwire.Cancelled})
		Equal(t, []any{nil, 1}, []any{err, len(cancelled.Items)})
	})
}

func TestAttempts(t *testing.T) {
	t.Parallel()
	ws, a := newApp(t)
	run := a.cases()

	run("each write commits once", func(t *testing.T, a app) {
		counter := a.Create("item", Values{"title": "counter", "count": 0})
		add := "add " + counter.ID.String()
		a.ends(a.enqueue("script", "note twin", "note twin", add, "named stamp", "note clock NOW", "call note called|"+add, "@1 fail", add, "@2 panic"), jobwire.Succeeded, 3, "")
		Equal(t, []int{2, 1, 1, 1}, []int{len(a.notes("twin")), len(a.notes("stamp")), len(a.notes("clock")), len(a.notes("called"))})
		Equal(t, "3", a.Read(counter).Text("count"))
	})

	run("the last failure is an event", func(t *testing.T, a app) {
		path := a.enqueue("script", "@1 exit", "@2 panic", "fail for good")
		job := a.ends(path, jobwire.Failed, 3, "functions.failed")
		Equal(t, []string{"functions.crashed", "functions.panicked", "functions.failed"}, a.codesOf(path))
		var failure jobwire.Failure
		Equal(t, []any{1, nil}, []any{len(a.failures()), json.Unmarshal(a.failures()[0].Data, &failure)})
		Equal(t, jobwire.Failure{JobID: job.ID, Kind: jobwire.Function, Name: "script", Attempts: 3, Code: "functions.failed"}, failure)
		Equal(t, 0, len(a.as(a.User("dan")).failures()))
	})

	run("a refusal is final", func(_ *testing.T, a app) {
		a.ends(a.enqueue("script", "reject No."), jobwire.Failed, 1, "app.refused")
		a.ends(a.enqueue("script", "item spam"), jobwire.Failed, 1, "item.spam")
		a.ends(a.enqueue("script", "item"), jobwire.Failed, 1, "field.required")
		a.ends(a.enqueue("script", "call fail"), jobwire.Failed, 3, "functions.failed")
	})

	run("the pause doubles", func(t *testing.T, a app) {
		path := a.enqueue("slowly", "fail")
		for attempt, least := range []time.Duration{time.Minute, 2 * time.Minute} {
			pgtest.Eventually(t, "a failure", func() bool { job := a.Job(path); return job.Attempt > attempt && job.State == jobwire.Queued })
			pause := a.Job(path).RunAt.Sub(a.runsOf(path)[attempt].StartedAt)
			Equal(t, true, least <= pause && pause < 2*least)
			hurry(ws)
		}
		a.ends(path, jobwire.Failed, 3, "functions.failed")
	})

	run("progress can be watched", func(t *testing.T, a app) {
		first, second := NewMeeting(t), NewMeeting(t)
		path := a.enqueue("script", "meet "+first.File, "progress half way", "meet "+second.File)
		first.Await("")
		job := a.Job(path)
		Equal(t, []any{jobwire.Running, (*jobwire.Progress)(nil)}, []any{job.State, job.Progress})
		watching := Later(func() *Answer { return a.Get(path + "?WaitSeconds=60&Seen=" + job.RowVersion) })
		first.Leave()
		Equal(t, &jobwire.Progress{Done: 1, Total: 2, Message: "half way"}, Data[jobwire.Job](watching()).Progress)
		a.Post(path+"/again", nil).Fails(409, "jobs.notFinished")
		second.Leave()
		a.ends(path, jobwire.Succeeded, 1, "")
		a.Post(path+"/cancel", nil).Fails(409, "jobs.finished")
	})

	for i, attempts := range []string{"first", "second"} {
		run("a job that is cancelled in its "+attempts+" attempt writes no more", func(t *testing.T, a app) {
			m := NewMeeting(t)
			path := a.enqueue("script", "note early "+attempts, fmt.Sprint("@", i, " fail"), "press "+m.File+" late")
			m.Await("")
			a.Post(path+"/cancel", nil).OK()
			m.Leave()
			pgtest.Eventually(t, "its run", func() bool { return slices.Contains(a.codesOf(path), "jobs.superseded") })
			m.Await(".refused")
			Equal(t, []any{jobwire.Cancelled, 1, 0}, []any{a.Job(path).State, len(a.notes("early " + attempts)), len(a.notes("late"))})
		})
	}

	run("its context ends, also within a call to the host", func(t *testing.T, a app) {
		m := NewMeeting(t)
		meeting := a.enqueue("script", "meet "+m.File)
		waiting := a.enqueue("script", "mark "+m.File+".waits", "await "+strings.TrimPrefix(meeting, "jobs/"))
		m.Await("")
		m.Await(".waits")
		a.Post(waiting+"/cancel", nil).OK()
		pgtest.Eventually(t, "its run", func() bool { return len(a.runsOf(waiting)) == 1 })
		a.Post(meeting+"/cancel", nil).OK()
		m.Await(".stopped")
	})

	run("again is a new job, with writes of its own", func(t *testing.T, a app) {
		first := a.enqueue("script", "note repeated", "reject No.")
		a.ends(first, jobwire.Failed, 1, "app.refused")
		a.ends(Enqueued(a.Post(first+"/again", nil)), jobwire.Failed, 1, "app.refused")
		Equal(t, 2, len(a.notes("repeated")))
	})

	run("steps outlive the journal's retention while the job is tried", func(t *testing.T, a app) {
		paused := a.enqueue("slowly", "note lasting 1", "call note lasting 2|@0 fail")
		done := a.enqueue("script", "note fleeting")
		a.ends(done, jobwire.Succeeded, 1, "")
		pgtest.Eventually(t, "a failure", func() bool { return a.Job(paused).FailureCode != "" })
		ws.DB.Run(`UPDATE purlin.journal SET created_at = created_at - interval '8 days'`)
		ws.DB.Run(`UPDATE purlin.jobs SET created_at = created_at - interval '8 days', finished_at = finished_at - interval '8 days'`)
		Equal(t, nil, ws.Host.Sweep(t.Context()))
		a.Get(done).Fails(404, "jobs.notFound")
		Equal(t, 3, ws.DB.Int(`SELECT count(*) FROM purlin.journal`)) // Two writes, and the command's claim.
		hurry(ws)
		pgtest.Eventually(t, "another failure", func() bool { return len(a.runsOf(paused)) == 2 })
		Equal(t, []string{"lasting 1", "lasting 2"}, a.notes("lasting"))
	})
}

// hurry makes every job due.
func hurry(ws *Workspace) {
	ws.DB.Run(`UPDATE purlin.river_job SET scheduled_at = now() WHERE state = 'available'`)
}
