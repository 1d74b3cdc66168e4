package schema_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/purlin/purlin/entity/field"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func cells(r Record, table, key string) (texts []string) {
	var rows []struct{ Values map[string]json.RawMessage }
	_ = json.Unmarshal(r.Values[table], &rows)
	for _, row := range rows {
		texts = append(texts, strings.Trim(string(row.Values[key]), `"`))
	}
	return texts
}

func TestRetypeNamesTheRecordsInItsWayAndChangesNothing(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, NumberPrefix: A-, Fields: [{Key: x, Type: Text}]}`)
	ws.Create("a", Values{"x": "-48"})
	ws.Create("a", Values{"x": "7"})
	bad, before := ws.Create("a", Values{"x": "n/a"}), ws.Definition("a")
	archived := ws.Archive(ws.Create("a", Values{"x": "007"}))

	Equal(t, map[string][]string{"field.notConvertible@x": {"A-3", "A-4"}}, offenders(ws, retype("x", "Integer")))
	change(ws, "a", retype("x", "Integer")).Fails(422, disagree+"@Fields[0]").Says("A-3, A-4")
	Equal(t, before, ws.Definition("a"))
	Equal(t, []string{"-48", "7", "n/a"}, column(ws, "a", "x"))
	Equal(t, 0, ws.DB.Int(`SELECT count(*) FROM information_schema.columns WHERE table_schema = 'purlin_records' AND starts_with(column_name, 'n_')`))

	bad = ws.Update(bad, Values{"x": ""})
	ws.TryDelete(archived).OK()
	change(ws, "a", retype("x", "Integer")).OK()
	Equal(t, []string{"-48", "7", "null"}, column(ws, "a", "x"))
	Equal(t, []string{"7"}, ws.Column("a", "x", Values{"Filter": "record.x > 0"}))
	Equal(t, `"n/a"`, string(ws.History(bad)[0].Changes["x"].Old))
}

func TestRetypeKeepsTheMeaningOrIsRefused(t *testing.T) {
	t.Parallel()
	const options, refused = ", Options: [{Key: red}, {Key: blue}]", ""
	ws := New(t)
	for i, c := range []struct{ from, value, to, want string }{
		{"String", `"7.50"`, "Decimal", `"7.50"`},
		{"String", `"7.505"`, "Decimal", refused},
		{"String", `"1e3"`, "Integer", refused},
		{"String", `"9007199254740993"`, "Integer", refused},
		{"String", `"true"`, "Boolean", `true`},
		{"String", `"2027-07-01"`, "Date", `"2027-07-01"`},
		{"String", `"04/05/2027"`, "Date", refused},
		{"String", `"7"`, "Json", `"7"`},
		{"String", `"red"`, "Select" + options, `"red"`},
		{"String", `""`, "Select" + options, `null`},
		{"String", `"owner"`, "Role", `"owner"`},
		{"String", `"nobody"`, "User", refused},
		{"String", `"x"`, "String, Semantic: TimeZone", refused},
		{"Text", `"a\nb"`, "String", refused},
		{"Text", `"*a*"`, "Markdown", `"*a*"`},
		{"Markdown", `"*a*"`, "Text", `"*a*"`},
		{"Integer", `7`, "Decimal", `"7.00"`},
		{"Integer", `7`, "String", `"7"`},
		{"Decimal", `"7.00"`, "Integer", `7`},
		{"Decimal", `"7.01"`, "Integer", refused},
		{"Decimal, Scale: 4", `"987654321098765432.1098"`, "Decimal, Scale: 2", refused},
		{"Decimal, Scale: 4", `"987654321098765432.1098"`, "Decimal, Scale: 6", `"987654321098765432.109800"`},
		{"Decimal", `"7.25"`, "Money, Currency: EUR", `{"Amount":"7.25","CurrencyCode":"EUR"}`},
		{"Decimal", `"7.25"`, "Money", refused},
		{"Money, Currency: EUR", `{"Amount":"7.25"}`, "Decimal", `"7.25"`},
		{"Money, Currency: EUR", `{"Amount":"7.25","CurrencyCode":"USD"}`, "Decimal", refused},
		{"Money, Currency: EUR", `{"Amount":"7.25"}`, "Money, Scale: 1", refused},
		{"Money, Currency: EUR", `{"Amount":"7.25"}`, "Money, Scale: 3", `{"Amount":"7.250","CurrencyCode":"EUR"}`},
		{"DateTime", `"2027-07-01T09:30:00Z"`, "Date", refused},
		{"Select" + options, `"red"`, "MultiSelect" + options, `["red"]`},
		{"MultiSelect" + options, `["red"]`, "Select" + options, `"red"`},
		{"MultiSelect" + options, `[]`, "Select" + options, `null`},
		{"MultiSelect" + options, `["red","blue"]`, "Select" + options, refused},
		{"Json", `{"Colour":"red"}`, "Address", refused},
		{"Json", `{"n":1}`, "Text", `"{\"n\":1}"`},
	} {
		key := fmt.Sprint("d", i)
		apply := func(kind string) *Answer {
			return ws.Post("admin/workspace/apply", Values{"AllowRemoval": true, "Files": Values{"entities/a.yaml": "{Key: " + key + ", Fields: [{Key: x, Type: " + kind + "}]}"}})
		}
		apply(c.from).OK()
		record := ws.Create(key, `{"x":`+c.value+`}`)
		status, want := 200, c.want
		if want == refused {
			status, want = 422, string(record.Values["x"])
		}
		if answer, got := apply(c.to), string(ws.Read(record).Values["x"]); answer.Status != status || got != want {
			t.Errorf("%v: got %s after %s", c, got, answer.Body)
		}
	}
}

func TestRetypeKeepsIndexesAndRows(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Search: [notes], Indexes: [{Fields: [x]}], Fields: [{Key: x, Type: String, Unique: true, Required: true},
		{Key: notes, Type: Text}, {Key: lines, Type: Table, Fields: [{Key: qty, Type: String}]}]}`)
	record := ws.Create("a", Values{"x": "1", "notes": "[shown](hidden)", "lines": rows(Values{"qty": "2"}, Values{"qty": "3"})})
	change(ws, "a", retype("x", "Integer"), retype("qty", "Decimal"), retype("notes", "Markdown")).OK()
	Equal(t, []string{"2.00", "3.00"}, cells(ws.Read(record), "lines", "qty"))
	ws.TryCreate("a", Values{"x": 1}).Fails(409, "instances.duplicate@x")
	Equal(t, []string{"1"}, ws.Column("a", "x", Values{"Search": "shown"}))
	Equal(t, nil, ws.Column("a", "x", Values{"Search": "hidden"}))
}

