package main

import (
	"context"
	"time"

	"github.com/google/uuid"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/actor"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

// fulfilments has one saga for each order, with the order's id.
var fulfilments = actor.DefineSaga[fulfilment]("fulfilment").
	Creator[start]("start").Command[packed]("packed").Command[cancel]("cancel").
	Event[started]("started").Event[packed]("packed").
	Step[reserveStock]("reserveStock").Step[charge]("charge").Step[addToBoard]("addToBoard").Step[orderPacking]("orderPacking").
	StepWithoutUndo[ship]("ship")

const timeToPack = 48 * time.Hour

type fulfilment struct {
	Order  uuid.UUID
	Packed bool
}

// Run starts from the top each time. A step that is done only returns its result.
func (f fulfilment) Run(_ context.Context, saga *actor.Saga[fulfilment]) error {
	if _, err := saga.Do(reserveStock{f.Order}); err != nil {
		return err
	}
	if _, err := saga.Do(charge{f.Order}); err != nil {
		return err
	}
	item, err := saga.Do(addToBoard{f.Order})
	if err != nil {
		return err
	}
	if _, err := saga.Do(orderPacking{f.Order}); err != nil {
		return err
	}
	if !f.Packed {
		if err := saga.Sleep("packing", timeToPack); err != nil {
			return err
		}
		return sdk.Reject("", "fulfilment.notPacked", "Nobody has packed the order in time.")
	}
	number, err := saga.Do(ship{f.Order, item})
	if err == nil {
		saga.Complete(number)
	}
	return err
}

type start struct{}

type started struct{ Order uuid.UUID }

func (e started) Apply(f *fulfilment) { f.Order = e.Order }

// Handle reads as its caller, who must be able to see the order. A refusal starts nothing.
func (start) Handle(ctx context.Context, turn *actor.Turn[fulfilment]) (number string, _ error) {
	id, err := uuid.Parse(turn.ID)
	if err != nil || id.String() != turn.ID {
		return "", sdk.Reject("", "fulfilment.badId", "A fulfilment has the id of its order.")
	}
	order, err := schema.OrderEntity.Get(ctx, id)
	if err != nil {
		return "", err
	} else if *order.Status != schema.OrderStatusConfirmed {
		return "", sdk.Reject("", "fulfilment.notConfirmed", "Only a confirmed order can be fulfilled.")
	}
	turn.Raise(started{id})
	return order.Number, nil
}

// packed is a command, and the event that it raises.
type packed struct{}

func (packed) Apply(f *fulfilment) { f.Packed = true }

func (p packed) Handle(_ context.Context, turn *actor.Turn[fulfilment]) (struct{}, error) {
	turn.Raise(p)
	return struct{}{}, nil
}

type cancel struct{ Reason string }

func (c cancel) Handle(_ context.Context, turn *actor.Turn[fulfilment]) (cancelled bool, _ error) {
	if turn.State.Packed {
		return false, sdk.Reject("", "fulfilment.packed", "The order is packed already.")
	}
	turn.Fail("fulfilment.cancelled", c.Reason)
	return true, nil
}

// tellPacked turns the end of a task into a command.
func tellPacked(ctx context.Context, event sdk.Event[taskwire.Change]) error {
	task, err := sdk.Tasks.Get(ctx, event.Resource.ID)
	if err != nil || task.Definition != "packing" {
		return err
	}
	_, err = sdk.Ask(ctx, fulfilments, task.Context.ID.String(), packed{})
	return err
}
