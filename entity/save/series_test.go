package save_test

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const invoices = `
Key: invoice
Fields:
  - {Key: code, Type: String, Series: {Pattern: "INV-{Number:4}", Gapless: true, When: "record.issued == true"}}
  - {Key: issued, Type: Boolean}
  - {Key: ref, Type: String, Unique: true}
  - {Key: label, Type: String, Computed: "record.code"}
`

func TestGaplessNumbersSurviveRacesAndRollbacks(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(invoices)
	hosts := []*Workspace{ws, ws.Another()}
	issued := func(ref any) Values { return Values{"issued": true, "ref": fmt.Sprint(ref)} }
	ws.Create("invoice", issued("taken"))
	answers := Together(60, func(i int) *Answer {
		switch c := hosts[i%2].Client; i % 5 {
		case 0:
			return c.TryCreate("invoice", issued("taken"))
		case 1:
			return c.Composite(CreateStep("invoice", issued(i)), CreateStep("invoice", issued("taken")))
		case 2:
			return bulk(c, "invoice", "bulk-create", items(issued(i), issued("taken"), issued(-i))...)
		default:
			return c.TryCreate("invoice", issued(i))
		}
	})
	Equal(t, map[int]int{200: 36, 409: 24}, Statuses(answers))
	var want []string
	for n := range 1 + 24 + 24 {
		want = append(want, fmt.Sprintf("INV-%04d", n+1))
	}
	Equal(t, want, ws.Column("invoice", "code", by("code")))
	Equal(t, want, ws.Column("invoice", "label", by("code")))
}

func TestNumberIsDrawnOnceWhenItsConditionFirstHolds(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(invoices)
	draft := ws.Create("invoice", Values{})
	Equal(t, "null", draft.Text("code"))
	ws.Post("entity/invoice/instances/validate", Values{"Values": Values{"issued": true}}).OK()
	for range 2 {
		Equal(t, "INV-0001", ws.Key("once").Create("invoice", Values{"issued": true}).Text("code"))
	}
	issued := ws.Update(draft, Values{"issued": true})
	Equal(t, `"INV-0002"`, string(ws.History(issued)[0].Changes["code"].New))
	issued = ws.Update(ws.Update(issued, Values{"issued": false}), Values{"issued": true, "code": "INV-0002"})
	Equal(t, "INV-0002", issued.Text("code"))

	ws.TryUpdate(issued, Values{"code": nil}).Fails(422, "field.readOnly@code")
	ws.TryCreate("invoice", Values{"code": "INV-0009"}).Fails(422, "field.readOnly@code")
	ws.TryDelete(ws.Archive(issued)).Fails(409, "instances.delete.numbered")
	ws.TryDelete(ws.Archive(ws.Create("invoice", Values{}))).OK()
}

func TestYearlySeriesStartsAgainInTheWorkspacesZone(t *testing.T) {
	t.Parallel()
	var minutes atomic.Int64
	ws := New(t, func(o *host.Options) {
		o.Clock = func() time.Time { return time.Date(2030, 12, 31, 22, 59+int(minutes.Load()), 0, 0, time.UTC) }
	})
	ws.Apply(map[string]string{"settings.yaml": "TimeZone: Europe/Berlin", "entities/bill.yaml": `
Key: bill
Fields:
  - {Key: yearly, Type: String, Required: true, Series: {Pattern: "{Year}/{Number}", Yearly: true}}
  - {Key: running, Type: String, Series: {Pattern: "R.{Number:2}.{Year}", Start: 99}}
`}).OK()
	next := func() []string { return texts(ws.Create("bill", Values{}), "yearly", "running") }
	Equal(t, []string{"2030/1", "R.99.2030"}, next())
	minutes.Store(2)
	Equal(t, []string{"2031/1", "R.100.2031"}, next())
	ws.Create("bill", Values{"yearly": "2030/70", "running": "R.500.2012"})
	Equal(t, []string{"2031/2", "R.501.2031"}, next())
	minutes.Store(0) // As on a host whose clock is behind.
	Equal(t, []string{"2030/71", "R.502.2030"}, next())
}

func TestSeriesContinuesAfterImportedNumbers(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(invoices, `
Key: quote
Fields:
  - {Key: code, Type: String, Series: {Pattern: "Q{Number}"}}
Access:
  - {Role: everyone, Allow: [View, Create]}
`)
	past := func(code string) Values {
		return Values{"Versions": []Values{{"At": "2020-01-01T00:00:00Z", "Values": Values{"code": code, "issued": true}}}}
	}
	Equal(t, []string{"Created", "Created", "Created"}, outcomes(bulk(ws.Client, "invoice", "import-history", past("INV-0041"), past("INV-0007"), past("old/900"))))
	Equal(t, "INV-0042", ws.Create("invoice", Values{"issued": true}).Text("code"))

	bulk(ws.Client, "quote", "bulk-create", items(Values{}, Values{"code": "Q1"}, Values{"code": "Q8"})...).OK()
	Equal(t, []string{"Q9", "Q1", "Q8"}, ws.Column("quote", "code", by("Number")))
	ws.User("ann").TryCreate("quote", Values{"code": "Q900"}).Fails(422, "field.readOnly@code")
	Equal(t, "Q10", ws.Create("quote", Values{"code": ""}).Text("code"))
}

