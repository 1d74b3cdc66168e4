package boards_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

func TestTheWholeBoardInOneCall(t *testing.T) {
	_, d := newDesk(t, flow)
	for n := range 7 {
		if i := d.fresh(fmt.Sprint("t", n), Values{"Values": Values{"points": n}}); n >= 5 {
			d.move(i, "doing")
		}
	}
	board := Data[boardwire.Overview](d.Get(d.path("?Limit=3")))
	Equal(t, []string{"t0 t1 t2", "t5 t6", "", "ticket"}, []string{names(board.Columns[0].Items), names(board.Columns[1].Items), names(board.Columns[2].Items), board.Targets[0]})
	Equal(t, "t3 t4", names(d.query(Values{"Statuses": []string{"new"}, "Cursor": *board.Columns[0].NextCursor})))
	Equal(t, [][]int64{{5, 2, 0}, {1, 2, 0}, {0, 1, 0}}, [][]int64{d.counts("Limit=1"), d.counts(`Filter=item.points>params.n&Params={"n":3}`), d.counts("Search=t6")})
	Equal(t, "t6 t5 t4", names(d.query(Values{"Statuses": []string{"new", "doing"}, "Sort": []string{"-record.title"}, "Limit": 3})))
	d.Post(d.path("/items/query"), Values{"Statuses": []string{"none"}}).Fails(422, "boards.status.unknown@Statuses")
	sums := d.Post(d.path("/items/aggregate"), Values{"GroupBy": []Values{{"Field": "Status"}}, "Measures": []Values{{"Function": "Sum", "Field": "points"}}})
	Equal(t, true, strings.Contains(sums.OK().Body, `{"Keys":["doing"],"Values":["11"]}`) || strings.Contains(sums.Body, `{"Keys":["doing"],"Values":[11]}`))
}

func TestRecordsAreFoundByTheirBoardStatus(t *testing.T) {
	ws, d := newDesk(t, strings.Replace(flow, "Assign]}]", "Assign], Where: item.points != 13}]", 1), `{Key: audit, Targets: [ticket], Statuses: [{Key: seen, Kind: Initial}]}`)
	d.Create("ticket", Values{"title": "none"})
	d.move(d.fresh("doing"), "doing")
	d.add(d.record(d.move(d.fresh("again"), "done")))
	d.remove(d.fresh("removed"))
	d.as(ws.Client).fresh("hidden", Values{"Values": Values{"points": 13}})
	found := func(filter string) []string { return d.Column("ticket", "title", Values{"Filter": filter}) }
	Equal(t, [][]string{{"doing"}, {"again"}, nil, {"none", "removed", "hidden"}}, [][]string{
		found("record.Boards.flow.Status == 'doing'"), found("record.Boards.flow.Status == 'new'"), found("record.Boards.flow.ClosedAt != null"), found("record.Boards.flow.Status == null"),
	})
	Equal(t, []string{"doing", "again", "none", "removed", "hidden"}, d.Column("ticket", "title", Values{"Sort": []string{"Boards.flow.Status"}, "Limit": 2}))
	groups := Data[entitywire.AggregateResult](d.Post("entity/ticket/instances/aggregate", Values{"GroupBy": []Values{{"Field": "Boards.flow.Status"}}}))
	Equal(t, `[{["doing"] [1]} {["new"] [1]} {[null] [3]}]`, fmt.Sprintf("%s", groups.Items))
	exported := d.Post("entity/ticket/export", Values{"Select": []string{"title", "Boards.flow.Status"}}).OK().Body
	Equal(t, []string{"none,", "doing,doing", "again,new", "removed,", "hidden,"}, strings.Fields(exported)[1:])
	for _, filter := range []string{"record.Boards.audit.Status == null", "record.Boards.flow == null", "record.Boards.flow.Status == 'none'"} {
		d.TryQuery("ticket", Values{"Filter": filter}).Fails(400, "query.filter.invalid@Filter")
	}
}

func TestAHiddenTargetIsMaskedOnEveryPath(t *testing.T) {
	ws, d := newDesk(t, flow, `{Key: follows, Targets: [ticket], Statuses: [{Key: new, Kind: Initial}], Admit: [{}], Access: [{Role: everyone, Allow: [View], Inherit: record}]}`)
	secret, plain := ws.Create("ticket", Values{"title": "Merger", "secret": true}), ws.Create("ticket", Values{"title": "Plain", "pay": 73001})
	admin := d.as(ws.Client)
	admin.add(plain)
	i := d.get(admin.add(secret))
	Equal(t, boardwire.Target{Masked: true}, *i.Target)
	Equal(t, []string{"Plain masked", "Plain", "Merger Plain"}, []string{d.column("new"), d.on("follows").column("new"), admin.on("follows").column("new")})
	Equal(t, [][]int64{{1}, {2}}, [][]int64{d.on("follows").counts(""), admin.on("follows").counts("")})

	told := d.as(d.Key("k")).tryMove(i, "doing").OK().Body + d.as(d.Key("k")).tryMove(i, "doing").OK().Body
	for _, path := range []string{i.path() + "/changes", i.path() + "?WithActions=true", d.path(""), d.path("/capabilities"), "events?Limit=1000", "activity?OwnerKind=BoardItem&OwnerContext=flow&OwnerId=" + i.ID.String()} {
		told += d.Get(path).OK().Body
	}
	told += d.Post(d.path("/items/aggregate"), Values{"GroupBy": []Values{{"Field": "record.Id"}, {"Field": "record.title"}}}).OK().Body
	for _, marker := range []string{"Merger", secret.ID.String(), "73001"} {
		Equal(t, false, strings.Contains(told, marker))
	}
	for _, request := range []Values{{"Search": "merger"}, {"Filter": "record.secret"}, {"Filter": "record.Id == params.id", "Params": Values{"id": secret.ID}}} {
		Equal(t, []string{"", "Merger"}, []string{names(d.query(request)), names(admin.query(request))})
	}
	d.Post(d.path("/items/query"), Values{"Filter": "record.pay > 0"}).Fails(400, "query.filter.invalid@Filter")
	d.Get(secret.Path()+"/board-items").Fails(404, "instances.notFound")
}