func TestTighteningNamesTheRecordsInItsWay(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: x, Type: String}, {Key: n, Type: Integer}, {Key: up, Type: Reference, Target: a},
		{Key: state, Type: Select, Options: [{Key: open}, {Key: shut}, {Key: unused}]}]}`)
	first := ws.Create("a", Values{"x": strings.Repeat("x", 300), "n": 1, "state": "open"})
	second := ws.Create("a", Values{"x": "b", "n": 1, "state": "shut", "up": first.ID})
	ws.Create("a", Values{"n": 9})
	ws.Update(first, Values{"up": second.ID})
	options := func(keys ...string) edit {
		return on("state", func(f *entitywire.Field) {
			f.Options = nil
			for _, key := range keys {
				f.Options = append(f.Options, entitywire.Option{Key: key})
			}
		})
	}
	for want, e := range map[string]edit{
		"field.tooLong@x:[1]":           on("x", func(f *entitywire.Field) { f.MaxLength = 100 }),
		"field.pattern@x:[2]":           on("x", func(f *entitywire.Field) { f.Pattern = "x+" }),
		"field.required@x:[3]":          on("x", func(f *entitywire.Field) { f.Required = true }),
		"@n:[3]":                        on("n", func(f *entitywire.Field) { f.Maximum = []byte("5") }),
		"instances.duplicate@n:[1 2]":   on("n", func(f *entitywire.Field) { f.Unique = true }),
		"field.unknownOption@state:[2]": options("open"),
		"field.required@more:[1 2 3]":   add(entitywire.Field{Key: "more", Type: "String", Required: true}),
		"@up:[1 2]":                     func(d *entitywire.Definition) { d.Parent = "up" },
	} {
		if got := offenders(ws, e); len(got) != 1 || !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("want %s, got %v", want, got)
		}
		Equal(t, 422, change(ws, "a", e).Says("Records in the way").Status)
	}
	Equal(t, "1", ws.Definition("a").RowVersion)

	change(ws, "a", options("shut", "open", "fresh"), func(d *entitywire.Definition) { d.Search = []string{"more"} },
		add(entitywire.Field{Key: "more", Type: "Markdown", Required: true, Default: []byte(`"it's *new*"`)})).OK()
	Equal(t, []string{"it's *new*", "it's *new*", "it's *new*"}, ws.Column("a", "more", Values{"Search": "new"}))
	ws.Create("a", Values{"state": "fresh"})
	ws.TryCreate("a", Values{"state": "unused"}).Fails(422, "field.unknownOption@state")
}

func TestPreviewShowsTheImpactOfEligibility(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: firm, Fields: [{Key: active, Type: Boolean}]}`, `{Key: a, Fields: [{Key: firm, Type: Reference, Target: firm}, {Key: x, Type: String}]}`)
	good, bad := ws.Create("firm", Values{"active": true}), ws.Create("firm", Values{"active": false})
	ws.Create("a", Values{"firm": good.ID})
	old := ws.Create("a", Values{"firm": bad.ID})
	onlyActive := on("firm", func(f *entitywire.Field) { f.Eligible = "target.active == true" })
	var named [][]string
	for _, numbers := range offenders(ws, onlyActive) {
		named = append(named, numbers)
	}
	Equal(t, [][]string{{"2"}}, named)
	change(ws, "a", onlyActive).OK()
	Equal(t, 422, ws.TryCreate("a", Values{"firm": bad.ID}).Status)
	ws.Update(old, Values{"x": "still editable"})
}

