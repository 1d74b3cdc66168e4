package model_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
)

const (
	staffAccess = `
Access: [{Role: everyone, Allow: [View, ViewHistory, Create, Update, Archive, Merge, Assign], Where: record.closed != true}]`
	unitDefinition = `
Key: unit
Fields:
  - {Key: name, Type: String}
  - {Key: closed, Type: Boolean}
  - {Key: cost, Type: Integer, ViewRoles: [hr]}
  - {Key: above, Type: Reference, Target: unit, ViewRoles: [hr]}
  - {Key: staff, Type: InverseReference, Target: worker, Via: unit}
  - {Key: wishers, Type: InverseReference, Target: worker, Via: wish}
Parent: above` + staffAccess
	workerDefinition = `
Key: worker
DisplayTemplate: "{name} {alias}"
Fields:
  - {Key: name, Type: String, Unique: true}
  - {Key: closed, Type: Boolean}
  - {Key: unit, Type: Reference, Target: unit, Hierarchy: [above]}
  - {Key: grade, Type: Integer, EditRoles: [hr], Default: 1}
  - {Key: payer, Type: Reference, Target: unit, EditRoles: [hr]}
  - {Key: payer_cost, Type: Integer, ReadOnly: true}
  - {Key: pay, Type: Integer, ViewRoles: [hr]}
  - {Key: bonus, Type: Integer, Computed: record.pay * 2}
  - {Key: alias, Type: String, ViewRoles: [hr], Unique: true}
  - {Key: loan, Type: Money, Currency: EUR, Scale: 2, ViewRoles: [hr]}
  - {Key: wish, Type: Reference, Target: unit, ViewRoles: [hr]}
  - {Key: coach, Type: Responsibility, ViewRoles: [hr]}
  - {Key: mentor, Type: Responsibility}
  - {Key: reviews, Type: Table, ViewRoles: [hr], Fields: [{Key: score, Type: Integer}]}
  - {Key: awards, Type: Table, EditRoles: [hr], Fields: [{Key: title, Type: String}]}
  - Key: shifts
    Type: Table
    Fields:
      - {Key: hours, Type: Integer}
      - {Key: approved, Type: Boolean, EditRoles: [hr]}
      - {Key: rate, Type: Integer, ViewRoles: [hr]}
      - {Key: site, Type: Reference, Target: unit, ViewRoles: [hr]}
      - {Key: wage, Type: Integer, Computed: row.hours * row.rate}
Changes: [{Field: payer_cost, Value: record.payer.cost}]
Search: [DisplayName, wish.name]
Statements: [{Key: rich, Check: record.pay > 5}, {Key: costly, Check: record.unit.cost > 5}, {Key: envied, Check: statement.rich}]` + staffAccess
)

// newStaff gives a workspace, a user who is not in hr, and a worker.
func newStaff(t *testing.T) (ws *Workspace, clerk *Client, ann Record) {
	t.Helper()
	ws = New(t)
	ws.Post("admin/roles", Values{"Id": "hr", "Name": "HR"}).OK()
	ws.Define(unitDefinition, workerDefinition)
	sales, stage := ws.Create("unit", Values{"name": "Sales", "cost": 7002}), ws.Create("unit", Values{"name": "Stage"})
	return ws, ws.User("clerk"), ws.Create("worker", Values{
		"name": "Ann", "unit": sales.ID, "grade": 3, "pay": 7001, "alias": "Nightingale", "wish": stage.ID,
		"awards": []Values{{"Values": Values{"title": "Best"}}},
		"shifts": []Values{{"Values": Values{"hours": 2, "approved": true, "rate": 50}}, {"Values": Values{"hours": 3, "rate": 60}}},
	})
}

func editField(ws *Workspace, key string, edit func(*entitywire.Field)) *Answer {
	d := ws.Definition("worker")
	edit(&d.Fields[slices.IndexFunc(d.Fields, func(f entitywire.Field) bool { return f.Key == key })])
	return ws.Do(http.MethodPut, "admin/entity-definitions/worker", d)
}

func rowsOf(t *testing.T, r Record, table string) (rows []entitywire.Item) {
	t.Helper()
	Equal(t, nil, json.Unmarshal(r.Values[table], &rows))
	return rows
}

