package comments

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/purlin/purlin/events"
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
// and then their owners. Whatever moves a comment holds its id, so the owner that admits a
// caller is still the comment's when the change commits.
type change struct {
	*sight
	tx *txn.Tx
	// from is nil unless it is an import.
	from *resource.Import
}

// transact runs a write whose result holds nothing that may come to be hidden, as its receipt.
func transact[T any](ctx context.Context, m *Module, call *op.Call, from *resource.Import, write func(*change) (T, error)) (result T, _ error) {
	receipt, err := call.Transact(ctx, func(tx *txn.Tx) (_ []byte, err error) {
		if result, err = write(&change{m.sightOf(call, tx.DB()), tx, from}); err != nil {
			return nil, err
		}
		return json.Marshal(result)
	})
	if err == nil && call.Replayed {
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
	if shown, err = m.find(ctx, call, receipt.ID); errors.Is(err, ErrNoComment) || err == nil && shown.RowVersion != receipt.RowVersion {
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

// rewrite applies a draft to next, and saves that. old is nil for a new comment.
func (c *change) rewrite(ctx context.Context, d *draft, old, next *comment) error {
	if err := c.apply(ctx, d, cmp.Or(old, &comment{}), next); err != nil {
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
	texts := func(of *comment) resource.Texts {
		return resource.Texts{Context: of.owner.Context, Kind: resource.Comments}
	}
	if old.isActive() && (!next.isActive() || old.owner != next.owner) {
		texts(old).Remove(c.tx.Batch, old.owner.ID, old.id)
	}
	if next.isActive() {
		if plain == "" {
			plain = plainText(next.Text)
		}
		texts(next).Put(c.tx.Batch, next.owner.ID, next.id, plain, next.roles)
	}

	log := func(kind events.Attached, owner resource.Ref, audience resource.Audience, replaced any) {
		data := commentwire.Event{CommentID: next.id, RowVersion: pg.Version(next.version)}
		c.tx.Log(c.from.Mark(kind.Entry(c.call, owner, audience, data, replaced), kind == added))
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
