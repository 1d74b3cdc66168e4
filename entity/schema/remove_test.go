package schema_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/purlin/purlin/entity/schema"
	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const (
	consent     = "definitions.removal.consentRequired"
	unsupported = "definitions.change.unsupported"
	withLines   = `{Key: a, Fields: [{Key: x, Type: String, Required: true, Unique: true}, {Key: notes, Type: Markdown},
		{Key: lines, Type: Table, Fields: [{Key: qty, Type: Integer}, {Key: memo, Type: String, Required: true}]}]}`
)

func removed(ws *Workspace) []entitywire.Removed {
	return Data[wire.Page[entitywire.Removed]](ws.Get("admin/removed")).Items
}

func restore(ws *Workspace, r entitywire.Removed, key string) *Answer {
	return ws.Post("admin/removed/"+r.ID+"/restore", entitywire.RestoreRequest{Key: key})
}

func removeDefinition(ws *Workspace, key string) *Answer {
	return ws.Do(http.MethodDelete, definitions+key+"?AllowRemoval=true", nil)
}

func TestRemovedFieldNeedsConsentAndComesBack(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(withLines)
	record := ws.Create("a", Values{"x": "kept"})
	ws.Do(http.MethodPut, definitions+"a", edited(ws, "a", []edit{remove("x")})).Fails(409, consent)
	change(ws, "a", remove("x")).OK()
	ws.Update(record, Values{"notes": "saved meanwhile"})
	ws.Create("a", Values{})
	change(ws, "a", add(entitywire.Field{Key: "x", Type: "Integer"})).OK()
	Equal(t, []string{"null", "null"}, column(ws, "a", "x"))

	Equal(t, 422, restore(ws, removed(ws)[0], "").Status)
	restore(ws, removed(ws)[0], "old_x").OK()
	Equal(t, []string{"kept", "null"}, column(ws, "a", "old_x"))
	ws.TryCreate("a", Values{"old_x": "kept"}).Fails(409, "instances.duplicate@old_x")
	Equal(t, 0, len(removed(ws)))
}

func TestRemovedCellOutlivesSavesOfItsRow(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(withLines)
	record := ws.Create("a", Values{"x": "1", "lines": rows(Values{"qty": 1, "memo": "one"}, Values{"qty": 2, "memo": "two"})})
	change(ws, "a", remove("memo")).OK()
	var lines []struct{ ID string }
	Equal(t, nil, json.Unmarshal(record.Values["lines"], &lines))
	ws.Update(record, Values{"lines": []Values{{"Id": lines[1].ID, "Values": Values{"qty": 5}}, {"Id": lines[0].ID, "Values": Values{"qty": 1}}, {"Values": Values{"qty": 3}}}})
	restore(ws, removed(ws)[0], "").OK()
	Equal(t, []string{"two", "one", "null"}, cells(ws.Read(record), "lines", "memo"))
}

func TestRemovedTableLeavesRoomForANewOne(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(withLines)
	record := ws.Create("a", Values{"x": "1", "lines": rows(Values{"qty": 1, "memo": "one"})})
	change(ws, "a", remove("lines")).OK()
	change(ws, "a", add(entitywire.Field{Key: "lines", Type: "Table", Fields: []entitywire.Field{{Key: "qty", Type: "String"}}})).OK()
	restore(ws, removed(ws)[0], "old_lines").OK()
	Equal(t, [][]string{nil, {"1"}}, [][]string{cells(ws.Read(record), "lines", "qty"), cells(ws.Read(record), "old_lines", "qty")})
}

