package functions_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"encoding/json/jsontext"

	"github.com/google/go-cmp/cmp"
	"github.com/google/uuid"
	"pgregory.net/rapid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// The generators here give JSON text, spelled as the host is to answer with it.
type jsonGenerator = *rapid.Generator[string]

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text)
	return string(quoted)
}

func textWithout(banned func(rune) bool) jsonGenerator {
	character := rapid.OneOf(rapid.Rune(), rapid.SampledFrom([]rune("\"\\{}[],:<&' \t\r\n\u2028\uFEFF\uFFFD😀")))
	return rapid.Map(rapid.StringOf(character.Filter(func(r rune) bool { return r != 0 && !banned(r) })), quote)
}

func matching(pattern string) jsonGenerator { return rapid.StringMatching(pattern) }

func joined(open, end string, items *rapid.Generator[[]string]) jsonGenerator {
	return rapid.Map(items, func(all []string) string { return open + strings.Join(all, ",") + end })
}

func moment(layout string) jsonGenerator {
	first, last := time.Time{}.UnixMicro(), time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC).UnixMicro()-1
	return rapid.Map(rapid.Int64Range(first, last), func(n int64) string { return quote(time.UnixMicro(n).UTC().Format(layout)) })
}

func pair(format string, a, b jsonGenerator) jsonGenerator {
	return rapid.Custom(func(t *rapid.T) string { return fmt.Sprintf(format, a.Draw(t, "a"), b.Draw(t, "b")) })
}

var anyText = textWithout(func(rune) bool { return false })

func anyJSON(depth int) jsonGenerator {
	leaf := rapid.OneOf(anyText, matching(`true|false|null|-?(0|[1-9][0-9]{0,40})(\.[0-9]{1,30})?([eE][-+]?[0-9]{1,9})?`))
	if depth == 0 {
		return leaf
	}
	inner := anyJSON(depth - 1)
	name := func(member string) string { return strings.Split(member, "\x00")[0] }
	members := joined("{", "}", rapid.SliceOfNDistinct(pair("%s\x00%s", anyText, inner), 0, 3, name))
	return rapid.OneOf(leaf, joined("[", "]", rapid.SliceOfN(inner, 0, 3)), rapid.Map(members, strings.NewReplacer("\x00", ":").Replace))
}

// cellGenerators has one for each field that both a sample and its rows have.
func cellGenerators(target, file uuid.UUID) map[string]jsonGenerator {
	line := textWithout(func(r rune) bool { return unicode.IsControl(r) && r != '\t' || r == '\u2028' || r == '\u2029' })
	trimmed := rapid.Map(line, func(quoted string) string { return `"x` + quoted[1:len(quoted)-1] + `x"` })
	decimal := matching(`"(0\.[0-9]{4}|-0\.[0-9]{3}[1-9]|-?[1-9][0-9]{0,33}\.[0-9]{4}|9{34}\.9{4}|987654321098765432\.1098)"`)
	degrees, option := matching(`"-?[1-8][0-9]?(\.[0-9]{0,20}[1-9])?"`), matching(`"[ab3]"`)
	return map[string]jsonGenerator{
		"string": line, "text": anyText, "markdown": anyText, "zone": matching(`"(UTC|Asia/Kolkata)"`),
		"integer": rapid.Map(rapid.Int64Range(1-1<<53, 1<<53-1), func(n int64) string { return fmt.Sprint(n) }),
		"decimal": decimal, "boolean": matching(`true|false`), "json": anyJSON(2),
		"date": moment(time.DateOnly), "time": moment("15:04:05.999999"), "date_time": moment(time.RFC3339Nano),
		"select": option, "multi_select": joined("[", "]", rapid.SliceOfDistinct(option, rapid.ID)),
		"money":     pair(`{"Amount":%s,"CurrencyCode":%s}`, decimal, matching(`"(EUR|JPY)"`)),
		"address":   rapid.OneOf(pair(`{"Line1":%s,"Country":%s}`, trimmed, trimmed), pair(`{"Latitude":%s,"Longitude":%s}`, degrees, degrees)),
		"reference": rapid.Just(quote(target.String())), "file": rapid.Just(quote(file.String())),
		"user": rapid.Just(`"ann"`), "role": rapid.Just(`"admin"`), "group": rapid.Just(`"desk"`),
	}
}