func TestStartOfAYearlySeriesCountsOnce(t *testing.T) {
	t.Parallel()
	var minutes atomic.Int64
	ws := New(t, func(o *host.Options) {
		o.Clock = func() time.Time { return time.Date(2030, 12, 31, 23, 59+int(minutes.Load()), 0, 0, time.UTC) }
	}).Define(`{Key: bill, Fields: [{Key: code, Type: String, Series: {Pattern: "{Year}/{Number}", Yearly: true, Start: 412}}]}`)
	next := func() string { return ws.Create("bill", Values{}).Text("code") }
	past := func(code any) Values {
		return Values{"Versions": []Values{{"At": "2020-01-01T00:00:00Z", "Values": Values{"code": code}}}}
	}
	bulk(ws.Client, "bill", "import-history", past("2020/7"), past(nil)).OK()
	ws.Post("entity/bill/instances/validate", Values{"Values": Values{}}).OK()
	Equal(t, map[int]int{200: 3}, Statuses(Together(3, func(int) *Answer { return ws.TryCreate("bill", Values{}) })))
	Equal(t, []string{"2020/7", "2020/8", "2030/412", "2030/413", "2030/414"}, ws.Column("bill", "code", by("code")))
	minutes.Store(2)
	Equal(t, []string{"2031/1", "2031/2"}, []string{next(), next()})

	bill := ws.Definition("bill")
	bill.Fields[0].Series.Start = 50
	ws.Do("PUT", "admin/entity-definitions/bill", bill).OK()
	Equal(t, []string{"2031/50", "2031/51"}, []string{next(), next()})
}

const receipts = `
Key: receipt
Fields:
  - {Key: code, Type: String, RequiredWhen: record.paid, Series: {Pattern: "R{Number}", Gapless: true, When: record.paid}}
  - {Key: paid, Type: Boolean, Default: true}
  - {Key: note, Type: String, Default: ""}
  - {Key: label, Type: String, MaxLength: 5, RequiredWhen: record.paid, Computed: record.code + record.note}
  - {Key: payer, Type: Reference, Target: receipt}
Rules:
  - {Code: receipt.unnumbered, Check: "!record.paid || record.code != null"}
  - {Code: receipt.void, Check: "record.code == null || record.note != 'x' && record.payer.note != 'y'"}
`

func TestSaveThatIsRefusedForItsNumberFailsAloneAndLeavesNoGap(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(receipts)
	good, long := Values{}, Values{"note": "long"}
	Equal(t, []string{"Created", "field.tooLong@label", "Created", "field.tooLong@label"}, outcomes(bulk(ws.Client, "receipt", "bulk-create", items(good, long, good, long)...)))
	Equal(t, []string{"field.tooLong@label"}, outcomes(bulk(ws.Client, "receipt", "bulk-create", items(long)...)))
	ws.Composite(CreateStep("receipt", good), CreateStep("receipt", long)).Fails(422, "field.tooLong@Steps[1].Values.label")
	Equal(t, map[int]int{200: 7, 422: 7}, Statuses(Together(14, func(i int) *Answer { return ws.TryCreate("receipt", []Values{good, long}[i%2]) })))
	Equal(t, []string{"R1", "R2", "R3", "R4", "R5", "R6", "R7", "R8", "R9"}, ws.Column("receipt", "label", by("code")))
}

func TestRulesSeeTheNumberThatTheSaveDraws(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(receipts)
	payer := ws.Create("receipt", Values{"note": "y"})
	ws.TryUpdate(ws.Create("receipt", Values{"note": "x", "paid": false}), Values{"paid": true}).Fails(422, "receipt.void")
	ws.TryCreate("receipt", Values{"payer": payer.ID}).Fails(422, "receipt.void")

	run := Data[entitywire.DryRun](ws.Post("entity/receipt/instances/validate", Values{"Values": Values{"note": "x"}}))
	Equal(t, 1, len(run.Errors))
	Equal(t, []string{"receipt.void", "null", "null"}, []string{run.Errors[0].Code, string(run.Record.Values["code"]), string(run.Record.Values["label"])})
	Equal(t, "R2", ws.Create("receipt", Values{}).Text("code"))
}

func TestImportCannotRepeatAGaplessNumberOfAnArchivedRecord(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(invoices)
	ws.Archive(ws.Create("invoice", Values{"issued": true}))
	ws.Create("invoice", Values{"issued": true})
	past := func(code string, archived bool) Values {
		return Values{"Versions": []Values{{"At": "2020-01-01T00:00:00Z", "Values": Values{"code": code}, "Archived": archived}}}
	}
	const used = "instances.duplicate@code"
	Equal(t, []string{used, used, "Created", used}, outcomes(bulk(ws.Client, "invoice", "import-history",
		past("INV-0001", false), past("INV-0002", true), past("INV-0003", true), past("INV-0003", false))))
}
