package main

import (
	"context"

	"github.com/google/uuid"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/boardwire"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// Each step makes one write, so it either happens whole or fails with no effect.

type reserveStock struct{ Order uuid.UUID }

// Do is refused if a product's stock would fall below its Minimum. If another order takes some meanwhile, it is tried again.
func (s reserveStock) Do(ctx context.Context) (map[uuid.UUID]int64, error) {
	order, err := schema.OrderEntity.Get(ctx, s.Order)
	if err != nil {
		return nil, err
	}
	quantities := map[uuid.UUID]int64{}
	for _, line := range order.Lines {
		quantities[line.Product] += line.Quantity
	}
	return quantities, addStock(ctx, quantities, -1)
}

func (reserveStock) Undo(ctx context.Context, quantities map[uuid.UUID]int64) error {
	return addStock(ctx, quantities, 1)
}

func addStock(ctx context.Context, quantities map[uuid.UUID]int64, sign int64) error {
	work := sdk.NewWork(ctx)
	for id, quantity := range quantities {
		product, err := schema.ProductEntity.Get(ctx, id)
		if err != nil {
			return err
		}
		schema.ProductEntity.StageUpdate(work, product, func(p *schema.Product) { p.Stock = new(*p.Stock + sign*quantity) })
	}
	return work.Commit()
}

// charge only books a payment. To call a payment service here, give it actor.StepKey(ctx) as its idempotency key.
type charge struct{ Order uuid.UUID }

func (s charge) Do(ctx context.Context) (uuid.UUID, error) {
	order, err := schema.OrderEntity.Get(ctx, s.Order)
	if err != nil {
		return uuid.Nil, err
	}
	payment, err := schema.PaymentEntity.Create(ctx, schema.Payment{Order: s.Order, Amount: *order.Total, Note: "Charge"})
	return payment.ID, err
}

func (s charge) Undo(ctx context.Context, id uuid.UUID) error {
	payment, err := schema.PaymentEntity.Get(ctx, id)
	if err == nil {
		_, err = schema.PaymentEntity.Create(ctx, schema.Payment{Order: s.Order, Amount: payment.Amount.Neg(), Note: "Refund"})
	}
	return err
}

type addToBoard struct{ Order uuid.UUID }

func (s addToBoard) Do(ctx context.Context) (uuid.UUID, error) {
	item, err := schema.ShippingBoard.Add(ctx, boardwire.AddRequest{Target: schema.OrderEntity.Target(s.Order)}, schema.ShippingItem{})
	return item.ID, err
}

func (addToBoard) Undo(ctx context.Context, id uuid.UUID) error {
	item, err := schema.ShippingBoard.Items.Get(ctx, id)
	if err == nil {
		_, err = schema.ShippingBoard.Remove(ctx, id, item.RowVersion, "The fulfilment has failed.")
	}
	return err
}

type orderPacking struct{ Order uuid.UUID }

func (s orderPacking) Do(ctx context.Context) (uuid.UUID, error) {
	task, err := sdk.Tasks.Create(ctx, taskwire.Content{Definition: "packing", Queue: "warehouse", Subject: "Pack the order", Context: schema.OrderEntity.AsContext(s.Order)})
	return task.ID, err
}

func (orderPacking) Undo(ctx context.Context, id uuid.UUID) error {
	task, err := sdk.Tasks.Get(ctx, id)
	if err == nil && task.State != taskwire.Completed && task.State != taskwire.Cancelled {
		_, err = sdk.Tasks.Interrupt(ctx, taskwire.Cancel, task, "", "The fulfilment has failed.")
	}
	return err
}

type ship struct{ Order, Item uuid.UUID }

// Do closes the item and marks the order as paid, in one commit.
func (s ship) Do(ctx context.Context) (number string, _ error) {
	order, err := schema.OrderEntity.Get(ctx, s.Order)
	if err != nil {
		return "", err
	}
	item, err := schema.ShippingBoard.Items.Get(ctx, s.Item)
	if err != nil {
		return "", err
	}
	paid, err := schema.OrderEntity.WithItem(order, func(o *schema.Order) { o.Status = new(schema.OrderStatusPaid) })
	if err == nil {
		_, err = schema.ShippingBoard.Close(ctx, s.Item, boardwire.MoveRequest{RowVersion: item.RowVersion, Record: paid})
	}
	return order.Number, err
}
