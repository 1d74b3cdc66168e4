package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

// meet makes a file, if the text is a path, and waits to see it removed.
func meet(file string) {
	if filepath.IsAbs(file) {
		for err := os.WriteFile(file, nil, 0o600); err == nil; _, err = os.Stat(file) {
			time.Sleep(time.Millisecond)
		}
	}
}

type draftInput struct {
	Title   string `default:"Draft" maxLength:"10" description:"What the customer reads."`
	Account *sdk.Ref[schema.Account]
	Secret  bool `default:"false"`
}

func draft(ctx context.Context, in draftInput) (sdk.ActionResult, error) {
	invoice := schema.Invoice{Title: &in.Title, Secret: &in.Secret}
	if in.Account != nil {
		account, err := in.Account.Get(ctx)
		if invoice.Account = &account.ID; err != nil {
			return sdk.ActionResult{}, err
		}
	}
	invoice, err := schema.InvoiceEntity.Create(sdk.AsSystem(ctx), invoice)
	return sdk.ActionResult{Message: "Drafted " + in.Title, Open: schema.InvoiceEntity.Link(invoice.ID)}, err
}

type line struct {
	Qty      int64                     `default:"1" minimum:"1"`
	Accounts []sdk.Ref[schema.Account] `json:",omitempty"`
	Next     *line                     `json:",omitempty"`
}

func echo(_ context.Context, in struct {
	Lines []line
	Mode  string `enum:"fast,slow" default:"fast"`
}) (sdk.ActionResult, error) {
	text, err := json.Marshal(in)
	return sdk.ActionResult{Message: string(text), Skipped: 7}, err
}

// failing makes the attempt fail that finds the file, and removes it.
type failing struct{ Once *string }

func (f failing) fail() error {
	if f.Once != nil && os.Remove(*f.Once) == nil {
		return errors.New("the first attempt fails")
	}
	return nil
}

func post(ctx context.Context, invoice schema.Invoice, in failing) (sdk.ActionResult, error) {
	_, err := schema.InvoiceEntity.Update(ctx, invoice.ID, invoice.RowVersion, func(i *schema.Invoice) { i.Posted, i.Count = new(true), new(*invoice.Count+1) })
	if err == nil {
		err = in.fail()
	}
	return sdk.ActionResult{Message: "Posted"}, err
}

func peek(_ context.Context, invoice schema.Invoice, _ struct{}) (sdk.ActionResult, error) {
	margin, err := json.Marshal(invoice.Margin)
	return sdk.ActionResult{Message: *invoice.Title + " " + string(margin)}, err
}

func list(_ context.Context, invoices []schema.Invoice, _ struct{}) (sdk.ActionResult, error) {
	var titles []string
	for _, invoice := range invoices {
		titles = append(titles, *invoice.Title)
	}
	return sdk.ActionResult{Message: strings.Join(titles, " ")}, nil
}

// bump also adds a record for each page, which its query may match.
func bump(ctx context.Context, invoices sdk.Collection[schema.Invoice], in failing) (sdk.ActionResult, error) {
	total, err := invoices.Count(ctx)
	if err != nil {
		return sdk.ActionResult{}, err
	}
	var done int
	for page, err := range invoices.Pages(sdk.AsSystem(ctx)) {
		if err == nil {
			_, err = schema.InvoiceEntity.BulkUpdate(ctx, page, func(_ int, i *schema.Invoice) { *i.Count++ })
		}
		if err == nil {
			_, err = schema.InvoiceEntity.Create(ctx, schema.Invoice{Title: page[0].Title})
		}
		if err = errors.Join(err, in.fail()); err != nil {
			return sdk.ActionResult{}, err
		}
		done += len(page)
	}
	return sdk.ActionResult{Message: fmt.Sprint(done, " of ", total)}, nil
}

func remind(ctx context.Context, id uuid.UUID) (string, error) {
	return "reminded", schema.InvoiceEntity.Guard(ctx, "function.remind", id)
}

func force(ctx context.Context, id uuid.UUID) (schema.Invoice, error) {
	invoice, err := schema.InvoiceEntity.Get(ctx, id)
	if err != nil {
		return invoice, err
	}
	return schema.InvoiceEntity.Update(sdk.AsSystem(ctx), id, invoice.RowVersion, func(i *schema.Invoice) { *i.Count++ })
}
