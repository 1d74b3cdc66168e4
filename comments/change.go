package comments

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"encoding/json/v2"

	"github.com/purlin/purlin/events"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/resource"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/commentwire"
)

var (
	added     = events.DeclareAttached(commentwire.Added)
	updated   = events.DeclareAttached(commentwire.Updated)
	deleted   = events.DeclareAttached(commentwire.Deleted)
	restored  = events.DeclareAttached(commentwire.Restored)
	movedOut  = events.DeclareAttached(commentwire.MovedOut)
	movedIn   = events.DeclareAttached(commentwire.MovedIn)
	mentioned = events.DeclareAttached(commentwire.Mentioned)
)

// change is the transaction of a write. It locks the ids of its comments, whether they exist or not,
// and then their owners. A merge or a delete of an owner holds no id, so once it has the owner, it
// confirms what it read of the comment. The owner that admits a caller is then still the comment's at the commit.
type change struct {
	*sight
	tx *txn.Tx
	// from is nil unless it is an import.
	from *resource.Import
	// warnings are for the caller only if the change commits.
	warnings []*fault.Error
}

// transact runs a write whose result holds nothing that may come to be hidden, as its receipt.
func transact[T any](ctx context.Context, m *Module, call *op.Call, from *resource.Import, write func(*change) (T, error)) (result T, _ error) {
	c := &change{}
	receipt, err := call.Transact(ctx, func(tx *txn.Tx) (_ []byte, err error) {
		c = &change{sight: m.sightOf(call, tx.DB()), tx: tx, from: from}
		if result, err = write(c); err != nil {
			return nil, err
		}
		return json.Marshal(result)
	})
	if err != nil {
		return result, err
	}
	for _, warning := range c.warnings {
		call.Warn(warning)
	}
	if call.Replayed {
		err = json.Unmarshal(receipt, &result)
	}
	return result, err
}

// write runs one that answers with a comment. A replay reads that again, by the caller's present access.
func (m *Module) write(ctx context.Context, call *op.Call, from *resource.Import, write func(*change) (*comment, error)) (shown commentwire.Comment, _ error) {
	receipt, err := transact(ctx, m, call, from, func(c *change) (receipt commentwire.Comment, _ error) {
		written, err := write(c)
		if err == nil {
			shown = c.show(written)
		}
		return commentwire.Comment{ID: shown.ID, RowVersion: shown.RowVersion}, err
	})
	if err != nil || !call.Replayed {
		return shown, err
	}
	if shown, err = m.find(ctx, call, receipt.ID); errors.Is(err, ErrNoComment) {
		call.Warn(op.WarnWithheld.New())
		return receipt, nil
	} else if err == nil && shown.RowVersion != receipt.RowVersion {
		return receipt, nil
	}
	return shown, err
}

// queueLock takes the ids in the order given.
func (c *change) queueLock(ids ...string) {
	for _, id := range ids {
		c.tx.Batch.Queue(`SELECT pg_advisory_xact_lock($1, hashtext($2))`, pg.LockComment, id)
	}
}

// lock returns the comment that has the id, or nil.
func (c *change) lock(ctx context.Context, id string) (*comment, error) {
	found := byID{}
	c.queueLock(id)
	found.queue(c.tx.Batch, wholeColumns, id)
	err := c.tx.Flush(ctx)
	return found[id], err
}

// open admits the caller to comment on the resources, and locks them in one order.
func (c *change) open(ctx context.Context, evenClosed bool, owners ...resource.Ref) error {
	slices.SortFunc(owners, func(a, b resource.Ref) int {
		return cmp.Or(cmp.Compare(a.Context, b.Context), slices.Compare(a.ID[:], b.ID[:]))
	})
	for _, owner := range slices.Compact(owners) {
		opened, err := c.resources.Open(ctx, c.call, c.tx, owner, resource.Need{Use: resource.Comment, EvenClosed: evenClosed})
		if err != nil {
			return err
		}
		c.named[owner] = opened.Named
	}
	return nil
}

// reopen is open for the owner of a comment that was read, which may be nil, and for others. The call
// starts again if the comment has changed meanwhile.
func (c *change) reopen(ctx context.Context, evenClosed bool, old *comment, others ...resource.Ref) error {
	if old == nil {
		return c.open(ctx, evenClosed, others...)
	}
	refusal := c.open(ctx, evenClosed, append(others, old.owner)...)
	if refusal != nil && fault.From(refusal) == nil || c.tx.Broken() != nil {
		return refusal
	}
	var same bool
	if err := c.db.QueryRow(ctx, `SELECT EXISTS (SELECT FROM purlin.comments WHERE id = $1 AND version = $2)`, old.id, old.version).Scan(&same); err != nil || !same {
		return cmp.Or(err, config.ErrStale)
	}
	return refusal
}

// rewrite applies a draft to next, and saves that. old is nil for a new comment.
func (c *change) rewrite(ctx context.Context, d *draft, old, next *comment) error {
	if err := c.apply(ctx, d, cmp.Or(old, &comment{}), next); err != nil {
		return err
	}
	if err := c.restrictFiles(ctx, cmp.Or(old, &comment{}), next); err != nil {
		return err
	}
	if old.isActive() && old.Text != next.Text {
		next.editedAt, next.editedBy = &c.call.Now, c.call.Caller.ID
	}
	if old.isActive() && old.owner == next.owner && old.saysTheSame(next) {
		return nil
	}
	c.save(old, next, d.plain)
	return c.tellMentioned(ctx, old, next)
}

// save stores the next version, with its words and its events. plain is its plain text, if that is known.
func (c *change) save(old, next *comment, plain string) {
	next.version++
	next.queuePut(c.tx.Batch)
	if old.isActive() && (!next.isActive() || old.owner != next.owner) {
		textsOf(old.owner).Remove(c.tx.Batch, old.owner.ID, old.id)
	}
	if next.isActive() {
		if plain == "" {
			plain = plainText(next.Text)
		}
		textsOf(next.owner).Put(c.tx.Batch, next.owner.ID, next.id, plain, next.roles)
	}

	log := func(kind events.Attached, owner resource.Ref, audience resource.Audience, replaced any) {
		c.tx.Log(c.from.Mark(kind.Entry(c.call, owner, audience, next.event(), replaced), kind == added))
	}
	switch {
	case old == nil:
		log(added, next.owner, next.roles, nil)
	case !old.isActive():
		log(restored, next.owner, next.roles, nil)
	case !next.isActive():
		log(deleted, old.owner, old.roles, old.content)
	case old.owner != next.owner:
		log(movedOut, old.owner, old.roles, nil)
		if log(movedIn, next.owner, next.roles, nil); !old.saysTheSame(next) {
			log(updated, next.owner, next.roles, old.content)
		}
	case len(old.roles) == 0 || len(next.roles) == 0: // Those who can no longer see it must learn of that.
		log(updated, next.owner, nil, old.content)
	default:
		log(updated, next.owner, slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.roles, next.roles)))), old.content)
	}
}

func textsOf(owner resource.Ref) resource.Texts {
	return resource.Texts{Context: owner.Context, Kind: resource.Comments}
}

func (c *comment) event() commentwire.Event {
	return commentwire.Event{CommentID: c.id, RowVersion: pg.Version(c.version)}
}
