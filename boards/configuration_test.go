package boards_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

func TestMistakesAreNamed(t *testing.T) {
	ws, _ := newDesk(t)
	ws.Post("admin/entity-definitions", Values{"Key": "job", "Fields": []Values{{"Key": "ticket", "Type": "Reference", "Target": "ticket"}}}).OK()
	constraint := func(on, check string) Values {
		return Values{"Targets": []string{"job"}, "Constraints": []Values{{"Code": "a", "On": on, "Check": check}}}
	}
	for want, more := range map[string]Values{
		"boards.invalid@Statuses":                    {"Statuses": []Values{{"Key": "new"}}},
		"boards.invalid@Statuses[0].Responsibility":  {"Statuses": []Values{{"Key": "new", "Kind": "Initial", "Responsibility": "none"}}},
		"boards.invalid@Transitions[0].To":           {"Transitions": []Values{{"From": "new", "To": "none"}}},
		"boards.invalid@Transitions[0].Links[0]":     {"Transitions": []Values{{"From": "new", "To": "done", "Links": []Values{{"Relation": "none"}}}}},
		"boards.invalid@Fields[0].Key":               {"Fields": []Values{{"Key": "Status", "Type": "String"}}},
		"boards.invalid@Constraints[0].On":           constraint("Always", "true"),
		"boards.invalid@Admit[0].Target":             {"Admit": []Values{{}}},
		"definitions.invalid@Targets":                {"Targets": []string{"none"}},
		"definitions.invalid@Key":                    {"Key": "Not a key"},
		"definitions.invalid@Transitions[0].Roles":   {"Transitions": []Values{{"From": "new", "To": "done", "Roles": []string{"none"}}}},
		"definitions.invalid@Fields[0].Target":       {"Fields": []Values{{"Key": "other", "Type": "Reference", "Target": "board:wrong"}}},
		"definitions.invalid@Access[0].Where":        {"Access": []Values{{"Role": "lead", "Allow": []string{"View"}, "Where": "record.Id != null"}}},
		"definitions.invalid@Constraints[0].Check":   constraint("Entry", "record.none == 1"),
		"definitions.invalid@Constraints[0].Check ":  constraint("Entry", "item.Status == 'none'"),
		"definitions.invalid@Constraints[0].Check  ": constraint("Invariant", "record.ticket.amount > 1"),
	} {
		board := Values{"Key": "wrong", "Statuses": []Values{{"Key": "new", "Kind": "Initial"}, {"Key": "done", "Kind": "Terminal"}}}
		ws.Post("admin/boards", with(board, []Values{more})).Fails(422, strings.TrimSpace(want))
	}
	ws.Apply(files(flow+"Constraints:\n  - {Code: a, On: Entry, Check: item.none}")).Fails(422, "definitions.invalid@Constraints[0].Check").Says("boards/flow.yaml:15:")
	ws.Post("admin/entity-definitions", Values{"Key": "board:mine", "Module": Values{}}).Fails(400, "request.unknownMember")
	ws.Post("admin/entity-definitions", Values{"Key": "board:mine"}).Fails(422, "definitions.invalid@Key")
}

