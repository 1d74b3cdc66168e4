package events_test

import (
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
)

func TestTheHelpdeskAnnouncesAnEscalation(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(Files(t, "../examples/helpdesk", nil)).OK()
	ws.Post("admin/roles", Values{"Id": "duty", "Name": "On call", "Permissions": []string{"helpdesk.onCall"}}).OK()
	ann, bob, duty := ws.User("ann"), ws.User("bob"), ws.User("dee", "duty")
	ticket, paged := ann.Create("ticket", Values{"title": "Printer"}), duty.Listen("")
	bob.Post("commands/ticket.escalate", Values{"Ticket": ticket.ID, "Why": "Not mine"}).Fails(404, "instances.notFound")
	for range 2 {
		ann.Key("once").Post("commands/ticket.escalate", Values{"Ticket": ticket.ID, "Why": "Smoke"}).OK()
	}
	Equal(t, "1", ann.Read(ticket).Text("priority"))
	const data = `{"Number":"T-1","Why":"Smoke"}`
	Equal(t, []string{"ticket.escalated " + data}, told(ann.Feed("0", "Types=ticket.escalated").Items))
	Equal(t, nil, told(bob.Feed("0", "").Items))
	event := paged.Next()
	Equal(t, []any{data, "ann", "ticket.escalate", true}, []any{string(event.Data), event.ActorID, event.Function, event.Resource == nil})
}
