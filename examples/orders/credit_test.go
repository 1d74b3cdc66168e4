package main

import (
	"context"
	"testing"

	"github.com/shopspring/decimal"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/sdktest"
)

// shop is a host with a customer whose limit is 1,000, and a product that costs 75.
type shop struct {
	*sdktest.Host
	sales, accounts context.Context
	acme            schema.Customer
	girder          schema.Product
}

func newShop(t *testing.T) shop {
	t.Helper()
	s := shop{Host: sdktest.Start(t)}
	s.sales, s.accounts = s.User(t, "sam", "sales"), s.User(t, "ada", "accounts")
	work := sdk.NewWork(s.accounts)
	acme := schema.CustomerEntity.StageCreate(work, schema.Customer{Name: "Acme", CreditLimit: new(decimal.NewFromInt(1000))})
	girder := schema.ProductEntity.StageCreate(work, schema.Product{Sku: "G-1", Name: "Girder", Price: decimal.NewFromInt(75)})
	if err := work.Commit(); err != nil {
		t.Fatal(err)
	}
	s.acme, s.girder = *acme, *girder
	return s
}

func (s shop) order(status schema.OrderStatus, girders int64) (schema.Order, error) {
	return schema.OrderEntity.Create(s.sales, schema.Order{
		Customer: s.acme.ID, Status: &status, Lines: []schema.OrderLinesRow{{Product: s.girder.ID, Quantity: girders}},
	})
}

func (s shop) wantCredit(t *testing.T, want string) {
	t.Helper()
	if got, err := sdktest.Command[string](s.sales, "customer.credit", creditArgs{Customer: s.acme.ID}); err != nil || got != want {
		t.Errorf("the credit is %q with the error %v, want %s", got, err, want)
	}
}

func TestAnOrderUsesCreditUntilItIsPaid(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	order, err := s.order(schema.OrderStatusConfirmed, 10)
	if err != nil {
		t.Fatal(err)
	}
	s.wantCredit(t, "250.00")
	if _, err := s.order(schema.OrderStatusConfirmed, 4); !sdk.HasCode(err, "order.overCreditLimit") {
		t.Errorf("an order of 300 got %v, want a refusal", err)
	}

	_, err = schema.OrderEntity.Update(s.accounts, order.ID, order.RowVersion, func(o *schema.Order) { o.Status = new(schema.OrderStatusPaid) })
	if err != nil {
		t.Fatal(err)
	}
	s.wantCredit(t, "1000.00")
}

func TestADraftNeedsNoCreditUntilItIsConfirmed(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	draft, err := s.order(schema.OrderStatusDraft, 100)
	if err != nil {
		t.Fatal(err)
	}
	s.wantCredit(t, "1000.00")
	_, err = schema.OrderEntity.Update(s.sales, draft.ID, draft.RowVersion, func(o *schema.Order) { o.Status = new(schema.OrderStatusConfirmed) })
	if !sdk.HasCode(err, "order.overCreditLimit") {
		t.Errorf("confirming got %v, want a refusal", err)
	}
}

func TestOnlyStaffMayAskForCredit(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	_, err := sdktest.Command[string](s.User(t, "visitor"), "customer.credit", creditArgs{Customer: s.acme.ID})
	if !sdk.HasCode(err, "security.forbidden") {
		t.Errorf("got %v, want a refusal", err)
	}
}
