package attachments

import (
	"context"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/eventwire"
	"github.com/purlin/purlin/sdk/wire/filewire"
)

// ErrOtherAudience reports a file that cannot be kept to an audience, since no roles would be left to see it by.
var ErrOtherAudience = fault.Refused("filesystem.file.otherRoles", "The file is kept to other roles. Give it one of these that you hold.")

// Linked is a file that another module points to. It is for whoever sees its Owner and is among its Roles.
type Linked struct {
	Owner resource.Ref
	Roles resource.Audience
	// Listed is set if it is among its owner's attachments.
	Listed bool
	file   *file
}

// Describe takes the owner as the caller knows it.
func (l Linked) Describe(owner eventwire.Resource) filewire.Attachment {
	return l.file.describe(&owner)
}

// FindLinked returns those of the files that exist, whoever may see them.
func FindLinked(ctx context.Context, db pg.Querier, ids []uuid.UUID) (map[uuid.UUID]Linked, error) {
	found, err := findFiles(ctx, db, `id = ANY($1)`, pg.IDs(ids))
	linked := make(map[uuid.UUID]Linked, len(found))
	for _, f := range found {
		linked[f.ID] = Linked{f.Owner, f.Roles, f.isListed(), f}
	}
	return linked, err
}

// ImagesIn lists the files that Markdown shows as images.
func ImagesIn(markdown string) (ids []uuid.UUID) {
	for _, match := range imageAddress.FindAllStringSubmatch(markdown, -1) {
		ids = append(ids, uuid.MustParse(match[1]))
	}
	return ids
}

// Restrict takes from an attachment the roles that are not among these, if the caller may change it.
// It reports whether there were any. The caller has opened the owner in tx, and sees the file.
func (m *Module) Restrict(ctx context.Context, call *op.Call, tx *txn.Tx, l Linked, to resource.Audience, from *resource.Import) (changed bool, _ error) {
	roles := l.Roles.Within(to)
	if len(l.Roles) > 0 && len(roles) == len(l.Roles) {
		return false, nil
	} else if len(roles) == 0 || !roles.Includes(call.Caller) {
		return false, ErrOtherAudience
	} else if _, err := m.resources.Open(ctx, call, tx, l.Owner, from.Need(resource.Attach)); err != nil {
		return false, err
	}
	f, err := findFile(ctx, tx.DB(), l.file.ID, "FOR NO KEY UPDATE")
	if err == nil { // A field would go on showing it.
		err = requireUnused(ctx, tx, f.ID, ErrInUse)
	}
	if err != nil {
		return false, err
	}
	f.Version, f.Roles = f.Version+1, roles
	f.queueUpdate(tx.Batch)
	f.announce(call, tx, updated, from)
	return true, nil
}
