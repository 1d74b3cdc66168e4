package tasks_test

import (
	"testing"

	"github.com/google/uuid"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

func TestTasksFromGo(t *testing.T) {
	s := newShop(t)
	s.Apply(Files(t, "testdata/app", office)).OK()
	result := Data[struct {
		Task uuid.UUID
		Size int64
	}](s.ann.Post("commands/survey", Values{"Hours": 3}))
	done := s.ann.get(task{ID: result.Task})
	Equal(t, []any{int64(5), taskwire.Completed, taskwire.Long(1 << 62), "3"}, []any{result.Size, done.State, done.Priority, s.ann.part(done, "Working").Text("hours")})
	s.ann.Post("commands/survey", Values{"Hours": 25}).Fails(422, "report.tooLong@Working.hours")
	s.ann.Post("commands/survey", Values{"Hours": 99}).Fails(422, "automation.executionPhase.unsupported@Working")
	s.dee.Post("commands/survey", Values{"Hours": 3}).Fails(403, forbidden)

	s.ann.do(s.ann.direct("bob"), taskwire.Cancel)
	pgtest.Eventually(t, "the trigger", func() bool { return s.bob.available() == "Was Idle" })
	Equal(t, "system", s.bob.list(Values{"Queue": "shop"})[0].CreatedBy)
	s.ann.Post("commands/grab", Values{}).Fails(403, forbidden)
}

func TestTheHelpdeskDispatchesVisits(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(Files(t, "../examples/helpdesk", nil)).OK()
	agent, tess := desk{ws.User("alex", "agent")}, desk{ws.User("tess")}
	ws.Post("admin/workers", Values{"Id": "tess", "UserId": "tess", "Profile": "technician"}).OK()
	ticket := agent.Create("ticket", Values{"title": "Printer jams", "priority": 1})
	agent.Post("commands/ticket.sendTechnician", Values{"Ticket": ticket.ID, "Address": "3 Mill Lane"}).OK()
	agent.TryUpdate(ticket, Values{"status": "closed"}).Fails(422, "ticket.visitPending@status")

	visit := Data[task](tess.next("field", true))
	Equal(t, []string{"Printer jams", "3 Mill Lane"}, []string{visit.Subject, tess.part(visit, "Input").Text("address")})
	tess.do(visit, taskwire.Complete, Values{"Outcome": "fixed"})
	pgtest.Eventually(t, "the ticket to close", func() bool { return agent.Read(ticket).Text("status") == "closed" })
}
