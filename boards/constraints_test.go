package boards_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/transferwire"
)

func (d desk) options(i item) (all []string) {
	for _, v := range Data[wire.Page[boardwire.Verdict]](d.Get(i.path() + "/moves")).Items {
		codes := ""
		for _, problem := range v.Errors {
			codes += " " + problem.Code
		}
		all = append(all, fmt.Sprint(v.ToStatus, " ", v.Allowed, codes))
	}
	return all
}

func TestAllFailuresComeInOrderAndDryRunsAgree(t *testing.T) {
	ws, d := newDesk(t, strings.NewReplacer("{Key: doing}", "{Key: doing, Limit: 1}", "To: done}", "To: done, Roles: [lead]}").Replace(flow)+`
Statements: [{Key: estimated, Check: item.points != null}]
Constraints:
  - {Code: one, On: Transition, Transition: start, Check: statement.estimated, Message: Estimate it first.}
  - {Code: two, On: Entry, Status: doing, Check: record.CreatedBy == user.Id}
  - {Code: three, On: Exit, Status: new, Check: item.DueAt == null || item.DueAt > now}
  - {Code: four, On: Invariant, Status: doing, Check: record.amount >= (item.points ?? 5)}
  - {Code: five, On: Entry, Status: new, Check: record.title != 'spam'}`)
	d.tryAdd(d.Create("ticket", Values{"title": "spam"})).Fails(422, "five")
	busy := d.move(d.fresh("busy"), "doing", Values{"Values": Values{"points": 1}})
	late := d.add(ws.Create("ticket", nil), Values{"DueAt": "2020-01-01T00:00:00Z"})

	d.tryMove(late, "doing").Fails(422, "one", "two", "three", "four", "boards.status.limitReached").Says("Estimate it first.")
	d.tryMove(late, "done").Fails(403, "security.forbidden")
	Equal(t, []string{"doing false one two three four boards.status.limitReached", "done false security.forbidden"}, d.options(late))
	Equal(t, []string{"new true", "done true"}, d.as(ws.User("lee", "lead")).options(busy))
	verdict := Data[boardwire.Verdict](d.Post(late.path()+"/move/validate", Values{"ToStatus": "doing", "Values": Values{"points": 1}}))
	Equal(t, []any{false, 3}, []any{verdict.Allowed, len(verdict.Errors)})
	Equal(t, true, Data[boardwire.Verdict](d.do(busy, "move/validate", Values{"ToStatus": "new"})).Allowed)
	Equal(t, []any{busy.RowVersion, []int64{1, 1, 0}}, []any{d.get(busy).RowVersion, d.counts("")})
	d.move(late, "new") // Reordering takes no transition, and so meets none of its constraints.
}

