package main

import (
	"time"

	"workspace/schema"

	"github.com/purlin/purlin/sdk"
)

func main() {
	anyone, invoices := sdk.AnyAuthenticatedUser(), schema.InvoiceEntity
	sdk.Serve(append(changing(),
		sdk.GlobalAction("draft", draft, sdk.Permission("ledger.post"), sdk.Described("Draft an invoice", "It is not posted yet.")),
		sdk.GlobalAction("echo", echo, anyone),
		sdk.RecordAction("post", invoices, post, sdk.Permission("ledger.post")),
		sdk.RecordAction("peek", invoices, peek, anyone, sdk.AlsoArchived()),
		sdk.SelectionAction("list", invoices, list, anyone),
		sdk.CollectionAction("bump", invoices, bump, anyone),
		sdk.Command("remind", remind, anyone),
		sdk.Command("force", force, anyone),

		sdk.Invariant("frozen", invoices, frozen, sdk.Guards("record.*", "function.*"),
			sdk.Except("record.Create", "record.Comment", "function.peek"), sdk.Denies(isPosted)),
		sdk.Invariant("unblocked", invoices, unblocked, sdk.Guards("record.Create", "record.Update"),
			sdk.Denies(isBlocked), sdk.ReadsByID(schema.AccountEntity)),
		sdk.Invariant("unused", schema.AccountEntity, unused, sdk.Guards("record.Archive"), sdk.Denies(isUsed), sdk.Reads(invoices)),
		sdk.Invariant("faulty", invoices, faulty, sdk.Guards("record.Update", "function.bump"), sdk.Denies(isPosted)),
		sdk.Invariant("endless", invoices, endless, sdk.Guards("record.Update", "record.Assign"), sdk.Denies(isPosted), sdk.Reads(invoices), sdk.Timeout(100*time.Millisecond)),
	)...)
}
