package main

import (
	"context"
	"fmt"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// creditLeft returns a customer's limit, less their stored orders that are confirmed and not yet paid.
func creditLeft(ctx context.Context, customerID uuid.UUID) (decimal.Decimal, error) {
	customer, err := schema.CustomerEntity.Get(ctx, customerID)
	if err != nil {
		return decimal.Zero, err
	}
	groups, err := schema.OrderEntity.Aggregate(ctx, sdk.Query{
		Filter:   "record.customer == params.customer && record.status == 'confirmed'",
		Params:   map[string]any{"customer": customerID},
		Archived: entitywire.IncludeArchived, // Archiving an order does not pay it.
	}, sdk.Aggregate{Measures: []entitywire.Measure{{Function: entitywire.Sum, Field: "total"}}})
	if err != nil {
		return decimal.Zero, err
	}
	var unpaid decimal.Decimal
	err = groups[0].Scan(&unpaid)
	return customer.CreditLimit.Sub(unpaid), err
}

// owed returns what a customer owes for an order, which may be nil.
func owed(order *schema.Order, customerID uuid.UUID) decimal.Decimal {
	if order == nil || order.Customer != customerID || order.Total == nil || order.Status == nil || *order.Status != schema.OrderStatusConfirmed {
		return decimal.Zero
	}
	return *order.Total
}

// withinCredit needs no locking of its own: until the save commits, sdk.Reads keeps other writers
// of orders out, and sdk.ReadsByID keeps the customer's limit as it is.
func withinCredit(ctx context.Context, save *sdk.Save[schema.Order]) error {
	customerID := save.New.Customer
	more := owed(save.New, customerID).Sub(owed(save.Old, customerID))
	if !more.IsPositive() {
		return nil // Even a customer who is over a lowered limit can pay or cancel.
	}
	left, err := creditLeft(ctx, customerID)
	if sdk.HasCode(err, "instances.notFound") {
		return sdk.Reject("customer", "order.noCredit", "Only a customer who is saved already has credit.")
	}
	if err == nil && more.GreaterThan(left) {
		return sdk.Reject("total", "order.overCreditLimit",
			fmt.Sprintf("This needs %s of credit, and the customer has %s left.", more.StringFixed(2), left.StringFixed(2)))
	}
	return err
}

type creditArgs struct{ Customer uuid.UUID }

// credit tells a salesperson how much a customer can still order.
func credit(ctx context.Context, args creditArgs) (string, error) {
	left, err := creditLeft(ctx, args.Customer)
	return left.StringFixed(2), err
}
