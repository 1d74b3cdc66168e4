package main

import (
	"context"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

var isSettled = sdk.Denial{Code: "ticket.settled", Message: "A ticket cannot change once it has been closed for {Days} days."}

type settledParameters struct {
	Days int `title:"Days after closing" default:"30" minimum:"0" maximum:"3650"`
}

// settled keeps a ticket as it is, some days after it was closed. It does nothing until it is enabled.
func settled(ctx context.Context, on sdk.Operation[schema.Ticket], p settledParameters) error {
	if closed := on.Record.ClosedAt; closed != nil && sdk.Now(ctx).After(closed.AddDate(0, 0, p.Days)) {
		return isSettled
	}
	return nil
}
