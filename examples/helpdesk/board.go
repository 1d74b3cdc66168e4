package main

import (
	"context"

	"github.com/google/uuid"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/boardwire"
)

type resolveArgs struct {
	Ticket     uuid.UUID
	Resolution string
}

// resolve closes a ticket and moves its item to done, both or neither.
func resolve(ctx context.Context, args resolveArgs) (item schema.SupportItem, _ error) {
	ticket, err := schema.TicketEntity.Get(ctx, args.Ticket)
	if err != nil {
		return item, err
	}
	item, found, err := schema.SupportBoard.Current(ctx, schema.TicketEntity.Target(ticket.ID))
	if err != nil {
		return item, err
	} else if !found {
		return item, sdk.Reject("Ticket", "support.notOnBoard", "The ticket is not on the board.")
	}
	move := boardwire.MoveRequest{RowVersion: item.RowVersion, ToStatus: schema.SupportBoardDone}
	if move.Record, err = schema.TicketEntity.WithItem(ticket, func(t *schema.Ticket) { t.Status = new(schema.TicketStatusClosed) }); err != nil {
		return item, err
	}
	if move.Values, err = schema.SupportBoard.Values(item, func(i *schema.SupportItem) { i.Resolution = &args.Resolution }); err != nil {
		return item, err
	}
	return schema.SupportBoard.Move(ctx, item.ID, move)
}
