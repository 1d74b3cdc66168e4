package transfer_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/transferwire"
)

func everything(key string) string {
	return `{Key: ` + key + `, DisplayField: title, Fields: [
  {Key: title, DisplayName: "=2+2", Type: String}, {Key: note, Type: Text}, {Key: qty, Type: Integer}, {Key: amount, Type: Decimal, Scale: 4},
  {Key: weight, Type: Decimal, Scale: 3}, {Key: twice, Type: Integer, Computed: record.qty * 2}, {Key: paid, Type: Boolean}, {Key: extra, Type: Json},
  {Key: day, Type: Date}, {Key: at, Type: DateTime}, {Key: starts, Type: Time}, {Key: fee, Type: Money}, {Key: place, Type: Address},
  {Key: status, Type: Select, Options: [{Key: on_hold, DisplayName: Waiting}]}, {Key: needs, Type: MultiSelect, Options: [{Key: a}, {Key: b, DisplayName: "B, too"}]},
  {Key: customer, Type: Reference, Target: customer}, {Key: host, Type: User},
  {Key: lines, Type: Table, Fields: [{Key: n, Type: Integer}, {Key: more, Type: Integer, Computed: row.n + 1}]}]}`
}

func TestImportingAnExportRestoresTheOriginals(t *testing.T) {
	t.Parallel()
	formats := []Values{{}, {"Format": "Xlsx"}, {"Format": "JsonLines"}, {"Labels": true}, {"Format": "Xlsx", "Labels": true}}
	definitions := []string{customer, everything("thing")}
	for i := range formats {
		definitions = append(definitions, everything(fmt.Sprint("copy", i)))
	}
	ws := New(t).Define(definitions...)
	ws.Create("thing", Values{
		"title": "=3*4", "note": " <b>&\n\"_x0041_\" ", "qty": 9007199254740991 / 2, "amount": "987654321098765432.1098", "weight": "1.25", "paid": false,
		"extra": Values{"a": []int{1}}, "day": "1899-12-31", "at": "2027-11-07T01:30:00.123456Z", "starts": "09:30:00",
		"fee": Values{"Amount": "1234.5", "CurrencyCode": "EUR"}, "place": Values{"PostalCode": "0150", "Latitude": "59.913", "Longitude": "-10.7"},
		"status": "on_hold", "needs": []string{"b", "a"}, "customer": ws.Create("customer", Values{"name": "Acme"}).ID, "host": "owner",
		"lines": []Values{{"Values": Values{"n": 1}}},
	})
	ws.Create("thing", Values{"title": "@x", "amount": "-5.25", "day": "2027-07-01", "at": "2027-07-01T09:30:00Z", "extra": "12"})
	for _, title := range []string{"+1", "-1", "'=a", "'b", "00731", " padded ", "\tx", "1.23457E+12", "true", "title", "#N/A"} {
		ws.Create("thing", Values{"title": title})
	}
	Equal(t, "\uFEFF'=2+2,Amount\n'=3*4,987654321098765432.1098\n'@x,-5.2500\n'+1,\n",
		tryExport(ws.Client, "thing", Values{"Labels": true, "Select": []string{"title", "amount"}, "Filter": "record.Number <= 3", "Sort": []string{"Number"}}).OK().Body)

	values := func(entity string) (all []string) {
		for _, r := range ws.Query(entity, Values{"Sort": []string{"Id"}}).Items {
			all = append(all, r.ID.String()+asJSON(r.Values))
		}
		return all
	}
	for i, request := range formats {
		file := tryExport(ws.Client, "thing", request).OK().Body
		Equal(t, "13 unchanged", outcome(imported(ws.Client, "thing", "MatchOn=Id", file)))
		Equal(t, "13 created", outcome(imported(ws.Client, fmt.Sprint("copy", i), "", file)))
		Equal(t, values("thing"), values(fmt.Sprint("copy", i)))
	}

	ctx := sdk.WithClient(t.Context(), &sdk.Client{URL: ws.URL, Token: ws.Token})
	file, err := sdk.Export(ctx, "thing", transferwire.ExportRequest{Format: transferwire.JSONLines, Filter: "record.Number == 1", Select: []string{"qty", "customer.name"}})
	Equal(t, nil, err)
	line, err := io.ReadAll(file)
	Equal(t, nil, errors.Join(err, file.Close()))
	Equal(t, true, strings.HasSuffix(string(line), `"Values":{"qty":4503599627370495,"customer.name":"Acme"}}`+"\n"))

	ws.Create("thing", Values{"note": strings.Repeat("x", 32768)})
	tryExport(ws.Client, "thing", Values{"Format": "Xlsx"}).Fails(422, "export.tooLargeForXlsx")
	for _, path := range []string{"nothing", "fee.Nothing", "title.x", "customer.nothing", "qty + 1", ""} {
		tryExport(ws.Client, "thing", Values{"Select": []string{path}}).Fails(400, "field.unknown@Select")
	}
}

