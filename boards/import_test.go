package boards_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const guarded = flow + `SelfContained: true
Constraints:
  - {Code: never, On: Entry, Status: done, Check: "false"}
  - {Code: tooLarge, On: Invariant, Status: done, Check: (item.points ?? 0) < 10}`

// stays gives one for each status, a day apart.
func stays(statuses ...string) (all []Values) {
	for day, status := range statuses {
		all = append(all, Values{"Status": status, "At": fmt.Sprintf("2020-01-%02dT00:00:00Z", day+1), "ActorId": "ann"})
	}
	return all
}

// batch returns the outcomes, with the codes of those that are refused.
func (d desk) batch(route string, items ...Values) string {
	var all []string
	for _, result := range Data[entitywire.BulkResult](d.Post(d.path(route), Values{"Items": items})).Items {
		if all = append(all, string(result.Outcome)); result.Errors != nil {
			all[len(all)-1] = result.Errors[0].Code
		}
	}
	return strings.Join(all, " ")
}

func (d desk) imported(key string) item { return d.item(d.Get(d.path("/import?SourceKey=" + key))) }

func TestHistoricalImport(t *testing.T) {
	ws, ann := newDesk(t, strings.Replace(guarded, "{Key: doing}", "{Key: doing, Limit: 1}", 1))
	d, ticket := ann.as(ws.Client), ws.Create("ticket", Values{"title": "Old"})
	old := Values{"SourceKey": "A-1", "Target": target(ticket), "Values": Values{"points": 2}, "Stays": stays("new", "doing", "done")}
	items := []Values{
		old,
		{"SourceKey": "a-1", "Target": target(ticket), "Stays": stays("doing")},
		{"SourceKey": "third", "Target": target(ticket), "Stays": stays("new")},
		{"SourceKey": "past the limit", "Subject": "Alone", "Stays": stays("doing")},
		{"SourceKey": "large", "Subject": "Large", "Values": Values{"points": 10}, "Stays": stays("done")},
		{"SourceKey": "A-1", "Subject": "Twice", "Stays": stays("new")},
		{"SourceKey": "lost", "Subject": "Lost", "Stays": stays("none")},
		{"Subject": "No key", "Stays": stays("new")},
	}
	const refused = "tooLarge boards.import.invalid boards.status.unknown boards.import.invalid"
	ann.Post(d.path("/import"), Values{"Items": items}).Fails(403, "security.forbidden")
	d.Post(d.path("/import"), Values{"Items": make([]Values, 501)}).Fails(400, "boards.import.invalid@Items")
	Equal(t, "Created Created boards.item.alreadyOpen Created "+refused, d.batch("/import", items...))
	written := ws.DB.Int(`SELECT count(*) FROM purlin.changes`)
	Equal(t, "Unchanged Unchanged boards.item.alreadyOpen Unchanged "+refused, d.batch("/import", items...))
	Equal(t, []any{written, []int64{0, 2, 1}}, []any{ws.DB.Int(`SELECT count(*) FROM purlin.changes`), d.counts("")})
	d.Get(d.path("/import?SourceKey=large")).Fails(404, "boards.import.notFound")

	first := d.imported("A-1")
	Equal(t, []any{"ann", 2020, 3, int64(2)}, []any{first.CreatedBy, first.CreatedAt.Year(), first.ClosedAt.Day(), d.imported("a-1").Run})
	Equal(t, []any{[]string{"Import", "Move", "Close"}, 86400.0}, []any{d.verbs(first), Data[boardwire.Stays](d.Get(first.path() + "/stays")).Seconds["doing"]})

	old["Values"] = Values{"points": 3}
	Equal(t, "request.rowVersion.required", d.batch("/import", old))
	old["RowVersion"] = first.RowVersion
	Equal(t, "Updated", d.batch("/import", old))
	Equal(t, "Unchanged", d.batch("/import", old))
	Equal(t, []any{"3", first.ClosedAt}, []any{string(d.get(first).Values["points"]), d.get(first).ClosedAt})
	old["RowVersion"], old["Stays"] = d.get(first).RowVersion, stays("new")
	Equal(t, "boards.item.laterPass", d.batch("/import", old))
}

func TestRepairsOfImportedItems(t *testing.T) {
	ws, ann := newDesk(t, guarded)
	d := ann.as(ws.Client)
	d.batch("/import", Values{"SourceKey": "closed", "Subject": "Old", "Description": "Text", "Stays": stays("new", "done")}, Values{"SourceKey": "open", "Subject": "Open", "Stays": stays("new")})
	closed, own := d.imported("closed"), d.fresh("own")
	repair := Values{"SourceKey": "closed", "RowVersion": closed.RowVersion, "Description": nil, "Values": Values{"points": 1}}
	Equal(t, "Updated boards.import.notClosed boards.import.notFound boards.import.invalid", d.batch("/import/data",
		repair, Values{"SourceKey": "open", "RowVersion": "1"}, Values{"ItemId": own.ID, "RowVersion": "1"}, Values{"ItemId": closed.ID, "SourceKey": "closed"}))
	Equal(t, "Unchanged", d.batch("/import/data", repair))
	repair["Subject"] = "New"
	Equal(t, "security.concurrency.staleRowVersion", d.batch("/import/data", repair))
	now := d.get(closed)
	Equal(t, []any{"Old", true, closed.ClosedAt, closed.EnteredAt}, []any{*now.Subject, now.Description == nil, now.ClosedAt, now.EnteredAt})
	Equal(t, "tooLarge", d.batch("/import/data", Values{"ItemId": closed.ID, "RowVersion": now.RowVersion, "Values": Values{"points": 10}}))

	tags := func(more Values) Values {
		return with(Values{"SourceKey": "closed", "RowVersion": now.RowVersion}, []Values{more})
	}
	Equal(t, "Updated Unchanged Updated tags.invalid security.concurrency.staleRowVersion boards.import.notClosed", d.batch("/import/tags",
		tags(Values{"Names": []string{"manual", "red"}}), tags(Values{"Names": []string{"red"}}), tags(Values{"Names": []string{"blue"}, "Managed": []string{"red", "blue"}}),
		tags(Values{"Names": []string{""}}), tags(Values{"RowVersion": "1"}), tags(Values{"SourceKey": "open", "RowVersion": "1"})))
	Equal(t, "Old", names(d.query(Values{"Filter": "'manual' in item.Tags && 'blue' in item.Tags && len(item.Tags) == 2"})))
	Equal(t, now.RowVersion, d.get(closed).RowVersion)
}