func TestRemovedDefinitionComesBackWhole(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: firm}`, `{Key: a, Fields: [{Key: x, Type: String}, {Key: firm, Type: Reference, Target: firm}, {Key: up, Type: Reference, Target: a}]}`)
	firm, declared := ws.Create("firm", Values{}), ws.Definition("a")
	ws.Create("a", Values{"x": "kept", "firm": firm.ID})
	Equal(t, 422, removeDefinition(ws, "firm").Says("would break the definition a").Status)
	ws.Do(http.MethodDelete, definitions+"a", nil).Fails(409, consent)
	removeDefinition(ws, "a").OK()
	ws.TryQuery("a", nil).Fails(404, "definitions.notFound")
	Equal(t, 409, ws.TryDelete(ws.Archive(firm)).Status)

	declared.Fields[0].MaxLength = 1
	ws.Post("admin/entity-definitions", declared).Fails(422, unsupported+"@Fields[0].Type")
	declared.Fields = declared.Fields[1:]
	ws.Post("admin/entity-definitions", declared).Fails(422, unsupported+"@Fields")

	change(ws, "firm", func(d *entitywire.Definition) { d.Key = "company" }).OK()
	ws.Post("admin/entity-definitions", Values{"Key": "a"}).OK()
	Equal(t, 0, ws.Count("a"))
	Equal(t, 409, restore(ws, removed(ws)[0], "").Status)
	restore(ws, removed(ws)[0], "b").OK()
	Equal(t, []string{"kept"}, column(ws, "b", "x"))
	Equal(t, []string{"company", "b"}, []string{ws.Definition("b").Fields[1].Target, ws.Definition("b").Fields[2].Target})
	Equal(t, "2", ws.Create("b", Values{}).Number)
}

func TestRemovedValuesAreDestroyedAfterThirtyDays(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(withLines, `{Key: b, Fields: [{Key: lines, Type: Table, Fields: [{Key: n, Type: Integer}]}]}`)
	record := ws.Create("a", Values{"x": "stays", "notes": "goes", "lines": rows(Values{"qty": 1, "memo": "goes"})})
	declared := ws.Definition("a")
	change(ws, "a", remove("notes"), remove("memo")).OK()
	removeDefinition(ws, "b").OK()
	sweepAfter := func(d time.Duration) int {
		later := ws.Another(func(o *host.Options) { o.Clock = func() time.Time { return time.Now().Add(d) } })
		Equal(t, nil, later.Host.Sweep(t.Context()))
		return ws.DB.Int(`SELECT count(*) FROM information_schema.columns WHERE table_schema = 'purlin_records' AND column_name ~ '^[fp]_'`)
	}
	ws.DB.Run(`UPDATE purlin.removed SET removed_at = removed_at - $1::interval`, schema.KeepRemoved-time.Hour) // The owner's session would not last 30 days.
	Equal(t, 6, sweepAfter(0))
	gone := removed(ws)
	Equal(t, 3, len(gone))
	Equal(t, 2, sweepAfter(2*time.Hour))
	Equal(t, 0, len(removed(ws)))
	sweepAfter(3 * time.Hour)
	var purged []string
	for _, entry := range Data[wire.Page[wire.LogEntry]](ws.Get("admin/audit?ActorId=system&Kind=definition")).Items {
		purged = append(purged, entry.Kind+" "+regexp.MustCompile(`"Key":"(\w+)"`).FindStringSubmatch(string(entry.Detail))[1])
	}
	Equal(t, []string{"definition.Purge b", "definition.PurgeField memo", "definition.PurgeField notes"}, slices.Sorted(slices.Values(purged)))
	restore(ws, gone[0], "").Fails(404, "definitions.removed.notFound")

	change(ws, "a", add(declared.Fields[1])).OK()
	record = ws.Read(record)
	Equal(t, []string{"stays", "null", "1"}, []string{record.Text("x"), record.Text("notes"), cells(record, "lines", "qty")[0]})
}

func TestRestoredValuesNeverPassForComputedOnes(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: qty, Type: Integer}, {Key: total, Type: Integer, Computed: record.qty * 2}]}`)
	record, total := ws.Create("a", Values{"qty": 1}), ws.Definition("a").Fields[1]
	change(ws, "a", remove("total")).OK()
	ws.Update(record, Values{"qty": 5})
	change(ws, "a", add(total)).Fails(422, unsupported+"@Fields[1].Computed")
	total.ID = ""
	change(ws, "a", add(total)).OK()
	restore(ws, removed(ws)[0], "old_total").OK()
	Equal(t, []string{"10", "2"}, []string{ws.Read(record).Text("total"), ws.Read(record).Text("old_total")})
}

func TestRemovedReferenceKeepsItsTarget(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: firm}`, `{Key: a, Fields: [{Key: firm, Type: Reference, Target: firm}]}`)
	firm := ws.Create("firm", Values{})
	ws.Create("a", Values{"firm": firm.ID})
	change(ws, "a", remove("firm")).OK()
	change(ws, "firm", func(d *entitywire.Definition) { d.Key = "company" }).OK()
	firm.Entity = "company"
	Equal(t, 409, ws.TryDelete(ws.Archive(ws.Read(firm))).Status)
	restore(ws, removed(ws)[0], "").OK()
	Equal(t, []string{firm.ID.String()}, column(ws, "a", "firm"))
}
