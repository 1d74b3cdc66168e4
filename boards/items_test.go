package boards_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func TestTheLifeOfAnItem(t *testing.T) {
	_, d := newDesk(t, flow)
	ticket := d.Create("ticket", Values{"title": "Printer"})
	first := d.add(ticket, Values{"Values": Values{"points": 3}, "DueAt": "2030-01-01T00:00:00Z"})
	Equal(t, []any{"new", "F-1", int64(1), "ticket", "Printer", "3"}, []any{first.Status, first.Number, first.Run, first.Target.Entity, first.Target.DisplayName, string(first.Values["points"])})
	d.tryAdd(ticket).Fails(409, "boards.item.alreadyOpen@Target")
	d.tryMove(first, "nowhere").Fails(422, "boards.status.unknown@ToStatus")
	d.do(first, "reopen").Fails(409, "boards.move.noTransition@ToStatus")
	d.edit(first, Values{"Values": Values{"Status": "done"}}).Fails(422, "field.readOnly@Status")
	d.edit(first, Values{"Values": Values{"points": -1}}).Fails(422, "field.outOfRange@points")

	doing := d.move(first, "doing")
	d.tryMove(first, "doing").Fails(409, "security.concurrency.staleRowVersion@RowVersion")
	doing = d.item(d.edit(doing, Values{"DueAt": nil, "Description": "Jams"}))
	Equal(t, []any{true, "Jams"}, []any{doing.DueAt == nil, *doing.Description})
	closed := d.item(d.do(doing, "close"))
	Equal(t, []any{"done", true}, []any{closed.Status, closed.ClosedAt != nil})
	d.edit(closed, Values{"Values": Values{"points": 1}}).Fails(409, "instances.closed")
	d.tryMove(closed, "done", Values{"Values": Values{"points": 1}}).Fails(409, "instances.closed")
	d.tryMove(closed, "doing").Fails(409, "boards.move.noTransition@ToStatus")
	closed = d.move(d.item(d.do(closed, "reopen")), "done")
	Equal(t, []string{"Add", "Move", "Update", "Close", "Reopen", "Close"}, d.verbs(closed))
	Equal(t, ticket.RowVersion, d.Read(ticket).RowVersion)

	second := d.add(ticket)
	Equal(t, int64(2), second.Run)
	d.do(closed, "reopen").Fails(409, "boards.item.laterPass")
	Equal(t, []int64{1, 0, 1}, d.counts(""))
	placed := Data[wire.Page[boardwire.Placement]](d.Get(ticket.Path() + "/board-items")).Items
	Equal(t, []any{2, "flow", second.ID}, []any{len(placed), placed[0].Board, placed[0].ID})

	second = d.remove(second)
	d.tryMove(second, "doing").Fails(409, "instances.archived")
	Equal(t, []int64{0, 0, 1}, d.counts(""))
	ticket = d.Archive(ticket)
	d.tryAdd(ticket).Fails(409, "instances.archived@Target")
	d.TryDelete(ticket).Fails(409, "instances.delete.referenced")
	remove := func(i item) *Answer {
		return d.Do(http.MethodDelete, i.path(), Values{"RowVersion": i.RowVersion, "Reason": "A test"})
	}
	remove(second).Fails(409, "boards.item.earlierPasses")
	remove(d.remove(closed)).OK()
	remove(second).OK()
	d.TryDelete(ticket).OK()
	Equal(t, []int64{0, 0, 0}, d.counts(""))
}

