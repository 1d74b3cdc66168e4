package save_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const firms = `
Key: firm
ManualOrder: true
Fields:
  - {Key: name, Type: String, Unique: true}
  - {Key: notes, Type: Text}
  - {Key: holding, Type: Reference, Target: firm}
Access:
  - {Role: everyone, Allow: [View, Create, Update, Merge], Where: record.CreatedBy == user.Id}
`

const deals = `
Key: deal
Fields:
  - {Key: firm, Type: Reference, Target: firm, Eligible: "target.name != 'barred'"}
  - {Key: partners, Type: Table, Fields: [{Key: firm, Type: Reference, Target: firm}, {Key: share, Type: Integer}]}
Access:
  - {Role: everyone, Allow: [View, Create, Update], Where: record.CreatedBy == user.Id}
`

func merge(c *Client, target Record, values Values, sources ...Record) *Answer {
	var listed []Values
	for _, source := range sources {
		listed = append(listed, item(source, nil))
	}
	return c.Post("entity/firm/instances/merge", Values{"Target": item(target, values), "Sources": listed, "Reason": "twins"})
}

func TestMergeRepointsReferencesAndArchivesTheSources(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(firms, deals)
	target, a, b := ws.Create("firm", Values{}), ws.Create("firm", Values{"name": "Acme"}), ws.Create("firm", Values{})
	daughter := ws.Create("firm", Values{"holding": b.ID})
	deal := ws.Create("deal", Values{"firm": a.ID, "partners": items(Values{"firm": daughter.ID}, Values{"firm": b.ID, "share": 3})})
	archived := ws.Archive(ws.Create("deal", Values{"firm": b.ID}))
	merge(ws.Client, target, nil, target).Fails(400, "merge.invalid@Sources")
	ws.Post("entity/firm/instances/merge", Values{"Target": item(target, nil), "Sources": []Values{item(a, nil)}}).Fails(422, "instances.reason.required@Reason")
	merge(ws.Client, ws.Create("firm", Values{"name": "barred"}), nil, a).Fails(422, "field.reference.notEligible@firm")

	first := merge(ws.Key("k"), target, Values{"name": "Acme"}, a, b).OK()
	Equal(t, first.Body, merge(ws.Key("k"), target, Values{"name": "Acme"}, a, b).Body)
	id := target.ID.String()
	Equal(t, []string{"Acme", id, id, id}, []string{ws.Read(target).Text("name"), ws.Read(deal).Text("firm"), ws.Read(archived).Text("firm"), ws.Read(daughter).Text("holding")})
	Equal(t, strings.ReplaceAll(deal.Text("partners"), b.ID.String(), id), ws.Read(deal).Text("partners"))
	for _, r := range []struct {
		Record
		want string
	}{{a, "Archive twins 1"}, {deal, "Update twins 2"}, {target, "Update twins 1"}} {
		last := ws.History(r.Record)[0]
		Equal(t, r.want, fmt.Sprintf("%s %s %d", last.Kind, last.Reason, len(last.Changes)))
	}
	merge(ws.Client, ws.Read(target), nil, ws.Read(a)).Fails(409, "instances.archive.alreadyArchived@Sources[0]")
	ws.TryDelete(ws.Read(b)).OK()
}

func TestMergeTellsNothingOfHiddenRecords(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(firms, deals)
	ann := ws.User("ann")
	target, source, used := ann.Create("firm", Values{}), ann.Create("firm", Values{}), ann.Create("firm", Values{})
	hidden, barred := ws.Create("firm", Values{}), ws.Create("firm", Values{"name": "barred"})
	ann.Create("deal", Values{"firm": source.ID})
	for _, firm := range []Record{hidden, used, used} {
		ws.Create("deal", Values{"firm": firm.ID})
	}
	merge(ann, target, nil, hidden).Fails(404, "instances.notFound@Sources[0]")
	merge(ann, barred, nil, source).Fails(404, "instances.notFound@Target")
	merge(ann, target, nil, used).Fails(403, "merge.blocked")
	Equal(t, used, ws.Read(used))
	merge(ann, target, nil, source).OK()
}

func TestNoReferenceSlipsPastAMerge(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(firms, deals)
	target, source := ws.Create("firm", Values{}), ws.Create("firm", Values{})
	answers := Together(30, func(i int) *Answer {
		if i == 15 {
			return merge(ws.Client, target, nil, source)
		}
		return ws.TryCreate("deal", Values{"firm": source.ID})
	})
	answers[15].OK()
	Equal(t, strings.Repeat(target.ID.String(), Statuses(answers)[200]-1), strings.Join(ws.Column("deal", "firm", nil), ""))
}

