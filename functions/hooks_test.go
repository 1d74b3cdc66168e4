package functions_test

import (
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/transferwire"
)

func TestHooksRunOnEveryPath(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	item := ws.Create("item", Values{"name": " Lamp\n"})
	Equal(t, []string{"Lamp", "lamp"}, []string{item.Text("name"), item.Text("slug")})

	bad := Values{"name": "a", "qty": -1}
	ws.TryCreate("item", bad).Fails(422, "item.negative@qty").Says("No negatives.")
	ws.TryUpdate(item, bad).Fails(422, "item.negative@qty")
	ws.Composite(CreateStep("room", nil), UpdateStep(item, bad)).Fails(422, "item.negative@Steps[1].Values.qty")
	ws.Post("commands/create", Values{"Name": "a", "Qty": -1}).Fails(422, "item.negative@qty")
	ws.Post("commands/furnish", -1).Fails(422, "item.negative@Steps[1].Values.qty")
	for _, query := range []string{"", "?DryRun=true"} {
		refusal := Data[transferwire.ImportResult](ws.Post("entity/item/import"+query, "Name,Qty\na,-1\n")).Errors[0]
		Equal(t, []any{2, "Qty", "item.negative", "No negatives."}, []any{refusal.Row, refusal.Column, refusal.Code, refusal.Message})
	}
	Equal(t, []int{1, 0}, []int{ws.Count("item"), ws.Count("room")})
	for range 2 { // A function exports, and imports what it was given.
		Equal(t, 1, Data[transferwire.ImportResult](ws.Key("once").Post("commands/double", nil)).Created)
	}
	Equal(t, []string{"lamp", "lamp"}, ws.Column("item", "slug", nil))

	// A missing required value that the hook leaves alone stays missing, and every refusal is listed.
	ws.TryCreate("item", Values{"qty": -1}).Fails(422, "field.required@name", "item.negative@qty")
	ws.TryCreate("item", Values{"name": "reject"}).Fails(422, "test.first@name", "test.second")
}

func TestValidationOnArchiveRestoreAndDelete(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	ws.TryArchive(ws.Create("item", Values{"name": "no Archive"})).Fails(422, "item.kept").Says("despite a test")
	ws.TryRestore(ws.Archive(ws.Create("item", Values{"name": "no Restore"}))).Fails(422, "item.kept")
	ws.TryDelete(ws.Archive(ws.Create("item", Values{"name": "no Delete"}))).Fails(422, "item.kept")
	ws.TryDelete(ws.Archive(ws.Create("item", Values{"name": "other"}))).OK()
}

func TestValuesPassThroughGoUnchanged(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	room := ws.Create("room", Values{})
	item := ws.Create("item", `{"name":"a \"b\" \\ {見積}, [<&>]","notes":"x\n\u2028😀","qty":9007199254740991,"price":987654321098765432.1098,
		"fragile":false,"day":"2027-07-01","at":"2027-11-07T01:30:00.000001-05:00","size":"extra_large","room":"`+room.ID.String()+`"}`)
	Equal(t, "987654321098765432.1098", item.Text("price"))
	copied := Record{Entity: "item"}
	Equal(t, nil, copied.ID.UnmarshalText([]byte(Data[Values](ws.Post("commands/copy", item.ID))["Id"].(string))))
	Equal(t, item.Values, ws.Read(copied).Values)
}

func TestHookLeavesANewerFieldAlone(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	definition := ws.Definition("item")
	definition.Fields = append(definition.Fields, entitywire.Field{Key: "newer", Type: "String"})
	ws.Do("PUT", "admin/entity-definitions/item", definition).OK()
	item := ws.Create("item", Values{"name": "a", "qty": 0, "newer": "kept"})
	ws.Post("commands/script", Values{"Counter": item.ID, "Steps": []string{"add"}}).OK()
	item = ws.Read(item)
	Equal(t, []string{"1", "kept"}, []string{item.Text("qty"), item.Text("newer")})
}

