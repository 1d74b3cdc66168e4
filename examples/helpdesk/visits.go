package main

import (
	"context"

	"github.com/google/uuid"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

type visitArgs struct {
	Ticket  uuid.UUID
	Address string
}

// sendTechnician puts a visit in the queue of the field service. A ticket's highest priority is 1.
func sendTechnician(ctx context.Context, args visitArgs) (visit taskwire.Task, _ error) {
	ticket, err := schema.TicketEntity.Get(ctx, args.Ticket)
	if err != nil {
		return visit, err
	}
	order, err := schema.VisitOrderForm.Values(schema.VisitOrderData{Address: args.Address})
	if err != nil {
		return visit, err
	}
	return sdk.Tasks.Create(ctx, taskwire.Content{
		Definition: "visit", Queue: "field", Subject: ticket.Title, Priority: taskwire.Long(-*ticket.Priority), Context: schema.TicketEntity.AsContext(ticket.ID), Input: order,
	})
}

// closeIfFixed closes the ticket whose last visit has fixed it.
func closeIfFixed(ctx context.Context, event sdk.Event[taskwire.Change]) error {
	visit, err := sdk.Tasks.Get(ctx, event.Resource.ID)
	if err != nil || visit.Definition != "visit" || visit.Outcome.Key != "fixed" || visit.Context.Masked {
		return err
	}
	pending, err := sdk.Tasks.Query(ctx, taskwire.QueryRequest{Context: &visit.Context.ContextRef, Unfinished: true})
	if err != nil || len(pending.Items) > 0 {
		return err
	}
	ticket, err := schema.TicketEntity.Get(ctx, visit.Context.ID)
	if err != nil {
		return err
	}
	_, err = schema.TicketEntity.Update(ctx, ticket.ID, ticket.RowVersion, func(t *schema.Ticket) { t.Status = new(schema.TicketStatusClosed) })
	return err
}
