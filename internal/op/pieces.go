package op

import (
	"context"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/txn"
)

// A long write can commit in pieces, if the request alone decides what they are. Each piece is journalled
// under a key of its own, so the same request goes on where an earlier one stopped, and needs no claim.

// Begin binds the call's key to its request, in one transaction with first. If an earlier request has
// done so, first does not run. A call without a key is given one, which serves its pieces' own retries.
func (c *Call) Begin(ctx context.Context, first func(*txn.Tx) error) (resumed bool, err error) {
	if c.Key == nil {
		c.Key = &journal.Key{ID: uuid.New(), Fingerprint: uuid.New()}
	}
	err = c.withKey(ctx, c.Key, func(tx *txn.Tx) error {
		receipt, err := tx.Replay(c.Key)
		if resumed = receipt != nil; resumed || err != nil {
			return err
		}
		tx.Receipt(c.Key, []byte("null"))
		return first(tx)
	})
	return resumed, err
}

// Piece runs work with the call as it would be if it arrived now, and again after a failure that passes.
// A piece that writes has a name, and content that must be the same whenever that name is used.
func (c *Call) Piece(ctx context.Context, name string, content []byte, work func(*Call) error) error {
	var key *journal.Key
	if hasher := c.dispatcher.Hasher; name != "" {
		key = &journal.Key{ID: hasher.Sum(c.Key.ID[:], "piece", name), Fingerprint: hasher.Sum(content, c.Key.Fingerprint.String()), Claim: c.Key.Claim}
	}
	return txn.Retry(ctx, key != nil, func() error {
		piece, err := c.Renew(ctx)
		if err != nil {
			return err
		}
		piece.Key, piece.params, piece.depth, piece.correlation = key, c.params, c.depth, c.Correlation()
		if err = work(piece); err != nil && !piece.confirmed && ctx.Err() == nil {
			if outdated := piece.ConfirmNow(); outdated != nil { // The error may come of that, such as a column that is gone.
				return outdated
			}
		}
		return err
	})
}
