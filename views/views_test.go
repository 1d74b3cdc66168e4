package views_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/viewwire"
	"github.com/purlin/purlin/views"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	path  = "entity/person/views"
	teams = `
Key: team
Fields: [{ Key: title, Type: String }, { Key: budget, Type: Integer, ViewRoles: [configurator] }]
Access: [{ Role: everyone, Allow: [View] }]`
	people = `
Key: person
Tags: true
Fields:
  - { Key: name, Type: String }
  - { Key: fee, Type: Money, Currency: EUR }
  - { Key: pay, Type: Integer, ViewRoles: [configurator] }
  - { Key: team, Type: Reference, Target: team }
Access: [{ Role: everyone, Allow: [View] }]`
)

func save(c *Client, name string, shared bool, query Values) *Answer {
	return c.Post(path, Values{"Name": name, "Shared": shared, "Query": query})
}

func list(c *Client) []viewwire.SavedView {
	return Data[wire.Page[viewwire.SavedView]](c.Get(path)).Items
}

func names(c *Client) (all []string) {
	for _, view := range list(c) {
		all = append(all, view.Name)
	}
	return all
}

func TestAViewIsItsOwnersUnlessAConfiguratorSharesIt(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(teams, people)
	ann, bob, builder := ws.User("ann"), ws.User("bob"), ws.User("builder", "configurator")
	own := path + "/" + Data[viewwire.ViewVersion](save(ann, "Mine", false, Values{"Search": "x"})).ID.String()
	shared := path + "/" + Data[viewwire.ViewVersion](save(builder, "Ours", true, nil)).ID.String()
	Equal(t, []string{"Ours", "Mine"}, names(ann))
	Equal(t, []string{"Ours"}, names(ws.Client))

	first := Values{"RowVersion": "1"}
	save(ann, "Mine too", true, nil).Fails(403, "security.forbidden")
	ann.Do(http.MethodPut, shared, Values{"RowVersion": "1", "Name": "Taken"}).Fails(403, "security.forbidden")
	ann.Do(http.MethodDelete, shared, first).Fails(403, "security.forbidden")
	bob.Do(http.MethodDelete, own, first).Fails(404, "views.notFound")

	ann.Do(http.MethodPut, own, Values{"RowVersion": "1", "Name": "Renamed"}).OK()
	Equal(t, "x", list(ann)[1].Query.Search)
	ann.Do(http.MethodDelete, own, first).Fails(409, "security.concurrency.staleRowVersion@RowVersion")
	ann.Do(http.MethodDelete, own, Values{"RowVersion": "2"}).OK()
	Equal(t, []string{"Ours"}, names(ann))
}

func TestASharedViewTellsOfNoHiddenField(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(teams, people)
	save(ws.Client, "High pay", true, Values{"Filter": "record.pay > params.n", "Params": Values{"n": 98765}}).OK()
	save(ws.Client, "Rich teams", true, Values{"Filter": "record.team.budget > 5"}).OK()
	save(ws.Client, "All", true, Values{"Sort": []string{"-pay", "team.budget", "name"}, "Columns": []string{"pay", "Tags", "CreatedAt"}}).OK()
	ann := ws.User("ann")
	Equal(t, []string{"All"}, names(ann))
	Equal(t, viewwire.ViewQuery{Sort: []string{"name"}, Columns: []string{"Tags", "CreatedAt"}}, list(ann)[0].Query)
	Equal(t, 3, len(list(ws.Client)))
	save(ann, "Probe", false, Values{"Filter": "record.pay > 1", "Sort": []string{"pay"}, "Columns": []string{"pay"}}).
		Fails(422, "views.invalid@Query.Filter", "views.invalid@Query.Sort", "views.invalid@Query.Columns")
}

func TestAViewFollowsARenameAndOutlivesARemoval(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(teams, people)
	const filter = "'ü' == record.name || record.team.title == record['name'] && record.fee.Amount > 1"
	save(ws.Client, "Some", true, Values{"Filter": filter, "Sort": []string{"-name", "team.title"}, "Columns": []string{"name", "fee"}}).OK()
	revise := func(key string, change func(*entitywire.Definition)) {
		declared := ws.Definition(key)
		change(&declared)
		ws.Do(http.MethodPut, "admin/entity-definitions/"+key+"?AllowRemoval=true", declared).OK()
	}
	revise("person", func(d *entitywire.Definition) { d.Fields[0].Key = "alias" })
	revise("team", func(d *entitywire.Definition) { d.Fields[0].Key = "label" })
	Equal(t, viewwire.ViewQuery{
		Filter: strings.NewReplacer("name", "alias", "title", "label").Replace(filter), Sort: []string{"-alias", "team.label"}, Columns: []string{"alias", "fee"},
	}, list(ws.Client)[0].Query)

	revise("person", func(d *entitywire.Definition) { d.Fields = slices.Delete(d.Fields, 0, 1) })
	revise("person", func(d *entitywire.Definition) {
		d.Fields = append(d.Fields, entitywire.Field{Key: "name", Type: entitywire.String})
	})
	view := list(ws.Client)[0]
	Equal(t, true, view.Outdated)
	Equal(t, viewwire.ViewQuery{Sort: []string{"team.label"}, Columns: []string{"fee"}}, view.Query)
	Equal(t, nil, names(ws.User("ann")))
}

func TestNamesAndLimits(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(teams, people)
	longest := strings.Repeat("é", views.MaxNameLength)
	for _, name := range []string{" ", "a\nb", longest + "e"} {
		save(ws.Client, name, false, nil).Fails(422, "views.invalid@Name")
	}
	save(ws.Client, longest, false, nil).OK()
	save(ws.Client, strings.ToUpper(longest), false, nil).Fails(409, "views.nameTaken")
	for i := range views.MaxViews - 1 {
		save(ws.Client, fmt.Sprint(i), false, nil).OK()
	}
	save(ws.Client, "One more", false, nil).Fails(409, "views.tooMany")
	ws.Do(http.MethodPut, path+"/"+list(ws.Client)[0].ID.String(), Values{"RowVersion": "1", "Name": "Renamed"}).OK()
}
