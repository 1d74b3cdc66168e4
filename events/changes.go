package events

import (
	"cmp"
	"context"
	"net/http"
	"strconv"

	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
)

func changesOperation(db pg.Querier) *op.Operation {
	return op.Read(op.Spec{
		Name: "changes.list", Method: http.MethodGet, Path: "admin/changes", Access: op.Administrators,
		Summary: "Read the change log from a cursor. NextCursor is never null", Errors: []*fault.Code{op.ErrBadLimit, op.ErrBadCursor},
	}, func(ctx context.Context, _ *op.Call, req wire.LogRequest) (page wire.Page[wire.LogEntry], _ error) {
		limit, err := op.Limit(req.Limit)
		if err != nil {
			return page, err
		}
		page.NextCursor = new(cmp.Or(req.After, "0"))
		after, err := strconv.ParseInt(*page.NextCursor, 10, 64)
		if err != nil {
			return page, op.ErrBadCursor
		}
		if page.Items, err = changelog.Read(ctx, db, after, limit); len(page.Items) > 0 {
			page.NextCursor = &page.Items[len(page.Items)-1].Cursor
		}
		return page, err
	})
}
