package save_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const parts = `
Key: part
Fields:
  - {Key: sku, Type: String, Unique: true}
  - {Key: size, Type: Decimal, Scale: 2, Unique: true}
  - {Key: qty, Type: Integer, Minimum: 0}
  - {Key: touched, Type: DateTime}
  - {Key: bins, Type: Table, Fields: [{Key: name, Type: String}]}
Changes:
  - {Field: touched, Value: now}
Access:
  - {Role: everyone, Allow: [View, Update], Where: record.qty == 7}
`

func upsert(c *Client, matchOn string, values ...Values) *Answer {
	return c.Post("entity/part/instances/bulk-upsert", Values{"MatchOn": matchOn, "Items": items(values...)})
}

func TestBulkCreateGivesEachItemItsOutcome(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(parts)
	old, id := ws.Create("part", Values{"sku": "old"}), uuid.New()
	sent := append(items(Values{"sku": "a"}, Values{"qty": -1}, Values{"sku": "a"}, Values{"sku": "old"}, Values{"nope": 1}),
		Values{"Id": id, "Values": Values{"sku": "b"}}, Values{"Id": id}, Values{"Id": old.ID})
	first := bulk(ws.Key("k"), "part", "bulk-create", sent...)
	Equal(t, []string{
		"Created", "field.outOfRange@qty", "instances.duplicate@sku", "instances.duplicate@sku", "field.unknown@nope",
		"Created", "bulk.invalid@Id", "instances.duplicate@Id",
	}, outcomes(first))
	again := bulk(ws.Key("k"), "part", "bulk-create", sent...)
	Equal(t, []any{true, first.Body}, []any{again.Replayed(), again.Body})
	bulk(ws.Key("k"), "part", "bulk-create", sent[0]).Fails(409, "security.idempotency.keyReuse")
	Equal(t, []string{"a", "b", "old"}, ws.Column("part", "sku", by("sku")))
	Equal(t, 1, len(ws.History(Record{ID: id, Entity: "part"})))
}

func TestBulkLimit(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(parts)
	many := slices.Repeat(items(Values{"qty": 1}), 1001)
	bulk(ws.Client, "part", "bulk-create", many...).Fails(400, "bulk.invalid@Items")
	bulk(ws.Client, "part", "bulk-create").Fails(400, "bulk.invalid@Items")
	Equal(t, slices.Repeat([]string{"Created"}, 1000), outcomes(bulk(ws.Client, "part", "bulk-create", many[1:]...)))
	Equal(t, 1000, ws.Count("part"))
}

func TestBulkUpdateChecksVersionAndAccessOfEachItem(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(parts)
	var seen []Record
	for i := range 5 {
		seen = append(seen, ws.Create("part", Values{"sku": fmt.Sprint(i), "qty": 7}))
	}
	hidden, ann := ws.Create("part", Values{"sku": "h"}), ws.User("ann")
	ws.Update(seen[1], Values{"size": 1})
	Equal(t, []string{
		"Updated", "security.concurrency.staleRowVersion@RowVersion", "security.forbidden", "instances.duplicate@sku", "instances.notFound", "bulk.invalid@Id", "Updated",
	}, outcomes(bulk(ann, "part", "bulk-update",
		item(seen[0], Values{"sku": "x"}), item(seen[1], Values{"sku": "y"}), item(seen[2], Values{"qty": 8}), item(seen[3], Values{"sku": "x"}),
		item(hidden, Values{"qty": 7}), item(seen[0], Values{"sku": "z"}), item(seen[4], Values{"sku": "0"}))))
	Equal(t, []string{"x", "1", "2", "3", "0", "h"}, ws.Column("part", "sku", by("Number")))
	bulk(ann, "part", "bulk-create", Values{}).Fails(403, "security.forbidden")
}

func TestUpsert(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(parts)
	same := Values{"sku": "same", "size": "1.5", "bins": items(Values{"name": "top"})}
	kept := ws.Create("part", same)
	ws.Archive(ws.Create("part", Values{"sku": "gone"}))
	ws.Archive(ws.Create("part", Values{"sku": "both"}))
	ws.Create("part", Values{"sku": "both"})
	sent := []Values{same, {"sku": "gone", "qty": 1}, {"sku": "both", "qty": 1}, {"sku": "new"}, {"sku": "new", "qty": 2}, {"qty": 1}, {"sku": "bad", "size": 1.5}}
	refused := []string{"bulk.invalid@sku", "field.required@sku", "instances.duplicate@size"}
	for range 2 {
		Equal(t, append([]string{"Unchanged", "Archived", "Updated", "Created"}, refused...), outcomes(upsert(ws.Key("k"), "sku", sent...)))
	}
	Equal(t, append([]string{"Unchanged", "Archived", "Unchanged", "Unchanged"}, refused...), outcomes(upsert(ws.Client, "sku", sent...)))
	Equal(t, kept, ws.Read(kept))
	Equal(t, 1, len(ws.History(kept)))
	Equal(t, []string{"Updated"}, outcomes(upsert(ws.Client, "size", Values{"size": "1.50", "qty": 3})))
	upsert(ws.Client, "qty", same).Fails(400, "bulk.invalid@MatchOn")
}

