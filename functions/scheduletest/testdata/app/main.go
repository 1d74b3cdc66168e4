package main

import (
	"context"
	"time"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

func main() {
	sdk.Serve(
		sdk.Job("tick", tick),
		sdk.Job("hold", hold, sdk.ID("holder")),
		sdk.Job("nightly", tick,
			sdk.Cron("30 2 * * *", "America/New_York", sdk.CronArguments(args{"nightly"})),
			sdk.Cron("30 1 * * *", "us/eastern", sdk.CronKey("early"), sdk.CronArguments(args{"early"}))),
		sdk.Command("nothing", func(context.Context, struct{}) (int, error) { return 0, nil }, sdk.AnyAuthenticatedUser()),
	)
}

type args struct{ Name string }

func tick(ctx context.Context, a args) error {
	slot, _ := sdk.Slot(ctx)
	_, err := schema.TickEntity.Create(ctx, schema.Tick{Name: &a.Name, Slot: &slot})
	return err
}

// hold runs until there is a tick with its name.
func hold(ctx context.Context, a args) error {
	for {
		found, err := schema.TickEntity.Query(ctx, sdk.Query{Filter: "record.name == params.name", Params: map[string]any{"name": a.Name}})
		if err != nil || len(found.Items) > 0 {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