func TestAHiddenFieldAnswersLikeAnUnknownOne(t *testing.T) {
	t.Parallel()
	ws, clerk, ann := newStaff(t)
	hr := ws.User("helen", "hr")
	const workers, units = "POST entity/worker/instances", "POST entity/unit/instances"
	const query, aggregate = workers + "/query", workers + "/aggregate"
	get, version := "GET "+ann.Path(), `"RowVersion":"1"`
	// Each request has @ for the key.
	for _, c := range []struct{ keys, route, body string }{
		{"pay bonus loan wish coach reviews", workers, `{"Values":{"@":null}}`},
		{"pay", workers, `{"Values":{"grade":"high","@":"no number"}}`},
		{"rate wage", workers, `{"Values":{"shifts":[{"Values":{"@":1}}]}}`},
		{"pay", "PATCH " + ann.Path(), `{` + version + `,"Values":{"@":7001}}`},
		{"pay", workers + "/validate", `{"Values":{"@":1}}`},
		{"pay", workers + "/bulk-create", `{"Items":[{"Values":{"@":1}}]}`},
		{"pay", workers + "/bulk-update", `{"Items":[{"Id":"` + ann.ID.String() + `",` + version + `,"Values":{"@":1}}]}`},
		{"pay", workers + "/bulk-upsert", `{"MatchOn":"name","Items":[{"Values":{"name":"Zoe","@":1}}]}`},
		{"alias", workers + "/bulk-upsert", `{"MatchOn":"@","Items":[{"Values":{"@":"Nightingale"}}]}`},
		{"pay", "POST composite-mutations", `{"Steps":[{"StepId":"a","Kind":"Create","Entity":"worker","Values":{"@":1}}]}`},
		{"pay bonus wish", query, `{"Filter":"record.@ != null"}`},
		{"pay bonus alias", query, `{"Sort":["-@"]}`},
		{"pay", query, `{"Sort":["record.@ + 1"]}`},
		{"loan", query, `{"Filter":"record.@.Amount > 1"}`},
		{"loan", query, `{"Sort":["@.Amount"]}`},
		{"wish", query, `{"Filter":"record.@.name == 'Stage'"}`},
		{"coach", query, `{"Filter":"assigned(record.@)"}`},
		{"reviews", query, `{"Filter":"len(record.@) > 0"}`},
		{"rate wage", query, `{"Filter":"any(record.shifts, .@ > 1)"}`},
		{"cost", query, `{"Filter":"record.unit.@ > 1"}`},
		{"cost", query, `{"Sort":["unit.@"]}`},
		{"rich costly envied", query, `{"Filter":"statement.@"}`},
		{"rich", query, `{"Sort":["statement.@"]}`},
		{"pay", units + "/query", `{"Filter":"any(record.staff, .@ > 1)"}`},
		{"rate", units + "/query", `{"Filter":"any(record.staff, any(.shifts, .@ > 1))"}`},
		{"wishers", units + "/query", `{"Filter":"len(record.@) > 0"}`},
		{"wishers above", units + "/query", `{"Include":["@"]}`},
		{"pay bonus loan wish coach reviews", query, `{"Select":["@"]}`},
		{"loan", query, `{"Select":["@.Amount"]}`},
		{"reviews", query, `{"Select":["@.score"]}`},
		{"rate", query, `{"Select":["shifts.@"]}`},
		{"wish", query, `{"Include":["@"]}`},
		{"site", query, `{"Include":["shifts.@"]}`},
		{"wish", get + "?Include=@", ""},
		{"above wishers", get + "?Include=unit.@", ""},
		{"pay bonus", aggregate, `{"GroupBy":[{"Field":"@"}]}`},
		{"cost", aggregate, `{"GroupBy":[{"Field":"unit.@"}]}`},
		{"pay", aggregate, `{"Measures":[{"Function":"Sum","Field":"@"}]}`},
		{"cost", aggregate, `{"Measures":[{"Function":"Sum","Field":"unit.@"}]}`},
		{"rate", aggregate, `{"Measures":[{"Function":"Sum","Field":"sum(record.shifts, .@)"}]}`},
		{"rate wage", aggregate, `{"Rows":"shifts","Measures":[{"Function":"Sum","Field":"shifts.@"}]}`},
		{"rate", aggregate, `{"Rows":"shifts","Measures":[{"Function":"Sum","Field":"row.@ * 2"}]}`},
		{"reviews", aggregate, `{"Rows":"@"}`},
		{"wish", "POST entity/worker/fields/@/candidates", `{}`},
		{"site", "POST entity/worker/fields/shifts.@/candidates", `{}`},
		{"cost", "POST entity/worker/fields/unit/candidates", `{"Filter":"record.@ > 1"}`},
		{"wish", "GET entity/worker/fields/@/path/" + ann.Text("wish"), ""},
		{"coach", "PUT " + ann.Path() + "/responsibilities/@", `{` + version + `,"Subjects":[],"Reason":"A test"}`},
	} {
		for key := range strings.FieldsSeq(c.keys) {
			ask := func(client *Client, key string) string {
				method, path, _ := strings.Cut(strings.ReplaceAll(c.route, "@", key), " ")
				a := client.Do(method, path, strings.ReplaceAll(c.body, "@", key))
				return http.StatusText(a.Status) + a.Body
			}
			unknown := strings.Repeat("q", len(key))
			want := strings.ReplaceAll(ask(clerk, unknown), unknown, key)
			if got := ask(clerk, key); got != want {
				t.Errorf("%s %s with %s:\n got %s\nwant %s", c.route, c.body, key, got, want)
			}
			if ask(hr, key) == want {
				t.Errorf("%s %s with %s is unknown even to hr: %s", c.route, c.body, key, want)
			}
		}
	}
	// Nor do a tree and a picker's levels follow a hidden reference.
	clerk.TryQuery("unit", Values{"Tree": Values{"Relation": "Children"}}).Fails(400, "query.tree.invalid@Tree")
	clerk.Post("entity/worker/fields/unit/candidates", Values{"Under": ann.Text("unit")}).Fails(400, "query.picker.invalid")
	hr.Post("entity/worker/fields/unit/candidates", Values{"Under": ann.Text("unit")}).OK()
}

