package principals

import (
	"context"
	"net/http"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// ErrNoDirectory reports a kind that the directory does not have.
var ErrNoDirectory = fault.NotFound("directory.notFound", "The directory has users, roles and groups.")

// directories holds, for each kind, the query of every id, its name, and whether it can still be chosen.
// A user name may be an address, which is not for everyone to see.
var directories = map[string]string{
	"users": `SELECT id, coalesce(nullif(display_name, ''), split_part(user_name, '@', 1)) AS name,
	                 deleted_at IS NULL AND NOT blocked AS active FROM purlin.users`,
	"groups": `SELECT id, name, deleted_at IS NULL AS active FROM purlin.groups`,
	"roles":  `SELECT id, name, TRUE AS active FROM purlin.roles`,
}

type directoryPage = wire.Page[principalwire.DirectoryEntry]

func (m *Module) directoryOperations() []*op.Operation {
	return []*op.Operation{
		op.Read(op.Spec{
			Name: "directory.names", Method: http.MethodPost, Path: "directory/{kind}/names", Access: op.SignedIn,
			Summary: "Get the names of the users, roles or groups whose ids you have", Errors: []*fault.Code{ErrNoDirectory, ErrInvalid},
		}, func(ctx context.Context, call *op.Call, req principalwire.NamesRequest) (directoryPage, error) {
			if len(req.IDs) > op.MaxLimit {
				return directoryPage{}, ErrInvalid.Msgf("Ask for %d names at most.", op.MaxLimit).At("Ids")
			}
			return m.readDirectory(ctx, call, `id = ANY($1) ORDER BY id`, req.IDs)
		}),
		op.Read(op.Spec{
			Name: "directory.search", Method: http.MethodGet, Path: "directory/{kind}", Access: directorySearchers,
			Summary: "Find users, roles or groups by name", Errors: []*fault.Code{ErrNoDirectory, op.ErrBadLimit},
		}, func(ctx context.Context, call *op.Call, req principalwire.DirectoryRequest) (directoryPage, error) {
			limit, err := op.Limit(req.Limit)
			if err != nil {
				return directoryPage{}, err
			}
			return m.readDirectory(ctx, call, `active AND (id = $1 OR strpos(lower(name), lower($1)) > 0) ORDER BY lower(name), id LIMIT $2`, req.Search, limit)
		}),
	}
}

func (m *Module) readDirectory(ctx context.Context, call *op.Call, condition string, args ...any) (page directoryPage, err error) {
	all, known := directories[call.Param("kind")]
	if !known {
		return page, ErrNoDirectory
	}
	rows, _ := m.pool.Query(ctx, `SELECT id, name FROM (`+all+`) entries WHERE `+condition, args...)
	page.Items, err = pgx.CollectRows(rows, pgx.RowToStructByPos[principalwire.DirectoryEntry])
	return page, err
}
