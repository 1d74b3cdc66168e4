package main

import (
	"context"
	"time"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/format"
)

func main() {
	sdk.Serve(sdk.BeforeSave("visit.label", schema.VisitEntity, label), sdk.Command("abroad", abroad, sdk.AnyAuthenticatedUser()))
}

func label(ctx context.Context, save *sdk.Save[schema.Visit]) error {
	f, err := format.Workspace(ctx)
	if err == nil {
		save.New.Label = new(f.Date(save.New.Day) + " " + f.Time(save.New.Opens) + " " + f.Instant(save.New.At))
	}
	return err
}

func abroad(ctx context.Context, args struct{ At time.Time }) (string, error) {
	f, err := format.Workspace(ctx)
	if err == nil {
		f, err = f.With(format.Formats{TimeZone: "Asia/Tokyo"})
	}
	if err != nil {
		return "", err
	}
	return f.Instant(args.At), nil
}
