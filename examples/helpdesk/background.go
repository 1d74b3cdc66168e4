package main

import (
	"context"
	"fmt"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// changeAll changes each ticket that the query finds, a page at a time.
func changeAll(ctx context.Context, query sdk.Query, change func(*schema.Ticket)) error {
	for done := int64(0); ; {
		page, err := schema.TicketEntity.Query(ctx, query)
		if err != nil {
			return err
		}
		for _, ticket := range page.Items {
			if _, err := schema.TicketEntity.Update(ctx, ticket.ID, ticket.RowVersion, change); err != nil {
				return err
			}
			done++
			sdk.Progress(ctx, done, 0, ticket.Number)
		}
		if query.Cursor = page.NextCursor; query.Cursor == "" {
			sdk.Log(ctx).Info("changed tickets", "count", done)
			return nil
		}
	}
}

// raiseOverdue raises each overdue ticket by one step. If it is cut short, its next attempt raises none twice.
func raiseOverdue(ctx context.Context, _ struct{}) error {
	overdue := sdk.Query{Filter: "record.status == 'open' && record.due < today && record.priority > 1"}
	return changeAll(ctx, overdue, func(t *schema.Ticket) { t.Priority = new(*t.Priority - 1) })
}

// holdTickets lets a customer's open tickets wait once the customer is suspended.
func holdTickets(ctx context.Context, change *sdk.Change[schema.Customer]) error {
	if *change.Old.Suspended || !*change.New.Suspended {
		return nil
	}
	open := sdk.Query{Filter: "record.customer == params.id && record.status == 'open'", Params: map[string]any{"id": change.New.ID}}
	return changeAll(ctx, open, func(t *schema.Ticket) { t.Status = new(schema.TicketStatusWaiting) })
}

// reportFailure opens a ticket about background work that has failed for good.
func reportFailure(ctx context.Context, event sdk.Event[jobwire.Failure]) error {
	failure := event.Data
	_, err := schema.TicketEntity.Create(ctx, schema.Ticket{Title: fmt.Sprintf("%s failed with %s (job %s)", failure.Name, failure.Code, failure.JobID)})
	return err
}