func TestAChangeIsRefusedWithTheItemsInItsWay(t *testing.T) {
	ws, d := newDesk(t, flow+"SelfContained: true\nRelations: [blocks]")
	parent := d.fresh("parent")
	first, second := d.move(d.fresh("a", Values{"Parent": parent.ID}), "doing"), d.move(d.fresh("b"), "doing")
	d.Update(d.record(second), Values{"amount": 0})
	d.move(parent, "done")
	d.do(first, "links", Values{"Links": []Values{{"Relation": "blocks", "ItemId": second.ID}}}).OK()
	d.Post(d.path("/items"), Values{"Subject": "Alone"}).OK()
	positive := []boardwire.Constraint{{Code: "positive", On: "Invariant", Status: "doing", Check: "record.amount > 0"}}
	changed := func(change func(*boardwire.Board)) boardwire.Board {
		board := Data[boardwire.Board](ws.Get("admin/boards/flow"))
		change(&board)
		return board
	}
	put := func(change func(*boardwire.Board)) *Answer {
		return ws.Do(http.MethodPut, "admin/boards/flow", changed(change))
	}
	for _, c := range []struct {
		offenders string
		change    func(*boardwire.Board)
	}{
		{"F-3", func(b *boardwire.Board) { b.Constraints = positive }},
		{"F-2, F-3", func(b *boardwire.Board) { b.Statuses[1].Limit = 1 }},
		{"F-2, F-3", func(b *boardwire.Board) { b.Statuses[1].Kind = "Terminal" }},
		{"F-2, F-3", func(b *boardwire.Board) { b.Statuses[1].Key, b.Transitions = "working", nil }},
		{"F-1", func(b *boardwire.Board) { b.ChildrenBlockClosing = true }},
		{"F-2", func(b *boardwire.Board) { b.Relations = nil }},
		{"F-4", func(b *boardwire.Board) { b.SelfContained = false }},
		{"F-1, F-2, F-3", func(b *boardwire.Board) { b.Targets = nil }},
	} {
		refused := put(c.change).Says("such as " + c.offenders + ".")
		findings := Data[entitywire.Preview](ws.Post("admin/boards/flow/preview", changed(c.change))).Findings
		Equal(t, []any{422, 1, strings.Count(c.offenders, "F")}, []any{refused.Status, len(findings), findings[0].Count})
	}

	put(func(b *boardwire.Board) { b.Inactive, b.Constraints = true, positive }).OK()
	d.tryMove(d.get(first), "new").Fails(409, "boards.inactive")
	d.Update(d.record(first), Values{"amount": -1})
	put(func(b *boardwire.Board) { b.Inactive = false }).Says("such as F-2, F-3.")
	d.Update(d.record(first), Values{"amount": 1})
	d.Update(d.record(second), Values{"amount": 1})
	put(func(b *boardwire.Board) { b.Inactive = false }).OK()

	// A change of the target's own definition can break an invariant too.
	ticket := ws.Definition("ticket")
	ticket.Fields = append(ticket.Fields, entitywire.Field{Key: "twice", Type: "Integer", Computed: "record.amount * 2"})
	ws.Do(http.MethodPut, "admin/entity-definitions/ticket", ticket).OK()
	put(func(b *boardwire.Board) { b.Constraints[0].Check = "record.twice > 0" }).OK()
	ticket = ws.Definition("ticket")
	ticket.Fields[len(ticket.Fields)-1].Computed = "record.amount - 1"
	ws.Do(http.MethodPut, "admin/entity-definitions/ticket", ticket).Fails(422, "definitions.change.recordsDisagree@Constraints[0]")
	Equal(t, "2", d.record(first).Text("twice"))
}

func TestABoardFollowsRenamesAndTravelsAsFiles(t *testing.T) {
	ws, d := newDesk(t, strings.Replace(flow, "To: done}", "To: done, Roles: [lead]}", 1)+`
Admit: [{Target: ticket, When: record.amount > 5}]
Constraints: [{Code: covered, On: Invariant, Target: ticket, Check: record.amount >= (item.points ?? 0)}]`)
	record := d.Create("ticket", Values{"title": "a", "amount": 6})
	ticket := ws.Definition("ticket")
	ticket.Key, ticket.Fields[2].Key = "issue", "size"
	ws.Do(http.MethodPut, "admin/entity-definitions/ticket", ticket).OK()
	board := Data[boardwire.Board](ws.Get("admin/boards/flow"))
	board.Key, board.Fields[0].Key = "work", "effort"
	board = Data[boardwire.Board](ws.Do(http.MethodPut, "admin/boards/flow", board))
	Equal(t, []string{"issue", "issue", "record.size > 5", "record.size >= (item.effort ?? 0)"}, []string{board.Targets[0], board.Admit[0].Target, board.Admit[0].When, board.Constraints[0].Check})
	record.Entity = "issue"
	d.TryUpdate(record, Values{"size": -1}).Fails(422, "covered")
	Equal(t, "a", d.on("work").column("new"))

	ticket = ws.Definition("issue")
	ticket.Fields = slices.Delete(ticket.Fields, 2, 3)
	ws.Do(http.MethodPut, "admin/entity-definitions/issue?AllowRemoval=true", ticket).Says("This would break the board work")
	ws.Do(http.MethodDelete, "admin/entity-definitions/issue?AllowRemoval=true", nil).Says("This would break the board work")

	exported := Data[workspacewire.Files](ws.Get("admin/workspace/export")).Files
	other := New(t)
	other.Apply(exported).OK()
	Equal(t, []string{}, Data[workspacewire.Plan](other.Post("admin/workspace/plan", Values{"Files": exported})).Changes)
	Equal(t, board.Process, Data[boardwire.Board](other.Get("admin/boards/work")).Process)
	delete(exported, "boards/work.yaml")
	other.Apply(exported).Fails(409, "definitions.removal.consentRequired").Says("board work")

	ws.Do(http.MethodDelete, "admin/boards/work?AllowRemoval=true", nil).OK()
	record = d.Update(record, Values{"size": -1})
	ws.Post("admin/removed/"+board.ID+"/restore", Values{}).Says("The invariant covered does not hold.")
	d.Update(record, Values{"size": 1})
	ws.Post("admin/removed/"+board.ID+"/restore", Values{}).OK()
	Equal(t, []int64{1, 0, 0}, d.on("work").counts(""))
}
