package boards_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
)

func TestHooksTriggersAndInvariantsOfItems(t *testing.T) {
	ws, d := newDesk(t)
	ws.Apply(Files(t, "testdata/app", files(staffed+`
Admit: [{When: record.amount > 5}]
Constraints: [{Code: settled, On: Invariant, Status: done, Check: record.amount == 0}, {Code: unsettled, On: Invariant, Check: record.amount > 0}]`))).OK()
	ws.Do(http.MethodPut, "admin/invariants/frozen", Values{"Enabled": true}).OK()
	ticket := d.Create("ticket", Values{"title": "a", "amount": 6})
	i := d.move(item{d.query(nil)[0], "flow"}, "doing")
	Equal(t, []string{"1", "Estimated"}, []string{string(i.Values["points"]), *i.Description})
	d.TryUpdate(ticket, Values{"amount": 0}).Fails(422, "unsettled")
	d.move(i, "done", Values{"Record": Values{"Entity": "ticket", "Id": ticket.ID, "RowVersion": "1", "Values": Values{"amount": 0}}})

	ws.Post(d.path("/cycles"), Values{"Key": "s1"}).OK()
	ws.Post(d.path("/cycles/s1/start"), Values{"RowVersion": "1"}).OK()
	pgtest.Eventually(t, "the triggers", func() bool {
		titles := d.Column("ticket", "title", nil)
		return slices.Contains(titles, "Close doing done ticket") && slices.Contains(titles, "Started s1")
	})

	added, freezing := Values{"Record": Values{"Entity": "ticket"}}, Values{"Values": Values{"points": 99}}
	for _, within := range []Values{{"Cycle": "s1", "Values": Values{"points": 99}}, {"Values": Values{"points": 99, "author": []Values{{"UserId": "ann"}}}}} {
		d.Post(d.path("/items"), with(within, []Values{added})).Fails(422, "frozen")
	}
	frozen := d.item(d.edit(d.item(d.Post(d.path("/items"), with(Values{"Cycle": "s1"}, []Values{added}))), freezing))
	d.tryMove(frozen, "doing").Fails(422, "frozen")
	Equal(t, []string{"doing false frozen", "done false frozen"}, d.options(frozen))
	d.Post("comments", Values{"Owner": Values{"Kind": "BoardItem", "Context": "flow", "Id": frozen.ID}, "Text": "a"}).Fails(422, "frozen")
	ws.Post(d.path("/cycles/s1/rollover"), Values{"RowVersion": "2"}).Fails(422, "frozen")
	d.move(frozen, "new")
}

func TestTheHelpdeskRunsItsTicketsOnABoard(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(Files(t, "../examples/helpdesk", nil)).OK()
	ann, agent := desk{ws.User("ann"), "support"}, desk{ws.User("alex", "agent"), "support"}
	ticket := ann.Create("ticket", Values{"title": "Printer"})
	agent.Create("ticket", Values{"title": "Not hers"})
	i := item{ann.query(nil)[0], "support"}
	Equal(t, [][]int64{{1, 0, 0}, {2, 0, 0}}, [][]int64{ann.counts(""), agent.counts("")})
	ann.tryMove(i, "working").Fails(403, "security.forbidden")
	agent.tryMove(i, "working").Fails(422, "support.unassigned")
	agent.assign(ticket.Path(), "assignee", "alex").OK()
	agent.move(i, "working")
	agent.Post("commands/ticket.resolve", Values{"Ticket": ticket.ID, "Resolution": "New toner"}).OK()
	Equal(t, []string{"done", `"New toner"`, "closed"}, []string{ann.get(i).Status, string(ann.get(i).Values["resolution"]), ann.Read(ticket).Text("status")})
	ann.TryUpdate(ann.Read(ticket), Values{"status": "open"}).Fails(422, "support.stillOpen")
}

