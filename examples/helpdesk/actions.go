package main

import (
	"context"
	"fmt"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

type followUpInput struct {
	Note     string                    `title:"What is left to do" multiline:"true" minLength:"1"`
	Priority int64                     `default:"3" minimum:"1" maximum:"5"`
	Customer *sdk.Ref[schema.Customer] `description:"Leave it empty to keep the ticket's customer."`
}

// followUp opens a ticket that continues another.
func followUp(ctx context.Context, ticket schema.Ticket, in followUpInput) (sdk.ActionResult, error) {
	next := schema.Ticket{Title: "Follow-up of " + ticket.Number, Description: &in.Note, Priority: &in.Priority, Customer: ticket.Customer}
	if in.Customer != nil {
		next.Customer = &in.Customer.ID
	}
	next, err := schema.TicketEntity.Create(ctx, next)
	return sdk.ActionResult{Message: "Opened " + next.Number + ".", Open: schema.TicketEntity.Link(next.ID)}, err
}

type postponeInput struct {
	Until sdk.Date `title:"New due date"`
}

// postpone gives a new due date to every ticket of the list that its caller is looking at.
func postpone(ctx context.Context, tickets sdk.Collection[schema.Ticket], in postponeInput) (sdk.ActionResult, error) {
	var postponed, refused int
	for page, err := range tickets.Pages(ctx) {
		if err != nil {
			return sdk.ActionResult{}, err
		}
		outcomes, err := schema.TicketEntity.BulkUpdate(ctx, page, func(_ int, t *schema.Ticket) { t.Due = &in.Until })
		if err != nil {
			return sdk.ActionResult{}, err
		}
		for _, outcome := range outcomes {
			if len(outcome.Errors) > 0 {
				refused++
			} else {
				postponed++
			}
		}
	}
	return sdk.ActionResult{Message: fmt.Sprintf("Postponed: %d. Refused: %d.", postponed, refused)}, nil
}

type triageInput struct {
	Priority int64 `minimum:"1" maximum:"5"`
}

// triage gives up to 100 selected tickets one priority, all or none.
func triage(ctx context.Context, tickets []schema.Ticket, in triageInput) (sdk.ActionResult, error) {
	work := sdk.NewWork(ctx)
	for _, ticket := range tickets {
		schema.TicketEntity.StageUpdate(work, ticket, func(t *schema.Ticket) { t.Priority = &in.Priority })
	}
	return sdk.ActionResult{Message: fmt.Sprintf("Triaged: %d.", len(tickets))}, work.Commit()
}

// raiseNow starts the nightly job at once.
func raiseNow(ctx context.Context, _ struct{}) (sdk.ActionResult, error) {
	_, err := sdk.Enqueue(ctx, "ticket.raiseOverdue", struct{}{}, 0)
	return sdk.ActionResult{Message: "Overdue tickets are being raised."}, err
}
