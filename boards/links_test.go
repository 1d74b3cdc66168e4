package boards_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
)

func (d desk) links(i item) (all []string) {
	for _, l := range Data[wire.Page[boardwire.ItemLink]](d.Get(i.path() + "/links")).Items {
		all = append(all, strings.TrimSpace(fmt.Sprint(l.Relation, " ", l.Direction, " ", l.Board, " ", l.Number)))
	}
	return all
}

func links(all ...Values) Values { return Values{"Links": all} }

func TestOpenChildrenBlockClosing(t *testing.T) {
	_, d := newDesk(t, flow+"ChildrenBlockClosing: true")
	parent := d.fresh("parent")
	child := d.fresh("child", Values{"Parent": parent.ID})
	d.edit(parent, Values{"Parent": child.ID}).Fails(422, "instances.tree.cycle@Parent")
	Equal(t, "child", names(d.query(Values{"Tree": Values{"Relation": "Children", "Of": parent.ID}})))
	d.tryMove(parent, "done").Fails(422, "boards.item.openChildren")
	child = d.move(child, "done")
	parent = d.move(parent, "done")
	d.do(child, "reopen").Fails(422, "boards.item.parentClosed@Parent")
	d.tryAdd(d.Create("ticket", nil), Values{"Parent": parent.ID}).Fails(422, "boards.item.parentClosed@Parent")

	for range 15 {
		parent = d.move(parent, "new")
		both := Together(2, func(n int) *Answer { return d.tryMove([]item{parent, child}[n], []string{"done", "new"}[n]) })
		Equal(t, map[int]int{200: 1, 422: 1}, Statuses(both))
		if parent, child = d.get(parent), d.get(child); child.Status == "new" {
			child = d.move(child, "done")
			parent = d.move(parent, "done")
		}
	}
}

func TestLinks(t *testing.T) {
	ws, d := newDesk(t, strings.Replace(flow, "To: doing}", "To: doing, Links: [{Relation: needs, Count: 2}]}", 1)+`
Relations: [needs, repeats]
Constraints: [{Code: unestimated, On: Entry, Status: doing, Check: item.points != null}]`,
		`{Key: plans, NumberPrefix: P-, Statuses: [{Key: open, Kind: Initial}], Access: [{Role: everyone, Allow: [View], Where: item.Subject != 'hidden'}]}`)
	plans := desk{ws.Client, "plans"}
	a, b, plan := d.fresh("a"), d.fresh("b"), plans.item(plans.Post(plans.path("/items"), Values{"Subject": "Plan"}))
	toB, toPlan := Values{"Relation": "needs", "ItemId": b.ID}, Values{"Board": "plans", "ItemId": plan.ID}
	d.do(a, "links", links(Values{"Relation": "none", "ItemId": b.ID})).Fails(422, "boards.link.invalid@Links[0]")
	d.do(b, "links", links(toB)).Fails(422, "boards.link.invalid@Links[0]")
	a = d.item(d.do(a, "links", links(toB, toB)))
	Equal(t, a.RowVersion, d.item(d.do(a, "links", links(toB))).RowVersion)
	Equal(t, b.RowVersion, d.item(d.do(b, "links", links(Values{"Relation": "needs", "Direction": "Incoming", "ItemId": a.ID}))).RowVersion)

	missing := d.tryMove(a, "doing").Fails(422, "unestimated", "boards.move.linksMissing@Links").Errors[1].Metadata
	Equal(t, []any{1.0, 1.0}, []any{missing["Current"], missing["Missing"]})
	d.tryMove(a, "doing", links(toPlan)).Fails(422, "unestimated")
	Equal(t, []string{"needs Outgoing flow F-2"}, d.links(a))
	a = d.move(a, "doing", links(toPlan), Values{"Values": Values{"points": 1}})
	Equal(t, [][]string{{"needs Outgoing plans P-1", "needs Outgoing flow F-2"}, {"needs Incoming flow F-1"}}, [][]string{d.links(a), d.links(plan)})

	plans.edit(plan, Values{"Subject": "hidden"}).OK()
	Equal(t, "needs Outgoing", d.links(a)[0])
	Equal(t, false, strings.Contains(d.Get(a.path()+"/links").Body+d.Get("events?Limit=1000").Body, plan.ID.String()+`","Number"`))
	d.do(b, "links", links(with(Values{"Relation": "needs"}, []Values{toPlan}))).Fails(422, "boards.link.invalid@Links[0]")

	a = d.item(d.do(a, "unlink", links(toB)))
	Equal(t, 0, len(d.links(b)))
	d.remove(a)
	Equal(t, 0, len(plans.links(plan)))
	Equal(t, []int{4, 4}, []int{len(ws.Feed("", "Types=link.Add").Items), len(ws.Feed("", "Types=link.Delete").Items)})
}

func TestARelationStaysWhileLinksFromOtherBoardsUseIt(t *testing.T) {
	const plans = `{Key: plans, Statuses: [{Key: open, Kind: Initial}]}`
	ws, ann := newDesk(t, flow+"Relations: [needs]", plans)
	d := ann.as(ws.Client)
	plan := d.item(d.Post("boards/plans/items", Values{"Subject": "Plan"}))
	d.do(d.fresh("a"), "links", links(Values{"Relation": "needs", "Direction": "Incoming", "Board": "plans", "ItemId": plan.ID})).OK()
	ws.Apply(files(flow, plans)).Fails(422, "definitions.change.recordsDisagree@Relations")
}
