package backgroundtest

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func TestConcurrencyHoldsAcrossHosts(t *testing.T) {
	t.Parallel()
	ws, a := newApp(t)
	hosts, trace := []app{a, a.as(ws.Another().Client)}, NewMeeting(t)

	first, second := NewMeeting(t), NewMeeting(t)
	blockers := []string{hosts[0].enqueue("pair", "meet "+first.File), hosts[1].enqueue("pair", "meet "+second.File)}
	first.Await("")
	second.Await("")
	const jobs = 40
	queued := Together(jobs, func(i int) *Answer {
		return hosts[i%2].tryEnqueue("pair", "mark "+trace.File+" +", "sleep 3", "mark "+trace.File+" -", "@1 fail")
	})
	a.ends(a.enqueue("script"), jobwire.Succeeded, 1, "") // The full lane holds up no other job.
	Equal(t, jobs, len(a.jobs("Name=pair&State=Queued")))
	a.Post(Enqueued(queued[0])+"/cancel", nil).OK()
	first.Leave()
	second.Leave()
	for _, job := range blockers {
		a.ends(job, jobwire.Succeeded, 1, "")
	}
	for _, answer := range queued[1:] {
		a.ends(Enqueued(answer), jobwire.Succeeded, 2, "")
	}
	running, most, marks := 0, 0, trace.Await("")
	for _, mark := range marks {
		running += map[rune]int{'+': 1, '-': -1}[mark]
		most = max(most, running)
	}
	Equal(t, []any{4 * (jobs - 1), true}, []any{len(marks), most <= 2})
}

func TestDeployDuringJobs(t *testing.T) {
	t.Parallel()
	ws, a := newApp(t)
	running, retried, timed := NewMeeting(t), NewMeeting(t), NewMeeting(t)
	old := a.enqueue("once", "meet "+running.File, "note ran in EDITION")
	both := a.enqueue("script", "note shared", "@1 meet "+retried.File, "@1 fail", "note ended in EDITION")
	brief, renamed := a.enqueue("brief?DelaySeconds=3600", "@1 meet "+timed.File, "fail"), a.enqueue("named?DelaySeconds=3600", "note by id in EDITION")
	running.Await("")
	retried.Await("")

	ws.Apply(secondEdition(t)).OK()
	hurry(ws)
	running.Leave()
	retried.Leave()
	a.ends(old, jobwire.Succeeded, 1, "")
	a.ends(both, jobwire.Succeeded, 2, "")
	a.ends(renamed, jobwire.Succeeded, 1, "")
	Equal(t, [][]string{{"ran in first"}, {"shared"}, {"ended in second"}, {"by id in second"}}, [][]string{a.notes("ran"), a.notes("shared"), a.notes("ended"), a.notes("by id")})
	Equal(t, false, a.runsOf(both)[0].BuildID == a.runsOf(both)[1].BuildID)

	Equal(t, 1.0, a.ends(brief, jobwire.Failed, 2, "functions.failed").TimeoutSeconds) // As it was at enqueue.
	Equal(t, "The function brief did not finish within 1000 ms.", a.runsOf(brief)[0].Errors[0].Message)
	Equal(t, 3600.0, a.Job(a.enqueue("brief")).TimeoutSeconds)
	a.tryEnqueue("named").Fails(404, "functions.notFound")
	Equal(t, "durable", a.Job(a.enqueue("renamed")).Name)
}

func TestStoppingHostHandsItsJobsBack(t *testing.T) {
	t.Parallel()
	ws, a := newApp(t)
	long, short := NewMeeting(t), NewMeeting(t)
	handed, finished := a.enqueue("once", "note before", "meet "+long.File, "note after"), a.enqueue("once", "meet "+short.File, "note in time")
	long.Await("")
	short.Await("")
	other := a.as(ws.Another().Client)

	stopped := make(chan error)
	go func() { stopped <- ws.Host.Stop() }()
	pgtest.Eventually(t, "the host to stop listening", func() bool { return a.Get("auth/me").Status == 0 })
	short.Leave()
	Equal(t, nil, <-stopped)
	other.ends(finished, jobwire.Succeeded, 1, "")
	pgtest.Eventually(t, "the other host to go on", func() bool { _ = os.Remove(long.File); return other.Job(handed).State.IsFinal() })
	other.ends(handed, jobwire.Succeeded, 1, "")
	Equal(t, []string{"jobs.interrupted", ""}, other.codesOf(handed))
	Equal(t, []string{"before", "in time", "after"}, other.notes(""))
}

func TestHostWithNoProgramLeavesJobsAlone(t *testing.T) {
	t.Parallel()
	ws, a := newApp(t)
	Equal(t, nil, ws.Host.Stop())
	ws.DB.Run(`UPDATE purlin.artifacts SET contract = contract - 1`)
	bare := a.as(ws.Another(func(o *host.Options) { o.Functions.GoCommand = "no-such-go" }).Client)
	job := bare.enqueue("once", "note done")
	bare.Create("loop", Values{"turns": 0})
	pgtest.Eventually(t, "both tickets to be put back", func() bool {
		return ws.DB.Int(`SELECT count(*) FROM purlin.river_job WHERE metadata ? 'snoozes'`) == 2
	})
	Equal(t, []any{jobwire.Queued, 0, 0}, []any{bare.Job(job).State, bare.Job(job).Attempt, len(bare.Runs(""))})

	ws.DB.Run(`UPDATE purlin.artifacts SET contract = contract + 1`)
	bare.ends(job, jobwire.Succeeded, 1, "")
}

