// Package backgroundtest tests jobs, triggers and runs through real hosts.
package backgroundtest

import (
	"net/http"
	"strings"
	"testing"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// app is a client of a host that runs testdata/app.
type app struct {
	*Client
	t *testing.T
}

func newApp(t *testing.T, options ...func(*host.Options)) (*Workspace, app) {
	t.Helper()
	ws := New(t, options...)
	ws.Apply(Files(t, "testdata/app", nil)).OK()
	return ws, app{ws.Client, t}
}

// cases runs subtests one after another on one host.
func (a app) cases() func(name string, test func(*testing.T, app)) {
	return func(name string, test func(*testing.T, app)) {
		a.t.Run(name, func(t *testing.T) { test(t, app{NewClient(t, a.URL).WithToken(a.Token), t}) })
	}
}

func (a app) as(c *Client) app { return app{c, a.t} }

// secondEdition is the app with other constants.
func secondEdition(t *testing.T) map[string]string {
	t.Helper()
	files := Files(t, "testdata/app", nil)
	files["main.go"] = strings.NewReplacer(`"first"`, `"second"`, "= time.Second", "= time.Hour", `= "named"`, `= "renamed"`).Replace(files["main.go"])
	return files
}

func script(steps ...string) Values { return Values{"Steps": steps} }

func (a app) tryEnqueue(key string, steps ...string) *Answer {
	key, query, _ := strings.Cut(key, "?")
	return a.Post("functions/"+key+"/enqueue?"+query, script(steps...))
}

func (a app) enqueue(key string, steps ...string) string {
	a.t.Helper()
	return Enqueued(a.tryEnqueue(key, steps...))
}

// ends waits for a job, and fails the test unless it ends so.
func (a app) ends(path string, state jobwire.State, attempts int, code string) jobwire.Job {
	a.t.Helper()
	job := a.Ended(path)
	if job.State != state || job.Attempt != attempts || job.FailureCode != code {
		a.t.Errorf("want %s after %d attempts with %q, got %+v with the runs %+v", state, attempts, code, job, a.runsOf(path))
	}
	return job
}

func (a app) runsOf(job string) []jobwire.Run {
	return a.Runs("JobId=" + strings.TrimPrefix(job, "jobs/"))
}

func (a app) codesOf(job string) (codes []string) {
	for _, run := range a.runsOf(job) {
		codes = append(codes, run.FailureCode)
	}
	return codes
}

// notes returns the texts that hold a word, oldest first.
func (a app) notes(word string) []string {
	return a.Column("note", "text", Values{"Filter": "record.text contains params.word", "Params": Values{"word": word}, "Sort": []string{"CreatedAt"}})
}

func (a app) awaitNotes(word string, n int) []string {
	a.t.Helper()
	pgtest.Eventually(a.t, "the notes with "+word, func() bool { return len(a.notes(word)) >= n })
	return a.notes(word)
}

func (a app) jobs(query string) []jobwire.Job {
	a.t.Helper()
	return Data[wire.Page[jobwire.Job]](a.Get("admin/jobs?Limit=1000&" + query)).Items
}

// settle returns once everything that has been committed is delivered, and no job is due.
func (a app) settle() {
	a.t.Helper()
	a.awaitNotes(a.Create("item", Values{"title": "settled " + a.Create("note", Values{"text": "a"}).ID.String()}).Text("title"), 1)
	pgtest.Eventually(a.t, "the deliveries", func() bool {
		return len(a.jobs("Kind=Trigger&State=Queued"))+len(a.jobs("Kind=Trigger&State=Running")) == 0
	})
}

func (a app) failures() []eventwire.Event {
	a.t.Helper()
	return Data[eventwire.Feed](a.Get("events?Types=job.Failed")).Items
}

func (a app) enable(id string, enabled bool) {
	a.t.Helper()
	a.Do(http.MethodPut, "admin/functions/"+id, Values{"Enabled": enabled}).OK()
}
