package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// Tests replace these, to make another build.
const (
	edition  = "first"
	patience = time.Second
	named    = "named"
)

var Shipped = sdk.EventType[Script]{Name: "item.shipped", Version: 1}

func main() {
	anyone, quickly := sdk.AnyAuthenticatedUser(), sdk.Retries(3, time.Millisecond)
	sdk.Serve(
		sdk.Job("script", run, anyone, quickly),
		sdk.Job("once", run, anyone, sdk.Retries(1, time.Millisecond)),
		sdk.Job("slowly", run, anyone, sdk.Retries(3, time.Minute)),
		sdk.Job("pair", run, anyone, quickly, sdk.Concurrency(2)),
		sdk.Job("brief", run, anyone, sdk.Retries(2, time.Millisecond), sdk.Timeout(patience)),
		sdk.Job("guarded", run, sdk.Permission("app.guarded")),
		sdk.Job("inner", run),
		sdk.Job(named, run, anyone, sdk.ID("durable"), sdk.Described("A name", "What it is for.")),
		sdk.Job("dormant", run, anyone, sdk.DisabledByDefault()),
		sdk.Command("do", func(ctx context.Context, s Script) (bool, error) { return true, run(ctx, s) }, anyone),
		sdk.Validation("item.noSpam", schema.ItemEntity, func(_ context.Context, save *sdk.Save[schema.Item]) error {
			if save.New.Title == "spam" {
				return sdk.Reject("title", "item.spam", "No spam.")
			}
			return nil
		}),

		sdk.Trigger("item.saved", schema.ItemEntity, saved, quickly, sdk.On(sdk.Create, sdk.Update, sdk.Archive, sdk.Restore, sdk.Delete)),
		sdk.Trigger("loop.saved", schema.LoopEntity, turn, sdk.AlsoFunctionWrites()),
		sdk.OnEvent("item.onShipped", Shipped, func(ctx context.Context, event sdk.Event[Script]) error { return run(ctx, event.Data) }),
		sdk.OnEvent("alarm", sdk.JobFailed, alarm, sdk.DisabledByDefault()),
	)
}

// saved runs an item's script if that is new, and then notes the change.
func saved(ctx context.Context, change *sdk.Change[schema.Item]) error {
	if item := change.New; item != nil && item.Script != nil && (change.Old == nil || change.Old.Script == nil) {
		if err := run(ctx, Script{strings.Split(*item.Script, ";")}); err != nil {
			return err
		}
	}
	return note(ctx, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", change.Kind, describe(change.Old), describe(change.New), change.Reason)))
}

func describe(item *schema.Item) string {
	if item == nil {
		return "-"
	}
	text := item.Title + "@" + item.RowVersion
	for _, line := range item.Lines {
		text += fmt.Sprint(",", line.Qty)
	}
	if item.ArchivedAt != nil {
		text += ",archived"
	}
	return text
}

func turn(ctx context.Context, change *sdk.Change[schema.Loop]) error {
	_, err := schema.LoopEntity.Update(ctx, change.New.ID, change.New.RowVersion, func(l *schema.Loop) { l.Turns++ })
	return err
}

func alarm(ctx context.Context, event sdk.Event[jobwire.Failure]) error {
	return note(ctx, "alarm "+event.Data.Name+" "+event.Data.Code)
}
