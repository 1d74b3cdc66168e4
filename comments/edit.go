package comments

import (
	"cmp"
	"context"
	"errors"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/sdk/wire/commentwire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// The errors of a change to a comment that exists.
var (
	ErrNotAuthor  = fault.Forbidden("comments.notAuthor", "Only its author or an administrator may change a comment.")
	ErrDeleted    = fault.Conflict("comments.deleted", "The comment has been deleted.")
	ErrOtherOwner = fault.Conflict("comments.ownerMismatch", "The comment belongs to another owner.")
)

// create chooses the id itself. A caller who could would learn which ids exist, and take those that an import is to use.
func (m *Module) create(ctx context.Context, call *op.Call, req commentwire.CreateRequest) (none commentwire.Comment, _ error) {
	d, err := wholeDraft(req)
	if err != nil {
		return none, err
	}
	return m.write(ctx, call, nil, func(c *change) (*comment, error) {
		owner, _ := m.resources.Resolve(call, req.Owner) // What names nothing cannot be opened.
		if err := c.open(ctx, false, owner); err != nil {
			return nil, err
		}
		next := &comment{id: uuid.Must(uuid.NewV7()).String(), owner: owner, createdAt: call.Now, createdBy: call.Caller.ID}
		return next, c.rewrite(ctx, d, nil, next)
	})
}

func (m *Module) update(ctx context.Context, call *op.Call, req commentwire.UpdateRequest) (none commentwire.Comment, _ error) {
	d, err := newDraft(req)
	if err != nil {
		return none, err
	}
	return m.write(ctx, call, nil, func(c *change) (*comment, error) {
		old, err := c.openOwn(ctx, false)
		if err == nil {
			err = c.expect(old, eventwire.Resource{}, "", req.RowVersion)
		}
		if err != nil {
			return nil, err
		}
		next := new(*old)
		return next, c.rewrite(ctx, d, old, next)
	})
}

// delete lets an administrator take a comment off an archived record too.
func (m *Module) delete(ctx context.Context, call *op.Call, req commentwire.DeleteRequest) (commentwire.Comment, error) {
	return m.write(ctx, call, nil, func(c *change) (*comment, error) {
		old, err := c.openOwn(ctx, op.Administrators.Allows(call.Caller))
		if err == nil {
			err = c.expect(old, req.Owner, "Owner", req.RowVersion)
		}
		if err != nil {
			return nil, err
		}
		next := new(*old)
		next.content, next.deletedAt, next.deletedBy = content{}, &call.Now, call.Caller.ID
		c.save(old, next, "")
		return next, nil
	})
}

// openOwn locks the comment that the path names, and its owner, if the caller may change it.
func (c *change) openOwn(ctx context.Context, evenClosed bool) (*comment, error) {
	old, err := c.lock(ctx, c.call.Param("id"))
	if err != nil || old == nil || !old.roles.Includes(c.call.Caller) {
		return nil, cmp.Or[error](err, ErrNoComment)
	}
	switch err := c.reopen(ctx, evenClosed, old); {
	case errors.Is(err, resource.ErrNoOwner):
		return nil, ErrNoComment
	case err != nil:
		return nil, err
	case old.createdBy != c.call.Caller.ID && !op.Administrators.Allows(c.call.Caller):
		return nil, ErrNotAuthor
	}
	return old, nil
}

// expect makes sure that a comment is as its caller last read it. The owner, which is in the request's member, may be left out.
func (c *change) expect(old *comment, owner eventwire.Resource, member, rowVersion string) error {
	if ref, _ := c.resources.Resolve(c.call, owner); owner != (eventwire.Resource{}) && ref != old.owner {
		return ErrOtherOwner.New().At(member)
	} else if !old.isActive() {
		return ErrDeleted
	} else if stale := op.CheckRowVersion(rowVersion, pg.Version(old.version)); stale != nil {
		return stale
	}
	return nil
}
