package backgroundtest

import (
	"strings"
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func TestTheHelpdeskWorksInTheBackground(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(Files(t, "../../examples/helpdesk", nil)).OK()
	customer := ws.Create("customer", Values{"name": "Acme"})
	late, timely := ws.Create("ticket", Values{"title": "Late", "due": "2020-01-01"}), ws.Create("ticket", Values{"title": "Timely", "customer": customer.ID})
	priorities := func() []string { return []string{ws.Read(late).Text("priority"), ws.Read(timely).Text("priority")} }

	ws.Post("actions/ticket.triage", Values{"Ids": []any{late.ID, timely.ID}, "Input": Values{"Priority": 5}}).OK()
	Equal(t, jobwire.Succeeded, ws.Ended(Enqueued(ws.Post("admin/schedules/ticket.raiseOverdue/run", nil))).State)
	Equal(t, []string{"4", "5"}, priorities())
	ws.Post("actions/ticket.raiseNow", Values{}).OK()
	pgtest.Eventually(t, "the job", func() bool { return priorities()[0] == "3" })

	ws.Update(customer, Values{"suspended": true})
	pgtest.Eventually(t, "the trigger", func() bool { return ws.Read(timely).Text("status") == "waiting" })

	cleo, needReply := ws.User("cleo"), Values{"Filter": "'needs reply' in record.Tags"}
	asked := Values{"Kind": "EntityInstance", "Context": "ticket", "Id": cleo.Create("ticket", Values{"title": "Asked"}).ID}
	cleo.Post("comments", Values{"Owner": asked, "Text": "Any news?"}).OK()
	pgtest.Eventually(t, "the tag", func() bool { return len(ws.Query("ticket", needReply).Items) == 1 })
	ws.Post("comments", Values{"Owner": asked, "Text": "Tomorrow."}).OK()
	pgtest.Eventually(t, "the tag to go", func() bool { return len(ws.Query("ticket", needReply).Items) == 0 })

	definition := ws.Definition("ticket")
	definition.Rules[0].Check = "record.priority >= 3"
	ws.Do("PUT", "admin/entity-definitions/ticket", definition).OK()
	Equal(t, "ticket.priority", ws.Ended(Enqueued(ws.Post("functions/ticket.raiseOverdue/enqueue", nil))).FailureCode)
	pgtest.Eventually(t, "the report", func() bool {
		return strings.Contains(strings.Join(ws.Column("ticket", "title", nil), "\n"), "ticket.raiseOverdue failed with ticket.priority")
	})
}
