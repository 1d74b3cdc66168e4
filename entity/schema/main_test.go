package schema_test

import (
	"net/http"
	"slices"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	definitions = "admin/entity-definitions/"
	disagree    = "definitions.change.recordsDisagree"
)

type edit = func(*entitywire.Definition)

func edited(ws *Workspace, key string, edits []edit) entitywire.Definition {
	d := ws.Definition(key)
	for _, e := range edits {
		e(&d)
	}
	return d
}

// change gets a definition, edits it and puts it back, with consent to removals.
func change(ws *Workspace, key string, edits ...edit) *Answer {
	return ws.Do(http.MethodPut, definitions+key+"?AllowRemoval=true", edited(ws, key, edits))
}

// offenders previews a change to the definition a, and returns the records' numbers by "code@field".
func offenders(ws *Workspace, edits ...edit) map[string][]string {
	numbers := map[string][]string{}
	for _, finding := range Data[entitywire.Preview](ws.Post(definitions+"a/preview", edited(ws, "a", edits))).Findings {
		for _, record := range finding.Records {
			numbers[finding.Code+"@"+finding.Field] = append(numbers[finding.Code+"@"+finding.Field], record.Number)
		}
	}
	return numbers
}

// on edits the field that has the key, of the record or of a table's rows.
func on(key string, e func(*entitywire.Field)) edit {
	var visit func([]entitywire.Field)
	visit = func(fields []entitywire.Field) {
		for i := range fields {
			if visit(fields[i].Fields); fields[i].Key == key {
				e(&fields[i])
			}
		}
	}
	return func(d *entitywire.Definition) { visit(d.Fields) }
}

func rename(key, to string) edit { return on(key, func(f *entitywire.Field) { f.Key = to }) }

func retype(key string, to entitywire.FieldType) edit {
	return on(key, func(f *entitywire.Field) {
		*f = entitywire.Field{ID: f.ID, Key: f.Key, Type: to, Required: f.Required, Unique: f.Unique}
	})
}

func add(f entitywire.Field) edit {
	return func(d *entitywire.Definition) { d.Fields = append(d.Fields, f) }
}

func remove(key string) edit {
	named := func(f entitywire.Field) bool { return f.Key == key }
	return func(d *entitywire.Definition) {
		d.Fields = slices.DeleteFunc(d.Fields, named)
		for i := range d.Fields {
			d.Fields[i].Fields = slices.DeleteFunc(d.Fields[i].Fields, named)
		}
	}
}

func column(ws *Workspace, entity, key string) []string {
	return ws.Column(entity, key, Values{"Sort": []string{"Number"}})
}

func rows(cells ...Values) (all []Values) {
	for _, values := range cells {
		all = append(all, Values{"Values": values})
	}
	return all
}
