package main

import (
	"errors"
	"testing"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/actor"
)

func TestAnOrderThatIsOutOfStockIsNotCharged(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	order, err := s.order(schema.OrderStatusConfirmed, 1)
	if err != nil {
		t.Fatal(err)
	}
	_, err = sdk.Execute[string](s.sales, fulfilments, order.ID.String(), start{})
	if failed, ok := errors.AsType[*actor.FailedError](err); !ok || failed.Code != "field.outOfRange" {
		t.Errorf("got %#v, want the saga's failure", err)
	}
	if payments, err := schema.PaymentEntity.Query(s.accounts, sdk.Query{}); err != nil || len(payments.Items) > 0 {
		t.Errorf("got the payments %v with the error %v", payments.Items, err)
	}
}
