package main

import (
	"context"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

var isFull = sdk.Denial{Code: "ledger.full", Message: "There are {Most} {What} already."}

type quota struct {
	Most int64  `minimum:"1"`
	What string `default:"invoices"`
}

// changing holds the declarations that tests replace.
func changing() []sdk.Function {
	return []sdk.Function{
		sdk.Invariant("quota", schema.InvoiceEntity, func(ctx context.Context, _ sdk.Operation[schema.Invoice], q quota) error {
			page, err := schema.InvoiceEntity.Query(ctx, sdk.Query{Limit: 1, Count: true})
			if err == nil && page.TotalCount >= q.Most {
				return isFull
			}
			return err
		}, sdk.Guards("record.Create"), sdk.Denies(isFull), sdk.Reads(schema.InvoiceEntity)),
	}
}