func TestComputedFieldsFollowTheirExpressionAndKeepWhatWasWritten(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: sale, Fields: [{Key: qty, Type: Integer}, {Key: net, Type: Integer, Computed: record.qty * 10}]}`)
	ws.Create("sale", Values{"qty": 2})
	ws.Create("sale", Values{"qty": 2, "net": 5})
	change(ws, "sale", rename("qty", "count")).OK()
	Equal(t, 0, ws.DB.Int(`SELECT count(*) FROM pg_attribute WHERE attisdropped`)) // A rename rewrites nothing.

	change(ws, "sale", add(entitywire.Field{Key: "gross", Type: "Integer", Computed: "record.net + 1"})).OK()
	Equal(t, []string{"21", "6"}, column(ws, "sale", "gross"))
	change(ws, "sale", on("net", func(f *entitywire.Field) { f.Computed = "record.count * 30" })).OK()
	Equal(t, []string{"61", "6"}, column(ws, "sale", "gross"))
}

func TestSendingItsDefaultTakesOverNoReadOnlyField(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: qty, Type: Integer}, {Key: total, Type: Integer, ReadOnly: true, Default: 0, Computed: record.qty * 2}]}`)
	Equal(t, "6", ws.Create("a", Values{"qty": 3, "total": 0}).Text("total"))
}

func TestDuplicatesAreNamedAcrossARetype(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: x, Type: String}]}`)
	for _, x := range []string{"1", "1", "7.5", "7.50", "", "", "7.25", "7"} {
		ws.Create("a", Values{"x": x})
	}
	ws.Archive(ws.Create("a", Values{"x": "7.00"}))
	edits := []edit{retype("x", "Decimal"), on("x", func(f *entitywire.Field) { f.Unique = true })}
	Equal(t, map[string][]string{"instances.duplicate@x": {"1", "2", "3", "4"}}, offenders(ws, edits...))
	change(ws, "a", edits...).Fails(422, disagree+"@Fields[0]").Says("1, 2, 3, 4.")

	for _, f := range []entitywire.Field{{Computed: "record.x == '1' ? 1 : 2"}, {Required: true, Default: []byte("1")}} {
		f.Key, f.Type, f.Unique = "n", "Integer", true
		Equal(t, 8, len(offenders(ws, add(f))["instances.duplicate@n"]))
	}
}

func TestValueWrittenWhileItsRuleWasOffIsKept(t *testing.T) {
	t.Parallel()
	const fields = `{Key: a, Fields: [{Key: x, Type: Integer}, {Key: y, Type: Integer}]`
	const other = `{Key: b, Fields: [{Key: x, Type: Integer}, {Key: y, Type: Integer}, {Key: z, Type: Integer, Computed: "2"}]`
	const rule = `, Changes: [{Field: x, Value: "1"}]}`
	ws := New(t).Define(fields+rule, other+rule)
	a, b := ws.Create("a", Values{}), ws.Create("b", Values{})
	ws.Define(fields+"}", other+"}")
	a, b = ws.Update(a, Values{"x": 7}), ws.Update(b, Values{"x": 7})
	ws.Define(fields+rule, other+rule)
	Equal(t, []string{"7", "7"}, []string{ws.Update(a, Values{"y": 1}).Text("x"), ws.Update(b, Values{"y": 1}).Text("x")})
}

func TestReferencesStayValidAcrossARetype(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: firm}`, `{Key: other}`, `{Key: a, Fields: [{Key: x, Type: String}, {Key: lines, Type: Table, Fields: [{Key: y, Type: String}]}]}`)
	firm := ws.Create("firm", Values{})
	record := ws.Create("a", Values{"x": firm.ID, "lines": rows(Values{"y": firm.ID})})
	point := func(key, target string) edit {
		return on(key, func(f *entitywire.Field) { f.Type, f.Target = "Reference", target })
	}
	for _, key := range []string{"x", "y"} {
		Equal(t, 1, len(offenders(ws, point(key, "other"))))
		change(ws, "a", point(key, "firm")).OK()
		Equal(t, 422, change(ws, "a", point(key, "other")).Says("Records in the way: 1").Status)
	}
	firm = ws.Archive(firm)
	Equal(t, 409, ws.TryDelete(firm).Status)
	change(ws, "a", retype("x", "String"), retype("y", "String")).OK()
	ws.TryDelete(firm).OK()
	Equal(t, []string{firm.ID.String()}, cells(ws.Read(record), "lines", "y"))
}

func TestUserWhoDoesNotExistIsNamed(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: x, Type: String}]}`)
	ws.User("ann")
	for _, x := range []string{"ann", "nobody", "", "admin"} {
		ws.Create("a", Values{"x": x})
	}
	Equal(t, map[string][]string{field.ErrReference.Name + "@x": {"2", "4"}}, offenders(ws, retype("x", "User")))
	change(ws, "a", retype("x", "Role")).Fails(422, disagree+"@Fields[0]").Says("1, 2.")
}
