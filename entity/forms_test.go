package entity_test

import (
	"net/http"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const laidOut = `
Key: deal
Fields:
  - { Key: title, Type: String, RequiredWhen: record.margin > 0 }
  - { Key: stage, Type: String, EditRoles: [configurator] }
  - { Key: margin, Type: Integer, ViewRoles: [configurator] }
Layout:
  - { Title: Basics, Fields: [stage, title] }
  - { Title: Margins, Columns: 1, Fields: [margin] }
Access:
  - { Role: everyone, Allow: [View, Create] }`

func TestAFormHasOnlyWhatItsReaderMaySee(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(laidOut, `{Key: vault, Fields: [{Key: name, Type: String}]}`)
	ann := ws.User("ann")
	Equal(t, []entitywire.RecordType{{Key: "deal", Actions: []entitywire.Action{entitywire.View, entitywire.Create}}},
		Data[wire.Page[entitywire.RecordType]](ann.Get("entity")).Items)
	Equal(t, 403, ann.Get("entity/vault/form").Status)

	answer := ann.Get("entity/deal/form")
	form := Data[entitywire.RecordForm](answer)
	Equal(t, []entitywire.Section{{Title: "Basics", Fields: []string{"stage", "title"}}}, form.Layout)
	Equal(t, []bool{false, true}, []bool{form.Fields[0].ReadOnly, form.Fields[1].ReadOnly})
	Equal(t, false, strings.Contains(strings.ToLower(string(answer.Data)), "margin"))
	Equal(t, 3, len(Data[entitywire.RecordForm](ws.Get("entity/deal/form")).Fields))
}

func TestAFormNamesTheVisibleFieldsThatASaveFills(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`
Key: quote
Fields:
  - { Key: title, Type: String }
  - { Key: code, Type: String, Series: { Pattern: "Q{Number}" } }
  - { Key: lines, Type: Table, Fields: [{ Key: quantity, Type: Integer }, { Key: price, Type: Integer }] }
  - { Key: units, Type: Integer, Computed: "sum(record.lines, .quantity)" }
  - { Key: margin, Type: Integer, Computed: record.units * 2, ViewRoles: [configurator] }
Changes:
  - { Field: lines.price, Value: row.quantity * 3 }
Access:
  - { Role: everyone, Allow: [View] }`)
	Equal(t, []string{"code", "lines.price", "units"}, Data[entitywire.RecordForm](ws.User("ann").Get("entity/quote/form")).Derived)
}

func TestALayoutIsCheckedAndFollowsRenames(t *testing.T) {
	t.Parallel()
	const path = "admin/entity-definitions/deal"
	ws := New(t).Define(laidOut)
	deal := ws.Definition("deal")
	deal.Fields[0].Key = "name"
	deal = Data[entitywire.Definition](ws.Do(http.MethodPut, path, deal))
	Equal(t, []string{"stage", "name"}, deal.Layout[0].Fields)

	for _, section := range []entitywire.Section{{}, {Fields: []string{"absent"}}, {Fields: []string{"name", "name"}}, {Columns: 4, Fields: []string{"name"}}} {
		deal.Layout = []entitywire.Section{section}
		answer := ws.Do(http.MethodPut, path, deal)
		Equal(t, 422, answer.Status)
		Equal(t, true, strings.HasPrefix(answer.Errors[0].Field, "Layout[0]."))
	}
}