func TestAddsAndMovesAreSafeToRetry(t *testing.T) {
	_, d := newDesk(t, flow)
	ticket := d.Create("ticket", Values{"title": "Printer"})
	keyed := func(key string) desk { return d.as(d.Key(key)) }
	added := keyed("add").add(ticket)
	moved := keyed("move").move(added, "doing")
	Equal(t, []boardwire.Item{added.Item, moved.Item}, []boardwire.Item{keyed("add").add(ticket).Item, keyed("move").move(added, "doing").Item})
	keyed("move").tryMove(added, "done").Fails(409, "security.idempotency.keyReuse")

	other := d.Create("ticket", nil)
	Equal(t, map[int]int{200: 1, 409: 9}, Statuses(Together(10, func(int) *Answer { return d.tryAdd(other) })))
	Equal(t, []int64{1, 1, 0}, d.counts(""))
}

func TestTargets(t *testing.T) {
	ws, d := newDesk(t, flow, `{Key: notes, Statuses: [{Key: open, Kind: Initial}], Access: [{Role: everyone, Allow: [View, Create, Update]}]}`)
	add := func(d desk, body Values) *Answer { return d.Post(d.path("/items"), body) }
	add(d, Values{"Subject": "Alone"}).Fails(422, "boards.target.notAccepted@Target")
	d.tryAdd(Record{Entity: "ticket", ID: uuid.New()}).Fails(404, "boards.target.notFound@Target")
	d.tryAdd(ws.Create("ticket", Values{"secret": true})).Fails(404, "boards.target.notFound@Target")
	d.tryAdd(d.Create("ticket", nil), Values{"Status": "doing"}).Fails(422, "boards.status.unknown@Status")

	notes := d.on("notes")
	add(notes, Values{}).Fails(422, "field.required@Subject")
	notes.tryAdd(d.Create("ticket", nil)).Fails(422, "boards.target.notAccepted@Target")
	note := notes.item(add(notes, Values{"Subject": "Order toner"}))
	notes.edit(note, Values{"Subject": nil}).Fails(422, "field.required@Subject")
	Equal(t, []string{"Order toner", "Order toner"}, []string{note.DisplayName, names(notes.query(Values{"Search": "ton"}))})

	before := ws.Count("ticket")
	add(d, Values{"Record": Values{"Entity": "ticket", "Values": Values{"title": "Both"}}, "Values": Values{"points": -1}}).Fails(422, "field.outOfRange@points")
	add(d, Values{"Record": Values{"Entity": "ticket", "Values": Values{"amount": "many"}}}).Fails(422, "field.type@Record.Values.amount")
	both := d.item(add(d, Values{"Record": Values{"Entity": "ticket", "Values": Values{"title": "Both"}}}))
	Equal(t, []any{before + 1, "Both", d.record(both).Number}, []any{ws.Count("ticket"), both.Target.DisplayName, both.Target.Number})

	for _, path := range []string{"entity/board:flow/instances/" + both.ID.String(), "admin/entity-definitions/board:flow", "boards/ticket"} {
		ws.Get(path).Fails(404, "definitions.notFound")
	}
	ws.Composite(CreateStep("board:flow", nil)).Fails(404, "definitions.notFound@Steps[0].Entity")
}

func TestRecordsAreAdmittedByEveryRoute(t *testing.T) {
	ws, d := newDesk(t, strings.Replace(flow, "{Key: new, Kind: Initial}", "{Key: new, Kind: Initial, Limit: 5}", 1)+"Admit: [{When: record.amount > 10}]",
		`{Key: audit, Targets: [ticket], Statuses: [{Key: seen, Kind: Initial}], Admit: [{When: record.amount > 100}]}`)
	d.Create("ticket", Values{"title": "small"})
	d.Create("ticket", Values{"title": "a", "amount": 200})
	d.Composite(CreateStep("ticket", Values{"title": "b", "amount": 11}), CreateStep("ticket", nil)).OK()
	d.Post("entity/ticket/instances/bulk-upsert", Values{"MatchOn": "code", "Items": []Values{{"Values": Values{"title": "c", "code": "c", "amount": 11}}}}).OK()
	d.Post(d.path("/items"), Values{"Record": Values{"Entity": "ticket", "Values": Values{"title": "d", "amount": 11}}}).OK()
	d.Post("entity/ticket/instances/validate", Values{"Values": Values{"amount": 11}}).OK()
	large := Values{"Values": Values{"title": "e", "amount": 11}}
	outcomes := Data[entitywire.BulkResult](d.Post("entity/ticket/instances/bulk-create", Values{"Items": []Values{large, large, {}}})).Items
	Equal(t, []entitywire.Outcome{"Created", "Refused", "Created"}, []entitywire.Outcome{outcomes[0].Outcome, outcomes[1].Outcome, outcomes[2].Outcome})
	Equal(t, []string{"a b c d e", "a"}, []string{d.column("new"), desk{ws.Client, "audit"}.column("seen")})
	d.TryCreate("ticket", Values{"amount": 11}).Fails(422, "boards.status.limitReached")
	Equal(t, 8, d.Count("ticket"))
}