func TestUpsertTellsNothingOfHiddenRecordsToWhoCannotCreate(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(parts)
	ws.Create("part", Values{"sku": "hidden"})
	ws.Archive(ws.Create("part", Values{"sku": "gone"}))
	results := Data[entitywire.BulkResult](upsert(ws.User("ann"), "sku", Values{"sku": "absent"}, Values{"sku": "hidden"}, Values{"sku": "gone"})).Items
	Equal(t, entitywire.Refused, results[0].Outcome)
	Equal(t, slices.Repeat(results[:1], 3), results)
}

func TestRacingUpsertsCreateOnce(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(parts)
	counts := map[string]int{}
	for _, answer := range Together(10, func(i int) *Answer { return upsert(ws.Client, "sku", Values{"sku": "a", "qty": i}) }) {
		counts[outcomes(answer)[0]]++
	}
	Equal(t, map[string]int{"Created": 1, "Updated": 9}, counts)
}

func TestWriteMayExpectADefinitionVersion(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(parts)
	part, version := ws.Create("part", Values{}), ws.Definition("part").RowVersion
	const path, stale = "entity/part/instances", "definitions.staleVersion@DefinitionVersion"
	one, many := Values{"DefinitionVersion": version, "Values": Values{}}, Values{"DefinitionVersion": version, "Items": items(Values{})}
	ws.Key("one").Post(path, one).OK()
	ws.Key("many").Post(path+"/bulk-create", many).OK()

	ws.Define(parts + "DisplayField: sku\n")
	ws.Post(path, one).Fails(409, stale)
	ws.Post(path+"/bulk-create", many).Fails(409, stale)
	ws.Do(http.MethodPatch, part.Path(), Values{"DefinitionVersion": version, "RowVersion": part.RowVersion}).Fails(409, stale)
	ws.Composite(Values{"Kind": "Create", "Entity": "part", "DefinitionVersion": version}).Fails(409, "definitions.staleVersion@Steps[0].DefinitionVersion")
	Equal(t, true, ws.Key("one").Post(path, one).OK().Replayed())
	Equal(t, true, ws.Key("many").Post(path+"/bulk-create", many).OK().Replayed())
	Equal(t, 3, ws.Count("part"))
}

func TestImportKeepsAuthorsAndTimes(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(parts)
	ann, id := ws.User("ann"), uuid.New()
	versions := func(versions ...Values) Values { return Values{"Versions": versions} }
	const early, late = "2019-03-01T09:00:00Z", "2020-03-01T09:00:00Z"
	good := Values{"Id": id, "Versions": []Values{
		{"At": early, "ActorId": "ann", "Values": Values{"sku": "a", "qty": -5}},
		{"At": "2019-06-01T11:00:00+02:00", "ActorId": "owner", "Values": Values{"qty": 2}},
		{"At": late, "ActorId": "ann", "Archived": true, "Reason": "sold"},
	}}
	bulk(ann, "part", "import-history", good).Fails(403, "security.forbidden")
	Equal(t, []string{
		"Created", "instances.history.invalid@Versions[1].At", "instances.history.invalid@Versions[0].At",
		"instances.history.invalid@Versions[0].ActorId", "instances.history.invalid@Versions", "field.outOfRange@qty",
	}, outcomes(bulk(ws.Client, "part", "import-history", good,
		versions(Values{"At": late}, Values{"At": early}), versions(Values{"At": "2999-01-01T00:00:00Z"}),
		versions(Values{"At": early, "ActorId": "nobody"}), versions(), versions(Values{"At": early, "Values": Values{"qty": -1}}))))

	part := ws.Read(Record{ID: id, Entity: "part"})
	Equal(t, "ann 2019 2020 2020 3", fmt.Sprint(part.CreatedBy, " ", part.CreatedAt.Year(), part.UpdatedAt.Year(), part.ArchivedAt.Year(), " ", part.RowVersion))
	var history []string
	for _, c := range ws.History(part) {
		history = append(history, fmt.Sprintf("%s %s %s/%s %s%s", c.Kind, c.At.UTC().Format("2006-01 15h"), c.ActorID, c.OnBehalfOfID, c.Reason, string(c.Changes["qty"].New)))
	}
	Equal(t, []string{"Archive 2020-03 09h ann/owner sold", "Update 2019-06 09h owner/owner 2", "Create 2019-03 09h ann/owner -5"}, history)
	Equal(t, "-5", string(Data[entitywire.Record](ws.Get(part.Path() + "?At=2019-04-01T00:00:00Z")).Values["qty"]))
	ws.TryRestore(part).OK()
}
