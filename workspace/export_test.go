package workspace_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/jsoncheck"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
	"github.com/purlin/purlin/workspace"
)

type files = map[string]string

func export(ws *Workspace) files {
	return Data[workspacewire.Files](ws.Get(workspace.ExportPath)).Files
}

func plan(ws *Workspace, f files) workspacewire.Plan {
	return Data[workspacewire.Plan](ws.Post(workspace.PlanPath, Values{"Files": f}))
}

func applyWith(ws *Workspace, f files, consent string) *Answer {
	return ws.Post(workspace.ApplyPath, Values{"Files": f, consent: true})
}

func editOnHost(ws *Workspace, key string, edit func(*entitywire.Definition)) {
	d := ws.Definition(key)
	edit(&d)
	ws.Do(http.MethodPut, "admin/entity-definitions/"+key+"?AllowRemoval=true", d).OK()
}

func TestExportAppliesToAnEmptyWorkspaceAndPlansNothing(t *testing.T) {
	t.Parallel()
	dev, production := New(t), New(t)
	dev.Apply(Files(t, "../examples/orders", nil)).OK()
	dev.Do(http.MethodPut, "admin/settings", Values{"Locale": "de-CH", "TimeZone": "Europe/Zurich", "DateFormat": "dd.MM.yyyy"}).OK()
	exported := export(dev)
	Equal(t, []string{}, plan(dev, exported).Changes)
	production.Apply(exported).OK()
	Equal(t, []string{}, plan(production, exported).Changes)
	dev.Apply(exported).OK()
	Equal(t, export(dev), export(production))

	generated := Data[workspacewire.Files](dev.Get(workspace.EditorPath)).Files
	valid := func(kind, content string) bool {
		converted, err := yaml.YAMLToJSON([]byte(content))
		schema, schemaErr := jsoncheck.Compile([]byte(generated[".purlin/"+kind+".schema.json"]))
		if err != nil || schemaErr != nil {
			t.Fatal(err, schemaErr)
		}
		return len(schema.Check(converted)) == 0
	}
	for name, content := range exported {
		if strings.HasSuffix(name, ".yaml") {
			kind := regexp.MustCompile(`^# yaml-language-server: \$schema=(?:\.\./)?\.purlin/(.+)\.schema\.json\n`).FindStringSubmatch(content)
			Equal(t, []any{name, true}, []any{name, kind != nil && valid(kind[1], content)})
		}
	}
	Equal(t, true, valid("definition", "Key: a"))
	for _, mistake := range []string{"{Key: a, Feilds: []}", "{Key: a, Fields: [{Key: x, Type: Strnig}]}"} {
		if valid("definition", mistake) {
			t.Errorf("an editor would accept %s", mistake)
		}
	}
}

func TestExportKeepsAwkwardValues(t *testing.T) {
	t.Parallel()
	dev, production := New(t), New(t)
	var fields []Values
	for i, text := range []string{
		"no", "Null", "1e3", "007", "a: b", "a #b", " a", "a ", "- a", "it's", `"q"`, `a\b`, "a\nb\n", "a\r\nb", "\t", "é見😀", "\u00a0\u2028\u200b\U000e0001", "", "~", "a - b", "a, b", "<<", "x?", "Inf", "a  b", "\x1b\x7f",
	} {
		fields = append(fields, Values{"Key": "t" + strings.Repeat("x", i), "Type": "Text", "Default": text})
	}
	fields = append(fields,
		Values{"Key": "j", "Type": "Json", "Default": json.RawMessage(`{"":[[],[[1]],{}],"1":null,"true":1e30,"<<":987654321098765432.1098,"a b":-0.5}`)},
		Values{"Key": "s", "Type": "Json", "Schema": json.RawMessage(`{"type":"object", "properties":{"b":{"maximum":1E2}, "a":{ }}}`)},
		Values{"Key": "m", "Type": "MultiSelect", "Options": []Values{{"Key": "1"}, {"Key": "on"}}, "Default": []string{}},
		Values{"Key": "d", "Type": "Decimal", "Scale": 0, "Minimum": "-5", "Options": []string{}})
	dev.Post("admin/entity-definitions", Values{"Key": "null", "Fields": fields}).OK()
	exported := export(dev)
	Equal(t, []string{}, plan(dev, exported).Changes)
	production.Apply(exported).OK()
	Equal(t, []string{}, plan(production, exported).Changes)
	Equal(t, exported, export(production))
	Equal(t, dev.Create("null", Values{}).Values, production.Create("null", Values{}).Values)
}

