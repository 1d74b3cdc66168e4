package main

import (
	"context"
	"fmt"
	"os"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

var (
	isPosted  = sdk.Denial{Code: "ledger.posted", Message: "The invoice is posted."}
	isBlocked = sdk.Denial{Code: "ledger.blocked", Message: "The account is blocked."}
	isUsed    = sdk.Denial{Code: "ledger.used", Message: "The account has invoices."}
)

type onInvoice = sdk.Operation[schema.Invoice]

func frozen(ctx context.Context, on onInvoice, p struct{ Exempt *string }) error {
	if is(on.Record.Posted) && (p.Exempt == nil || !sdk.Caller(ctx).Has(*p.Exempt)) {
		return fmt.Errorf("on %s: %w", on.Key, isPosted)
	}
	return nil
}

func is(b *bool) bool { return b != nil && *b }

func unblocked(ctx context.Context, on onInvoice, _ struct{}) error {
	if on.Record.Account == nil {
		return nil
	}
	account, err := schema.AccountEntity.Get(ctx, *on.Record.Account)
	if err == nil && is(account.Blocked) {
		return isBlocked
	} else if err == nil && on.Record.Code != nil {
		meet(*on.Record.Code)
	}
	return err
}

func unused(ctx context.Context, on sdk.Operation[schema.Account], _ struct{}) error {
	page, err := schema.InvoiceEntity.Query(ctx, sdk.Query{Filter: "record.account == params.id", Params: map[string]any{"id": on.Record.ID}, Limit: 1})
	if err == nil && len(page.Items) > 0 {
		return isUsed
	}
	return err
}

func faulty(ctx context.Context, on onInvoice, _ struct{}) (err error) {
	switch *on.Record.Title {
	case "write":
		_, err = schema.AccountEntity.Create(ctx, schema.Account{})
	case "read":
		_, err = schema.InvoiceEntity.Get(ctx, on.Record.ID)
	case "reject":
		err = sdk.Reject("", "ledger.margin", fmt.Sprint("The margin is ", *on.Record.Margin))
	case "undeclared":
		err = isBlocked
	case "panic":
		panic("faulty")
	case "exit":
		os.Exit(1) //purlin:allow source.process.exit A test of a crash.
	}
	return err
}

func endless(ctx context.Context, _ onInvoice, _ struct{}) (err error) {
	for n := 0; err == nil; n++ {
		_, err = schema.InvoiceEntity.Query(ctx, sdk.Query{Filter: fmt.Sprint("record.count == ", -n)})
	}
	return err
}