func TestSearchDoesNotMatchAHiddenField(t *testing.T) {
	t.Parallel()
	ws, clerk, _ := newStaff(t)
	for _, text := range []string{"night", "stage", "ann night"} {
		Equal(t, []string{"Ann"}, ws.Column("worker", "name", Values{"Search": text}))
		Equal(t, 0, *clerk.Query("worker", Values{"Search": text, "Count": true}).TotalCount)
		Equal(t, nil, clerk.Column("worker", "name", Values{"Search": text}))
	}
	Equal(t, []string{"Ann"}, clerk.Column("worker", "name", Values{"Search": "ann"}))
}

func TestHistoryAndAReplayHoldNeitherValue(t *testing.T) {
	t.Parallel()
	ws, clerk, ann := newStaff(t)
	helen := ws.User("helen", "hr").Key("raise")
	raise := Values{"pay": 8003, "shifts": []Values{{"Id": rowsOf(t, ann, "shifts")[0].ID, "Values": Values{"rate": 9004}}, {"Id": rowsOf(t, ann, "shifts")[1].ID}}}
	helen.Update(ann, raise)
	Equal(t, 0, len(clerk.History(ann)[0].Changes))
	Equal(t, 3, len(ws.History(ann)[0].Changes))

	ws.Do(http.MethodPatch, "admin/users/helen", Values{"RowVersion": "1", "RoleIds": []string{}}).OK()
	replay := helen.TryUpdate(ann, raise).OK()
	Equal(t, true, replay.Replayed())
	for _, body := range []string{replay.Body, clerk.Get(ann.Path() + "/changes").OK().Body} {
		for _, hidden := range []string{":7001", ":8003", ":9004", ":16006", `"pay"`, `"rate"`} {
			if strings.Contains(body, hidden) {
				t.Errorf("%s is in %s", hidden, body)
			}
		}
	}
}

func TestARecordStaysInItsEditorsAccess(t *testing.T) {
	t.Parallel()
	ws, clerk, ann := newStaff(t)
	closed, gone := ws.Create("unit", Values{"closed": true}), ann.ID
	clerk.TryUpdate(ann, Values{"closed": true}).Fails(403, "security.forbidden")
	Equal(t, clerk.TryUpdate(ann, Values{"unit": gone}).Body, clerk.TryUpdate(ann, Values{"unit": closed.ID}).Fails(422, "field.reference.notFound@unit").Body)
	Equal(t, "1", ws.Read(ann).RowVersion)
}

