// Passes a value of every field type through the generated structs.
package main

import (
	"context"

	"github.com/google/uuid"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

func main() {
	sdk.Serve(
		sdk.BeforeSave("sample.undo", schema.SampleEntity, undo),
		sdk.Command("sample.copy", duplicate, sdk.AnyAuthenticatedUser()),
		sdk.Command("sample.relay", relay, sdk.AnyAuthenticatedUser()),
	)
}

// undo puts the old values back, so the hook both reads and writes each of them.
func undo(_ context.Context, save *sdk.Save[schema.Sample]) error {
	if save.New.Undo != nil {
		*save.New = *save.Old
	}
	return nil
}

// duplicate copies a record, with the ids of its rows.
func duplicate(ctx context.Context, args struct{ ID uuid.UUID }) (schema.Sample, error) {
	sample, err := schema.SampleEntity.Get(ctx, args.ID)
	if err != nil {
		return sample, err
	}
	sample.ID = uuid.Nil
	return schema.SampleEntity.Create(ctx, sample)
}

// relay saves a struct that came as an argument.
func relay(ctx context.Context, sample schema.Sample) (schema.Sample, error) {
	sample.ID = uuid.Nil
	return schema.SampleEntity.Create(ctx, sample)
}
