package entity_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func TestPatchKeepsMissingKeysAndClearsNulls(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	first := ws.Create("ticket", Values{"title": "Printer", "qty": 1, "notes": "jams"})
	Equal(t, []string{"T-1", "Printer", "owner"}, []string{first.Number, first.DisplayName, first.CreatedBy})

	second := ws.Update(first, Values{"qty": 2, "notes": nil})
	Equal(t, []string{"Printer", "2", "null"}, []string{second.Text("title"), second.Text("qty"), second.Text("notes")})
	Equal(t, second, ws.Read(first))
	ws.TryUpdate(first, Values{"qty": 3}).Fails(409, "security.concurrency.staleRowVersion@RowVersion")
	ws.Do(http.MethodPatch, first.Path(), Values{"Values": Values{}}).Fails(400, "request.rowVersion.required@RowVersion")
	ws.TryUpdate(second, Values{"title": nil}).Fails(422, "field.required@title")
	ws.TryUpdate(ws.Update(second, Values{"status": "closed"}), Values{"status": "open"}).Fails(422, "ticket.reopened")
}

func TestLifecycle(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	active := ws.Create("ticket", Values{"title": "a"})
	ws.TryDelete(active).Fails(409, "instances.delete.notArchived")
	ws.TryRestore(active).Fails(409, "instances.restore.notArchived")
	archive := func(reason string) *Answer {
		return ws.Post(active.Path()+"/archive", Values{"RowVersion": active.RowVersion, "Reason": reason})
	}
	archive(" ").Fails(422, "instances.reason.required@Reason")
	archive("a\x00").Fails(400, "request.badText@Reason")
	archive(strings.Repeat("é", 1001)).Fails(422, "instances.reason.tooLong@Reason")
	archive(strings.Repeat("é", 1000)).OK()

	archived := ws.Read(active)
	ws.TryArchive(archived).Fails(409, "instances.archive.alreadyArchived")
	ws.TryUpdate(archived, Values{"qty": 1}).Fails(409, "instances.archived")
	Equal(t, 0, ws.Count("ticket"))
	Equal(t, []string{"a"}, ws.Column("ticket", "title", Values{"Archived": "Only"}))
	ws.TryRestore(archived).OK()
	Equal(t, 1, ws.Count("ticket"))

	ws.TryDelete(ws.Archive(ws.Read(active))).OK()
	ws.Get(active.Path()).Fails(404, "instances.notFound")
	var kinds []entitywire.SaveKind
	for _, change := range ws.History(active) {
		kinds = append(kinds, change.Kind)
	}
	Equal(t, []entitywire.SaveKind{"Delete", "Archive", "Restore", "Archive", "Create"}, kinds)
}

func TestArchivedRecordFreesItsUniqueValue(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	first := ws.Create("ticket", Values{"title": "a", "code": "K7"})
	ws.TryCreate("ticket", Values{"title": "b", "code": "K7"}).Fails(409, "instances.duplicate@code")
	first = ws.Archive(first)
	ws.Create("ticket", Values{"title": "b", "code": "K7"})
	ws.TryRestore(first).Fails(409, "instances.duplicate@code")
}

func TestAnIDIsUsedOnce(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	request := Values{"Id": uuid.New(), "Values": Values{"title": "secret"}}
	answers := Together(8, func(int) *Answer { return ws.Post("entity/ticket/instances", request) })
	Equal(t, map[int]int{200: 1, 409: 7}, Statuses(answers))

	record := ws.Query("ticket", nil).Items[0]
	record.Entity = "ticket"
	Equal(t, request["Id"], any(record.ID))
	ws.TryDelete(ws.Archive(record)).OK()
	ws.Post("entity/ticket/instances", request).Fails(409, "instances.duplicate@Id")
}

