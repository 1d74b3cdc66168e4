package sdk_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"testing"

	"github.com/google/uuid"
	"github.com/shopspring/decimal"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// Order is as the host would generate it, less the members that these tests do not use.
type Order struct {
	ID         uuid.UUID
	RowVersion string
	Number     string

	Title string           `purlin:"title"`
	Due   sdk.Date         `purlin:"due"`
	Total *decimal.Decimal `purlin:"total"`
	Qty   *int64           `purlin:"qty"`
}

var OrderEntity = sdk.NewEntity[Order]("order")

var day = sdk.Date{Year: 2027, Month: 7, Day: 1}

func connect(t *testing.T) (context.Context, *Workspace, *sdk.Client) {
	t.Helper()
	ws := New(t).Define(`
Key: order
Fields:
  - {Key: title, Type: String, Required: true}
  - {Key: due, Type: Date, Required: true}
  - {Key: total, Type: Decimal}
  - {Key: qty, Type: Integer, Default: 1}
  - {Key: unknown_to_go, Type: String, Default: kept}`)
	client := must(sdk.Login(t.Context(), ws.URL, "owner", Password))
	return sdk.WithClient(t.Context(), client), ws, client
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func TestTypedCallsOverREST(t *testing.T) {
	t.Parallel()
	ctx, ws, _ := connect(t)
	_, err := OrderEntity.Create(ctx, Order{Title: "No date"})
	Equal(t, true, sdk.HasCode(err, "field.required"))

	order := must(OrderEntity.Create(ctx, Order{Title: `a "b", {c}`, Due: day, Total: new(decimal.RequireFromString("12.50"))}))
	Equal(t, []any{`a "b", {c}`, day, int64(1), "1"}, []any{order.Title, order.Due, *order.Qty, order.Number})
	Equal(t, order, must(OrderEntity.Get(ctx, order.ID)))

	changed := must(OrderEntity.Update(ctx, order.ID, order.RowVersion, func(o *Order) { *o.Qty++; o.Total = nil }))
	Equal(t, []any{int64(2), true, []string{"kept"}}, []any{*changed.Qty, changed.Total == nil, ws.Column("order", "unknown_to_go", nil)})
	_, err = OrderEntity.Update(ctx, order.ID, order.RowVersion, func(o *Order) { o.Title = "late" })
	Equal(t, true, sdk.HasCode(err, "security.concurrency.staleRowVersion"))

	must(OrderEntity.Create(ctx, Order{Title: "later", Due: day.AddDays(1)}))
	query := sdk.Query{Filter: "record.due >= params.day", Params: map[string]any{"day": day}, Sort: []string{"-due"}, Limit: 1, Count: true}
	page := must(OrderEntity.Query(ctx, query))
	query.Cursor = page.NextCursor
	Equal(t, []any{"later", int64(2), []Order{changed}}, []any{page.Items[0].Title, page.TotalCount, must(OrderEntity.Query(ctx, query)).Items})

	order = must(OrderEntity.Archive(ctx, changed.ID, changed.RowVersion, "done"))
	order = must(OrderEntity.Restore(ctx, order.ID, order.RowVersion, "not done"))
	order = must(OrderEntity.Archive(ctx, order.ID, order.RowVersion, "done"))
	Equal(t, nil, OrderEntity.Delete(ctx, order.ID, order.RowVersion, "gone"))
	if _, err := OrderEntity.Get(sdk.AsSystem(ctx), order.ID); err == nil || sdk.HasCode(err, "instances.notFound") {
		t.Errorf("a client acted as the system: %v", err)
	}
}

func TestUnitOfWork(t *testing.T) {
	t.Parallel()
	ctx, ws, _ := connect(t)
	var orders []Order
	for _, title := range []string{"update", "archive", "restore", "delete"} {
		order := must(OrderEntity.Create(ctx, Order{Title: title, Due: day}))
		if len(orders) >= 2 {
			order = must(OrderEntity.Archive(ctx, order.ID, order.RowVersion, "a test"))
		}
		orders = append(orders, order)
	}
	stage := func(title string) (*sdk.Work, *Order) {
		work := sdk.NewWork(ctx)
		OrderEntity.StageUpdate(work, orders[0], func(o *Order) { o.Title = "updated" })
		OrderEntity.StageArchive(work, orders[1], "a test")
		OrderEntity.StageRestore(work, orders[2], "a test")
		OrderEntity.StageDelete(work, orders[3], "a test")
		return work, OrderEntity.StageCreate(work, Order{Title: title, Due: day})
	}
	work, _ := stage("")
	Equal(t, true, sdk.HasCode(work.Commit(), "field.required"))
	Equal(t, []string{"update", "archive"}, ws.Column("order", "title", nil))

	work, created := stage("created")
	Equal(t, nil, work.Commit())
	Equal(t, []string{"updated", "restore", "created"}, ws.Column("order", "title", nil))
	Equal(t, *created, must(OrderEntity.Get(ctx, created.ID)))
	if work.Commit() == nil {
		t.Error("a unit of work committed twice")
	}
}

// forgetful loses the answer to its first request.
type forgetful struct{ requests int }

func (f *forgetful) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if f.requests++; f.requests == 1 && err == nil {
		return nil, errors.Join(io.ErrUnexpectedEOF, response.Body.Close())
	}
	return response, err
}

func TestClientRepeatsALostRequestSafely(t *testing.T) {
	t.Parallel()
	ctx, ws, client := connect(t)
	transport := &forgetful{}
	client.HTTP = &http.Client{Transport: transport}
	must(OrderEntity.Create(ctx, Order{Title: "once", Due: day}))
	Equal(t, []int{2, 1}, []int{transport.requests, ws.Count("order")})
}