func TestTransfersGoByTheCallersAccess(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(map[string]string{"roles.yaml": "[{Id: clerk, Name: Clerk}, {Id: finance, Name: Finance}]", "entities/person.yaml": `{Key: person, DisplayField: name, Fields: [
  {Key: name, Type: String, Unique: true}, {Key: pay, Type: Integer, ViewRoles: [finance]}, {Key: level, Type: Integer}, {Key: boss, Type: Reference, Target: person}],
  Access: [{Role: clerk, Allow: [View, Create, Update], Where: record.level < 3}, {Role: clerk, Allow: [Export], Where: record.level != 2}, {Role: finance, Allow: [View]}]}`}).OK()
	Equal(t, "3 created", outcome(imported(ws.Client, "person", "", "name,pay,level,boss\nhidden,777001,3,\nseen,777002,2,hidden\nann,777003,1,hidden\n")))
	clerk, reader := ws.User("clerk", "clerk"), ws.User("reader", "finance")

	Equal(t, "ann,,,\n", csvOf(clerk, "person", "name", "name", "boss.name", "boss.DisplayName", "boss.boss.name"))
	for _, request := range []Values{{}, {"Labels": true}, {"Format": "JsonLines"}} {
		if file := tryExport(clerk, "person", request).OK().Body; !strings.Contains(file, "ann") || regexp.MustCompile(`(?i)77700|pay|hidden|seen`).MatchString(file) {
			t.Errorf("%v gives %s", request, file)
		}
	}
	for _, path := range []string{"pay", "boss.pay", "boss.boss.pay"} {
		tryExport(clerk, "person", Values{"Select": []string{path}}).Fails(400, "field.unknown@Select")
		tryImport(clerk, "person", "", "name,"+path+"\nx,777001\n").Fails(422, "import.column.invalid@Mapping").Says("names no field")
	}
	Equal(t, 403, tryExport(reader, "person", Values{}).Status)
	Equal(t, 403, tryImport(reader, "person", "", "name\nx\n").Status)
	Equal(t, 403, tryImport(clerk, "person", "Quiet=true", "name\nx\n").Status)
	Equal(t, "1 created, 2 refused, 2/boss/field.reference.notFound, 4/name/instances.duplicate",
		outcome(imported(clerk, "person", "MatchOn=name&SkipEmpty=true", "name,level,boss\nbob,1,hidden\ncid,1,seen\nhidden,1,\n")))
}

func TestExportsAndChangesOfTheTable(t *testing.T) {
	t.Parallel()
	const rows = 200
	ws := New(t).Define(`{Key: page, Fields: [{Key: text, Type: Text}]}`)
	Equal(t, rows, imported(ws.Client, "page", "", "text\n"+strings.Repeat(strings.Repeat("x", 50_000)+"\n", rows)).Created)
	table, _ := ws.Table("page")

	// A snapshot from before the rewrite would see none of the rows.
	commit := ws.DB.Hold(`LOCK ` + table + `; ALTER TABLE ` + table + ` ADD rewritten float DEFAULT random(); ALTER TABLE ` + table + ` DROP rewritten`)
	waiting := Later(func() *Answer { return tryExport(ws.Client, "page", Values{"Select": []string{"Number"}}) })
	ws.DB.AwaitWaiters(1)
	commit()
	Equal(t, rows+1, strings.Count(waiting().OK().Body, "\n"))

	// This reader takes nothing until a field has been added among other writes.
	slow, err := sdk.Export(sdk.WithClient(t.Context(), &sdk.Client{URL: ws.URL, Token: ws.Token}), "page", transferwire.ExportRequest{})
	Equal(t, nil, err)
	defer slow.Close()
	definition := ws.Definition("page")
	definition.Fields = append(definition.Fields, entitywire.Field{Key: "added", Type: entitywire.Integer})
	answers := Together(20, func(i int) *Answer {
		if i == 5 {
			return ws.Do(http.MethodPut, "admin/entity-definitions/page", definition)
		}
		return ws.TryCreate("page", Values{"text": "later"})
	})
	Equal(t, map[int]int{200: 20}, Statuses(answers))
	pgtest.Eventually(t, "the export to let go of the database", func() bool {
		return ws.DB.Int(`SELECT count(*) FROM pg_locks WHERE relation = $1::text::regclass AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, table) == 0
	})
	file, err := io.ReadAll(slow)
	Equal(t, nil, err)
	Equal(t, []int{rows + 1, 0, 0}, []int{bytes.Count(file, []byte("\n")), bytes.Count(file, []byte("later")), bytes.Count(file, []byte("added,"))})
}