func TestHooksQueryHoldsUnderConcurrentSavesOnTwoHosts(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	hosts := []*Workspace{ws, ws.Another()}
	random := rand.New(rand.NewPCG(1, 1))
	for round := range 4 {
		starts := random.Perm(50)
		answers := Together(50, func(i int) *Answer {
			from := 100*round + starts[i]
			return hosts[i%2].TryCreate("booking", Values{"from": from, "to": from + 10})
		})
		statuses := Statuses(answers)
		if statuses[200] < 3 || statuses[200]+statuses[422] != 50 {
			t.Errorf("the answers were %v", statuses)
		}
	}
	table, column := ws.Table("booking")
	Equal(t, 0, ws.DB.Int(fmt.Sprintf(`SELECT count(*) FROM %[1]s a, %[1]s b WHERE a.id < b.id AND a.%[2]s < b.%[3]s AND b.%[2]s < a.%[3]s`,
		table, column["from"], column["to"])))

	// Each step of a composite sees the ones before it.
	ws.Composite(CreateStep("booking", Values{"from": 900, "to": 910}), CreateStep("booking", Values{"from": 905, "to": 915})).
		Fails(422, "booking.overlaps@Steps[1]")
	ws.Create("booking", Values{"from": 900, "to": 910})
	Equal(t, 0, Deadlocks(t, hosts...)) // The lock on the definition is taken in its final mode.
}

func TestHooksThatReadFinishOnAPoolOfFour(t *testing.T) {
	t.Parallel()
	ws := newApp(t, func(o *host.Options) { o.Connections = 4 })
	room := ws.Create("room", Values{})
	Equal(t, map[int]int{200: 20}, Statuses(Together(20, func(int) *Answer { return ws.TryCreate("visit", Values{"room": room.ID}) })))
}

func TestRecordThatAHookGotCannotChangeUntilTheSaveEnds(t *testing.T) {
	t.Parallel()
	ws, inHook := newApp(t), newMeeting(t)
	room := ws.Create("room", Values{})
	visit := Later(func() *Answer { return ws.TryCreate("visit", Values{"room": room.ID, "trick": inHook.file}) })
	inHook.await()
	closing := Later(func() *Answer { return ws.TryUpdate(room, Values{"closed": true}) })
	ws.DB.AwaitWaiters(1)
	ws.Create("item", Values{"name": "A slow save holds up no other definition."})
	inHook.release()
	visit().OK()
	closing().OK()
	ws.TryCreate("visit", Values{"room": room.ID}).Fails(422, "visit.closed@room")
}

func TestHookIsToldWhatToDeclare(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	room := ws.Create("room", Values{})
	visit := func(trick string) *Answer { return ws.TryCreate("visit", Values{"room": room.ID, "trick": trick}) }
	visit("query").Fails(422, "functions.undeclaredRead").Says("Add sdk.Reads,")
	visit("get").Fails(422, "functions.undeclaredRead").Says("Add sdk.ReadsByID,")
	visit("write").Fails(422, "automation.executionPhase.unsupported")
	Equal(t, 1, ws.Count("room"))
}

func TestMisbehavingHookFailsOnlyItsOwnSave(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	for how, status := range map[string]int{"panic": 500, "exit": 500, "loop": 504, "fail": 422} {
		release := ws.DB.Hold(fmt.Sprintf(`SELECT pg_advisory_xact_lock(%d, 0)`, pg.LockConfiguration)) // Makes them share groups.
		saves := Later(func() *Answer {
			answers := Together(16, func(i int) *Answer {
				return ws.TryCreate("item", Values{"name": map[bool]string{true: how, false: "good"}[i == 8]})
			})
			Equal(t, map[int]int{200: 15, status: 1}, Statuses(answers))
			return answers[8]
		})
		ws.DB.AwaitWaiters(2)
		release()
		Equal(t, status, saves().Status)
	}
	Equal(t, 60, ws.Count("item"))
}

func TestHookNeverSeesAReferenceThatIsRefused(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	closed := ws.Archive(ws.Create("room", Values{"closed": true}))
	ws.TryCreate("visit", Values{"room": closed.ID}).Fails(422, "field.reference.notFound@room")
}