func TestJobsSurviveTheDatabase(t *testing.T) {
	t.Parallel()
	ws, a := newApp(t, func(o *host.Options) { o.Jobs.Lease = 2 * time.Second })
	ending, writing := NewMeeting(t), NewMeeting(t)
	ends := a.enqueue("once", "note first", "meet "+ending.File, "mark "+ending.File+".ended")
	writes := a.enqueue("once", "note second", "meet "+writing.File, "note third")
	ending.Await("")
	writing.Await("")

	reopen := ws.DB.Shut()
	ending.Leave()
	writing.Leave()
	ending.Await(".ended")
	pgtest.Eventually(t, "the write to fail", func() bool { return strings.Contains(ws.Log(), "cannot serve") })
	reopen()
	pgtest.Eventually(t, "the second job to go on", func() bool { _ = os.Remove(writing.File); return a.Job(writes).State.IsFinal() })
	a.ends(ends, jobwire.Succeeded, 1, "")
	a.ends(writes, jobwire.Succeeded, 1, "")
	Equal(t, []any{[]string{""}, 3}, []any{a.codesOf(ends), a.Count("note")})

	// River gave this host a ticket, but the connection broke before the answer came.
	lost := a.enqueue("once?DelaySeconds=3600")
	ws.DB.Run(`UPDATE purlin.jobs SET run_at = now()`)
	ws.DB.Run(`UPDATE purlin.river_job SET state = 'running', attempted_at = now(), attempted_by = ARRAY(SELECT id FROM purlin.hosts) WHERE state = 'available'`)
	a.ends(lost, jobwire.Succeeded, 1, "")
}

func TestStartOrEndWithUnknownOutcomeCostsNoAttempt(t *testing.T) {
	t.Parallel()
	cut := NewCutter()
	ws, a := newApp(t, cut.Between(t))
	ranOnce := func(job string, m Meeting) {
		t.Helper()
		a.ends(job, jobwire.Succeeded, 1, "")
		Equal(t, []any{[]string{""}, "+"}, []any{a.codesOf(job), m.Await(".ran")})
	}

	m := NewMeeting(t)
	job := a.enqueue("once?DelaySeconds=3600", "mark "+m.File+".ran +", "meet "+m.File, "log cut-this-end")
	id := a.Job(job).ID
	cut.Arm(string(id[:])) // Both commits happen, and the host hears of neither.
	hurry(ws)
	cut.Deliver()
	pgtest.Eventually(t, "the start", func() bool { _, err := os.Stat(m.File); return err == nil || a.Job(job).State.IsFinal() })
	Equal(t, jobwire.Running, a.Job(job).State)
	cut.Arm("cut-this-end")
	m.Leave()
	cut.Deliver()
	ranOnce(job, m)

	ws.DB.Run(`
		CREATE SEQUENCE public.commits;
		CREATE FUNCTION die() RETURNS trigger LANGUAGE plpgsql AS $$
			BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(1) WHERE nextval('public.commits') = 1; RETURN NULL; END $$;
		CREATE CONSTRAINT TRIGGER die AFTER UPDATE ON purlin.jobs INITIALLY DEFERRED FOR EACH ROW WHEN (new.state = 'Succeeded') EXECUTE FUNCTION die()`)
	m = NewMeeting(t) // This one's end is rolled back.
	ranOnce(a.enqueue("once", "mark "+m.File+".ran +"), m)
	Equal(t, 2, ws.DB.Int(`SELECT last_value FROM public.commits`))
}

func TestActiveBuildThatBreaksANewerRule(t *testing.T) {
	t.Parallel()
	ws, a := newApp(t)
	Equal(t, nil, ws.Host.Stop())
	ws.DB.Run(`
		UPDATE purlin.builds SET manifest = (
			SELECT json_agg(CASE WHEN f->>'Key' IN ('item.noSpam', 'once') THEN f::jsonb || '{"TimeoutMilliseconds": 99999999999}' ELSE f::jsonb END ORDER BY n)
			FROM json_array_elements(manifest) WITH ORDINALITY AS declared (f, n))`)
	a = a.as(ws.Another().Client)

	status := Data[functionwire.ProjectStatus](a.Get("admin/project"))
	Equal(t, []bool{false, true}, []bool{status.Ready, strings.Contains(status.Problem, `"item.noSpam" is not valid: its time-out`)})
	a.TryCreate("item", Values{"title": "spam"}).Fails(503, "functions.unavailable") // The hook is not passed by.
	a.ends(a.enqueue("script", "note others run"), jobwire.Succeeded, 1, "")
	waiting := a.enqueue("once?DelaySeconds=0")
	pgtest.Eventually(t, "an attempt", func() bool { return a.Job(waiting).FailureCode == "functions.unavailable" })

	a.Apply(Files(t, "testdata/app", nil)).OK()
	hurry(ws)
	a.ends(waiting, jobwire.Succeeded, 1, "")
	a.TryCreate("item", Values{"title": "spam"}).Fails(422, "item.spam@title")
}