func TestAnInvariantGuardsEverySave(t *testing.T) {
	ws, d := newDesk(t, flow+`
Constraints:
  - {Code: covered, On: Invariant, Status: doing, Check: record.amount >= (item.points ?? 1) && record.ArchivedAt == null}
  - {Code: owned, On: Invariant, Status: doing, Check: assigned(record.owner)}
  - {Code: settled, On: Invariant, Status: done, Check: record.amount == 0}`,
		`{Key: audit, Targets: [ticket], Statuses: [{Key: seen, Kind: Initial}], Constraints: [{Code: positive, On: Invariant, Check: record.amount >= 0}]}`)
	ticket := d.Create("ticket", Values{"code": "a", "owner": []Values{{"UserId": "ann"}}})
	i := d.move(d.add(ticket), "doing")
	desk{ws.Client, "audit"}.add(ticket)
	bad := Values{"amount": -1}
	edit := Values{"Id": ticket.ID, "RowVersion": ticket.RowVersion, "Values": bad}

	refusal := d.TryUpdate(ticket, bad).Fails(422, "positive", "covered")
	Equal(t, []any{nil, "flow"}, []any{refusal.Errors[0].Metadata["Board"], refusal.Errors[1].Metadata["Board"]}) // She may know nothing of the first.
	d.Composite(UpdateStep(ticket, bad), CreateStep("ticket", nil)).Fails(422, "positive@Steps[0]", "covered@Steps[0]")
	source := d.Create("ticket", nil)
	d.Post("entity/ticket/instances/merge", Values{"Target": edit, "Sources": []Values{{"Id": source.ID, "RowVersion": "1"}}, "Reason": "A test"}).Fails(422, "positive@Target", "covered@Target")
	for path, body := range map[string]Values{"bulk-update": {"Items": []Values{edit}}, "bulk-upsert": {"MatchOn": "code", "Items": []Values{{"Values": Values{"code": "a", "amount": -1}}}}} {
		Equal(t, 2, len(Data[entitywire.BulkResult](d.Post("entity/ticket/instances/"+path, body)).Items[0].Errors))
	}
	Equal(t, 2, len(Data[entitywire.DryRun](d.Post("entity/ticket/instances/validate", edit)).Errors))
	Equal(t, 1, Data[transferwire.ImportResult](d.Post("entity/ticket/import?MatchOn=code", "code,amount\na,-1\n")).Refused)
	d.TryArchive(ticket).Fails(422, "covered")
	d.assign(ticket.Path(), "owner").Fails(422, "owned")
	d.edit(i, Values{"Values": Values{"points": 2}}).Fails(422, "covered")

	// Neither the record nor the item could change by itself.
	settle := Values{"Record": Values{"Entity": "ticket", "Id": ticket.ID, "RowVersion": ticket.RowVersion, "Values": Values{"amount": 0}}}
	d.tryMove(i, "done").Fails(422, "settled")
	d.tryMove(i, "done", Values{"Record": Values{"Entity": "ticket", "Id": source.ID, "RowVersion": "1"}}).Fails(400, "boards.request.invalid@Record")
	i = d.move(i, "done", settle)
	Equal(t, "0", string(i.Target.Values["amount"]))
	d.TryUpdate(d.Read(ticket), Values{"amount": 1}).Fails(422, "settled")
	d.remove(d.add(ticket)) // A later pass ends the hold of the one before.
	d.Update(d.Read(ticket), Values{"amount": 1})
}

func TestResponsibilitiesOfItemsAndStatuses(t *testing.T) {
	ws, d := newDesk(t, `
Key: flow
Statuses: [{Key: draft, Kind: Initial, Responsibility: author}, {Key: review, Responsibility: reviewer}, {Key: done, Kind: Terminal}]
Transitions: [{From: draft, To: review}, {From: review, To: done}]
Fields: [{Key: author, Type: Responsibility, AssignCreator: true}, {Key: reviewer, Type: Responsibility}]
Constraints: [{Code: unreviewed, On: Invariant, Status: review, Check: assigned(item.reviewer)}, {Code: notYours, On: Transition, Check: item.Status != 'done' || responsible(item.reviewer)}]
Access: [{Role: everyone, Allow: [View, Create, Update, Assign]}]`)
	bob := d.as(ws.User("bob"))
	mine := func(d desk) string { return names(d.query(Values{"Filter": "statement.responsible"})) }
	i := d.item(d.Post(d.path("/items"), Values{"Subject": "Paper"}))
	Equal(t, []string{"Paper", ""}, []string{mine(d), mine(bob)})
	d.tryMove(i, "review").Fails(422, "unreviewed")
	d.assign(i.path(), "reviewer", "bob").OK()
	i = d.move(i, "review")
	Equal(t, []string{"", "Paper"}, []string{mine(d), mine(bob)})
	d.assign(i.path(), "reviewer").Fails(422, "unreviewed")
	d.tryMove(i, "done").Fails(422, "notYours")
	bob.move(i, "done")
	d.assign(i.path(), "reviewer").Fails(409, "instances.closed")
}