func TestAFieldThatOneMaySeeButNotEdit(t *testing.T) {
	t.Parallel()
	ws, clerk, ann := newStaff(t)
	twin, shift := ws.Create("worker", Values{"name": "Twin"}), rowsOf(t, ann, "shifts")[0].ID
	outcome := func(path string, body Values) entitywire.ItemResult {
		return Data[entitywire.BulkResult](clerk.Post("entity/worker/instances/"+path, body)).Items[0]
	}
	for at, values := range map[string]Values{
		"grade":              {"name": "Ann", "grade": 4},
		"awards":             {"name": "Ann", "awards": []Values{{"Id": rowsOf(t, ann, "awards")[0].ID, "Values": Values{"title": "Very best"}}}},
		"shifts[0].approved": {"name": "Ann", "shifts": []Values{{"Id": shift, "Values": Values{"approved": false}}}},
		"shifts[1].approved": {"name": "Ann", "shifts": []Values{{}, {"Values": Values{"approved": true}}}},
	} {
		item := Values{"Id": ann.ID, "RowVersion": ann.RowVersion, "Values": values}
		clerk.TryCreate("worker", values).Fails(403, "security.forbidden@"+at)
		clerk.TryUpdate(ann, values).Fails(403, "security.forbidden@"+at)
		clerk.Composite(UpdateStep(ann, values)).Fails(403, "security.forbidden@Steps[0].Values."+at)
		clerk.Post("entity/worker/instances/merge", Values{"Target": item, "Sources": []Values{{"Id": twin.ID, "RowVersion": "1"}}, "Reason": "A test"}).
			Fails(403, "security.forbidden@Target.Values."+at)
		for _, result := range []entitywire.ItemResult{
			outcome("bulk-create", Values{"Items": []Values{{"Values": values}}}),
			outcome("bulk-update", Values{"Items": []Values{item}}),
			outcome("bulk-upsert", Values{"MatchOn": "name", "Items": []Values{{"Values": values}}}),
		} {
			Equal(t, "Refused security.forbidden "+at, string(result.Outcome)+" "+result.Errors[0].Code+" "+result.Errors[0].Field)
		}
	}
	clerk.TryUpdate(ann, Values{"grade": nil}).Fails(403, "security.forbidden@grade")
	clerk.TryUpdate(ann, Values{"awards": []Values{}}).Fails(403, "security.forbidden@awards")
	Equal(t, ann, ws.Read(ann))

	// A form sends back all that it read.
	form := Values{}
	for key, raw := range clerk.Read(ann).Values {
		form[key] = raw
	}
	Equal(t, entitywire.Unchanged, outcome("bulk-upsert", Values{"MatchOn": "name", "Items": []Values{{"Values": form}}}).Outcome)
	form["name"] = "Anne"
	clerk.Update(ann, form)
	Equal(t, 1, len(ws.History(ann)[0].Changes))
	Equal(t, "1", clerk.Create("worker", Values{"grade": 1, "payer": nil, "awards": []Values{}}).Text("grade"))
	Equal(t, "4", ws.User("helen", "hr").Update(ws.Read(ann), Values{"grade": 4}).Text("grade"))
}

func TestADryRunCopiesNothingThroughAReferenceThatOneMayNotSet(t *testing.T) {
	t.Parallel()
	ws, clerk, ann := newStaff(t)
	try := func(c *Client, body Values) string {
		return string(Data[entitywire.DryRun](c.Post("entity/worker/instances/validate", body)).Record.Values["payer_cost"])
	}
	values := Values{"payer": ann.Text("unit")}
	Equal(t, "7002", try(ws.Client, Values{"Values": values}))
	Equal(t, "null", try(clerk, Values{"Values": values}))
	Equal(t, "null", try(clerk, Values{"Id": ann.ID, "RowVersion": ann.RowVersion, "Values": values}))

	// The same holds if it is an access statement that refuses the reference.
	ws.Define(`
Key: claim
Fields: [{Key: payer, Type: Reference, Target: unit}, {Key: payer_cost, Type: Integer}]
Changes: [{Field: payer_cost, Value: record.payer.cost}]
Access: [{Role: everyone, Allow: [View]}, {Role: everyone, Allow: [Create], Where: "record.payer.name == 'Stage'"}]`)
	trial := Data[entitywire.DryRun](clerk.Post("entity/claim/instances/validate", Values{"Values": values}))
	Equal(t, "security.forbidden", trial.Errors[0].Code)
	Equal(t, 0, len(trial.Record.Values))

	// And if its EditableWhen holds only by a value that is refused, or cannot run.
	ws.Define(`
Key: request
Fields:
  - {Key: payer, Type: Reference, Target: unit, EditableWhen: record.granted == true}
  - {Key: granted, Type: Boolean, EditRoles: [hr]}
  - {Key: payer_cost, Type: Integer}
Changes: [{Field: payer_cost, Value: record.payer.cost}]
Access: [{Role: everyone, Allow: [View, Create]}]`)
	for _, values["granted"] = range []any{true, "no Boolean"} {
		trial = Data[entitywire.DryRun](clerk.Post("entity/request/instances/validate", Values{"Values": values}))
		Equal(t, "null", string(trial.Record.Values["payer_cost"]))
	}
}

