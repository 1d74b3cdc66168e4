package entity_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

const definitions = "admin/entity-definitions"

func put(ws *Workspace, key string, edit func(*entitywire.Definition)) *Answer {
	definition := ws.Definition(key)
	edit(&definition)
	return ws.Do(http.MethodPut, definitions+"/"+key, definition)
}

func adding(f entitywire.Field) func(*entitywire.Definition) {
	return func(d *entitywire.Definition) { d.Fields = append(d.Fields, f) }
}

func TestBadDefinitionsNameTheirMember(t *testing.T) {
	t.Parallel()
	ws := New(t)
	for member, body := range map[string]string{
		"Key":                      `"Key": "Bad Key"`,
		"Fields[0].Key":            `"Fields": [{"Key": "a; DROP", "Type": "String"}]`,
		"Fields[1].Key":            `"Fields": [{"Key": "a", "Type": "String"}, {"Key": "a", "Type": "Text"}]`,
		"Fields[0].Id":             `"Fields": [{"Id": "x y", "Key": "a", "Type": "String"}]`,
		"Fields[0].Type":           `"Fields": [{"Key": "a", "Type": "string"}]`,
		"Fields[0].Scale":          `"Fields": [{"Key": "a", "Type": "String", "Scale": 2}]`,
		"Fields[0].MaxLength":      `"Fields": [{"Key": "a", "Type": "String", "MaxLength": 4001}]`,
		"Fields[0].Unique":         `"Fields": [{"Key": "a", "Type": "Text", "Unique": true}]`,
		"Fields[0].Default":        `"Fields": [{"Key": "a", "Type": "Integer", "Default": "x"}]`,
		"Fields[0].Options":        `"Fields": [{"Key": "a", "Type": "Select"}]`,
		"Fields[0].Options[1].Key": `"Fields": [{"Key": "a", "Type": "Select", "Options": [{"Key": "x"}, {"Key": "x"}]}]`,
		"Fields[0].Target":         `"Fields": [{"Key": "a", "Type": "Reference", "Target": "nothing"}]`,
		"DisplayField":             `"DisplayField": "nothing"`,
		"DisplayName":              `"DisplayName": "a\u0000"`,
		"Indexes[0].Fields":        `"Indexes": [{"Fields": ["nothing"]}]`,
		"Rules[0].Check":           `"Rules": [{"Code": "a", "Check": "record.nothing"}]`,
		"Rules[0].Code":            `"Rules": [{"Check": "true"}]`,
		"Access[0].Role":           `"Access": [{"Role": "nobody", "Allow": ["View"]}]`,
		"Access[0].Allow":          `"Access": [{"Role": "everyone", "Allow": ["Read"]}]`,
		"Access[0].Where":          `"Access": [{"Role": "everyone", "Allow": ["View"], "Where": "old.Id != null"}]`,
	} {
		if member != "Key" {
			body = `"Key": "thing", ` + body
		}
		ws.Post(definitions, "{"+body+"}").Fails(422, "definitions.invalid@"+member)
	}
	ws.Post(definitions, `{"Key": "thing", "Fields": [{"Key": "a", "Type": "String", "Hidden": true}]}`).Fails(400, "request.unknownMember@Fields[0].Hidden")
	ws.Post(definitions, `{"Key": "thing"}`).OK()
	ws.Post(definitions, `{"Key": "thing"}`).Fails(409, "definitions.duplicate@Key")
}

func TestTheWidestDefinitionHoldsAFullRecord(t *testing.T) {
	t.Parallel()
	ws := New(t)
	definition, values := entitywire.Definition{Key: "wide"}, Values{}
	for i := range 251 {
		definition.Fields = append(definition.Fields, entitywire.Field{Key: fmt.Sprint("f", i), Type: "Decimal", Scale: new(1)})
		values[fmt.Sprint("f", i%250)] = strings.Repeat("7", 37) + ".5"
	}
	ws.Post(definitions, definition).Fails(422, "definitions.invalid")
	definition.Fields = definition.Fields[:250]
	ws.Post(definitions, definition).OK()
	Equal(t, values["f249"], any(ws.Read(ws.Create("wide", values)).Text("f249")))
}

