package main

import (
	"context"
	"errors"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

type Note struct {
	Text string
	// Failures is how many attempts fail after they have written.
	Failures int `json:",omitzero"`
}

var Shipped = sdk.EventType[Note]{Name: "item.shipped", Version: 1}

func main() {
	sdk.Serve(
		sdk.Job("note", note, sdk.AnyAuthenticatedUser(), sdk.Retries(3, 1e6)),
		sdk.Command("ship", ship, sdk.AnyAuthenticatedUser()),
		sdk.Trigger("item.saved", schema.ItemEntity, func(ctx context.Context, change *sdk.Change[schema.Item]) error {
			return note(ctx, Note{Text: string(change.Kind) + " " + change.New.Title})
		}),
		sdk.OnEvent("item.onShipped", Shipped, func(ctx context.Context, event sdk.Event[Note]) error { return note(ctx, event.Data) }),
	)
}

func note(ctx context.Context, args Note) error {
	sdk.Log(ctx).Info("noting", "text", args.Text)
	if _, err := schema.NoteEntity.Create(ctx, schema.Note{Text: args.Text}); err != nil {
		return err
	}
	if _, attempt := sdk.Attempt(ctx); attempt <= args.Failures {
		return errors.New("not yet")
	}
	return nil
}

func ship(ctx context.Context, args struct{ Title string }) (bool, error) {
	work := sdk.NewWork(ctx)
	item := schema.ItemEntity.StageCreate(work, schema.Item{Title: args.Title})
	work.Enqueue("note", Note{Text: "job of " + args.Title}, 0)
	Shipped.Stage(work, schema.ItemEntity.About(item.ID), Note{Text: "event of " + args.Title})
	return true, work.Commit()
}
