// Hooks that note what they can read, which shows the order of the saves in one request.
package main

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

func main() {
	reads := []sdk.Option{sdk.Reads(schema.FirmEntity), sdk.Reads(schema.DealEntity)}
	sdk.Serve(
		sdk.BeforeSave("firm.look", schema.FirmEntity, func(ctx context.Context, save *sdk.Save[schema.Firm]) (err error) {
			save.New.Saw, err = look(ctx)
			return err
		}, reads...),
		sdk.BeforeSave("deal.look", schema.DealEntity, func(ctx context.Context, save *sdk.Save[schema.Deal]) (err error) {
			save.New.Saw, err = look(ctx)
			return err
		}, reads...),
		sdk.Validation("deal.check", schema.DealEntity, func(_ context.Context, save *sdk.Save[schema.Deal]) error {
			if save.Reason == "a whim" {
				return sdk.Reject("firm", "deal.kept", "The deal stays with its firm.")
			}
			return nil
		}),
		sdk.Command("deal", func(ctx context.Context, firm uuid.UUID) (string, error) {
			deal, err := schema.DealEntity.Create(ctx, schema.Deal{Firm: firm})
			return deal.Number, err
		}, sdk.AnyAuthenticatedUser()),
	)
}

// look lists the names of the active firms, and counts the deals of those.
func look(ctx context.Context) (*string, error) {
	firms, err := schema.FirmEntity.Query(ctx, sdk.Query{Sort: []string{"name"}})
	if err != nil {
		return nil, err
	}
	var names []string
	for _, firm := range firms.Items {
		names = append(names, firm.Name)
	}
	deals, err := schema.DealEntity.Query(ctx, sdk.Query{Filter: "record.firm.ArchivedAt == null"})
	return new(fmt.Sprint(names, len(deals.Items))), err
}
