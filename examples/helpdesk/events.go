package main

import (
	"context"

	"github.com/google/uuid"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

type escalation struct {
	Number, Why string
}

// escalated reaches whoever may view the ticket, and those who are on call.
var escalated = sdk.EventType[escalation]{Name: "ticket.escalated", Version: 1, ToViewers: true, Permission: "helpdesk.onCall"}

type escalateArgs struct {
	Ticket uuid.UUID
	Why    string
}

// escalate gives a ticket the first priority and announces that, both or neither.
func escalate(ctx context.Context, args escalateArgs) (*schema.Ticket, error) {
	ticket, err := schema.TicketEntity.Get(ctx, args.Ticket)
	if err != nil {
		return nil, err
	}
	work := sdk.NewWork(ctx)
	raised := schema.TicketEntity.StageUpdate(work, ticket, func(t *schema.Ticket) { t.Priority = new(int64(1)) })
	escalated.Stage(work, schema.TicketEntity.About(ticket.ID), escalation{ticket.Number, args.Why})
	return raised, work.Commit()
}
