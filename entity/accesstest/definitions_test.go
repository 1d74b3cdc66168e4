package accesstest

import (
	"net/http"
	"slices"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func change(ws *Workspace, key string, edit func(*entitywire.Definition)) *Answer {
	d := ws.Definition(key)
	edit(&d)
	return ws.Do(http.MethodPut, "admin/entity-definitions/"+key+"?AllowRemoval=true", d)
}

func TestAccessFollowsRenames(t *testing.T) {
	t.Parallel()
	o := newOffice(t, folders, sheets+"\n  - {Role: everyone, Allow: [Archive], Where: \"assignedToUser(record.folder.readers, 'ann')\"}")
	folder := o.Create("folder", Values{"readers": list(user("ann"))})
	sheet := o.Create("sheet", Values{"folder": folder.ID})
	change(o.Workspace, "folder", func(d *entitywire.Definition) {
		d.Fields[1].Key, d.Fields[3].Key = "above", "guests"
		d.Fields = append(d.Fields, entitywire.Field{Key: "readers", Type: entitywire.Responsibility})
	}).OK()
	change(o.Workspace, "sheet", func(d *entitywire.Definition) { d.Fields[0].Key = "place" }).OK()
	access := o.Definition("sheet").Access
	Equal(t, []string{"place", "assignedToUser(record.place.guests, 'ann')"}, []string{access[0].Inherit, access[1].Where})
	assign(o.Client, folder, "readers", "1", user("bob"))
	Equal(t, []any{"readers bob 0h-, guests ann 0h-", true, false}, []any{timeline(o.Client, folder), sees(t, o.ann, sheet), sees(t, o.bob, sheet)})
}

func TestStoredAssignmentsMustMeetNewSettings(t *testing.T) {
	t.Parallel()
	const disagree = "definitions.change.recordsDisagree@Fields[2]"
	o := newOffice(t, cases)
	two, none := o.Create("case", Values{"crew": list(user("ann"), user("bob"))}), o.Create("case", nil)
	single, required := func(d *entitywire.Definition) { d.Fields[2].Single = true }, func(d *entitywire.Definition) { d.Fields[2].Required = true }
	change(o.Workspace, "case", single).Fails(422, disagree).Says("one holder at a time")
	change(o.Workspace, "case", required).Fails(422, disagree).Says("Crew is required")
	Equal(t, 422, change(o.Workspace, "case", func(d *entitywire.Definition) {
		d.Fields = append(d.Fields, entitywire.Field{Key: "judge", Type: entitywire.Responsibility, Required: true})
	}).Says("Judge is required").Status)
	change(o.Workspace, "case", func(d *entitywire.Definition) {
		d.Fields[0] = entitywire.Field{ID: d.Fields[0].ID, Key: "code", Type: entitywire.Responsibility}
	}).
		Fails(422, "definitions.change.unsupported@Fields[0].Type")

	assign(o.Client, two, "crew", "1", user("ann"), user("bob", 0, 1))
	o.clock.Store(1)
	assign(o.Client, none, "crew", "0", user("bob"))
	change(o.Workspace, "case", single).OK()
	change(o.Workspace, "case", required).OK()
	change(o.Workspace, "case", func(d *entitywire.Definition) { d.Fields[0].Type = entitywire.Group }).OK()
	o.Update(two, Values{"code": "desk"})
}

func TestARemovedResponsibilityIsKeptAndThenPurged(t *testing.T) {
	t.Parallel()
	o := newOffice(t, cases, `{Key: other, Fields: [{Key: crew, Type: Responsibility}]}`)
	r := o.Create("case", Values{"lead": list(user("ann")), "crew": list(user("bob"))})
	o.Create("other", Values{"crew": list(user("bob"))})
	remove := func() {
		change(o.Workspace, "case", func(d *entitywire.Definition) { d.Fields, d.Access = d.Fields[:2], d.Access[:1] }).OK()
	}
	Equal(t, 422, change(o.Workspace, "case", func(d *entitywire.Definition) { d.Fields = d.Fields[:2] }).Says("no field").Status)
	remove()
	Equal(t, []any{"lead ann 0h-", false}, []any{timeline(o.Client, r), sees(t, o.bob, r)})
	o.Post("admin/removed/"+Data[wire.Page[entitywire.Removed]](o.Get("admin/removed")).Items[0].ID+"/restore", nil).OK()
	Equal(t, "crew bob 0h-, lead ann 0h-", timeline(o.Client, r))
	Equal(t, "2", assign(o.Client, r, "crew", "1", user("ann")))

	remove()
	change(o.Workspace, "case", func(d *entitywire.Definition) {
		d.Fields = append(d.Fields, entitywire.Field{Key: "crew", Type: entitywire.Responsibility})
	}).OK()
	Equal(t, "lead ann 0h-", timeline(o.Client, r))
	o.Do(http.MethodDelete, "admin/entity-definitions/other?AllowRemoval=true", nil).OK()
	o.clock.Store(31 * 24)
	Equal(t, nil, o.Host.Sweep(t.Context()))
	owner := o.SignIn("owner", Password)
	Equal(t, []any{1, "lead ann 0h-"}, []any{o.DB.Int(`SELECT count(*) FROM purlin.assignments`), timeline(owner, r)})
}

func TestAResponsibilityIsRefusedWhereItMakesNoSense(t *testing.T) {
	t.Parallel()
	ws := New(t)
	const fields = "Fields: [{Key: lead, Type: Responsibility}, {Key: team, Type: Group}"
	for _, rest := range []string{
		"], DisplayField: lead", "], DisplayTemplate: '{team}'", "], Search: [lead]", "], Indexes: [{Fields: [lead]}]", "], Parent: lead",
		"], Changes: [{Field: lead, Value: 'null'}]", "], Rules: [{Code: a, Check: record.lead != null}]", "], Rules: [{Code: a, Check: assigned(record.team)}]",
		"], Rules: [{Code: a, Check: 'assignedToGroup(record.lead, record.team)'}]", "], Rules: [{Code: a, Check: assignedToUser(record.lead)}]",
		", {Key: a, Type: Boolean, Computed: assigned(record.lead)}]", ", {Key: a, Type: Responsibility, Unique: true}]", ", {Key: a, Type: User, Single: true}]",
		", {Key: a, Type: Responsibility, Default: [{UserId: owner}]}]", ", {Key: a, Type: Table, Fields: [{Key: b, Type: Responsibility}]}]",
	} {
		if answer := ws.Apply(map[string]string{"entities/case.yaml": "{Key: case, " + fields + rest + "}"}); answer.Status != 422 {
			t.Errorf("%s: %s", rest, answer.Body)
		}
	}
	r := ws.Define("{Key: case, "+fields+"]}").Create("case", Values{"lead": list(user("owner"))})
	for path, bodies := range map[string][]Values{
		"query":       {{"Sort": []string{"lead"}}, {"Include": []string{"lead"}}, {"Filter": "len(record.lead) > 0"}, {"Filter": "'a' in record.lead"}, {"Select": []string{"lead.UserId"}}},
		"aggregate":   {{"GroupBy": list(Values{"Field": "lead"})}, {"Rows": "lead"}, {"Measures": list(Values{"Function": "Count", "Field": "lead"})}},
		"bulk-upsert": {{"MatchOn": "lead", "Items": list(Values{})}},
	} {
		for _, body := range bodies {
			if answer := ws.Post("entity/case/instances/"+path, body); answer.Status != 400 {
				t.Errorf("%v: %s", body, answer.Body)
			}
		}
	}
	Equal(t, []string{r.Text("lead")}, ws.Column("case", "lead", Values{"Select": []string{"lead"}, "Sort": []string{"assigned(record.lead)"}}))
	listed := Data[entitywire.Capabilities](ws.Get("entity/case/capabilities")).Fields
	Equal(t, true, slices.ContainsFunc(listed, func(c entitywire.Capability) bool { return c.Path == "lead" && !c.Sort && !c.Include }))
}