func TestHiddenCellsSurviveAnEditOfTheirTable(t *testing.T) {
	t.Parallel()
	ws, clerk, ann := newStaff(t)
	cells := func(key string) (column []string) {
		for _, row := range rowsOf(t, ws.Read(ann), "shifts") {
			column = append(column, string(row.Values[key]))
		}
		return column
	}
	rows := rowsOf(t, clerk.Read(ann), "shifts")
	rows[1].Values["hours"] = json.RawMessage("4")
	clerk.Update(ann, Values{"shifts": []any{rows[1], Values{"Values": Values{"hours": 1}}, rows[0]}})
	Equal(t, [][]string{{"60", "null", "50"}, {"240", "null", "100"}}, [][]string{cells("rate"), cells("wage")})

	byPlace := []Values{{"Values": Values{"hours": 5}}, {}, {}}
	clerk.Post("entity/worker/instances/bulk-upsert", Values{"MatchOn": "name", "Items": []Values{{"Values": Values{"name": "Ann", "shifts": byPlace}}}}).OK()
	Equal(t, []string{"300", "null", "100"}, cells("wage"))
	Equal(t, "7001", ws.Read(ann).Text("pay"))
}

func TestAMergeRepointsOnlyWhatItsCallerMayEdit(t *testing.T) {
	t.Parallel()
	ws, clerk, _ := newStaff(t)
	helen, target := ws.User("helen", "hr"), ws.Create("unit", Values{})
	for _, refer := range []func(id any) Values{
		func(id any) Values { return Values{"wish": id} },
		func(id any) Values { return Values{"payer": id} },
		func(id any) Values { return Values{"shifts": []Values{{"Values": Values{"site": id}}}} },
	} {
		source := ws.Create("unit", Values{})
		worker := ws.Create("worker", refer(source.ID))
		merge := Values{"Target": Values{"Id": target.ID, "RowVersion": ws.Read(target).RowVersion}, "Sources": []Values{{"Id": source.ID, "RowVersion": "1"}}, "Reason": "A test"}
		if a := clerk.Post("entity/unit/instances/merge", merge).Fails(403, "merge.blocked"); strings.Contains(a.Body, worker.ID.String()) {
			t.Errorf("The refusal names the record: %s", a.Body)
		}
		helen.Post("entity/unit/instances/merge", merge).OK()
		Equal(t, true, strings.Contains(ws.Get(worker.Path()).Body, target.ID.String()))
	}
}

