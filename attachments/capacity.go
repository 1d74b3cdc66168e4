package attachments

import (
	"context"
	"net/http"

	"github.com/purlin/purlin/attachments/content"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// What one actor's resumable uploads may hold at once.
const (
	MaxUploads       = 8
	MaxSystemUploads = 32
	MaxParallelParts = 4
	// reservedFiles is how many files of the largest size their declared sizes may add up to.
	reservedFiles = 4
	// saturationPause is how many seconds to wait at the limit.
	saturationPause = 5
)

func (m *Module) capabilitiesOperation() *op.Operation {
	return op.Read(op.Spec{
		Name: "uploads.capabilities", Method: http.MethodGet, Path: "uploads/capabilities", Access: op.SignedIn, Live: true,
		Summary: "Say which files you can upload now",
	}, func(ctx context.Context, call *op.Call, _ wire.None) (filewire.Capabilities, error) {
		return m.capabilities(ctx, call, m.pool)
	})
}

func (m *Module) capabilities(ctx context.Context, call *op.Call, db pg.Querier) (filewire.Capabilities, error) {
	p := policyPart.In(call.Config)
	c := filewire.Capabilities{
		Storage: m.contents.Kind, MaxFileSize: m.maxSize, PartSize: content.PartSize, MaxParallelParts: MaxParallelParts, Checksum: "SHA-256",
		MaxActiveUploads: MaxUploads, MaxReservedBytes: reservedFiles * m.maxSize, IdleSeconds: int(idleLease(call).Seconds()), LifetimeSeconds: int(Lifetime.Seconds()),
		FileTypeRules: p.rules, FileTypePolicyVersion: p.version, FileTypePolicyHash: p.hash,
	}
	if call.Caller == op.System {
		c.MaxActiveUploads = MaxSystemUploads
	}
	err := db.QueryRow(ctx, `SELECT count(*), COALESCE(sum(size), 0) FROM purlin.uploads WHERE actor_id = $1 AND `+isOpenSQL,
		call.Caller.ID, call.Now).Scan(&c.ActiveUploads, &c.ReservedBytes)
	if c.ActiveUploads >= c.MaxActiveUploads || c.ReservedBytes >= c.MaxReservedBytes {
		c.RetryAfterSeconds = saturationPause
	}
	return c, err
}

// reserve refuses an upload for which the caller has no room. It needs the lock of their uploads.
func (m *Module) reserve(ctx context.Context, call *op.Call, db pg.Querier, size int64) error {
	c, err := m.capabilities(ctx, call, db)
	if err != nil || c.ActiveUploads < c.MaxActiveUploads && c.ReservedBytes+size <= c.MaxReservedBytes {
		return err
	}
	return ErrTooManyUploads.New().With(fault.RetryAfter, saturationPause).With("ActiveUploads", c.ActiveUploads).With("MaxActiveUploads", c.MaxActiveUploads).
		With("ReservedBytes", c.ReservedBytes).With("MaxReservedBytes", c.MaxReservedBytes)
}
