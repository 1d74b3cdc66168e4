package accesstest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const (
	folders = `
Key: folder
Parent: parent
Fields:
  - {Key: name, Type: String, Unique: true}
  - {Key: parent, Type: Reference, Target: folder}
  - {Key: keeper, Type: User}
  - {Key: readers, Type: Responsibility}
Rules: [{Code: folder.bad, Check: "record.name != 'bad'"}]
Access:
  - {Role: everyone, Allow: [View, Create, Update, Merge], Where: record.keeper == user.Id}
  - {Role: everyone, Allow: [View], Where: responsible(record.readers)}
  - {Role: everyone, Allow: [View, Create, Update, Merge], Inherit: parent}`
	sheets = `
Key: sheet
Fields:
  - {Key: folder, Type: Reference, Target: folder}
Access:
  - {Role: everyone, Allow: [View, Create, Update], Inherit: folder}`
)

func TestACompositeCreatesAParentWithItsChildren(t *testing.T) {
	t.Parallel()
	o := newOffice(t, folders, sheets)
	steps := func(keeper string) []Values {
		top, below := uuid.New(), uuid.New()
		return list(CreateStep("sheet", Values{"folder": below}), createStep("folder", below, Values{"parent": top}), createStep("folder", top, Values{"keeper": keeper}))
	}
	Equal(t, 403, o.ann.Composite(steps("bob")...).Status)
	Equal(t, 0, len(o.ann.Composite(steps("ann")...).OK().Warnings))

	// Two records cannot give each other a right.
	a, b := uuid.New(), uuid.New()
	Equal(t, 403, o.bob.Composite(createStep("folder", a, Values{"parent": b}), createStep("folder", b, Values{"parent": a})).Status)
	Equal(t, []int{2, 1, 2, 0}, []int{o.ann.Count("folder"), o.ann.Count("sheet"), o.Count("folder"), o.bob.Count("sheet")})
}

func TestAChildMovesOnlyToAParentThatOneMayUpdate(t *testing.T) {
	t.Parallel()
	o := newOffice(t, folders, sheets)
	own, hidden := o.Create("folder", Values{"keeper": "ann"}), o.Create("folder", nil)
	shown := o.Create("folder", Values{"readers": list(user("ann"))})
	sheet, below := o.ann.Create("sheet", Values{"folder": own.ID}), o.ann.Create("folder", Values{"parent": own.ID})
	for key, child := range map[string]Record{"folder": sheet, "parent": below} {
		o.ann.TryUpdate(child, Values{key: hidden.ID}).Fails(422, "field.reference.notFound@"+key)
		o.ann.TryUpdate(child, Values{key: shown.ID}).Fails(403, forbidden)
		o.ann.TryUpdate(child, Values{key: nil}).Fails(403, forbidden)
		_, outcomes := bulk(o.ann, child.Entity, "bulk-update", nil, Values{"Id": child.ID, "RowVersion": "1", "Values": Values{key: shown.ID}})
		Equal(t, []string{forbidden}, outcomes)
		o.ann.TryCreate(child.Entity, Values{key: shown.ID}).Fails(403, forbidden)
	}
	o.ann.TryUpdate(own, Values{"parent": below.ID}).Fails(422, "instances.tree.cycle@parent")
	o.ann.TryUpdate(own, Values{"parent": below.ID, "keeper": nil}).Fails(403, forbidden)

	// A step cannot make the state by which another is admitted.
	theirs := o.Create("sheet", Values{"folder": shown.ID})
	o.ann.TryUpdate(theirs, Values{"folder": own.ID}).Fails(403, forbidden)
	Equal(t, 403, o.ann.Composite(UpdateStep(shown, Values{"keeper": "ann"}), UpdateStep(theirs, nil)).Status)

	target := o.ann.Create("folder", Values{"keeper": "ann"})
	o.ann.Post("entity/folder/instances/merge", Values{
		"Target": Values{"Id": target.ID, "RowVersion": "1"}, "Sources": list(Values{"Id": own.ID, "RowVersion": "1"}), "Reason": "a test",
	}).OK()
	Equal(t, []string{target.ID.String(), target.ID.String()}, []string{o.ann.Read(sheet).Text("folder"), o.ann.Read(below).Text("parent")})
}

func TestABulkItemInheritsNothingFromARefusedOne(t *testing.T) {
	t.Parallel()
	o := newOffice(t, folders)
	o.Create("folder", Values{"name": "taken"})
	for _, parent := range []Values{{"name": "bad", "keeper": "ann"}, {"name": "taken", "keeper": "ann"}, {"keeper": "bob"}} {
		for first := range 2 {
			id, items := uuid.New(), make([]Values, 2)
			items[first], items[1-first] = Values{"Id": id, "Values": parent}, Values{"Values": Values{"parent": id}}
			_, outcomes := bulk(o.ann, "folder", "bulk-create", nil, append(items, Values{"Values": Values{"keeper": "ann"}})...)
			Equal(t, []any{false, false, "Created"}, []any{outcomes[0] == "Created", outcomes[1] == "Created", outcomes[2]})
		}
	}
	// Ann tries to take over a folder that she only reads, and moves one of her own into it.
	shown := o.Create("folder", Values{"readers": list(user("ann"))})
	own := o.ann.Create("folder", Values{"keeper": "ann"})
	_, outcomes := bulk(o.ann, "folder", "bulk-update", nil,
		Values{"Id": own.ID, "RowVersion": "1", "Values": Values{"keeper": nil, "parent": shown.ID}}, Values{"Id": shown.ID, "RowVersion": "1", "Values": Values{"keeper": "ann"}})
	Equal(t, []string{forbidden, forbidden}, outcomes)
}

