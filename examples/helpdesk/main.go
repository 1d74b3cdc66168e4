// The logic of a small helpdesk.
package main

import (
	"net/http"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

func main() {
	sdk.Serve(
		sdk.BeforeSave("ticket.tidy", schema.TicketEntity, tidy),
		sdk.Validation("ticket.oneOpenPerTitle", schema.TicketEntity, oneOpenPerTitle, sdk.Reads(schema.TicketEntity)),
		sdk.Validation("ticket.activeCustomer", schema.TicketEntity, activeCustomer, sdk.On(sdk.Create), sdk.ReadsByID(schema.CustomerEntity)),
		sdk.Validation("ticket.archiveClosed", schema.TicketEntity, archiveClosed, sdk.On(sdk.Archive)),

		sdk.Command("ticket.open", open, sdk.AnyAuthenticatedUser()),
		sdk.Command("ticket.close", closeTicket, sdk.Permission("helpdesk.close")),
		sdk.Command("customer.welcome", welcome, sdk.AnyAuthenticatedUser()),
		sdk.Command("ticket.escalate", escalate, sdk.AnyAuthenticatedUser(), sdk.Publishes(escalated)),
		sdk.Endpoint("backlog", http.HandlerFunc(backlog), sdk.AnyAuthenticatedUser()),
	)
}
