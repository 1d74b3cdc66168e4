package field_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// valueCase is a value in JSON. want is what is stored or, if it starts with "field.", the refusal.
type valueCase struct{ key, sent, want string }

// expectValues creates a thing for each case.
func expectValues(t *testing.T, ws *Workspace, cases []valueCase) {
	t.Helper()
	for _, c := range cases {
		answer := ws.TryCreate("thing", fmt.Sprintf(`{%q:%s}`, c.key, c.sent))
		got := strings.TrimSuffix(strings.Join(answer.Problems(), " "), "@"+c.key)
		if answer.Success {
			created := Data[Record](answer)
			created.Entity = "thing"
			got = string(created.Values[c.key])
			Equal(t, created, ws.Read(created))
		}
		if got != c.want {
			t.Errorf("%s %.200s: want %.200s, got %.200s %.300v", c.key, c.sent, c.want, got, answer.Errors)
		}
	}
}

func matches(ws *Workspace, filter string) int {
	return len(ws.Query("thing", Values{"Filter": filter}).Items)
}

func TestMoney(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: thing, Fields: [
		{Key: price, Type: Money, Currency: eur, Minimum: 0, Maximum: "100.5"}, {Key: any, Type: Money, Scale: 0}]}`)
	expectValues(t, ws, []valueCase{
		{"price", `{"Amount":1.5}`, `{"Amount":"1.50","CurrencyCode":"EUR"}`},
		{"price", `{"CurrencyCode":" ","Amount":"100.500"}`, `{"Amount":"100.50","CurrencyCode":"EUR"}`},
		{"price", `{"CurrencyCode":null,"Amount":"-0"}`, `{"Amount":"0.00","CurrencyCode":"EUR"}`},
		{"price", `{"Amount":"9","CurrencyCode":" usd "}`, `{"Amount":"9.00","CurrencyCode":"USD"}`},
		{"price", `{"CurrencyCode":"USD"}`, `null`},
		{"price", `{"Amount":null}`, `null`},
		{"price", `{"Amount":"1.001"}`, "field.scale"},
		{"price", `{"Amount":"100.51"}`, "field.outOfRange"},
		{"price", `{"Amount":-0.01}`, "field.outOfRange"},
		{"price", `{"Amount":1e999999999}`, "field.type"},
		{"price", `{"Amount":1,"CurrencyCode":"EURO"}`, "field.type"},
		{"price", `{"Amount":1,"CurrencyCode":"AAA"}`, "field.type"},
		{"price", `{"amount":1}`, "field.type"},
		{"price", `12.5`, "field.type"},
		{"any", `{"Amount":1}`, "field.type"},
		{"any", `{"Amount":` + strings.Repeat("9", 38) + `,"CurrencyCode":"ves"}`, `{"Amount":"` + strings.Repeat("9", 38) + `","CurrencyCode":"VES"}`},
	})
	Equal(t, 2, matches(ws, "record.price.Amount > 1.5"))
	Equal(t, 1, matches(ws, "record.price.CurrencyCode == 'USD'"))
	Equal(t, 3, matches(ws, "record.price == null"))

	// Another spelling of the same money is no change.
	record := ws.Create("thing", `{"price":{"Amount":"2.00","CurrencyCode":"EUR"}}`)
	Equal(t, 1, len(ws.History(ws.Update(record, Values{"price": Values{"Amount": 2}, "any": Values{"Amount": 1, "CurrencyCode": "JPY"}}))[0].Changes))
}

func TestAddress(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: thing, Fields: [{Key: at, Type: Address}], Search: [at]}`)
	expectValues(t, ws, []valueCase{
		{"at", `{"City":" Zürich\u00a0","Line2":"","Line1":"Quai 1\r\n","PostalCode":"08001"}`, `{"Line1":"Quai 1","City":"Zürich","PostalCode":"08001"}`},
		{"at", `{"Latitude":-90,"Longitude":"180.0"}`, `{"Latitude":"-90","Longitude":"180"}`},
		{"at", `{"Latitude":0,"Longitude":0}`, `{"Latitude":"0","Longitude":"0"}`},
		{"at", `{"City":"` + strings.Repeat("é", 500) + `"}`, `{"City":"` + strings.Repeat("é", 500) + `"}`},
		{"at", `{"City":" ","Country":null}`, `null`},
		{"at", `{}`, `null`},
		{"at", `{"City":"` + strings.Repeat("é", 501) + `"}`, "field.type"},
		{"at", `{"Latitude":1}`, "field.type"},
		{"at", `{"Latitude":90.0001,"Longitude":0}`, "field.type"},
		{"at", `{"PostalCode":8001}`, "field.type"},
		{"at", `{"Line1":"a\nb"}`, "field.type"},
		{"at", `{"City":"x\u0000y"}`, "field.type"},
		{"at", `{"Street":"x"}`, "field.type"},
		{"at", `"Quai 1"`, "field.type"},
	})
	Equal(t, 1, matches(ws, "record.at.City == 'Zürich'"))
	Equal(t, 1, matches(ws, "record.at.Latitude < 0"))
	Equal(t, 1, len(ws.Query("thing", Values{"Search": "zur 0800"}).Items))
}

