package comments

import (
	"cmp"
	"context"
	"regexp"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/commentwire"
)

// The errors of imports and moves.
var (
	ErrBadID           = fault.Refused("comments.id.invalid", "A comment's id has 1 to 128 letters, digits and any of _.:@|+-, and starts with a letter or a digit.")
	ErrNoSourceCreator = fault.Refused("comments.sourceCreatorNotFound", "SourceCreatedBy is not the id of a user.")
	ErrSameOwner       = fault.Refused("comments.reassign.sameOwner", "Source and Target are the same resource.")
	ErrReserved        = fault.Conflict("comments.reconciliationIdentityReserved", "A reconciliation has named this id, so only another may import or move it.")
)

var idPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.:@|+-]{0,127}$`)

func readImport(call *op.Call, req commentwire.UpsertRequest) (*draft, *resource.Import, error) {
	from, err := resource.NewImport(call, req.Imported)
	if err != nil {
		return nil, nil, err
	}
	d, err := wholeDraft(req.CreateRequest)
	return d, from, err
}

func (m *Module) upsert(ctx context.Context, call *op.Call, req commentwire.UpsertRequest) (none commentwire.Comment, _ error) {
	id := call.Param("id")
	d, from, err := readImport(call, req)
	if err != nil || !idPattern.MatchString(id) {
		return none, cmp.Or[error](err, ErrBadID)
	}
	return m.write(ctx, call, from, func(c *change) (*comment, error) {
		owner, _ := m.resources.Resolve(call, req.Owner) // What names nothing cannot be opened.
		old, err := c.lockUnreserved(ctx, id)
		if err != nil {
			return nil, err
		} else if old != nil && old.owner != owner {
			return nil, cmp.Or[error](c.open(ctx, true, owner),
				ErrOtherOwner.Msgf("The comment belongs to another owner, and an upsert cannot move it. Use reassign or reconcile.").At("Owner"))
		} else if err := c.reopen(ctx, true, old, owner); err != nil {
			return nil, err
		}
		return c.bring(ctx, d, id, owner, old)
	})
}

// bring makes the comment what its source says, and active under the owner. old is nil if there is none yet.
func (c *change) bring(ctx context.Context, d *draft, id string, owner resource.Ref, old *comment) (*comment, error) {
	if author, isKnown := c.from.SourceCreatedBy, false; author != "" {
		principals.QueueUsers(c.tx.Batch, []string{author}, func(string, bool) { isKnown = true })
		if err := c.tx.Flush(ctx); err != nil || !isKnown {
			return nil, cmp.Or[error](err, ErrNoSourceCreator.New().At("SourceCreatedBy"))
		}
	}
	next := new(*cmp.Or(old, &comment{id: id, createdAt: c.call.Now, createdBy: c.call.Caller.ID}))
	next.owner, next.deletedAt, next.deletedBy = owner, nil, ""
	next.createdBy, next.createdAt = c.from.Created(next.createdBy, next.createdAt)
	return next, c.rewrite(ctx, d, old, next)
}

// lockUnreserved is lock for an id that no reconciliation may have named.
func (c *change) lockUnreserved(ctx context.Context, id string) (*comment, error) {
	e := newEvidence()
	c.queueLock(id)
	e.queue(c.tx.Batch, id)
	if err := c.tx.Flush(ctx); err != nil || e.primaries[id] != "" {
		return nil, cmp.Or[error](err, ErrReserved)
	}
	return e.comments[id], nil
}

// reassign leaves the linked files where they are, since other comments may link them too.
func (m *Module) reassign(ctx context.Context, call *op.Call, req commentwire.ReassignRequest) (commentwire.Reassigned, error) {
	result, err := transact(ctx, m, call, nil, func(c *change) (none commentwire.Reassigned, _ error) {
		_, noSource := m.resources.Resolve(call, req.Source)
		target, noTarget := m.resources.Resolve(call, req.Target)
		old, err := c.lockUnreserved(ctx, call.Param("id"))
		if err = cmp.Or(noSource, noTarget, err); err != nil || old == nil {
			return none, cmp.Or[error](err, ErrNoComment)
		} else if err := c.expect(old, req.Source, "Source", req.RowVersion); err != nil {
			return none, err
		} else if target == old.owner {
			return none, ErrSameOwner.New().At("Target")
		} else if err := c.reopen(ctx, true, old, target); err != nil {
			return none, err
		}
		next := new(*old)
		next.owner = target
		c.save(old, next, "")
		return commentwire.Reassigned{ID: next.id, RowVersion: pg.Version(next.version)}, nil
	})
	result.Replayed = call.Replayed
	return result, err
}