func TestCompositeLimits(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(firms)
	steps := make([]Values, 101)
	for i := range steps {
		steps[i] = CreateStep("firm", Values{"name": fmt.Sprint(i % 99)})
	}
	ws.Composite(steps...).Fails(400, "composite.invalid@Steps")
	refused := ws.Composite(steps[:100]...).Fails(409, "instances.duplicate@Steps[99].Values.name")
	Equal[any](t, "s99", refused.Errors[0].Metadata["StepId"])
	Equal(t, 413, ws.Composite(CreateStep("firm", Values{"notes": strings.Repeat("x", 1<<20)})).Status)
	Equal(t, 0, ws.Count("firm"))
	steps[99] = CreateStep("firm", nil)
	Equal(t, 100, len(Data[entitywire.CompositeResult](ws.Composite(steps[:100]...)).Steps))
}

func TestAssertRequiresAVersionAndWritesNothing(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(firms, deals)
	firm := ws.Create("firm", Values{})
	ws.Composite(step("Assert", firm)).OK()
	for range 2 {
		ws.Key("k").Composite(step("Assert", firm), CreateStep("deal", nil)).OK()
	}
	Equal(t, firm, ws.Read(firm))
	Equal(t, 1, len(ws.History(firm)))
	ws.User("ann").Composite(step("Assert", firm)).Fails(404, "instances.notFound@Steps[0]")
	ws.Update(firm, Values{"name": "a"})
	ws.Composite(CreateStep("deal", nil), step("Assert", firm)).Fails(409, "security.concurrency.staleRowVersion@Steps[1].RowVersion")
	Equal(t, 1, ws.Count("deal"))

	for range 10 { // Each changes what the other one asserts.
		pair := []Record{ws.Create("firm", Values{}), ws.Create("firm", Values{})}
		answers := Together(2, func(i int) *Answer {
			return ws.Composite(step("Assert", pair[i]), UpdateStep(pair[1-i], Values{"notes": "x"}))
		})
		Equal(t, map[int]int{200: 1, 409: 1}, Statuses(answers))
	}
}

func TestManualOrderMatchesAPlainList(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(firms)
	random, records := rand.New(rand.NewPCG(3, 4)), map[string]Record{}
	var list []string
	for round := range 320 {
		if round < 4 || round%40 == 0 {
			name := fmt.Sprint(round)
			list, records[name] = append(list, name), ws.Create("firm", Values{"name": name})
			continue
		}
		from, to := random.IntN(len(list)), random.IntN(len(list))
		if round > 100 { // Ever deeper into one gap.
			from, to = len(list)-1, 1
		}
		name := list[from]
		list = slices.Insert(slices.Delete(list, from, from+1), to, name)
		body := Values{"RowVersion": records[name].RowVersion}
		if to < len(list)-1 && (to == 0 || round%2 == 0) {
			body["BeforeId"] = records[list[to+1]].ID
		} else if to < len(list)-1 {
			body["AfterId"] = records[list[to-1]].ID
		}
		records[name] = Record{Record: Data[entitywire.Record](ws.Post(records[name].Path()+"/move", body)), Entity: "firm"}
		if round%10 == 9 {
			Equal(t, list, ws.Column("firm", "name", Values{"Sort": []string{"Rank"}, "Limit": 5}))
		}
	}
	table, _ := ws.Table("firm")
	Equal(t, 0, ws.DB.Int(`SELECT count(*) FROM `+table+` WHERE length(rank) > 40`))

	first := records[list[0]]
	move := func(after, before uuid.UUID) *Answer {
		return ws.Post(first.Path()+"/move", Values{"RowVersion": first.RowVersion, "AfterId": after, "BeforeId": before})
	}
	move(first.ID, uuid.Nil).Fails(409, "instances.order.neighbour@AfterId")
	move(records[list[3]].ID, records[list[2]].ID).Fails(409, "instances.order.neighbour@BeforeId")
	ann := ws.User("ann")
	own := ann.Create("firm", Values{})
	ann.Post(own.Path()+"/move", Values{"RowVersion": own.RowVersion, "AfterId": first.ID}).Fails(409, "instances.order.neighbour@AfterId")
}

func TestMergeRunsNoChangesOnSettledRecords(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(firms, `
Key: bill
Fields:
  - {Key: sent, Type: Boolean}
  - Key: lines
    Type: Table
    EditableWhen: "!record.sent"
    Fields: [{Key: firm, Type: Reference, Target: firm}, {Key: name, Type: String}]
Changes:
  - {Field: lines.name, Value: row.firm.name, When: row.firm != old.firm}
`)
	target, source := ws.Create("firm", Values{"name": "New"}), ws.Create("firm", Values{"name": "Old"})
	draft := func() Record { return ws.Create("bill", Values{"lines": items(Values{"firm": source.ID})}) }
	bills := []Record{draft(), ws.Update(draft(), Values{"sent": true}), ws.Archive(draft())}
	merge(ws.Client, target, nil, source).OK()
	for i, name := range []string{"New", "Old", "Old"} {
		Equal(t, strings.NewReplacer(source.ID.String(), target.ID.String(), "Old", name).Replace(bills[i].Text("lines")), ws.Read(bills[i]).Text("lines"))
	}
}