func TestABoardOverTwoDefinitions(t *testing.T) {
	ws, d := newDesk(t)
	workspace := files(strings.Replace(flow, "[ticket]", "[ticket, order]", 1) + `
Constraints:
  - {Code: positive, On: Invariant, Check: record.amount > 0}
  - {Code: unpaid, On: Entry, Status: done, Target: order, Check: "record.paid && all(record.lines, .qty > 0)"}`)
	workspace["entities/order.yaml"] = `{Key: order, DisplayField: title, Search: [title], Access: [{Role: everyone, Allow: [View, Create, Update]}], Fields: [
		{Key: title, Type: String}, {Key: amount, Type: Decimal, Scale: 2}, {Key: paid, Type: Boolean}, {Key: lines, Type: Table, Fields: [{Key: qty, Type: Integer}]}]}`
	ws.Apply(workspace).OK()
	order := d.Create("order", Values{"title": "bolts", "amount": "2.50"})
	ofOrder, ofTicket := d.add(order), d.fresh("broken")
	d.TryUpdate(order, Values{"amount": 0}).Fails(422, "positive")
	d.TryUpdate(d.record(ofTicket), Values{"amount": 0}).Fails(422, "positive")
	d.tryMove(ofOrder, "done").Fails(422, "unpaid")
	d.move(ofTicket, "done")
	for filter, want := range map[string]string{"record.amount > 2": "bolts", "record.amount <= 1": "broken", "record.paid == null": "bolts broken", "record.secret == false": "broken"} {
		Equal(t, want, names(d.query(Values{"Filter": filter})))
	}
	Equal(t, []string{"broken bolts", "bolts broken"}, []string{names(d.query(Values{"Sort": []string{"record.amount"}})), names(d.query(Values{"Search": "b"}))})
	d.Post(d.path("/items/query"), Values{"Filter": "record.none == 1"}).Fails(400, "query.filter.invalid@Filter")

	board := Data[boardwire.Board](ws.Get("admin/boards/flow"))
	board.Constraints[1].Target = ""
	ws.Do(http.MethodPut, "admin/boards/flow", board).Fails(422, "definitions.invalid@Constraints[1].Check").Says("for one of the targets")
}

func TestAMoveHandsAnItemOver(t *testing.T) {
	_, d := newDesk(t, `
Key: flow
Statuses: [{Key: draft, Kind: Initial, Responsibility: author}, {Key: review}, {Key: done, Kind: Terminal}]
Transitions: [{From: draft, To: review}, {From: "*", To: done}]
Fields: [{Key: author, Type: Responsibility, AssignCreator: true}, {Key: points, Type: Integer}]
Access:
  - {Role: everyone, Allow: [View, Create], Where: item.Status != 'done'}
  - {Role: everyone, Allow: [Update], Where: statement.responsible && item.points == null}`)
	paper := func() item { return d.item(d.Post(d.path("/items"), Values{"Subject": "Paper"})) }
	i := paper()
	d.tryMove(i, "review", Values{"Values": Values{"points": 1}}).Fails(403, "security.forbidden")
	d.tryMove(d.move(i, "review"), "done").Fails(403, "security.forbidden")
	gone := d.move(paper(), "done")
	Equal(t, []string{"2", ""}, []string{gone.RowVersion, gone.Status})
}

func TestARemovedItemIsBoundByNoInvariant(t *testing.T) {
	_, d := newDesk(t, strings.Replace(flow, "Fields: [", "Fields: [{Key: like, Type: Reference, Target: ticket}, ", 1)+
		"Constraints: [{Code: positive, On: Invariant, Check: record.amount > 0}]")
	source, kept := d.Create("ticket", nil), d.Create("ticket", nil)
	i := d.remove(d.fresh("a", Values{"Values": Values{"like": source.ID}}))
	d.TryUpdate(d.record(i), Values{"amount": 0}).OK()
	d.Post("entity/ticket/instances/merge", Values{
		"Target": Values{"Id": kept.ID, "RowVersion": "1"}, "Sources": []Values{{"Id": source.ID, "RowVersion": "1"}}, "Reason": "A test",
	}).OK()
}

func TestAnInactiveBoardKeepsItsAssignments(t *testing.T) {
	ws, d := newDesk(t, staffed)
	i := d.fresh("a")
	ws.Apply(files(staffed + "Inactive: true")).OK()
	d.assign(i.path(), "author", "ann").Fails(409, "boards.inactive")
}