func TestHooksSeeAndSetEverythingAndCommandsActAsTheirCaller(t *testing.T) {
	t.Parallel()
	ws, clerk, ann := newStaff(t)
	ws.Post("admin/project/deploy", Values{"Files": Values{"main.go": `package main

import (
	"context"
	"encoding/json"

	"github.com/google/uuid"
	"github.com/purlin/purlin/sdk"
	"workspace/schema"
)

type args struct {
	ID  uuid.UUID
	Set string
}

func main() {
	sdk.Serve(
		sdk.BeforeSave("promote", schema.WorkerEntity, func(_ context.Context, s *sdk.Save[schema.Worker]) error {
			if *s.New.Name == "Boss" && *s.Old.Name != "Boss" {
				s.New.Pay, s.New.Grade, s.New.Shifts[0].Rate = new(*s.Old.Pay+1), new(int64(9)), new(*s.Old.Shifts[0].Rate+1)
			} else if *s.New.Name == "Lost" {
				s.New.Mentor = sdk.Assignments{{UserID: "nobody"}}
			}
			return nil
		}),
		sdk.Command("edit", func(ctx context.Context, a args) (*int64, error) {
			if a.Set == "system" {
				ctx = sdk.AsSystem(ctx)
			}
			w, _ := schema.WorkerEntity.Get(ctx, a.ID)
			w, err := schema.WorkerEntity.Update(ctx, a.ID, w.RowVersion, func(w *schema.Worker) {
				switch a.Set {
				case "grade":
					w.Grade = new(int64(5))
				case "hours":
					w.Shifts[0].Hours = new(int64(10))
				default:
					w.Pay = new(int64(1))
				}
			})
			return w.Pay, err
		}, sdk.AnyAuthenticatedUser()),
		sdk.Command("ask", func(ctx context.Context, a struct{ Path string }) (answer json.RawMessage, err error) {
			err = sdk.Call(ctx, "GET", a.Path, nil, &answer)
			return answer, err
		}, sdk.AnyAuthenticatedUser()),
	)
}`}}).OK()
	Equal(t, "", clerk.Update(ann, Values{"name": "Boss"}).Text("pay"))
	ws.TryCreate("worker", Values{"name": "Lost", "coach": []Values{{"UserId": "clerk"}}}).Fails(422, "field.reference.notFound@mentor")
	edit := func(set string) *Answer { return clerk.Post("commands/edit", Values{"ID": ann.ID, "Set": set}) }
	edit("grade").Fails(403, "security.forbidden@grade")
	edit("pay").Fails(400, "field.unknown@pay")
	Equal(t, "null", string(edit("hours").OK().Data))
	stored := ws.Read(ann)
	Equal(t, []string{"7002", "9", "510"}, []string{stored.Text("pay"), stored.Text("grade"), string(rowsOf(t, stored, "shifts")[0].Values["wage"])})
	Equal(t, "1", string(edit("system").OK().Data))

	// A stored result is withheld once a field that it may show is hidden.
	paths := []string{ann.Path(), "entity/worker/capabilities"}
	for _, path := range paths {
		Equal(t, true, strings.Contains(clerk.Key(path).Post("commands/ask", Values{"Path": path}).Body, "grade"))
	}
	editField(ws, "grade", func(f *entitywire.Field) { f.ViewRoles = []string{"hr"} }).OK()
	for _, path := range paths {
		Equal(t, "null", string(clerk.Key(path).Post("commands/ask", Values{"Path": path}).OK().Data))
	}
}

func TestRolesFollowRenamesAndFiles(t *testing.T) {
	t.Parallel()
	ws, clerk, ann := newStaff(t)
	d := ws.Definition("worker")
	d.Fields[slices.IndexFunc(d.Fields, func(f entitywire.Field) bool { return f.Key == "pay" })].Key = "salary"
	ws.Do(http.MethodPut, "admin/entity-definitions/worker", d).OK()
	d = ws.Definition("worker")
	d.Fields = append(d.Fields, entitywire.Field{Key: "pay", Type: entitywire.Integer})
	ws.Do(http.MethodPut, "admin/entity-definitions/worker", d).OK()
	seen := clerk.Read(ann)
	Equal(t, []string{"", "", "null"}, []string{seen.Text("salary"), seen.Text("bonus"), seen.Text("pay")})
	Equal(t, false, strings.Contains(clerk.Get(ann.Path()+"/changes").Body, ":7001"))

	other := New(t)
	other.Apply(Data[workspacewire.Files](ws.Get("admin/workspace/export")).Files).OK()
	Equal(t, ws.Definition("worker").Fields, other.Definition("worker").Fields)
	user := other.User("clerk")
	user.TryCreate("worker", Values{"salary": 1}).Fails(400, "field.unknown@salary")
	user.TryCreate("worker", Values{"grade": 2}).Fails(403, "security.forbidden@grade")
}

func TestARoleThatAFieldNamesMustExist(t *testing.T) {
	t.Parallel()
	ws := New(t)
	for _, role := range []string{"viewer", "editor"} {
		ws.Post("admin/roles", Values{"Id": role, "Name": role}).OK()
	}
	ws.Define(`
Key: worker
Fields:
  - {Key: pay, Type: Integer, ViewRoles: [viewer]}
  - {Key: shifts, Type: Table, Fields: [{Key: rate, Type: Integer, EditRoles: [editor]}]}`)
	for _, role := range []string{"viewer", "editor"} {
		Equal(t, 409, ws.Do(http.MethodDelete, "admin/roles/"+role, Values{"RowVersion": "1"}).Says("worker").Status)
	}
	editField(ws, "pay", func(f *entitywire.Field) { f.ViewRoles = []string{"veiwer"} }).Fails(422, "definitions.invalid@Fields[0].ViewRoles")
}

