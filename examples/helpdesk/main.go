// The logic of a small helpdesk.
package main

import (
	"net/http"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

func main() {
	sdk.Serve(
		sdk.BeforeSave("ticket.tidy", schema.TicketEntity, tidy),
		sdk.Validation("ticket.oneOpenPerTitle", schema.TicketEntity, oneOpenPerTitle, sdk.Reads(schema.TicketEntity)),
		sdk.Validation("ticket.activeCustomer", schema.TicketEntity, activeCustomer, sdk.On(sdk.Create), sdk.ReadsByID(schema.CustomerEntity)),
		sdk.Validation("ticket.archiveClosed", schema.TicketEntity, archiveClosed, sdk.On(sdk.Archive)),

		sdk.Command("ticket.open", open, sdk.AnyAuthenticatedUser()),
		sdk.Command("ticket.close", closeTicket, sdk.Permission("helpdesk.close")),
		sdk.Command("ticket.resolve", resolve, sdk.Permission("helpdesk.close")),
		sdk.Command("ticket.sendTechnician", sendTechnician, sdk.AnyAuthenticatedUser()),
		sdk.Command("customer.welcome", welcome, sdk.AnyAuthenticatedUser()),
		sdk.Command("ticket.escalate", escalate, sdk.AnyAuthenticatedUser(), sdk.Publishes(escalated)),
		sdk.Endpoint("backlog", http.HandlerFunc(backlog), sdk.AnyAuthenticatedUser()),
		mailEndpoint(),

		sdk.RecordAction("ticket.followUp", schema.TicketEntity, followUp, sdk.AnyAuthenticatedUser(), sdk.Described("Follow up", "Opens a ticket that continues this one.")),
		sdk.CollectionAction("ticket.postpone", schema.TicketEntity, postpone, sdk.AnyAuthenticatedUser(), sdk.Described("Postpone all", "Gives these tickets a new due date.")),
		sdk.SelectionAction("ticket.triage", schema.TicketEntity, triage, sdk.AnyAuthenticatedUser(), sdk.Described("Triage", "Gives these tickets one priority.")),
		sdk.GlobalAction("ticket.raiseNow", raiseNow, sdk.Permission("helpdesk.close"), sdk.Described("Raise overdue tickets", "Does now what is done each night.")),
		sdk.Invariant("ticket.settled", schema.TicketEntity, settled,
			sdk.Guards("record.*", "function.ticket.postpone"), sdk.Except("record.Comment", "record.Archive"), sdk.Denies(isSettled)),

		sdk.Job("ticket.raiseOverdue", raiseOverdue, sdk.Permission("helpdesk.close"), sdk.Concurrency(1), sdk.Cron("30 2 * * *", "Europe/Berlin")),
		sdk.Trigger("customer.holdTickets", schema.CustomerEntity, holdTickets, sdk.On(sdk.Update)),
		sdk.OnEvent("ticket.markAnswered", sdk.CommentAdded, markAnswered),
		sdk.OnEvent("ticket.closeIfFixed", sdk.TaskEvent(taskwire.Complete), closeIfFixed),
		sdk.OnEvent("helpdesk.reportFailure", sdk.JobFailed, reportFailure),
	)
}