func TestTimeZonesAreMadeCanonical(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: thing, Fields: [{Key: zone, Type: String, Semantic: TimeZone}]}`)
	expectValues(t, ws, []valueCase{
		{"zone", `"Asia/Calcutta"`, `"Asia/Kolkata"`},
		{"zone", `" us/eastern "`, `"America/New_York"`},
		{"zone", `"Etc/UTC"`, `"UTC"`},
		{"zone", `"Europe/Oslo"`, `"Europe/Oslo"`},
		{"zone", `"Iceland"`, `"Atlantic/Reykjavik"`},
		{"zone", `"Africa/Asmera"`, `"Africa/Asmara"`},
		{"zone", `""`, `null`},
		{"zone", `"Local"`, "field.type"},
		{"zone", `"+02:00"`, "field.type"},
		{"zone", `"Mars/Olympus"`, "field.type"},
	})
	Equal(t, 1, matches(ws, "record.zone == 'Asia/Calcutta'"))
	Equal(t, 2, matches(ws, "record.zone in ['Zulu', 'Asia/Kolkata']"))
	Equal(t, 1, matches(ws, "record.zone startsWith 'Europe/'"))
}

func TestLimits(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: thing, Fields: [
		{Key: qty, Type: Integer, Minimum: -1, Maximum: 10},
		{Key: rate, Type: Decimal, Minimum: 0.01, Maximum: 987654321098765432.10},
		{Key: day, Type: Date, Minimum: 2027-01-01},
		{Key: opens, Type: Time, Minimum: "06:00", Maximum: "22:00:00"},
		{Key: seen, Type: DateTime, Maximum: "2027-01-01T01:00:00+01:00"},
		{Key: code, Type: String, Pattern: "[A-Z]{2}|[0-9]+"},
		{Key: note, Type: Text, Pattern: "[a-z]+"},
		{Key: tags, Type: MultiSelect, Options: [{Key: a}, {Key: b}]},
		{Key: who, Type: User}, {Key: role, Type: Role}]}`)
	expectValues(t, ws, []valueCase{
		{"qty", `-1`, `-1`}, {"qty", `10`, `10`}, {"qty", `-2`, "field.outOfRange"}, {"qty", `11`, "field.outOfRange"},
		{"qty", `1e30`, "field.type"},
		{"rate", `987654321098765432.1`, `"987654321098765432.10"`}, {"rate", `987654321098765432.11`, "field.outOfRange"}, {"rate", `0`, "field.outOfRange"},
		{"day", `"2027-01-01"`, `"2027-01-01"`}, {"day", `"2026-12-31"`, "field.outOfRange"},
		{"opens", `"06:00"`, `"06:00:00"`}, {"opens", `"22:00:00.000001"`, "field.outOfRange"},
		{"opens", `"24:00:00"`, "field.type"}, {"opens", `"09:30:00Z"`, "field.type"},
		{"seen", `"2027-01-01T00:00:00Z"`, `"2027-01-01T00:00:00Z"`}, {"seen", `"2027-01-01T00:00:01Z"`, "field.outOfRange"},
		{"code", `"AB"`, `"AB"`}, {"code", `"007"`, `"007"`}, {"code", `""`, `""`}, {"code", `"AB1"`, "field.pattern"},
		{"note", `"abc\n"`, "field.pattern"},
		{"tags", `["b", "\u0061"]`, `["b","a"]`}, {"tags", `["c"]`, "field.unknownOption"}, {"tags", `[""]`, "field.unknownOption"},
		{"tags", `["a","a"]`, "field.type"}, {"tags", `"a"`, "field.type"}, {"tags", `[null]`, "field.type"}, {"tags", `["a\",\"b"]`, "field.type"},
		{"who", `"nobody"`, "field.reference.notFound"}, {"who", `""`, "field.reference.notFound"}, {"who", `"x\u0000"`, "field.type"},
		{"role", `"nobody"`, "field.reference.notFound"},
	})
}

func TestSettingsThatCannotHoldAreRefused(t *testing.T) {
	t.Parallel()
	ws := New(t)
	for settings, message := range map[string]string{
		`Type: Integer, Minimum: 2, Maximum: 1`:               "Maximum is less than Minimum",
		`Type: Integer, Minimum: 0.5`:                         "Minimum must be a whole number",
		`Type: Integer, Minimum: 1, Default: 0`:               "The default does not fit",
		`Type: String, Minimum: 1`:                            "takes no Minimum",
		`Type: String, Pattern: "a)(b"`:                       "regular expression",
		`Type: String, Pattern: ` + strings.Repeat("a", 1001): "1000 bytes at most.",
		`Type: String, Semantic: TimeZone, Default: Nowhere`:  "IANA",
		`Type: Money, Currency: Euro`:                         "ISO 4217",
		`Type: Money, Unique: true`:                           "cannot be unique",
		`Type: Json, Schema: {type: thing}`:                   "The schema is not valid",
		`Type: Json, Schema: {$ref: "other.json"}`:            "The schema is not valid",
		`Type: Json, Schema: {type: array}, Default: {}`:      "The default does not fit",
		`Type: Table`: "needs Fields",
		`Type: Table, Fields: [{Key: t, Type: Table, Fields: []}]`: "Table",
	} {
		answer := ws.Apply(map[string]string{"entities/thing.yaml": "{Key: thing, Fields: [{Key: f, " + settings + "}]}"})
		Equal(t, 422, answer.Says(message).Status)
	}
}