func TestAwkwardKeysWork(t *testing.T) {
	t.Parallel()
	ws := New(t)
	long := strings.Repeat("x", 63)
	keys := []string{"order", "user", "xmin", "type", "id", "number", "in", "not", "version", long + "a", long + "b"}
	definition, values := entitywire.Definition{Key: "select"}, Values{}
	for _, key := range keys {
		definition.Fields, values[key] = append(definition.Fields, entitywire.Field{Key: key, Type: "String", Unique: true}), key
	}
	ws.Post(definitions, definition).OK()
	ws.Create("select", values)
	for _, key := range keys {
		Equal(t, []string{key}, ws.Column("select", key, Values{"Filter": "record." + key + " == '" + key + "'", "Sort": []string{key}}))
	}
}

func TestAddingAField(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers)
	record, stale := ws.Create("customer", Values{"name": "Acme"}), ws.Definition("customer")
	Equal(t, stale, Data[entitywire.Definition](ws.Do(http.MethodPut, definitions+"/customer", stale)))

	put(ws, "customer", adding(entitywire.Field{Key: "tier", Type: "String", Required: true})).
		Fails(422, "definitions.change.recordsDisagree@Fields[1]")
	put(ws, "customer", adding(entitywire.Field{Key: "tier", Type: "String", Required: true, Default: []byte(`"it's \\ basic"`)})).OK()
	put(ws, "customer", adding(entitywire.Field{Key: "parent", Type: "Reference", Target: "customer"})).OK()
	Equal(t, `it's \\ basic`, ws.Read(record).Text("tier"))
	ws.Create("customer", Values{"parent": record.ID})
	ws.Do(http.MethodPut, definitions+"/customer", stale).Fails(409, "security.concurrency.staleRowVersion@RowVersion")
}

func TestChangesThatCouldLoseValuesAreRefused(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	ws.Create("ticket", Values{"title": "same", "notes": "many"})
	ws.Create("ticket", Values{"title": "same"})
	before := ws.Definition("ticket")
	for place, edit := range map[string]func(*entitywire.Definition){
		"Fields[0]": func(d *entitywire.Definition) { d.Fields[0].Unique = true },
		"Fields[2]": func(d *entitywire.Definition) { d.Fields[2].Type = "Integer" },
		"Fields[3]": func(d *entitywire.Definition) { d.Fields[3].Required = true },
	} {
		put(ws, "ticket", edit).Fails(422, "definitions.change.recordsDisagree@"+place).Says("T-1")
	}
	put(ws, "ticket", func(d *entitywire.Definition) { d.Fields = append(d.Fields[:2], d.Fields[3:]...) }).
		Fails(409, "definitions.removal.consentRequired")
	Equal(t, before, ws.Definition("ticket"))
}

func TestFieldsAreAddedUnderTraffic(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(customers, tickets)
	other := ws.Another()
	var done atomic.Bool
	var created atomic.Int64
	traffic := Later(func() *Answer {
		return Together(6, func(i int) (answer *Answer) {
			for client := []*Workspace{ws, other}[i%2]; answer == nil || !done.Load(); created.Add(1) {
				if answer = client.TryCreate("ticket", Values{"title": "a"}); !answer.Success || !client.TryQuery("ticket", nil).Success {
					t.Errorf("a request failed: %s", answer.Body)
				}
			}
			return answer
		})[0]
	})
	for i := range 8 {
		put(ws, "ticket", adding(entitywire.Field{Key: fmt.Sprint("extra", i), Type: "Integer", Required: true, Default: []byte("7")})).OK()
	}
	done.Store(true)
	traffic()
	Equal(t, int(created.Load()), ws.Count("ticket"))
}
