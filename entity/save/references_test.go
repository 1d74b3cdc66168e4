package save_test

import (
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
)

const nodes = `
Key: node
Parent: up
Fields:
  - {Key: up, Type: Reference, Target: node}
  - {Key: site, Type: String, MaxLength: 5}
  - {Key: slot, Type: Integer}
  - {Key: backup, Type: Reference, Target: node, Eligible: "target.site == record.site"}
  - {Key: links, Type: Table, Fields: [{Key: to, Type: Reference, Target: node, Eligible: "target.site != 'shut'"}]}
Uniques:
  - Fields: [site, slot]
`

func TestEligibilityIsCheckedWhenTheReferenceOrItsInputsChange(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(nodes)
	north, shut := ws.Create("node", Values{"site": "north"}), ws.Create("node", Values{"site": "shut"})
	ws.TryCreate("node", Values{"site": "south", "backup": north.ID, "links": items(Values{"to": north.ID}, Values{"to": shut.ID})}).
		Fails(422, "field.reference.notEligible@links[1].to", "field.reference.notEligible@backup")
	node := ws.Create("node", Values{"site": "north", "backup": north.ID})
	ws.TryUpdate(node, Values{"site": "south"}).Fails(422, "field.reference.notEligible@backup")
	north = ws.Update(north, Values{"site": "east"})
	node = ws.Update(node, Values{"slot": 1})
	ws.Composite(UpdateStep(node, Values{"site": "west"}), UpdateStep(north, Values{"site": "west"})).OK()

	id := uuid.New()
	later := Values{"Kind": "Create", "Entity": "node", "Id": id, "Values": Values{"site": "b"}}
	ws.Composite(CreateStep("node", Values{"site": "a", "backup": id}), later).Fails(422, "field.reference.notEligible@Steps[0].Values.backup")
	ws.Composite(CreateStep("node", Values{"site": "b", "backup": id}), later).OK()
}

func TestBulkItemIsNotJudgedByARefusedOne(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(nodes)
	a, b := ws.Create("node", Values{"site": "a"}), ws.Create("node", Values{"site": "shut"})
	Equal(t, []string{"field.reference.notEligible@links[0].to", "field.tooLong@site"}, outcomes(bulk(ws.Client, "node", "bulk-update",
		item(a, Values{"links": items(Values{"to": b.ID})}), item(b, Values{"site": "reopened"}))))
}

func TestTreeHasNoCycles(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(nodes)
	top := ws.Create("node", Values{})
	middle := ws.Create("node", Values{"up": top.ID})
	leaf := ws.Create("node", Values{"up": middle.ID})
	ws.TryUpdate(top, Values{"up": top.ID}).Fails(422, "instances.tree.cycle@up")
	ws.TryUpdate(top, Values{"up": leaf.ID}).Fails(422, "instances.tree.cycle@up")
	id := uuid.New()
	ws.Post("entity/node/instances", Values{"Id": id, "Values": Values{"up": id}}).Fails(422, "instances.tree.cycle@up")
	ws.Composite(UpdateStep(top, Values{"up": id}), Values{"Kind": "Create", "Entity": "node", "Id": id, "Values": Values{"up": leaf.ID}}).
		Fails(422, "instances.tree.cycle@Steps[0].Values.up", "instances.tree.cycle@Steps[1].Values.up")

	Equal(t, []string{"Updated", "Updated"}, outcomes(bulk(ws.Client, "node", "bulk-update", item(leaf, Values{"up": nil}), item(top, Values{"up": leaf.ID}))))
	ws.Composite(UpdateStep(ws.Read(leaf), Values{"up": middle.ID}), UpdateStep(middle, Values{"up": nil})).OK()
	x, y := ws.Create("node", Values{}), ws.Create("node", Values{})
	Equal(t, []string{"Updated", "instances.tree.cycle@up"}, outcomes(bulk(ws.Client, "node", "bulk-update", item(x, Values{"up": y.ID}), item(y, Values{"up": x.ID}))))
}

func TestConcurrentMovesNeverCloseARing(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(nodes)
	hosts := []*Workspace{ws, ws.Another()}
	for round := range 20 {
		ring := make([]Record, 2+round%5)
		for i := range ring {
			ring[i] = ws.Create("node", Values{})
		}
		answers := Together(len(ring), func(i int) *Answer { return hosts[i%2].TryUpdate(ring[i], Values{"up": ring[(i+1)%len(ring)].ID}) })
		Equal(t, map[int]int{200: len(ring) - 1, 422: 1}, Statuses(answers))
	}
}

func TestReferencedRecordCannotBeDeleted(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(nodes)
	parent, linked, free, other := ws.Create("node", Values{}), ws.Create("node", Values{}), ws.Create("node", Values{}), ws.Create("node", Values{})
	child := ws.Create("node", Values{"up": parent.ID, "links": items(Values{"to": linked.ID})})
	parent, linked, free = ws.Archive(parent), ws.Archive(linked), ws.Archive(free)
	ws.TryDelete(parent).Fails(409, "instances.delete.referenced")
	ws.TryDelete(linked).Fails(409, "instances.delete.referenced")
	ws.Composite(UpdateStep(other, Values{"up": child.ID}), step("Delete", free), step("Delete", parent)).Fails(409, "instances.delete.referenced@Steps[2]")

	ws.Composite(step("Delete", parent), UpdateStep(child, Values{"up": nil})).OK()
	child = ws.Archive(ws.Read(child))
	ws.TryDelete(linked).Fails(409, "instances.delete.referenced")
	ws.TryDelete(child).OK()
	ws.TryDelete(linked).OK()
}

func TestSeveralFieldsAreUniqueTogetherAmongActiveRecords(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(nodes)
	place := Values{"site": "a", "slot": 1}
	first := ws.Create("node", place)
	for _, other := range []Values{{"site": "a", "slot": 2}, {"site": "b", "slot": 1}, {"site": "a"}, {"site": "a"}} {
		ws.Create("node", other)
	}
	ws.TryCreate("node", place).Fails(409, "instances.duplicate@site").Says("Site and Slot")
	first = ws.Archive(first)
	Equal(t, map[int]int{200: 1, 409: 9}, Statuses(Together(10, func(int) *Answer { return ws.TryCreate("node", place) })))
	ws.TryRestore(first).Fails(409, "instances.duplicate@site")
}
