package main

import (
	"context"
	"strings"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

func hasStatus(ticket *schema.Ticket, status schema.TicketStatus) bool {
	return ticket.Status != nil && *ticket.Status == status
}

// tidy trims the title, and keeps the closing time in step with the status.
func tidy(ctx context.Context, save *sdk.Save[schema.Ticket]) error {
	ticket := save.New
	ticket.Title = strings.TrimSpace(ticket.Title)
	if !hasStatus(ticket, schema.TicketStatusClosed) {
		ticket.ClosedAt = nil
	} else if ticket.ClosedAt == nil {
		ticket.ClosedAt = new(sdk.Now(ctx))
	}
	return nil
}

// oneOpenPerTitle needs no locking of its own: sdk.Reads keeps other writers of tickets out.
func oneOpenPerTitle(ctx context.Context, save *sdk.Save[schema.Ticket]) error {
	if !hasStatus(save.New, schema.TicketStatusOpen) {
		return nil
	}
	twins, err := schema.TicketEntity.Query(ctx, sdk.Query{
		Filter: "record.title == params.title && record.status == 'open' && record.Id != params.id",
		Params: map[string]any{"title": save.New.Title, "id": save.New.ID},
		Limit:  1,
	})
	if err == nil && len(twins.Items) > 0 {
		return sdk.Reject("title", "ticket.duplicate", "An open ticket has this title already.")
	}
	return err
}

func activeCustomer(ctx context.Context, save *sdk.Save[schema.Ticket]) error {
	if save.New.Customer == nil {
		return nil
	}
	customer, err := schema.CustomerEntity.Get(ctx, *save.New.Customer)
	if sdk.HasCode(err, "instances.notFound") {
		return nil // The host reports a reference to nothing.
	}
	if err == nil && *customer.Suspended {
		return sdk.Reject("customer", "ticket.customerSuspended", "This customer is suspended.")
	}
	return err
}

func archiveClosed(_ context.Context, save *sdk.Save[schema.Ticket]) error {
	if !hasStatus(save.Old, schema.TicketStatusClosed) {
		return sdk.Reject("status", "ticket.stillOpen", "Close the ticket before you archive it.")
	}
	return nil
}
