package field_test

import (
	"encoding/json"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const withLines = `{Key: thing, Fields: [{Key: name, Type: String}, {Key: lines, Type: Table, Fields: [
	{Key: code, Type: String, Required: true, Unique: true}, {Key: qty, Type: Integer, Default: 1, Minimum: 1}]}]}`

// rowsIn returns a table's row ids, and each row's code and quantity as one text.
func rowsIn(t *testing.T, table json.RawMessage) (ids []uuid.UUID, texts []string) {
	t.Helper()
	var rows []entitywire.Record
	Equal(t, nil, json.Unmarshal(table, &rows))
	for _, row := range rows {
		cells := Record{Record: row}
		ids, texts = append(ids, row.ID), append(texts, cells.Text("code")+cells.Text("qty"))
	}
	return ids, texts
}

func newLine(code string) Values { return Values{"Values": Values{"code": code}} }

func TestRowsKeepTheirIDsOrderAndHistory(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(withLines)
	created := ws.Create("thing", Values{"lines": []Values{newLine("a"), newLine("b"), newLine("c")}})
	ids, texts := rowsIn(t, created.Values["lines"])
	Equal(t, []string{"a1", "b1", "c1"}, texts)

	record := ws.Update(created, Values{"lines": []Values{{"Id": ids[2]}, newLine("b"), {"Id": ids[0], "Values": Values{"qty": 5}}}})
	Equal(t, record, ws.Read(record))
	now, texts := rowsIn(t, record.Values["lines"])
	Equal(t, []string{"c1", "b1", "a5"}, texts)
	Equal(t, []any{ids[2], false, ids[0]}, []any{now[0], slices.Contains(ids, now[1]), now[2]})
	Equal(t, map[string]entitywire.FieldChange{"lines": {Old: created.Values["lines"], New: record.Values["lines"]}}, ws.History(record)[0].Changes)
	Equal(t, created.Values, Data[Record](ws.Get(record.Path()+"?At="+url.QueryEscape(created.UpdatedAt.Format(time.RFC3339Nano)))).Values)

	// Naming the rows as they are is no change, and a new order alone is one.
	record = ws.Update(record, Values{"name": "x", "lines": []Values{{"Id": now[0]}, {"Id": now[1]}, {"Id": now[2]}}})
	Equal(t, 1, len(ws.History(record)[0].Changes))
	record = ws.Read(ws.Update(record, Values{"lines": []Values{{"Id": now[2]}, {"Id": now[1]}, {"Id": now[0]}}}))
	_, texts = rowsIn(t, ws.History(record)[0].Changes["lines"].New)
	Equal(t, []string{"a5", "b1", "c1"}, texts)

	// Another record that uses a row's id does not take that row.
	ws.Create("thing", Values{"lines": []Values{{"Id": now[0], "Values": Values{"code": "z"}}}})
	Equal(t, record, ws.Read(record))
	record = ws.Update(record, Values{"name": "y"})
	_, texts = rowsIn(t, ws.Read(record).Values["lines"])
	Equal(t, []string{"a5", "b1", "c1"}, texts)
	Equal(t, "[]", ws.Read(ws.Update(record, Values{"lines": nil})).Text("lines"))
}

func TestBadRowsAreRefusedByPlace(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(withLines)
	const id = `"01a2d742-b565-70d6-91d9-e1d3efd7d218"`
	expectValues(t, ws, []valueCase{
		{"lines", `[{"Values":{"code":"a"}},{"Values":{"qty":0}}]`, "field.required@lines[1].code field.outOfRange@lines[1].qty"},
		{"lines", `[{"Values":{"code":"a","qty":"x"}}]`, "field.type@lines[0].qty"},
		{"lines", `[{"Values":{"code":"a","name":"x"}}]`, "field.unknown@lines[0].name"},
		{"lines", `[{"Values":{"code":"a"}},{"Values":{"code":"a"}}]`, "field.rows.invalid"},
		{"lines", `[{"Id":` + id + `,"Values":{"code":"a"}},{"Id":` + id + `,"Values":{"code":"b"}}]`, "field.rows.invalid"},
		{"lines", `[{"code":"a"}]`, "field.type"}, {"lines", `{}`, "field.type"}, {"lines", `[{"Id":"x"}]`, "field.type"},
		{"lines", `[null]`, "field.required@lines[0].code"},
	})
	ws.TryCreate("thing", Values{"lines.code": "a"}).Fails(400, "field.unknown@lines.code")

	var lines []Values
	for range field.MaxRows + 1 {
		lines = append(lines, newLine(uuid.NewString()))
	}
	ws.TryCreate("thing", Values{"lines": lines}).Fails(422, "field.rows.invalid@lines")
	full := ws.Create("thing", Values{"lines": lines[1:]})
	Equal(t, full, ws.Read(full))
}