func TestDeployGetsPastHooksThatHang(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	var mended atomic.Bool
	saves := Later(func() *Answer {
		return Together(4, func(int) (answer *Answer) {
			for answer == nil || !mended.Load() {
				answer = ws.TryCreate("item", Values{"name": "overrun"})
			}
			return answer
		})[0]
	})
	ws.Apply(Files(t, app, map[string]string{"main.go": "package main\nimport \"github.com/purlin/purlin/sdk\"\nfunc main() { sdk.Serve() }"})).OK()
	mended.Store(true)
	saves()
	ws.Create("item", Values{"name": "overrun"})
}

func newOrderApp(t *testing.T) *Workspace {
	t.Helper()
	ws := New(t)
	ws.Apply(Files(t, "testdata/order", nil)).OK()
	return ws
}

func TestMergeSavesItsSourcesThenItsTargetThenWhatRefersToThem(t *testing.T) {
	t.Parallel()
	ws := newOrderApp(t)
	target, source := ws.Create("firm", Values{"name": "Twin"}), ws.Create("firm", Values{"name": "Acme"})
	deal := ws.Create("deal", Values{"firm": source.ID})
	merge := func(reason string) *Answer {
		return ws.Post("entity/firm/instances/merge", Values{
			"Target":  Values{"Id": target.ID, "RowVersion": target.RowVersion, "Values": Values{"name": "Acme"}},
			"Sources": []Values{{"Id": source.ID, "RowVersion": source.RowVersion}}, "Reason": reason,
		})
	}
	merge("a whim").Fails(422, "deal.kept@firm")
	Equal(t, []Record{target, source, deal}, []Record{ws.Read(target), ws.Read(source), ws.Read(deal)})
	merge("twins").OK()
	deal = ws.Read(deal)
	Equal(t, []string{"[Twin] 0", "[Acme] 0", target.ID.String()}, []string{ws.Read(target).Text("saw"), deal.Text("saw"), deal.Text("firm")})
}

func TestEligibilityGoesByEarlierStepsWhenAHookReads(t *testing.T) {
	t.Parallel()
	ws, id := newOrderApp(t), uuid.New()
	firm := func(active bool) Values {
		return Values{"Kind": "Create", "Entity": "firm", "Id": id, "Values": Values{"name": "Acme", "active": active}}
	}
	deal := func() Values { return CreateStep("deal", Values{"firm": id}) }
	ws.Composite(deal(), firm(true)).Fails(422, "field.reference.notFound@Steps[0].Values.firm").Says("Put that step first")
	ws.Composite(firm(false), deal()).Fails(422, "field.reference.notEligible@Steps[1].Values.firm")
	ws.Composite(firm(true), deal(), deal()).OK()
	Equal(t, []string{"[Acme] 0", "[Acme] 1"}, ws.Column("deal", "saw", Values{"Sort": []string{"code"}}))

	closing := UpdateStep(Record{Entity: "firm", ID: id, RowVersion: "1"}, Values{"active": false})
	ws.Composite(deal(), closing, deal()).Fails(422, "field.reference.notEligible@Steps[2].Values.firm")
	ws.Composite(deal(), closing).OK()
	Equal(t, []string{"D1", "D2", "D3"}, ws.Column("deal", "code", Values{"Sort": []string{"code"}}))
}

func TestNumberThatAnItemGivesBackGoesToTheNextWhenAHookReads(t *testing.T) {
	t.Parallel()
	ws := newOrderApp(t)
	firm := ws.Create("firm", Values{"name": "Acme"})
	item := func(note string) Values { return Values{"Values": Values{"firm": firm.ID, "note": note}} }
	ws.Post("entity/deal/instances/bulk-create", Values{"Items": []Values{item("a"), item("long"), item("b")}}).OK()
	ws.Post("commands/deal", firm.ID).OK() // Its struct leaves the required number and label at their zero values.
	Equal(t, []string{"D1a", "D2b", "D3"}, ws.Column("deal", "label", Values{"Sort": []string{"code"}}))
}
