package events

import (
	"context"
	"net/http"
	"strconv"

	"github.com/purlin/purlin/internal/changelog"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
)

func auditOperation(db pg.Querier) *op.Operation {
	return op.Read(op.Spec{
		Name: "audit.list", Method: http.MethodGet, Path: "admin/audit", Access: op.Administrators,
		Summary: "Query the changes to principals, access, secrets and configuration, newest first", Errors: []*fault.Code{op.ErrBadLimit, op.ErrBadCursor},
	}, func(ctx context.Context, _ *op.Call, req wire.AuditRequest) (page wire.Page[wire.LogEntry], _ error) {
		limit, err := op.Limit(req.Limit)
		if err != nil {
			return page, err
		}
		newest, err := newestOfPage(ctx, db, req.Cursor)
		if err != nil {
			return page, err
		}
		entries, full, err := changelog.Audit(ctx, db, req, newest, limit+1)
		if full && len(entries) <= limit {
			return wire.Page[wire.LogEntry]{Items: entries, NextCursor: &entries[len(entries)-1].Cursor}, err
		}
		return op.PageOf(entries, limit, func(e wire.LogEntry) string { return e.Cursor }), err
	})
}

// newestOfPage starts a first page at a settled id, so that no entry commits later among those that it lists.
func newestOfPage(ctx context.Context, db pg.Querier, cursor string) (int64, error) {
	if cursor == "" {
		return changelog.Settled(ctx, db)
	}
	last, err := strconv.ParseInt(cursor, 10, 64)
	if err != nil || last < 1 {
		return 0, op.ErrBadCursor
	}
	return last - 1, nil
}