// assignments are none of them over, which would leave them out of the value.
var assignments = matching(`\[\]|\[(\{"GroupId":"desk","EffectiveFrom":"[1-9][0-9]{3}-07-01T09:30:00Z"\},)?` +
	`\{"UserId":"ann","EffectiveFrom":"[1-8][0-9]{3}-07-01T09:30:00(\.[0-9]{0,5}[1-9])?Z"(,"EffectiveTo":"9999-12-31T23:59:59\.999999Z")?\}\]`)

// sampleValues holds JSON text by key. A cell of the table has a key such as "table[0].text".
// The responsibility is left out, as it is no part of a record's history.
type sampleValues map[string]string

func flatten(values entitywire.Values) sampleValues {
	flat := sampleValues{}
	for key, raw := range values {
		flat[key] = string(raw)
	}
	var rows []entitywire.Item
	_ = json.Unmarshal(values["table"], &rows) // With no table there are no rows.
	for i, row := range rows {
		flat[fmt.Sprintf("table[%d]", i)] = row.ID.String()
		for key, raw := range row.Values {
			flat[fmt.Sprintf("table[%d].%s", i, key)] = string(raw)
		}
	}
	maps.DeleteFunc(flat, func(key, text string) bool { return key == "table" || key == "responsibility" || text == "null" })
	return flat
}

func drawSample(t *rapid.T, cells map[string]jsonGenerator) entitywire.Values {
	draw := func() (values entitywire.Values, object string) {
		values = entitywire.Values{}
		for _, key := range slices.Sorted(maps.Keys(cells)) {
			text := "null"
			if rapid.IntRange(0, 4).Draw(t, "empty") != 4 {
				text = cells[key].Draw(t, key)
			}
			values[key], object = []byte(text), object+","+quote(key)+":"+text
		}
		return values, "{" + object[1:] + "}"
	}
	values, _ := draw()
	var rows []string
	for _, id := range rapid.SliceOfNDistinct(rapid.ByteRange(1, 4), 0, 3, rapid.ID).Draw(t, "rows") {
		_, object := draw()
		rows = append(rows, fmt.Sprintf(`{"Id":"%s","Values":%s}`, uuid.UUID{id}, object))
	}
	values["table"] = []byte("[" + strings.Join(rows, ",") + "]")
	return values
}

func asRequest(values entitywire.Values) Values {
	request := Values{}
	for key, raw := range values {
		request[key] = raw
	}
	return request
}

func newSamples(t *testing.T) *Workspace {
	t.Helper()
	ws := New(t)
	ws.Apply(Files(t, "testdata/values", nil)).OK()
	ws.User("ann")
	ws.Post("admin/groups", Values{"Id": "desk", "Name": "Desk"}).OK()
	return ws
}

