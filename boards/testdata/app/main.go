package main

import (
	"context"
	"fmt"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/boardwire"
)

var frozen = sdk.Denial{Code: "frozen", Message: "It is frozen."}

func main() {
	items := schema.FlowBoard.Items
	sdk.Serve(
		sdk.BeforeSave("estimate", items, func(_ context.Context, save *sdk.Save[schema.FlowItem]) error {
			if save.New.Points == nil && save.New.Status == schema.FlowBoardDoing {
				save.New.Points, save.New.Description = new(int64(1)), new("Estimated")
			}
			return nil
		}),
		// It makes the saves of tickets run one after another, also those that come with an item.
		sdk.Validation("reads", schema.TicketEntity, func(ctx context.Context, _ *sdk.Save[schema.Ticket]) error {
			_, err := items.Query(ctx, sdk.Query{Limit: 1})
			return err
		}, sdk.Reads(items)),
		sdk.Invariant("frozen", items, func(_ context.Context, on sdk.Operation[schema.FlowItem], _ struct{}) error {
			if on.Record.Points != nil && *on.Record.Points == 99 {
				return frozen
			}
			return nil
		}, sdk.Guards("boardItem.Move", "boardItem.AssignCycle", "boardItem.Assign", "boardItem.Comment"), sdk.Denies(frozen)),
		sdk.Trigger("closed", items, func(ctx context.Context, change *sdk.Change[schema.FlowItem]) error {
			title := fmt.Sprint(change.Kind, " ", change.Old.Status, " ", change.New.Status, " ", change.New.Target.Entity)
			_, err := schema.TicketEntity.Create(ctx, schema.Ticket{Title: &title, Code: new(change.New.Target.ID.String())})
			return err
		}, sdk.On(boardwire.Close)),
		sdk.OnEvent("started", sdk.CycleStarted, func(ctx context.Context, event sdk.Event[boardwire.CycleChange]) error {
			_, err := schema.TicketEntity.Create(ctx, schema.Ticket{Title: new("Started " + event.Data.Cycle)})
			return err
		}),
	)
}
