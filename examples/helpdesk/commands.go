package main

import (
	"context"
	"fmt"
	"net/http"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

type openArgs struct {
	Title    string
	Customer *uuid.UUID
}

func open(ctx context.Context, args openArgs) (schema.Ticket, error) {
	due := sdk.DateOf(sdk.Now(ctx)).AddDays(3)
	return schema.TicketEntity.Create(ctx, schema.Ticket{Title: args.Title, Customer: args.Customer, Due: &due})
}

type closeArgs struct {
	Ticket uuid.UUID
	Amount *decimal.Decimal
}

func closeTicket(ctx context.Context, args closeArgs) (schema.Ticket, error) {
	ticket, err := schema.TicketEntity.Get(ctx, args.Ticket)
	if err != nil {
		return ticket, err
	}
	return schema.TicketEntity.Update(ctx, ticket.ID, ticket.RowVersion, func(t *schema.Ticket) {
		t.Status, t.Amount = new(schema.TicketStatusClosed), args.Amount
	})
}

type welcomeArgs struct{ Name, Email string }

// welcome makes a customer and their first ticket, both or neither.
func welcome(ctx context.Context, args welcomeArgs) (*schema.Ticket, error) {
	work := sdk.NewWork(ctx)
	customer := schema.CustomerEntity.StageCreate(work, schema.Customer{Name: args.Name, Email: &args.Email})
	ticket := schema.TicketEntity.StageCreate(work, schema.Ticket{Title: "Welcome " + args.Name, Customer: &customer.ID})
	return ticket, work.Commit()
}

// backlog counts every open ticket, also those that its caller may not see.
func backlog(w http.ResponseWriter, r *http.Request) {
	page, err := schema.TicketEntity.Query(sdk.AsSystem(r.Context()), sdk.Query{Filter: "record.status == 'open'", Limit: 1, Count: true})
	if err != nil {
		http.Error(w, "The backlog cannot be counted now.", http.StatusServiceUnavailable)
		return
	}
	_, _ = fmt.Fprintf(w, "Open tickets: %d\n", page.TotalCount)
}
