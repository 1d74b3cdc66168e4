// The logic of a small order book.
package main

import (
	"workspace/schema"

	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/taskwire"
)

func main() {
	sdk.Serve(
		sdk.Validation("order.withinCredit", schema.OrderEntity, withinCredit, sdk.Reads(schema.OrderEntity), sdk.ReadsByID(schema.CustomerEntity)),
		sdk.Command("customer.credit", credit, sdk.Permission("orders.credit")),
		sdk.Saga(fulfilments, sdk.Permission("orders.fulfil"), sdk.ForCommand("packed")),
		sdk.OnEvent("fulfilment.packed", sdk.TaskEvent(taskwire.Complete), tellPacked),
	)
}