func TestADryRunTellsNothingOfAHiddenTarget(t *testing.T) {
	t.Parallel()
	o := newOffice(t, folders, `
Key: sheet
Fields: [{Key: folder, Type: Reference, Target: folder}, {Key: guess, Type: String}]
Access: [{Role: everyone, Allow: [View, Create], Where: record.folder.name == record.guess}]`)
	id, hidden := uuid.New(), o.Create("folder", Values{"name": "right"})
	try := func(guess string) string {
		return o.ann.Post("entity/sheet/instances/validate", Values{"Id": id, "Values": Values{"folder": hidden.ID, "guess": guess}}).OK().Body
	}
	Equal(t, try("wrong"), try("right"))
}

func TestAPathBackToTheRecordSeesItsNewValues(t *testing.T) {
	t.Parallel()
	o := newOffice(t, `
Key: case
Fields: [{Key: master, Type: Reference, Target: case}, {Key: sealed, Type: Boolean}]
Access: [{Role: everyone, Allow: [View, Create, Update], Where: "!record.master.sealed"}]`)
	id, r := uuid.New(), o.ann.Create("case", nil)
	o.ann.Post("entity/case/instances", Values{"Id": id, "Values": Values{"master": id, "sealed": true}}).Fails(403, forbidden)
	o.ann.TryUpdate(r, Values{"master": r.ID, "sealed": true}).Fails(403, forbidden)
}

func TestInheritanceThatCannotEndIsRefused(t *testing.T) {
	t.Parallel()
	ws := New(t)
	linked := func(key, target, statement string) string {
		return fmt.Sprintf(`{Key: %s, Fields: [{Key: n, Type: String}, {Key: up, Type: Reference, Target: %s}], Access: [{Role: everyone, %s}]}`, key, target, statement)
	}
	apply := func(definitions ...string) *Answer {
		files := map[string]string{}
		for i, definition := range definitions {
			files[fmt.Sprintf("entities/%d.yaml", i)] = definition
		}
		return ws.Apply(files)
	}
	const views = "Allow: [View], Inherit: up"
	tree := func(statement string) string { return "{Parent: up, " + linked("a", "a", statement)[1:] }
	chain := []string{linked("d0", "d0", "Allow: [View]")}
	for i := range 5 {
		chain = append(chain, linked(fmt.Sprint("d", i+1), fmt.Sprint("d", i), views))
	}
	for _, c := range []struct {
		message string
		answer  *Answer
	}{
		{"in a circle", apply(linked("a", "a", views))},
		{"in a circle", apply(linked("a", "b", views), linked("b", "a", views))},
		{"in a circle", apply(tree(views + ", As: Update"))},
		{"more than 4 references", apply(chain...)},
		{"must name a Reference", apply(linked("a", "a", "Allow: [View], Inherit: n"))},
		{"no field", apply(linked("a", "a", "Allow: [View], Inherit: gone"))},
		{"As goes with Inherit", apply(linked("a", "a", "Allow: [View], As: View"))},
		{"other than Create", apply(tree("Allow: [Update], Inherit: up, As: Create"))},
	} {
		Equal(t, 422, c.answer.Says(c.message).Status)
	}
	apply(chain[:5]...).OK()
	var up any
	for i := range 5 {
		up = ws.Create(fmt.Sprint("d", i), Values{"up": up}).ID
	}
	ws.Create("d4", nil)
	Equal(t, 1, ws.User("ann").Count("d4"))
}

func TestAccessPassesDownATreeOfAnyDepth(t *testing.T) {
	t.Parallel()
	o := newOffice(t, folders, sheets)
	top := o.Create("folder", Values{"keeper": "ann", "readers": list(group("desk"))})
	items, above := make([]Values, 1000), top.ID
	for i := range items {
		id := uuid.New()
		items[i], above = Values{"Id": id, "Values": Values{"parent": above}}, id
	}
	made, outcomes := bulk(o.ann, "folder", "bulk-create", nil, items...)
	Equal(t, strings.Repeat("Created", 1000), strings.Join(outcomes, ""))
	bottom := o.ann.Update(made[999], Values{"name": "bottom"})
	sheet := o.ann.Create("sheet", Values{"folder": bottom.ID})
	o.bob.TryUpdate(sheet, nil).Fails(403, forbidden)
	Equal(t, []any{1001, true}, []any{o.bob.Count("folder"), sees(t, o.bob, sheet)})
	last := o.ann.Query("folder", Values{"Sort": []string{"-Number"}, "WithActions": true}).Items[0]
	Equal(t, []entitywire.Action{entitywire.View, entitywire.Update, entitywire.Merge}, last.Actions)

	o.Update(made[500], Values{"parent": nil})
	Equal(t, []any{501, false}, []any{o.bob.Count("folder"), sees(t, o.ann, sheet)})
}

func TestADryRunShowsNoStateThatAccessRefuses(t *testing.T) {
	t.Parallel()
	o := newOffice(t, `
Key: case
Fields: [{Key: sealed, Type: Boolean}]
Access: [{Role: everyone, Allow: [View]}, {Role: everyone, Allow: [Create], Where: "!record.sealed"}]`)
	trial := Data[entitywire.DryRun](o.ann.Post("entity/case/instances/validate", Values{"Values": Values{"sealed": true}}))
	Equal(t, []any{forbidden, 0}, []any{trial.Errors[0].Code, len(trial.Record.Values)})
}