func TestEventsOfItemsAndOfTheirRecords(t *testing.T) {
	ws, d := newDesk(t, strings.Replace(flow, "Role: everyone", "Role: lead", 1))
	lead := d.as(ws.User("lee", "lead"))
	stream := lead.Listen("Context=flow")
	i := lead.move(lead.move(lead.fresh("a"), "doing"), "doing")
	for _, want := range []string{"boardItem.Add", "boardItem.Move", "boardItem.Reorder"} {
		event := stream.Next()
		Equal(t, []any{want, eventwire.Resource{Kind: "BoardItem", Context: "flow", ID: i.ID}}, []any{event.Type, *event.Resource})
	}
	changed := lead.Feed("", "Context=ticket&Types=board.ContextChanged").Items
	Equal(t, []any{2, i.Target.ID, `{"Board":"flow","Version":2}`}, []any{len(changed), changed[1].Resource.ID, string(changed[1].Data)})
	Equal(t, []int{1, 0}, []int{len(d.Feed("", "").Items), len(Data[wire.Page[boardwire.Outline]](d.Get("boards")).Items)})
}

// The database's collation is a language's, under which ranks would sort wrongly.
func TestTheOrderMatchesAPlainList(t *testing.T) {
	ws, d := newDesk(t, flow)
	random, order, items := rand.New(rand.NewPCG(1, 2)), []uuid.UUID{}, map[uuid.UUID]item{}
	for range 12 {
		i := d.fresh("a")
		order, items[i.ID] = append(order, i.ID), i
	}
	put := func(from, to int) {
		id := order[from]
		order = slices.Insert(slices.Delete(order, from, from+1), to, id)
		beside := Values{}
		if to > 0 && (to == len(order)-1 || random.IntN(2) == 0) {
			beside["AfterItemId"] = order[to-1]
		} else {
			beside["BeforeItemId"] = order[to+1]
		}
		items[id] = d.move(items[id], "", beside)
	}
	check := func() {
		var stored []uuid.UUID
		for _, i := range d.query(Values{"Statuses": []string{"new"}}) {
			stored = append(stored, i.ID)
		}
		Equal(t, order, stored)
	}
	for n := range 2000 { // Each goes between the two that came last, from either side by turns.
		if n%2 == 0 {
			put(len(order)-1, 6)
		} else {
			put(0, 5)
		}
	}
	check()
	for range 100 {
		put(random.IntN(len(order)), random.IntN(len(order)))
	}
	check()
	Equal(t, true, ws.DB.Int(`SELECT max(length(rank)) FROM purlin_records.e_`+Data[boardwire.Board](ws.Get("admin/boards/flow")).ID) <= 40)

	doing := d.move(items[order[0]], "doing")
	d.tryMove(items[order[1]], "new", Values{"AfterItemId": doing.ID}).Fails(409, "instances.order.neighbour@AfterItemId")
	ahead := d.move(items[order[1]], "doing", Values{"BeforeItemId": doing.ID})
	Equal(t, ahead.ID, d.query(Values{"Statuses": []string{"doing"}})[0].ID)
}

func TestARecordThatComesWithAnItemTellsNothingIfItIsHidden(t *testing.T) {
	ws, d := newDesk(t, flow)
	own, other := ws.Create("ticket", Values{"secret": true}), ws.Create("ticket", Values{"secret": true})
	i := d.as(ws.Client).add(own)
	for _, hidden := range []Record{own, other} {
		d.tryMove(i, "doing", Values{"Record": Values{"Entity": "ticket", "Id": hidden.ID, "RowVersion": "1"}}).Fails(404, "instances.notFound@Record")
		d.Post(d.path("/items"), Values{"Record": Values{"Entity": "ticket", "Id": hidden.ID}}).Fails(409, "instances.duplicate@Record.Id")
	}
}

func TestARecordsEventsTellOfNoHiddenItem(t *testing.T) {
	ws, d := newDesk(t, `{Key: flow, Targets: [ticket], Statuses: [{Key: new, Kind: Initial}], Access: [
		{Role: everyone, Allow: [View], Where: item.CreatedBy == user.Id}, {Role: lead, Allow: [View], Inherit: record}]}`)
	owner := d.as(ws.Client)
	first := owner.remove(owner.fresh("a"))
	ticket := owner.record(first)
	owner.Do(http.MethodDelete, first.path(), with(Values{"RowVersion": first.RowVersion}, []Values{because})).OK()
	owner.add(ticket)
	var told []string
	for _, event := range ws.User("lee", "lead").Feed("", "Types=board.ContextChanged").Items {
		told = append(told, string(event.Data))
	}
	Equal(t, 0, len(d.Feed("", "Types=board.ContextChanged").Items))
	Equal(t, []string{`{"Board":"flow","Version":1}`, `{"Board":"flow","Version":2}`, `{"Board":"flow","Version":4}`}, told)
}