func TestJSON(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`
Key: thing
Fields:
  - {Key: any, Type: Json}
  - {Key: loop, Type: Json, Schema: {$ref: "#"}}
  - Key: spec
    Type: Json
    Schema:
      type: object
      required: [size]
      additionalProperties: false
      properties:
        size: {type: number, multipleOf: 0.1, maximum: 987654321098765432.1}
        mails: {type: array, items: {type: string, format: email}}`)
	largest := `"` + strings.Repeat("x", 1<<20-2) + `"`
	expectValues(t, ws, []valueCase{
		{"any", `{ "b": [1.10, -0, 1e999999999], "a": "\u00e9\\u0000" }`, `{"b":[1.10,-0,1e999999999],"a":"é\\u0000"}`},
		{"any", `false`, `false`}, {"any", `[]`, `[]`}, {"any", `""`, `""`},
		{"any", largest, largest}, {"any", `"x` + largest[1:], "field.tooLong"},
		{"any", `{"\u0000":1}`, "field.type"}, {"any", `["\\\u0000"]`, "field.type"},
		{"spec", `{"size":0.3}`, `{"size":0.3}`}, {"spec", `null`, `null`},
		{"spec", `{"size":987654321098765432.1}`, `{"size":987654321098765432.1}`},
		{"spec", `{"size":987654321098765432.2}`, "field.schema"},
		{"spec", `{"size":1e999999999}`, "field.schema"}, {"spec", `{"size":[1e999999999]}`, "field.schema"},
		{"spec", `{}`, "field.schema"}, {"spec", `{"size":1,"x":1}`, "field.schema"},
		{"loop", `1`, "field.schema"},
	})
	ws.TryCreate("thing", `{"spec":{"size":1,"mails":["a@example.test","b"]}}`).Fails(422, "field.schema@spec").Says("Spec.mails[1] is not valid")
}

func TestDatesStayWhateverTheZones(t *testing.T) {
	t.Parallel()
	first := New(t)
	first.DB.Run(`DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET timezone = ''Pacific/Kiritimati''', current_database()); END $$`)
	ws := first.Another()
	ws.Apply(map[string]string{
		"settings.yaml":       "TimeZone: Pacific/Pago_Pago",
		"entities/thing.yaml": `{Key: thing, Fields: [{Key: day, Type: Date}, {Key: at, Type: DateTime}, {Key: rows, Type: Table, Fields: [{Key: day, Type: Date}]}]}`,
	}).OK()
	const row = `[{"Id":"01a2d742-b565-70d6-91d9-e1d3efd7d218","Values":{"day":"2027-07-01"}}]`
	expectValues(t, ws, []valueCase{
		{"day", `"2027-07-01"`, `"2027-07-01"`}, {"rows", row, row},
		{"at", `"2027-11-07T01:30:00-05:00"`, `"2027-11-07T06:30:00Z"`}, {"at", `"2027-11-07T01:30:00"`, "field.type"},
	})
	Equal(t, 1, matches(ws, "record.day == '2027-07-01'"))
	Equal(t, 1, matches(ws, "any(record.rows, .day == '2027-07-01')"))
}

func TestTextThatCannotBeStoredIsRefusedEverywhere(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: thing, Search: [name], Fields: [{Key: name, Type: String, Unique: true}, {Key: body, Type: Markdown},
		{Key: any, Type: Json}, {Key: rows, Type: Table, Fields: [{Key: name, Type: Text}]}]}`)
	for _, bad := range []string{`"x\u0000y"`, `"\ud800"`} {
		for path, bodies := range map[string][]string{
			"": {`{"Values":{"body":%s}}`, `{"Values":{"any":[%s]}}`, `{"Values":{"rows":[{"Values":{"name":%s}}]}}`, `{"Values":{"rows":[{"Values":{%s:1}}]}}`},
			"/query": {
				`{"Filter":"record.name == params.v","Params":{"v":%s}}`, `{"Sort":[%s]}`, `{"Select":[%s]}`, `{"Include":[%s]}`, `{"Cursor":%s}`, `{"Search":%s}`,
			},
			"/aggregate":   {`{"TimeZone":%s}`, `{"GroupBy":[{"Field":%s}]}`},
			"/bulk-upsert": {`{"MatchOn":%s,"Items":[{"Values":{}}]}`},
		} {
			for _, body := range bodies {
				if answer := ws.Post("entity/thing/instances"+path, fmt.Sprintf(body, bad)); answer.Status/100 != 4 {
					t.Errorf("%s with %s: got %d %s", body, bad, answer.Status, answer.Body)
				}
			}
		}
	}
}
