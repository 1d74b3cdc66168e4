package model_test

import (
	"net/http"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

func TestATeamWorksOnAProjectAndItsTasks(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Post("admin/roles", Values{"Id": "finance", "Name": "Finance"}).OK()
	ws.Post("admin/groups", Values{"Id": "design", "Name": "Design"}).OK()
	ws.Define(`
Key: project
DisplayTemplate: "{name} {budget}"
Parent: parent
Fields:
  - {Key: name, Type: String}
  - {Key: parent, Type: Reference, Target: project}
  - {Key: budget, Type: Integer, ViewRoles: [finance]}
  - {Key: lead, Type: Responsibility, Single: true, AssignCreator: true}
  - {Key: team, Type: Responsibility}
Access:
  - {Role: everyone, Allow: [Create]}
  - {Role: everyone, Allow: [View, Update, Assign], Where: responsible(record.lead)}
  - {Role: everyone, Allow: [View], Where: responsible(record.team)}
  - {Role: everyone, Allow: [View, Update], Inherit: parent}`, `
Key: task
Fields:
  - {Key: title, Type: String}
  - {Key: project, Type: Reference, Target: project}
  - {Key: doer, Type: Responsibility}
Access:
  - {Role: everyone, Allow: [View, Create, Update], Inherit: project}
  - {Role: everyone, Allow: [View], Where: responsible(record.doer)}`)
	ann, bob := ws.User("ann"), ws.User("bob")
	top := ws.Update(ann.Create("project", Values{"name": "Top"}), Values{"budget": 7001})
	below := ws.Create("project", Values{"name": "Below", "parent": top.ID})
	task := ann.Create("task", Values{"title": "Draw", "project": below.ID})
	ws.Create("task", Values{"title": "Other", "doer": []Values{{"UserId": "bob"}}})
	Equal(t, []string{"Top", "Top 7001"}, []string{ann.Read(top).DisplayName, ws.Read(top).DisplayName})
	bob.Get(task.Path()).Fails(404, "instances.notFound")

	ws.Do(http.MethodPut, "admin/groups/design/members/bob", nil).OK()
	team := Values{"RowVersion": "1", "Subjects": []Values{{"GroupId": "design"}}, "Reason": "They draw"}
	Equal(t, "2", Data[wire.Assigned](ann.Do(http.MethodPut, top.Path()+"/responsibilities/team", team)).RowVersion)
	Equal(t, []string{"Draw", "Other"}, bob.Column("task", "title", Values{"Limit": 1}))
	Equal(t, []string{"Other", "Draw"}, bob.Column("task", "title", Values{"Limit": 1, "Sort": []string{"-title"}, "Count": true}))
	Equal(t, []entitywire.Action{entitywire.View}, Data[entitywire.Record](bob.Get(task.Path()+"?WithActions=true")).Actions)
	bob.TryUpdate(task, Values{"title": "Mine"}).Fails(403, "security.forbidden")
	verdict := Data[entitywire.Explanation](ws.Get(task.Path() + "/access?UserId=bob&Action=Update")).Actions[0]
	Equal(t, "The user lacks Update on the project "+below.ID.String()+", which project points to.", verdict.Statements[0].Reason)

	team["RowVersion"], team["Subjects"] = "2", []Values{}
	ann.Do(http.MethodPut, top.Path()+"/responsibilities/team", team).OK()
	Equal(t, []string{"Other"}, bob.Column("task", "title", nil))
	Equal(t, 2, len(Data[wire.Assignments](ws.Get(top.Path()+"/responsibilities?Closed=true")).Items))
}
