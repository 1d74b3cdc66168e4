package entity_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
)

func TestValuesAreStoredExactly(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	for _, c := range []struct{ key, sent, want string }{
		{"amount", `"987654321098765432.1098"`, `"987654321098765432.1098"`},
		{"amount", `987654321098765432.1098`, `"987654321098765432.1098"`},
		{"amount", `"-0.5"`, `"-0.5000"`},
		{"amount", `1.50000000`, `"1.5000"`},
		{"amount", `1e3`, `"1000.0000"`},
		{"amount", `"-0"`, `"0.0000"`},
		{"amount", `"` + strings.Repeat("9", 34) + `.9999"`, `"` + strings.Repeat("9", 34) + `.9999"`},
		{"qty", `9007199254740991`, `9007199254740991`},
		{"qty", `3.0`, `3`},
		{"urgent", `false`, `false`},
		{"due", `"2027-07-01"`, `"2027-07-01"`},
		{"due", `"0001-01-01"`, `"0001-01-01"`},
		{"due", `"9999-12-31"`, `"9999-12-31"`},
		{"seen", `"2027-11-07T01:30:00-05:00"`, `"2027-11-07T06:30:00Z"`},
		{"seen", `"1969-12-31T23:59:59.123456789Z"`, `"1969-12-31T23:59:59.123456Z"`},
		{"notes", `"line\none \"two\" \\ 見積 😀"`, `"line\none \"two\" \\ 見積 😀"`},
		{"notes", `""`, `""`},
		{"title", `"` + strings.Repeat("é", 20) + `"`, `"` + strings.Repeat("é", 20) + `"`},
		{"title", `"'; DROP TABLE x; --"`, `"'; DROP TABLE x; --"`},
	} {
		values := fmt.Sprintf(`{"title":"x",%q:%s}`, c.key, c.sent)
		if c.key == "title" {
			values = `{"title":` + c.sent + `}`
		}
		created := ws.Create("ticket", values)
		Equal(t, c.want, string(created.Values[c.key]))
		Equal(t, created, ws.Read(created))
		Equal(t, c.want, string(ws.History(created)[0].Changes[c.key].New))
		found := ws.Query("ticket", Values{
			"Filter": "record.Id == params.id && record." + c.key + " == params.v", "Params": Values{"id": created.ID, "v": created.Values[c.key]},
		})
		Equal(t, 1, len(found.Items))
	}
}

func TestBadValuesAreRefusedByName(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	for _, c := range []struct{ key, sent, code string }{
		{"amount", `1e999999999`, "field.type"},
		{"amount", `"1e999999999"`, "field.type"},
		{"amount", `"1e-999999999"`, "field.type"},
		{"amount", `"1.00001"`, "field.scale"},
		{"amount", `"1` + strings.Repeat("0", 34) + `"`, "field.outOfRange"},
		{"amount", `"NaN"`, "field.type"},
		{"amount", `"1,5"`, "field.type"},
		{"amount", `true`, "field.type"},
		{"qty", `9007199254740992`, "field.outOfRange"},
		{"qty", `1.5`, "field.type"},
		{"qty", `"1"`, "field.type"},
		{"urgent", `"true"`, "field.type"},
		{"due", `"2027-02-30"`, "field.type"},
		{"due", `"0000-01-01"`, "field.type"},
		{"due", `"2027-07-01T00:00:00Z"`, "field.type"},
		{"seen", `"2027-11-07T01:30:00"`, "field.type"},
		{"seen", `"9999-12-31T23:00:00-05:00"`, "field.type"},
		{"notes", `"x\u0000y"`, "field.type"},
		{"notes", `{"a":1}`, "field.type"},
		{"notes", `"` + strings.Repeat("x", 1_000_001) + `"`, "field.tooLong"},
		{"code", `"a\nb"`, "field.multiline"},
		{"status", `"Open"`, "field.unknownOption"},
		{"customer", `"nobody"`, "field.type"},
		{"customer", `"01a2d742-b565-70d6-91d9-e1d3efd7d218"`, "field.reference.notFound"},
		{"customer", `"00000000-0000-0000-0000-000000000000"`, "field.reference.notFound"},
	} {
		ws.TryCreate("ticket", fmt.Sprintf(`{"title":"x",%q:%s}`, c.key, c.sent)).Fails(422, c.code+"@"+c.key)
	}
	ws.TryCreate("ticket", `{"title":"\ud800"}`).Fails(400, "request.malformed@Values.title")
	ws.TryCreate("ticket", `{"title":"x","title":"y"}`).Fails(400, "request.malformed@Values.title")
	ws.TryCreate("ticket", `{"title":"x","a\u0000":1}`).Fails(400, "field.unknown@a\x00")
	ws.TryCreate("ticket", Values{"title": "x", "Id": "y"}).Fails(400, "field.unknown@Id")
	ws.TryCreate("ticket", Values{"title": strings.Repeat("é", 21)}).Fails(422, "field.tooLong@title")
	Equal(t, 0, ws.Count("ticket"))
}

func TestRequiredAndDefault(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	for _, values := range []Values{{}, {"title": nil}, {"title": " "}} {
		ws.TryCreate("ticket", values).Fails(422, "field.required@title").Says("Title is required.")
	}
	Equal(t, "open", ws.Create("ticket", Values{"title": "a"}).Text("status"))
	Equal(t, "null", ws.Create("ticket", Values{"title": "a", "status": nil}).Text("status"))
}

func TestAllRefusalsComeBackInOrder(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	ws.TryCreate("ticket", Values{"qty": -1, "amount": "0.00001", "due": "soon"}).
		Fails(422, "field.type@due", "field.required@title", "field.scale@amount", "ticket.negative@qty")
}

func TestValueTooLargeToIndexIsRefused(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	var noise strings.Builder // It must not compress.
	for i := range 3000 {
		noise.WriteRune(rune(0x4e00 + i*7919%20000))
	}
	ws.TryCreate("ticket", Values{"title": "x", "code": noise.String()}).Fails(422, "instances.tooLargeToIndex")
}