func TestViewRolesBindTheNextRequestOnAnotherHost(t *testing.T) {
	t.Parallel()
	ws, clerk, ann := newStaff(t)
	clerk = clerk.At(ws.Another().URL)
	for i, shows := range []func() bool{
		func() bool { return clerk.Read(ann).Text("grade") != "" },
		func() bool { return clerk.TryQuery("worker", Values{"Sort": []string{"grade"}}).Success },
		func() bool { return clerk.History(ann)[0].Changes["grade"].New != nil },
		func() bool { return strings.Contains(clerk.Get("entity/worker/capabilities").Body, "grade") },
		func() bool { return clerk.Create("worker", Values{}).Text("grade") != "" },
	} {
		for _, roles := range [][]string{{"hr"}, nil} {
			editField(ws, "grade", func(f *entitywire.Field) { f.ViewRoles = roles }).OK()
			if shows() != (roles == nil) {
				t.Errorf("Request %d does not follow the ViewRoles %v.", i, roles)
			}
		}
	}
}

func TestAFieldThatWasComputedFromAHiddenOneStaysHidden(t *testing.T) {
	t.Parallel()
	ws, clerk, ann := newStaff(t)
	const refusal = "definitions.change.unsupported@Fields[7].ViewRoles"
	for _, computed := range []string{"", "record.grade"} {
		editField(ws, "bonus", func(f *entitywire.Field) { f.Computed = computed }).Fails(422, refusal)
	}
	editField(ws, "bonus", func(f *entitywire.Field) { f.Computed, f.ViewRoles = "", []string{"hr", "configurator"} }).Fails(422, refusal)
	editField(ws, "bonus", func(f *entitywire.Field) { f.Computed = "record.pay * 3" }).OK()
	editField(ws, "bonus", func(f *entitywire.Field) { f.Computed, f.ViewRoles = "", []string{"hr"} }).OK()
	Equal(t, "", clerk.Read(ann).Text("bonus"))
	editField(ws, "bonus", func(f *entitywire.Field) { f.ViewRoles = nil }).OK()
	Equal(t, "21003", clerk.Read(ann).Text("bonus"))
}

func TestShowingAFieldShowsWhatIsComputedFromIt(t *testing.T) {
	t.Parallel()
	ws, clerk, ann := newStaff(t)
	editField(ws, "pay", func(f *entitywire.Field) { f.ViewRoles = nil }).OK()
	Equal(t, "14002", clerk.Read(ann).Text("bonus"))
}

func TestARestoredFieldStaysHidden(t *testing.T) {
	t.Parallel()
	ws, clerk, ann := newStaff(t)
	d := ws.Definition("worker")
	bonus := entitywire.Field{ID: d.Fields[7].ID, Key: "bonus", Type: entitywire.Integer}
	d.Statements, d.Fields = nil, slices.DeleteFunc(d.Fields, func(f entitywire.Field) bool { return f.Key == "pay" || f.Key == "bonus" })
	ws.Do(http.MethodPut, "admin/entity-definitions/worker?AllowRemoval=true", d).OK()
	Equal(t, false, strings.Contains(clerk.Get(ann.Path()+"/changes").Body, ":7001"))
	d = ws.Definition("worker")
	d.Fields = slices.Insert(d.Fields, 0, bonus)
	ws.Do(http.MethodPut, "admin/entity-definitions/worker", d).Fails(422, "definitions.change.unsupported@Fields[0].ViewRoles")
	for _, removed := range Data[wire.Page[entitywire.Removed]](ws.Get("admin/removed")).Items {
		ws.Post("admin/removed/"+removed.ID+"/restore", Values{}).OK()
	}
	seen, toHR := clerk.Read(ann), ws.User("helen", "hr").Read(ann)
	Equal(t, []string{"", "", "7001", "14002"}, []string{seen.Text("pay"), seen.Text("bonus"), toHR.Text("pay"), toHR.Text("bonus")})
}