func TestTheSDKFromOutside(t *testing.T) {
	type ticket struct {
		ID         uuid.UUID
		RowVersion string
	}
	type card struct {
		ID                        uuid.UUID
		RowVersion, Status, Cycle string
		Target                    *boardwire.Target
		Subject                   *string `purlin:"Subject"`
		Points                    *int64  `purlin:"points"`
	}
	ws, _ := newDesk(t, flow+"Relations: [needs]\nSelfContained: true")
	client, err := sdk.Login(t.Context(), ws.URL, "owner", Password)
	Equal(t, nil, err)
	ctx, tickets, board := sdk.WithClient(t.Context(), client), sdk.NewEntity[ticket]("ticket"), sdk.NewBoard[card]("flow")

	a := must(board.Add(ctx, boardwire.AddRequest{Record: must(tickets.WithItem(ticket{}, nil))}, card{Points: new(int64(2))}))
	b := must(board.Add(ctx, boardwire.AddRequest{}, card{Subject: new("b")}))
	b = must(board.Items.Update(ctx, b.ID, b.RowVersion, func(c *card) { c.Subject = new("c") }))
	Equal(t, []any{int64(2), "c", 2, true}, []any{*a.Points, *b.Subject, len(must(board.Moves(ctx, a.ID))), must(board.TryMove(ctx, a.ID, boardwire.MoveRequest{ToStatus: "doing"})).Allowed})
	needs := boardwire.LinkRef{Relation: "needs", ItemID: b.ID}
	a = must(board.Link(ctx, a.ID, a.RowVersion, needs))
	Equal(t, 1, len(must(board.Links(ctx, b.ID, wire.PageRequest{})).Items))
	a = must(board.Unlink(ctx, a.ID, a.RowVersion, needs))
	a = must(board.Close(ctx, a.ID, boardwire.MoveRequest{RowVersion: a.RowVersion}))
	a = must(board.Reopen(ctx, a.ID, boardwire.MoveRequest{RowVersion: a.RowVersion}))
	Equal(t, []int{3, 1}, []int{len(must(board.Stays(ctx, a.ID)).Items), len(must(tickets.BoardItems(ctx, a.Target.ID)))})

	must(board.SaveCycle(ctx, boardwire.Cycle{Key: "s1"}))
	Equal(t, nil, board.DeleteCycle(ctx, "s1", must(board.Cycle(ctx, "s1")).RowVersion))
	cycle := must(board.SaveCycle(ctx, boardwire.Cycle{Key: "s1"}))
	cycle = must(board.StartCycle(ctx, "s1", must(board.SaveCycle(ctx, cycle)).RowVersion))
	Equal(t, "s1", must(board.AssignCycle(ctx, a.ID, a.RowVersion, "s1")).Cycle)
	Equal(t, int64(1), must(board.Rollover(ctx, "s1", boardwire.RolloverRequest{RowVersion: cycle.RowVersion})).Items)
	must(board.CloseCycle(ctx, "s1", boardwire.CloseRequest{RowVersion: cycle.RowVersion}))
	Equal(t, boardwire.CycleClosed, must(board.Cycles(ctx, boardwire.CyclesRequest{})).Items[0].State)
	must(board.Remove(ctx, b.ID, b.RowVersion, "A test"))
	Equal(t, int64(1), must(board.Overview(ctx, sdk.Query{Filter: "item.points == params.n", Params: map[string]any{"n": 2}})).Columns[0].TotalCount)

	Equal(t, boardwire.Adopt, must(board.Recovery(ctx, tickets.Target(a.Target.ID))).Mode)
	must(board.Import(ctx, boardwire.ImportRequest{Items: []boardwire.ImportedItem{{SourceKey: "a/b c", Subject: "Old", Stays: []boardwire.Stay{{Status: "done", At: time.Unix(1e9, 0)}}}}}))
	old := boardwire.Locator{SourceKey: "a/b c", RowVersion: must(board.Imported(ctx, "a/b c")).RowVersion}
	Equal(t, "Updated", string(must(board.RepairTags(ctx, boardwire.TagsRequest{Items: []boardwire.TagRepair{{Locator: old, Names: []string{"old"}}}}))[0].Outcome))
	Equal(t, "Unchanged", string(must(board.RepairData(ctx, boardwire.DataRequest{Items: []boardwire.DataRepair{{Locator: old}}}))[0].Outcome))
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