func TestRenameTravelsThroughFilesAndRemovalNeedsConsent(t *testing.T) {
	t.Parallel()
	dev, production := New(t), New(t)
	dev.Define(`{Key: a, Fields: [{Key: nick, Type: String}, {Key: x, Type: String}]}`, `{Key: b}`)
	first := export(dev)
	production.Apply(first).OK()
	record := production.Create("a", Values{"nick": "Bo", "x": "kept"})
	editOnHost(dev, "a", func(d *entitywire.Definition) {
		d.Fields = []entitywire.Field{{ID: d.Fields[0].ID, Key: "alias", Type: "String"}, {Key: "nick", Type: "String"}}
	})
	second := export(dev)
	delete(second, "entities/b.yaml")
	Equal(t, []string{"definition b", "field a.x"}, plan(production, second).Removals)
	production.Apply(second).Fails(409, "definitions.removal.consentRequired")
	Equal(t, "kept", production.Read(record).Text("x"))
	applyWith(production, second, "AllowRemoval").OK()
	Equal(t, []string{"Bo", "null"}, []string{production.Read(record).Text("alias"), production.Read(record).Text("nick")})
	Equal(t, []string{}, plan(production, second).Changes)

	applyWith(production, first, "AllowRemoval").OK() // As after a git revert.
	Equal(t, []string{"Bo", "kept"}, []string{production.Read(record).Text("nick"), production.Read(record).Text("x")})
	Equal(t, []string{}, plan(production, first).Changes)
}

func TestEditsOnTheHostAreNotOverwrittenWithoutConsent(t *testing.T) {
	t.Parallel()
	ws := New(t)
	first := files{"entities/a.yaml": "Key: a", "roles.yaml": "[{Id: clerk, Name: Clerk}]"}
	ws.Apply(first).OK()
	editOnHost(ws, "a", func(d *entitywire.Definition) { d.DisplayName = "Edited" })
	ws.Post("admin/entity-definitions", Values{"Key": "b", "DisplayName": "Made here"}).OK()
	ws.Do(http.MethodPut, "admin/settings", Values{"Locale": "fr"}).OK()
	Equal(t, []string{"definition a"}, plan(ws, first).Edited)
	Equal(t, []string{}, plan(ws, export(ws)).Edited)

	second := maps.Clone(first)
	second["entities/b.yaml"], second["settings.yaml"] = "Key: b", "Locale: de"
	Equal(t, []string{"definition a", "definition b", "the settings"}, plan(ws, second).Edited)
	ws.Apply(second).Fails(409, "workspace.editedOnHost")
	Equal(t, "Edited", ws.Definition("a").DisplayName)
	applyWith(ws, first, "Overwrite").OK()
	Equal(t, []string{"", "Made here"}, []string{ws.Definition("a").DisplayName, ws.Definition("b").DisplayName})
	ws.Apply(second).OK()

	second = export(ws)
	ws.Do(http.MethodDelete, "admin/entity-definitions/b?AllowRemoval=true", nil).OK()
	ws.Apply(second).Fails(409, "workspace.editedOnHost").Says("definition b")
}

func TestPlanNamesWhatTheInstallationLacks(t *testing.T) {
	t.Parallel()
	ws := New(t)
	needs := files{"settings.yaml": "Requires: {Variables: [partner.url], Users: [robot]}"}
	Equal(t, []string{"variable partner.url", "user robot"}, plan(ws, needs).Missing)
	ws.User("robot")
	ws.Do(http.MethodPut, "admin/variables/partner.url", Values{"Value": "only-here"}).OK()
	Equal(t, []string{}, Data[workspacewire.Plan](ws.Apply(needs)).Missing)
	Equal(t, false, strings.Contains(ws.Get(workspace.ExportPath).Body, "only-here"))
	Equal(t, []string{}, plan(ws, files{"settings.yaml": "Requires: {Variables: [partner.url], Users: [robot]}\nLocale: EN"}).Changes)
	ws.Apply(files{"settings.yaml": "Locale: en\nTimeZone: Mars/Base"}).Fails(422, "settings.invalid@TimeZone").Says("settings.yaml:2:")
}

func TestRecordsInTheWayStopTheWholeApply(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: x, Type: String}]}`, `{Key: b, Fields: [{Key: x, Type: String}]}`)
	good := ws.Create("a", Values{"x": "7"})
	ws.Create("b", Values{"x": "n/a"})
	before := export(ws)
	next := files{
		"settings.yaml": "Locale: de", "entities/c.yaml": "Key: c",
		"entities/a.yaml": "{Key: a, Fields: [{Key: x, Type: Integer, Unique: true}]}", "entities/b.yaml": "Key: b\nFields:\n  - {Key: x, Type: Integer}",
	}
	Equal(t, "1", plan(ws, next).Findings[0].Records[0].Number)
	ws.Apply(next).Fails(422, "definitions.change.recordsDisagree@Fields[0]").Says("entities/b.yaml:3:")
	Equal(t, before, export(ws))
	Equal(t, good.Values, ws.Read(good).Values)
}
