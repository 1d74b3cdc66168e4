package schema_test

import (
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func TestEverythingFollowsARenamedField(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: person, DisplayTemplate: "{nick}!", Search: [nick], Indexes: [{Fields: ["-nick"]}],
		Fields: [{Key: nick, Type: String, Unique: true}], Statements: [{Key: bad, Check: "record.nick == 'nick'"}],
		Rules: [{Code: no.nick, Check: "!statement.bad && record.nick != 'é' && record.nick != 'x'", Field: nick, Message: No.}],
		Access: [{Role: everyone, Allow: [View], Where: "record.nick == 'Bo'"}]}`,
		`{Key: pet, Search: [owner.nick], Fields: [{Key: owner, Type: Reference, Target: person, Eligible: "target.nick != 'Al'"}]}`)
	bo, al := ws.Create("person", Values{"nick": "Bo"}), ws.Create("person", Values{"nick": "Al"})
	ws.Create("pet", Values{"owner": bo.ID})

	change(ws, "person", rename("nick", "alias"), add(entitywire.Field{Key: "nick", Type: "String"})).OK()
	al = ws.Update(al, Values{"nick": "Bo"})
	Equal(t, []string{"Al", "Al!"}, []string{al.Text("alias"), al.DisplayName})
	Equal(t, []string{"null", "Bo"}, column(ws, "person", "nick"))
	Equal(t, []string{"Bo"}, ws.User("ann").Column("person", "alias", nil))
	Equal(t, []string{"Bo"}, ws.Column("person", "alias", Values{"Search": "bo"}))
	Equal(t, []string{"-alias"}, ws.Definition("person").Indexes[0].Fields)
	Equal(t, `"Bo"`, string(ws.History(bo)[0].Changes["alias"].New))
	ws.TryCreate("person", Values{"alias": "nick"}).Fails(422, "no.nick@alias")
	ws.TryCreate("person", Values{"alias": "x"}).Fails(422, "no.nick@alias")
	ws.TryCreate("person", Values{"alias": "Bo"}).Fails(409, "instances.duplicate@alias")

	change(ws, "person", func(d *entitywire.Definition) { d.Key = "human" }).OK()
	pet := ws.Definition("pet")
	Equal(t, []string{"human", "target.alias != 'Al'", "owner.alias"}, []string{pet.Fields[0].Target, pet.Fields[0].Eligible, pet.Search[0]})
	Equal(t, 1, len(ws.Query("pet", Values{"Search": "bo"}).Items))
}

const program = `package main

import (
	"context"

	"github.com/purlin/purlin/sdk"
	"workspace/schema"
)

func main() {
	sdk.Serve(sdk.BeforeSave("shout", schema.AEntity, func(_ context.Context, save *sdk.Save[schema.A]) error {
		save.New.Nick += "!"
		return nil
	}), sdk.Command("count", func(ctx context.Context, _ struct{}) (int, error) {
		if _, err := sdk.Variable(ctx, "partner"); err != nil {
			return 0, err
		}
		page, err := schema.AEntity.Query(ctx, sdk.Query{Filter: "record.nick == 'Bo!'"})
		return len(page.Items), err
	}, sdk.AnyAuthenticatedUser()))
}`

func TestActiveCodeOutlivesRenamesAndGuardsWhatItUses(t *testing.T) {
	t.Parallel()
	const inUse = "definitions.change.usedByCode"
	ws := New(t)
	ws.Apply(map[string]string{"main.go": program, "entities/a.yaml": `{Key: a, Fields: [{Key: nick, Type: String, Required: true}, {Key: spare, Type: String}]}`}).OK()
	ws.Do(http.MethodPut, "admin/variables/partner", Values{"Value": "x"}).OK()
	change(ws, "a", rename("nick", "alias"), add(entitywire.Field{Key: "nick", Type: "Integer"}), remove("spare"), func(d *entitywire.Definition) { d.Key = "b" }).OK()
	record := ws.Create("b", Values{"alias": "Bo", "nick": 7})
	Equal(t, []string{"Bo!", "7"}, []string{record.Text("alias"), record.Text("nick")})
	Equal(t, 1, Data[int](ws.User("ann", "admin").Post("commands/count", Values{})))

	change(ws, "b", remove("alias")).Fails(409, inUse)
	change(ws, "b", retype("alias", "Json")).Fails(409, inUse)
	ws.Do(http.MethodDelete, definitions+"b?AllowRemoval=true", nil).Fails(409, inUse)

	files := Data[struct{ Files map[string]string }](ws.Get("admin/workspace/export")).Files
	delete(files, "outdated-code.yaml")
	files["entities/b.yaml"] = `{Key: b, Fields: [{Key: nick, Type: Integer}]}`
	Equal(t, 422, ws.Post("admin/workspace/apply", Values{"Files": files, "AllowRemoval": true, "Overwrite": true}).Says("main.go:").Status)
	files["main.go"] = "package main\nimport \"github.com/purlin/purlin/sdk\"\nfunc main() { sdk.Serve() }"
	ws.Post("admin/workspace/apply", Values{"Files": files, "AllowRemoval": true, "Overwrite": true}).OK()
	ws.Create("b", Values{"nick": 8})
}
