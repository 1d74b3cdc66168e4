package main

import (
	"fmt"
	"slices"
	"strings"
	"syscall"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/secrets"
)

// jobHosts starts a host with jobs and triggers deployed, and returns the function that starts others on its database.
func jobHosts(t *testing.T) (first *process, owner *Client, another func() *process) {
	t.Helper()
	return jobHostsOn(t, pgtest.Database(t))
}

func jobHostsOn(t *testing.T, database string) (first *process, owner *Client, another func() *process) {
	t.Helper()
	m := newMachine(t, ownerPassword, "PURLIN_DATABASE_URL="+database, "PURLIN_MASTER_KEY="+secrets.NewMasterKey())
	started := 0
	another = func() *process {
		started++
		return m.serve("serve", "--data", fmt.Sprint("host", started), "--job-lease", "4s")
	}
	first = another()
	owner = first.client().SignIn("owner", Password)
	owner.Apply(Files(t, "../../functions/backgroundtest/testdata/app", nil)).OK()
	return first, owner, another
}

func codesOfRuns(c *Client, job string) (codes []string) {
	for _, run := range c.Runs("JobId=" + strings.TrimPrefix(job, "jobs/")) {
		codes = append(codes, run.FailureCode)
	}
	return codes
}

func TestJobsAndTriggersOfAKilledHostFinishOnce(t *testing.T) {
	t.Parallel()
	victim, owner, another := jobHosts(t)
	counter := owner.Create("item", Values{"title": "counter", "count": 0})
	want := []string{"Create - counter@1", "Create - held@1", "Update held@1 held@2", "by the trigger", "once"}
	var jobs []string
	for i, key := range []string{"script", "script", "script", "pair", "pair"} {
		m := NewMeeting(t)
		steps := []string{fmt.Sprint("note before ", i), "add " + counter.ID.String(), "@1 meet " + m.File, fmt.Sprint("note after ", i)}
		jobs, want = append(jobs, Enqueued(owner.Post("functions/"+key+"/enqueue", Values{"Steps": steps}))), append(want, steps[0][5:], steps[3][5:])
		m.Await("")
	}
	behind := Enqueued(owner.Post("functions/pair/enqueue", Values{"Steps": []string{}}))
	last, trigger := NewMeeting(t), NewMeeting(t)
	single := Enqueued(owner.Post("functions/once/enqueue", Values{"Steps": []string{"note once", "meet " + last.File}}))
	owner.Update(owner.Create("item", Values{"title": "held", "script": "note by the trigger;@1 meet " + trigger.File}), Values{"count": 1})
	last.Await("")
	trigger.Await("")
	pgtest.Eventually(t, "the first delivery", func() bool { return slices.Contains(owner.Column("note", "text", nil), want[0]) })

	owner = owner.At(another().url)
	victim.end(syscall.SIGKILL)
	for _, job := range jobs {
		Equal(t, []any{jobwire.Succeeded, []string{"jobs.interrupted", ""}}, []any{owner.Ended(job).State, codesOfRuns(owner, job)})
	}
	Equal(t, jobwire.Succeeded, owner.Ended(behind).State)
	failed := owner.Ended(single) // It had no attempt left.
	Equal(t, []any{jobwire.Failed, 1, []string{"jobs.interrupted"}}, []any{failed.State, failed.Attempt, codesOfRuns(owner, single)})
	pgtest.Eventually(t, "the deliveries", func() bool { return owner.Count("note") >= len(want) })
	notes := owner.Column("note", "text", Values{"Sort": []string{"CreatedAt"}})
	Equal(t, slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(notes)))
	Equal(t, []any{"5", true}, []any{owner.Read(counter).Text("count"), slices.Index(notes, want[1]) < slices.Index(notes, want[2])})
}

func TestAttemptOfAFrozenHostIsRefused(t *testing.T) {
	t.Parallel()
	frozen, owner, another := jobHosts(t)
	stale, fresh := NewMeeting(t), NewMeeting(t)
	job := Enqueued(owner.Post("functions/script/enqueue", Values{"Steps": []string{
		"note shared", "@1 press " + stale.File + " stale", "@2 meet " + fresh.File, "@2 note fresh",
	}}))
	stale.Await("")
	owner = owner.At(another().url)
	Equal(t, nil, frozen.Process.Signal(syscall.SIGSTOP))
	defer func() { _ = frozen.Process.Signal(syscall.SIGCONT) }()
	fresh.Await("")

	stale.Leave() // Its program still runs, so the write is waiting when the host wakes.
	stale.Await(".asks")
	Equal(t, nil, frozen.Process.Signal(syscall.SIGCONT))
	stale.Await(".refused")
	pgtest.Eventually(t, "its end", func() bool { return slices.Contains(codesOfRuns(owner, job), "jobs.superseded") })
	Equal(t, jobwire.Running, owner.Job(job).State)
	fresh.Leave()
	ended := owner.Ended(job)
	Equal(t, []any{jobwire.Succeeded, 2}, []any{ended.State, ended.Attempt})
	Equal(t, []string{"fresh", "shared"}, slices.Sorted(slices.Values(owner.Column("note", "text", nil))))
}

func TestTriggerThatUpdatesItsOwnRecordStops(t *testing.T) {
	t.Parallel()
	_, owner, another := jobHosts(t)
	hosts := []*Client{owner, owner.At(another().url)}
	var loops []Record
	for i := range 10 {
		loops = append(loops, hosts[i%2].Create("loop", Values{"turns": 0}))
	}
	pgtest.Eventually(t, "the chains to end", func() bool { return len(owner.Runs("Failed=true")) >= len(loops) })
	for i, run := range owner.Runs("Failed=true") {
		Equal(t, []string{"triggers.depthExceeded", "8"}, []string{run.FailureCode, owner.Read(loops[i]).Text("turns")})
	}
	Equal(t, []int{9 * len(loops), len(loops)}, []int{len(owner.Runs("")), strings.Count(owner.Get("events?Types=job.Failed").Body, "triggers.depthExceeded")})
}
