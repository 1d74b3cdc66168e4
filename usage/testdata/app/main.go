package main

import (
	"context"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

func main() {
	anyone := sdk.AnyAuthenticatedUser()
	sdk.Serve(
		sdk.Command("grow", nothing, anyone),
		sdk.Command("look", nothing, anyone, sdk.Affects(sdk.Neutral)),
		sdk.Command("cheat", create, anyone, sdk.Affects(sdk.Neutral)),
		sdk.Command("tidy", tidy, anyone, sdk.Affects(sdk.ReducesUsage)),
		sdk.Job("idle", func(context.Context, struct{}) error { return nil }, anyone),
		sdk.Job("archive", archive),
	)
}

func nothing(context.Context, struct{}) (int, error) { return 0, nil }

func create(ctx context.Context, _ struct{}) (schema.Note, error) {
	return schema.NoteEntity.Create(ctx, schema.Note{})
}

func tidy(ctx context.Context, _ struct{}) (any, error) {
	return sdk.Enqueue(ctx, "archive", struct{}{}, 0)
}

func archive(ctx context.Context, _ struct{}) error {
	notes, err := schema.NoteEntity.Query(ctx, sdk.Query{Limit: 1})
	if err == nil {
		_, err = schema.NoteEntity.Archive(ctx, notes.Items[0].ID, notes.Items[0].RowVersion, "To make room")
	}
	return err
}