func TestReferencesKeepTheirTargets(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	customer := ws.Create("customer", Values{"name": "Acme"})
	ticket := ws.Create("ticket", Values{"title": "a", "customer": customer.ID})
	customer = ws.Archive(customer)

	ws.TryDelete(customer).Fails(409, "instances.delete.referenced")
	ws.TryCreate("ticket", Values{"title": "b", "customer": customer.ID}).Fails(422, "field.reference.notFound@customer")
	ticket = ws.Update(ticket, Values{"qty": 1, "customer": customer.ID}) // An unchanged reference blocks nothing.
	ws.Update(ticket, Values{"customer": nil})
	ws.TryDelete(customer).OK()
}

func TestHistorySaysWhoChangedWhat(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	record := ws.Create("ticket", Values{"title": "a", "assignee": "ann"})
	record = ws.User("ann").Update(record, Values{"title": "b", "assignee": "ann"})
	change := ws.History(record)[0]
	Equal(t, map[string]entitywire.FieldChange{"title": {Old: []byte(`"a"`), New: []byte(`"b"`)}}, change.Changes)
	Equal(t, []any{"ann", wire.SourceUser, "2", record.UpdatedAt}, []any{change.ActorID, change.Source, change.RowVersion, change.At})

	for range 3 {
		record = ws.Update(record, Values{})
	}
	var versions []string
	for cursor := new(""); cursor != nil; {
		page := Data[wire.Page[entitywire.Change]](ws.Get(record.Path() + "/changes?Limit=2&Cursor=" + *cursor))
		for _, change := range page.Items {
			versions = append(versions, change.RowVersion)
		}
		cursor = page.NextCursor
	}
	Equal(t, []string{"5", "4", "3", "2", "1"}, versions)
}

func TestCompositeIsAllOrNothing(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	later := CreateStep("customer", Values{"name": "Acme"})
	later["Id"] = uuid.New()
	steps := func(last Values) []Values {
		return []Values{CreateStep("ticket", Values{"title": "a", "code": "A", "customer": later["Id"]}), later, CreateStep("ticket", last)}
	}
	refused := ws.Composite(steps(Values{"title": "b", "qty": -1})...).Fails(422, "ticket.negative@Steps[2].Values.qty")
	Equal(t, "s2", refused.Errors[0].Metadata["StepId"])
	ws.Composite(steps(Values{"title": "b", "code": "A"})...).Fails(409, "instances.duplicate@Steps[2].Values.code")
	Equal(t, 0, ws.Count("ticket")+ws.Count("customer")+ws.DB.Int(`SELECT count(*) FROM purlin.changes WHERE record_id IS NOT NULL`))

	result := Data[entitywire.CompositeResult](ws.Composite(steps(Values{"title": "b"})...))
	Equal(t, []string{"s0", "a", "s1", "Acme"}, []string{result.Steps[0].StepID, result.Steps[0].DisplayName, result.Steps[1].StepID, result.Steps[1].DisplayName})
	Equal(t, 2, ws.Count("ticket"))
}

func TestCompositeLimits(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	var steps []Values
	for range 101 {
		steps = append(steps, CreateStep("customer", Values{}))
	}
	ws.Composite(steps...).Fails(400, "composite.invalid@Steps")
	ws.Composite(steps[:100]...).OK()
	ws.Composite().Fails(400, "composite.invalid@Steps")

	record := ws.Create("ticket", Values{"title": "a"})
	ws.Composite(UpdateStep(record, nil), UpdateStep(record, nil)).Fails(400, "composite.invalid@Steps[1].Id")
	ws.Composite(Values{"Kind": "View", "Entity": "ticket"}).Fails(400, "composite.invalid@Steps[0].Kind")
	ws.Composite(CreateStep("nothing", nil)).Fails(404, "definitions.notFound@Steps[0].Entity")
	ws.Update(record, Values{"qty": 1})
	ws.Composite(steps[0], UpdateStep(record, nil)).Fails(409, "security.concurrency.staleRowVersion@Steps[1].RowVersion")
}