func TestRecoveryOfItemsThatExist(t *testing.T) {
	ws, ann := newDesk(t, flow)
	d := ann.as(ws.Client)
	kept, removed, twice := d.fresh("kept"), d.remove(d.fresh("removed")), d.move(d.fresh("twice"), "done")
	d.add(d.record(twice))
	ask := func(i item) *Answer {
		return d.Get(d.path("/import/recovery?Entity=ticket&Id=" + i.Target.ID.String()))
	}
	imported := func(i item, recovery any) Values {
		return Values{"SourceKey": i.Number, "Target": target(d.record(i)), "Stays": stays("new", "done"), "Recover": recovery}
	}
	ask(twice).Fails(409, "boards.import.ambiguous")
	Equal(t, "boards.import.recoveryNeeded boards.import.recoveryNeeded boards.import.ambiguous", d.batch("/import", imported(kept, nil), imported(removed, nil), imported(twice, nil)))
	stale := Data[boardwire.Recovery](ask(kept))
	d.move(kept, "doing")
	Equal(t, "security.concurrency.staleRowVersion", d.batch("/import", imported(kept, stale)))

	adopt, after := Data[boardwire.Recovery](ask(kept)), Data[boardwire.Recovery](ask(removed))
	Equal(t, []boardwire.RecoveryMode{boardwire.Adopt, boardwire.AfterRemoval}, []boardwire.RecoveryMode{adopt.Mode, after.Mode})
	Equal(t, "Updated Created", d.batch("/import", imported(kept, adopt), imported(removed, after)))
	Equal(t, "Unchanged Unchanged", d.batch("/import", imported(kept, adopt), imported(removed, nil)))
	Equal(t, []any{kept.ID, 2020, int64(2), boardwire.NotNeeded},
		[]any{d.imported(kept.Number).ID, d.get(kept).ClosedAt.Year(), d.imported(removed.Number).Run, Data[boardwire.Recovery](ask(kept)).Mode})
	Equal(t, []int64{1, 0, 3}, d.counts(""))
}

// An import is one batch for certain, as an add and a reopening are when they arrive together.
func TestPassesInOneBatch(t *testing.T) {
	ws, ann := newDesk(t, guarded)
	d := ann.as(ws.Client)
	pass := func(key string, of Record, status string, more ...Values) Values {
		return with(Values{"SourceKey": key, "Target": target(of), "Stays": stays(status)}, more)
	}
	a, b, c, known := d.Create("ticket", nil), d.Create("ticket", nil), d.Create("ticket", nil), Values{"RowVersion": "1", "Subject": "Changed"}
	d.batch("/import", pass("a1", a, "done"), pass("b1", b, "done"))
	Equal(t, []string{"Created boards.item.laterPass", "Created Updated boards.item.alreadyOpen", "tooLarge Created"}, []string{
		d.batch("/import", pass("a2", a, "new"), pass("a1", a, "new", known)),
		d.batch("/import", pass("b2", b, "new"), pass("b1", b, "done", known), pass("b3", b, "new")),
		d.batch("/import", pass("c0", c, "done", Values{"Values": Values{"points": 10}}), pass("c1", c, "new")),
	})
	Equal(t, []any{int64(1), []int64{3, 0, 2}}, []any{d.imported("c1").Run, d.counts("")})
}

func TestAdoptionKeepsWhatTheSourceLacks(t *testing.T) {
	ws, ann := newDesk(t, flow)
	d := ann.as(ws.Client)
	d.Post(d.path("/cycles"), Values{"Key": "s1"}).OK()
	i := d.fresh("a", Values{"Subject": "Ours", "Description": "Notes", "DueAt": "2030-01-01T00:00:00Z", "Cycle": "s1"})
	Equal(t, "Updated", d.batch("/import", Values{
		"SourceKey": "A-1", "Target": target(d.record(i)), "Subject": "Theirs", "Stays": stays("doing"),
		"Recover": Values{"Mode": "Adopt", "ItemId": i.ID, "RowVersion": i.RowVersion},
	}))
	now := d.get(i)
	Equal(t, []any{"Theirs", i.Description, i.DueAt, i.Cycle}, []any{*now.Subject, now.Description, now.DueAt, now.Cycle})
}
