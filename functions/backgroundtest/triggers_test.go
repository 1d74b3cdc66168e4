package backgroundtest

import (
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

func lines(quantities ...int) (rows []Values) {
	for _, qty := range quantities {
		rows = append(rows, Values{"Values": Values{"qty": qty}})
	}
	return rows
}

func TestTriggers(t *testing.T) {
	t.Parallel()
	ws, a := newApp(t)
	other, run := a.as(ws.Another().Client), a.cases()

	run("Old and New are exact, whatever has become of the record and its fields", func(t *testing.T, a app) {
		m := NewMeeting(t)
		r := a.Create("item", Values{"title": "past a", "script": "meet " + m.File, "lines": lines(1, 2)})
		r = a.Update(r, Values{"title": "past b", "lines": lines(3)})
		r = a.Archive(a.Update(r, Values{"lines": []Values{}}))
		a.TryRestore(r).OK()
		r = a.Archive(a.Update(a.Read(r), Values{"lines": lines(4, 5)}))
		a.TryDelete(r).OK()
		rename := func(title, qty string) {
			item := a.Definition("item")
			item.Fields[0].Key, item.Fields[4].Fields[0].Key = title, qty
			a.Do(http.MethodPut, "admin/entity-definitions/item", item).OK()
		}
		rename("heading", "amount")
		defer rename("title", "qty")
		m.Leave()
		Equal(t, []string{
			"Create - past a@1,1,2",
			"Update past a@1,1,2 past b@2,3",
			"Update past b@2,3 past b@3",
			"Archive past b@3 past b@4,archived a test",
			"Restore past b@4,archived past b@5 a test",
			"Update past b@5 past b@6,4,5",
			"Archive past b@6,4,5 past b@7,4,5,archived a test",
			"Delete past b@7,4,5,archived - a test",
		}, a.awaitNotes("past", 8))
	})

	run("each record's saves come in order, through either host", func(t *testing.T, a app) {
		const records, versions = 8, 12
		hosts := []*Client{a.Client, a.At(other.URL)}
		Together(records, func(i int) *Answer {
			r := a.Create("item", Values{"title": fmt.Sprint("row", i), "script": "@1 fail"})
			for v := 2; v <= versions; v++ {
				r = hosts[v%2].Update(r, Values{"count": v})
			}
			return nil
		})
		a.awaitNotes("row", records*versions)
		for i := range records {
			want := []string{fmt.Sprintf("Create - row%d@1", i)}
			for v := 2; v <= versions; v++ {
				want = append(want, fmt.Sprintf("Update row%d@%d row%[1]d@%[3]d", i, v-1, v))
			}
			Equal(t, want, a.notes(fmt.Sprint("row", i)))
		}
	})

	run("a failing record holds up only itself, and only until it fails for good", func(t *testing.T, a app) {
		m := NewMeeting(t)
		stuck := a.Create("item", Values{"title": "stuck", "script": "note tried;@2 meet " + m.File + ";fail"})
		a.Update(stuck, Values{"count": 1})
		m.Await("")
		a.awaitNotes(a.Create("item", Values{"title": "free"}).Text("title"), 1)
		Equal(t, 0, len(a.notes("stuck")))
		m.Leave()
		Equal(t, []string{"Update stuck@1 stuck@2"}, a.awaitNotes("stuck", 1))
		failed := a.jobs("Kind=Trigger&State=Failed")
		Equal(t, []int{1, 3, 1, 1}, []int{len(failed), failed[0].Attempt, len(a.notes("tried")), len(a.failures())})
	})

	run("refused saves and the writes of functions start none", func(t *testing.T, a app) {
		a.Composite(CreateStep("item", Values{"title": "unseen 1"}), CreateStep("item", Values{"title": "spam"})).Fails(422, "item.spam@Steps[1].Values.title")
		a.Post("commands/do", script("item unseen 2")).OK()
		a.ends(a.enqueue("script", "item unseen 3"), jobwire.Succeeded, 1, "")
		a.awaitNotes(a.Create("item", Values{"title": "maker", "script": "item unseen 4"}).Text("title"), 1)
		a.settle()
		Equal(t, 0, len(a.notes("unseen")))
	})

	run("every other way of saving does", func(t *testing.T, a app) {
		a.Composite(CreateStep("item", Values{"title": "way 1"})).OK()
		a.Post("entity/item/instances/bulk-create", Values{"Items": []Values{{"Values": Values{"title": "way 2"}}, {"Values": Values{"title": "way 3"}}}}).OK()
		Equal(t, 3, len(a.awaitNotes("way", 3)))
	})

	run("an import of history starts none unless it asks", func(t *testing.T, a app) {
		type item struct {
			ID         uuid.UUID
			RowVersion string
			Title      string `purlin:"title"`
		}
		client, err := sdk.Login(t.Context(), a.URL, "owner", Password)
		Equal(t, nil, err)
		items, then := sdk.NewEntity[item]("item"), time.Now().Add(-time.Hour)
		for title, handle := range map[string]*sdk.Entity[item]{"imported quietly": items, "imported aloud": items.Announcing()} {
			_, err := handle.ImportHistory(sdk.WithClient(t.Context(), client), []sdk.Version[item]{{Record: item{Title: title}, At: then}, {Record: item{Title: title + "!"}, At: then.Add(time.Minute)}})
			Equal(t, nil, err)
		}
		a.settle()
		Equal(t, []string{"Create - imported aloud@1", "Update imported aloud@1 imported aloud!@2"}, a.notes("imported"))
	})

	run("a chain stops at depth 8, visibly", func(t *testing.T, a app) {
		a.enable("alarm", true)
		defer a.enable("alarm", false)
		loop := a.Create("loop", Values{"turns": 0})
		Equal(t, []string{"alarm loop.saved triggers.depthExceeded"}, a.awaitNotes("alarm", 1))
		a.settle()
		chain := a.Runs("Name=loop.saved")
		Equal(t, []any{"8", 9, "triggers.depthExceeded"}, []any{a.Read(loop).Text("turns"), len(chain), chain[8].FailureCode})
		first := a.History(loop)[8].Origin
		Equal(t, wire.Origin{ActorID: "system", OnBehalfOfID: first.ActorID, Source: wire.SourceTrigger, Function: "loop.saved", CorrelationID: first.CorrelationID}, a.History(loop)[0].Origin)
	})

	run("an event's trigger takes that type alone", func(t *testing.T, a app) {
		for _, name := range []string{"item.shipped.item.shipped", "item", "item.shipped"} {
			a.Post("events", Values{"Type": name, "Data": script("note heard " + name)}).OK()
		}
		a.settle()
		Equal(t, []string{"heard item.shipped"}, a.notes("heard"))
	})

	run("a disabled trigger misses what is saved meanwhile", func(t *testing.T, a app) {
		a.enable("item.saved", false)
		other.Create("item", Values{"title": "switched off"})
		a.enable("item.saved", true)
		other.Create("item", Values{"title": "switched on"})
		a.settle()
		Equal(t, []string{"Create - switched on@1"}, a.notes("switched"))
	})

	run("a failed delivery can be run again", func(t *testing.T, a app) {
		a.Create("item", Values{"title": "redo", "script": "note redone;reject No."})
		var failed []jobwire.Job
		pgtest.Eventually(t, "the failure", func() bool {
			failed = slices.DeleteFunc(a.jobs("Name=item.saved&State=Failed"), func(j jobwire.Job) bool { return !strings.HasPrefix(j.FailureCode, "app.") })
			return len(failed) == 1
		})
		a.ends(Enqueued(a.Post("jobs/"+failed[0].ID.String()+"/again", nil)), jobwire.Failed, 1, "app.refused")
		Equal(t, 2, len(a.notes("redone")))
	})
}