func TestEveryFieldTypeSurvivesUnchanged(t *testing.T) {
	t.Parallel()
	ws := newSamples(t)
	target := ws.Create("sample", Values{}).ID
	cells := cellGenerators(target, Data[filewire.Attachment](ws.Post("attachments?Name=a.txt&OwnerContext=sample&OwnerId="+target.String(), "text")).ID)
	covered := []entitywire.FieldType{entitywire.InverseReference} // It holds no value.
	for _, f := range ws.Definition("sample").Fields {
		if cells[f.Key] != nil || f.Key == "table" || f.Key == "responsibility" {
			covered = append(covered, f.Type)
		}
	}
	Equal(t, slices.Sorted(slices.Values(entitywire.String.Enum())), slices.Compact(slices.Sorted(slices.Values(covered))))

	rapid.Check(t, func(rt *rapid.T) {
		staged := assignments.Draw(rt, "responsibility")
		expect := func(where string, want entitywire.Values, answer *Answer) Record {
			if !answer.Success {
				rt.Fatalf("%s: %s", where, answer.Body)
			}
			got := Record{Record: Data[entitywire.Record](answer), Entity: "sample"}
			if diff := cmp.Diff(flatten(want), flatten(got.Values)); diff != "" {
				rt.Fatalf("%s (-want +got)\n%s", where, diff)
			}
			if held := got.Text("responsibility"); held != staged && where != "as it was" {
				rt.Fatalf("%s: want %s, got %s", where, staged, held)
			}
			return got
		}
		first, second := drawSample(rt, cells), drawSample(rt, cells)
		first["responsibility"] = []byte(staged)
		created := expect("create", first, ws.TryCreate("sample", first))
		expect("read", first, ws.Get(created.Path()))

		undone := asRequest(second)
		undone["undo"] = true
		record := expect("hook", first, ws.TryUpdate(created, undone))
		record = expect("update", second, ws.TryUpdate(record, asRequest(second)))
		expect("read again", second, ws.Get(record.Path()))
		expect("as it was", first, ws.Get(record.Path()+"?At="+url.QueryEscape(created.UpdatedAt.Format(time.RFC3339Nano))))

		replayed := entitywire.Values{}
		for _, change := range slices.Backward(ws.History(record)) {
			was, is := maps.Clone(replayed), maps.Clone(replayed)
			for key, values := range change.Changes {
				was[key], is[key] = values.Old, values.New
			}
			if diff := cmp.Diff(flatten(replayed), flatten(was)); diff != "" {
				rt.Fatalf("old values in history (-want +got)\n%s", diff)
			}
			replayed = is
		}
		if diff := cmp.Diff(flatten(second), flatten(replayed)); diff != "" {
			rt.Fatalf("new values in history (-want +got)\n%s", diff)
		}

		result := ws.Post("commands/sample.copy", Values{"ID": record.ID})
		var copied struct{ ID string }
		if err := json.Unmarshal(result.Data, &copied); err != nil || !result.Success {
			rt.Fatalf("copy: %s", result.Body)
		}
		expect("copy", second, ws.Get("entity/sample/instances/"+copied.ID))
	})
}

func TestValuesThroughAHookAndACommand(t *testing.T) {
	t.Parallel()
	ws := newSamples(t)
	const digits = "987654321098765432.1098"
	for _, sent := range []string{digits, quote(digits)} {
		record := ws.Create("sample", fmt.Sprintf(`{"decimal":%[1]s,"money":{"Amount":%[1]s,"CurrencyCode":"EUR"},"json":[%[1]s]}`, sent))
		record = ws.Update(record, Values{"decimal": 1, "money": nil, "json": nil, "undo": true})
		want := sampleValues{"decimal": quote(digits), "money": `{"Amount":"` + digits + `","CurrencyCode":"EUR"}`, "json": "[" + sent + "]"}
		Equal(t, want, flatten(ws.Read(record).Values))
	}

	// A command's result is a valid argument of the same struct.
	original := ws.Create("sample", `{"decimal":`+digits+`,"time":"09:30:00.5","date":"2027-07-01","json":{"b":1.10,"a":"<"},"multi_select":["3"],
		"address":{"City":"Bern","Latitude":46.9,"Longitude":7.4},"money":{"Amount":1,"CurrencyCode":"chf"},"table":[{"Values":{"integer":1}}]}`)
	relayed := ws.Post("commands/sample.relay", ws.Post("commands/sample.copy", Values{"ID": original.ID}).OK().Data).OK()
	var saved struct{ ID string }
	Equal(t, nil, json.Unmarshal(relayed.Data, &saved))
	Equal(t, flatten(original.Values), flatten(Data[Record](ws.Get("entity/sample/instances/"+saved.ID)).Values))
}
