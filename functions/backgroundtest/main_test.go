// Package backgroundtest tests jobs, triggers and runs through real hosts.
package backgroundtest

import (
	"slices"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func TestBackgroundWorkFollowsACommit(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(Files(t, "testdata/app", nil)).OK()

	id := Data[jobwire.Enqueued](ws.Post("functions/note/enqueue", Values{"Text": "third time", "Failures": 2})).JobID.String()
	job := Data[jobwire.Job](ws.Get("jobs/" + id + "?WaitSeconds=30"))
	Equal(t, []any{jobwire.Succeeded, 3}, []any{job.State, job.Attempt})
	attempts := Data[wire.Page[jobwire.Run]](ws.Get("admin/runs?JobId=" + id)).Items
	Equal(t, 3, len(attempts))
	Equal(t, `msg=noting text="third time"`, attempts[0].Log[0].Text)

	ws.Update(ws.Create("item", Values{"title": "a"}), Values{"title": "b"})
	ws.Post("commands/ship", Values{"Title": "c"}).OK()
	ws.Post("commands/ship", Values{"Title": ""}).Fails(422, "field.required@Steps[0].Values.title")
	pgtest.Eventually(t, "the notes", func() bool { return ws.Count("note") == 5 })
	Equal(t, []string{"Create a", "Update b", "event of c", "job of c", "third time"}, slices.Sorted(slices.Values(ws.Column("note", "text", nil))))

	var types []string
	for _, event := range Data[eventwire.Feed](ws.Get("events?Context=item")).Items {
		types = append(types, event.Type)
	}
	Equal(t, []string{"record.Create", "record.Update", "record.Create", "item.shipped"}, types)
}
