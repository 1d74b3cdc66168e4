package workspace_test

import (
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/purlin/purlin/functions"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const edited = "workspace.editedOnHost"

func replaced(f files, name string, oldNew ...string) files {
	f = maps.Clone(f)
	f[name] = strings.NewReplacer(oldNew...).Replace(f[name])
	return f
}

func TestExportedEditsNeedNoOverwrite(t *testing.T) {
	t.Parallel()
	ws := New(t)
	first := files{"entities/a.yaml": "Key: a", "entities/b.yaml": "Key: b", "roles.yaml": "[{Id: clerk, Name: Clerk}]"}
	ws.Apply(first).OK()
	name := func(key, text string) { editOnHost(ws, key, func(d *entitywire.Definition) { d.DisplayName = text }) }
	name("a", "Host")
	name("b", "Host")
	ws.Post("admin/entity-definitions", Values{"Key": "c", "DisplayName": "Host"}).OK()
	ws.Do(http.MethodPut, "admin/settings", Values{"Locale": "fr"}).OK()
	next := replaced(export(ws), "settings.yaml", "fr", "de", "\n", "\r\n")
	for _, key := range []string{"a", "b", "c"} {
		next = replaced(next, "entities/"+key+".yaml", "Host", "File")
	}
	next["entities/c.yaml"] += "NumberPrefix: C-\n"
	Equal(t, []string{}, plan(ws, next).Edited)

	// The export vouches neither for another copy of the folder, nor for a file that was put back, nor for a later edit.
	Equal(t, []string{"definition a", "definition b"}, plan(ws, first).Edited)
	reverted := maps.Clone(next)
	reverted["entities/b.yaml"] = first["entities/b.yaml"]
	Equal(t, []string{"definition b"}, plan(ws, reverted).Edited)
	name("a", "Later")
	Equal(t, []string{"definition a"}, plan(ws, next).Edited)
	name("a", "Host")

	ws.Apply(next).OK()
	Equal(t, []string{"File", "C-"}, []string{ws.Definition("a").DisplayName, ws.Definition("c").NumberPrefix})
	Equal(t, []string{}, plan(ws, next).Changes)
	name("a", "Host") // The same edit again is a new one.
	ws.Apply(next).Fails(409, edited).Says("definition a")
}

func TestDefinitionDeletedOnTheHostDoesNotComeBackUnasked(t *testing.T) {
	t.Parallel()
	ws := New(t)
	first := files{"entities/a.yaml": "Key: a", "entities/b.yaml": "Key: b"}
	ws.Apply(first).OK()
	ws.Do(http.MethodDelete, "admin/entity-definitions/b?AllowRemoval=true", nil).OK()
	Equal(t, []string{"definition b"}, plan(ws, first).Edited)
	ws.Apply(first).Fails(409, edited)
	ws.Get("admin/entity-definitions/b").Fails(404, "definitions.notFound")
	applyWith(ws, first, "Overwrite").OK()

	// What an apply removed, an apply may bring again.
	applyWith(ws, files{"entities/a.yaml": "Key: a"}, "AllowRemoval").OK()
	ws.Apply(first).OK()
}

const shouting = `package main

import (
	"context"

	"github.com/purlin/purlin/sdk"
	"workspace/schema"
)

func main() {
	sdk.Serve(sdk.BeforeSave("shout", schema.AEntity, func(_ context.Context, save *sdk.Save[schema.A]) error {
		if save.New.Mood == nil || *save.New.Mood != schema.AMoodCalm {
			save.New.Nick += "!"
		}
		return nil
	}))
}
`

func shouter(t *testing.T) *Workspace {
	t.Helper()
	ws := New(t)
	ws.Apply(files{"main.go": shouting, "assets/filter.txt": "record.rank > 1", "entities/a.yaml": `{Key: a, Fields: [{Key: nick, Type: String, Required: true},
		{Key: mood, Type: Select, Options: [{Key: calm}, {Key: loud}]}, {Key: spare, Type: String}, {Key: rank, Type: Integer}]}`}).OK()
	return ws
}

func TestExportSaysWhatRenamesAskOfTheSource(t *testing.T) {
	t.Parallel()
	dev, production := shouter(t), New(t)
	editOnHost(dev, "a", func(d *entitywire.Definition) { d.Fields[2].Key = "unused" })
	Equal(t, "", export(dev)[functions.OutdatedFile])

	editOnHost(dev, "a", func(d *entitywire.Definition) {
		d.Fields[0].Key = "alias"
		d.Fields = append(d.Fields, entitywire.Field{Key: "nick", Type: "String", Required: true})
	})
	exported := export(dev)
	for _, ws := range []*Workspace{dev, production} {
		ws.Apply(exported).Fails(422, "workspace.file.invalid").Says("outdated-code.yaml:1:").Says("The field a.nick is now alias. For it, write Alias in place of Nick")
	}
	delete(exported, functions.OutdatedFile)
	Equal(t, []string{"The code is unchanged, and from now on means another field a.nick than before."}, plan(dev, exported).Notes)

	exported = replaced(exported, "main.go", "Nick", "Alias")
	for _, ws := range []*Workspace{dev, production} {
		ws.Apply(exported).OK()
		record := ws.Create("a", Values{"alias": "Bo", "nick": "B"})
		Equal(t, []string{"Bo!", "B", ""}, []string{record.Text("alias"), record.Text("nick"), export(ws)[functions.OutdatedFile]})
	}
}

func TestExportSaysWhatOtherEditsAskOfTheSource(t *testing.T) {
	t.Parallel()
	ws := shouter(t)
	says := func(want ...string) {
		t.Helper()
		for _, text := range want {
			if got := export(ws)[functions.OutdatedFile]; !strings.Contains(got, text) {
				t.Errorf("want %q in %q", text, got)
			}
		}
	}
	editOnHost(ws, "a", func(d *entitywire.Definition) {
		d.Fields[0].Required, d.Fields[1].Options = false, d.Fields[1].Options[1:]
	})
	says("schema.A.Nick was string", "is now *string", "schema.AMoodCalm no longer exists")
	editOnHost(ws, "a", func(d *entitywire.Definition) { d.Key, d.Fields[3].Key = "person", "grade" })
	says("The field a.rank is now grade", "The definition a is now person", "schema.AEntity no longer exists")
}

func TestExportedCodeOfTheHostNeedsNoOverwrite(t *testing.T) {
	t.Parallel()
	ws := shouter(t)
	before := export(ws)
	ws.Post("admin/project/deploy", Values{"Files": replaced(files{"main.go": shouting}, "main.go", `"!"`, `"?"`)}).OK()
	exported := export(ws)
	Equal(t, []string{}, plan(ws, exported).Changes)
	ws.Apply(before).Fails(409, edited).Says("the code")
	ws.Apply(replaced(exported, "main.go", `"?"`, `"?!"`)).OK()
	Equal(t, "Bo?!", ws.Create("a", Values{"nick": "Bo"}).Text("nick"))
}
