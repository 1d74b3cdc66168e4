package attachments

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

const filePath = "attachments/{id}"

func (m *Module) readOperations() []*op.Operation {
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "attachments.get", Method: http.MethodGet, Path: filePath, Access: op.SignedIn, Summary: "Describe a file", Errors: []*fault.Code{ErrNoFile},
		}, func(ctx context.Context, call *op.Call, _ wire.None) (filewire.Attachment, error) {
			f, owner, err := m.visible(ctx, call, namedID(call), true)
			if err != nil {
				return filewire.Attachment{}, err
			}
			return f.describe(owner), nil
		}),
		op.Read(op.Spec{
			Name: "attachments.list", Method: http.MethodGet, Path: "attachments", Access: op.SignedIn,
			Summary: "List a resource's attachments, or the files in its fields", Errors: []*fault.Code{resource.ErrNoOwner, op.ErrBadLimit, op.ErrBadCursor},
		}, m.list),
		op.Read(op.Spec{
			Name: "attachments.damaged", Method: http.MethodGet, Path: "admin/attachments/damaged", Access: op.Administrators,
			Summary: "List the files that were found damaged", Errors: []*fault.Code{op.ErrBadLimit, op.ErrBadCursor},
		}, func(ctx context.Context, _ *op.Call, req wire.PageRequest) (wire.Page[filewire.Attachment], error) {
			return m.page(ctx, req, nil, "damaged", nil)
		}),
	}
}

func (m *Module) list(ctx context.Context, call *op.Call, req filewire.ListRequest) (page wire.Page[filewire.Attachment], _ error) {
	need := resource.Need{Use: resource.Read, Unlocked: true, EvenClosed: true}
	if req.Deleted {
		need.Use = resource.Attach
	}
	owner, err := m.resources.OpenNamed(ctx, call, nil, req.Resource(), need)
	if err != nil {
		return page, err
	}
	args := pg.Args{owner.ID, owner.Context}
	if !req.InFields {
		where := "owner_id = $1 AND context = $2 AND (deleted_at IS NOT NULL) = " + args.Bind(req.Deleted, "boolean") + " AND " + resource.IncludesSQL("roles", call.Caller, &args)
		return m.page(ctx, req.PageRequest, &owner.Named, where, args)
	}
	d := model.Part.In(call.Config).ByID(owner.Context)
	if d == nil || req.Deleted {
		return page, nil
	}
	return m.page(ctx, req.PageRequest, nil, `
		id = ANY(ARRAY(SELECT file_id FROM purlin.file_uses WHERE owner_id = $1 AND context = $2 AND field_id = ANY($3) AND ended_at IS NULL))`,
		append(args, visibleFields(call, d)))
}

// page goes by the time of making, which for an import is not the order of the ids.
func (m *Module) page(ctx context.Context, req wire.PageRequest, owner *eventwire.Resource, where string, args pg.Args) (page wire.Page[filewire.Attachment], _ error) {
	limit, err := op.Limit(req.Limit)
	if err != nil {
		return page, err
	}
	if req.Cursor != "" {
		at, last, _ := strings.Cut(req.Cursor, "_")
		micros, badTime := strconv.ParseInt(at, 10, 64)
		id, badID := uuid.Parse(last)
		if badTime != nil || badID != nil || value.OfDate(time.UnixMicro(micros)).IsNull() {
			return page, op.ErrBadCursor
		}
		where += " AND (created_at, id) > (" + args.Bind(time.UnixMicro(micros), "timestamptz") + ", " + args.Bind(id, "uuid") + ")"
	}
	where += " ORDER BY created_at, id LIMIT " + args.Bind(limit+1, "integer")
	found, err := findFiles(ctx, m.pool, where, args...)
	return op.PageOf(describeAll(found, owner), limit, func(a filewire.Attachment) string { return fmt.Sprintf("%d_%s", a.CreatedAt.UnixMicro(), a.ID) }), err
}

func describeAll(files []*file, owner *eventwire.Resource) []filewire.Attachment {
	all := make([]filewire.Attachment, len(files))
	for i, f := range files {
		all[i] = f.describe(owner)
	}
	return all
}