func TestALimitTellsNothingOfAHiddenBoard(t *testing.T) {
	ws, d := newDesk(t, `{Key: audit, Targets: [ticket], Statuses: [{Key: suspect, Kind: Initial, Limit: 1}], Admit: [{}]}`)
	d.Create("ticket", nil)
	told := d.TryCreate("ticket", nil).Fails(422, "boards.status.limitReached")
	Equal(t, []any{false, 0}, []any{strings.Contains(told.Body, "suspect"), len(told.Errors[0].Metadata)})
	ws.TryCreate("ticket", nil).Says("suspect")
}

func TestTimeInStatus(t *testing.T) {
	t.Parallel()
	var now atomic.Int64
	now.Store(time.Now().Unix())
	ws := New(t, func(o *host.Options) { o.Clock = func() time.Time { return time.Unix(now.Load(), 0) } })
	ws.Apply(files(flow)).OK()
	d := desk{ws.Client, "flow"}
	i := d.fresh("a")
	for _, step := range []struct {
		after int64
		to    string
	}{{10, "doing"}, {0, "new"}, {5, "new"}, {15, "doing"}} {
		now.Add(step.after)
		i = d.move(i, step.to)
	}
	now.Add(40)
	stays := Data[boardwire.Stays](d.Get(i.path() + "/stays"))
	Equal(t, map[string]float64{"new": 30, "doing": 40}, stays.Seconds)
	Equal(t, []any{4, 10.0, stays.Items[1].At, true}, []any{len(stays.Items), stays.Items[0].Seconds, *stays.Items[0].Until, stays.Items[3].Until == nil})
}

func TestCommentsFilesAndTagsOnItems(t *testing.T) {
	_, d := newDesk(t, flow)
	i := d.fresh("a")
	d.fresh("b")
	owner := Values{"Kind": "BoardItem", "Context": "flow", "Id": i.ID}
	d.Post("comments", Values{"Owner": owner, "Text": "Hello"}).OK()
	d.Post("comments", Values{"Owner": Values{"Kind": "EntityInstance", "Context": "flow", "Id": i.ID}, "Text": "Hello"}).Fails(404, "resources.notFound")
	d.Post("tags", Values{"Owner": owner, "Names": []string{"red"}}).OK()
	d.Post("attachments?OwnerKind=BoardItem&OwnerContext=flow&Name=a.txt&OwnerId="+i.ID.String(), "A text").OK()
	Equal(t, "a", names(d.query(Values{"Filter": "'red' in item.Tags"})))

	d.move(i, "done")
	d.Post("tags", Values{"Owner": owner, "Names": []string{"blue"}}).Fails(409, "instances.closed")
	d.Post("comments", Values{"Owner": owner, "Text": "Afterwards"}).OK()
	activity := d.Get("activity?OwnerKind=BoardItem&OwnerContext=flow&OwnerId=" + i.ID.String()).OK().Body
	for _, text := range []string{"boardItem.Add", "boardItem.Close", "Afterwards", "tag.Add"} {
		Equal(t, true, strings.Contains(activity, text))
	}
}
