package op

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/txn"
)

// How a duplicate waits for the attempt that holds its key.
const (
	duplicateWait      = 30 * time.Second
	firstDuplicatePoll = 5 * time.Millisecond
	maxDuplicatePoll   = 250 * time.Millisecond
)

func (c *Call) orchestrate(ctx context.Context, work func(context.Context) ([]byte, error)) ([]byte, error) {
	if !c.Stoppable {
		ctx = context.WithoutCancel(ctx)
	}
	if c.Key == nil {
		return work(ctx)
	}
	claim, receipt, err := c.claim(ctx)
	if err != nil {
		return nil, err
	}
	if receipt != nil {
		return c.Replay(receipt)
	}
	c.attempt = &attempt{claim: claim, hasher: c.dispatcher.Hasher}
	c.withReceipt = func(*txn.Tx) {}
	result, err := c.whileLeased(ctx, claim, work)

	ctx = context.WithoutCancel(ctx)
	if err != nil || c.unstored {
		// If this fails, the lease runs out instead.
		_ = c.withKey(ctx, c.Key.Unfenced(), func(tx *txn.Tx) error {
			c.withReceipt(tx)
			claim.Release(tx.Batch)
			return nil
		})
		return result, err
	}
	if receipt, err = c.ReceiptOf(result); err != nil {
		return nil, err
	}
	var rival []byte // Our own result after a commit of unknown outcome, or that of an attempt that overtook us.
	err = c.withKey(ctx, c.Key, func(tx *txn.Tx) (err error) {
		if rival, err = tx.Replay(c.Key); rival != nil || err != nil {
			return err
		}
		c.withReceipt(tx)
		return tx.Journal.Complete(tx.Batch, claim, receipt)
	})
	if err == nil && rival != nil {
		return c.Replay(rival)
	}
	return result, err
}

// claim takes the key, or returns the receipt under it. It waits for a live attempt to end.
func (c *Call) claim(ctx context.Context) (claim *journal.Claim, receipt []byte, err error) {
	deadline := time.Now().Add(duplicateWait)
	for poll := firstDuplicatePoll; ; poll = min(2*poll, maxDuplicatePoll) {
		err = c.withKey(ctx, c.Key, func(tx *txn.Tx) (err error) {
			if receipt, err = tx.Replay(c.Key); receipt == nil && err == nil {
				claim, err = tx.Journal.Claim(tx.Batch, c.Key, c.Now)
			}
			return err
		})
		if !errors.Is(err, journal.ErrInProgress) || time.Now().After(deadline) || txn.Sleep(ctx, poll) != nil {
			return claim, receipt, err
		}
	}
}

// withKey runs a transaction that holds the key's lock and knows its entry.
func (c *Call) withKey(ctx context.Context, key *journal.Key, work func(*txn.Tx) error) error {
	return txn.Retry(ctx, true, func() error {
		return c.dispatcher.Runner.Run(ctx, txn.Options{Keys: []*journal.Key{key}}, func(tx *txn.Tx) error {
			if err := tx.Flush(ctx); err != nil {
				return err
			}
			return work(tx)
		})
	})
}

func (c *Call) whileLeased(ctx context.Context, claim *journal.Claim, work func(context.Context) ([]byte, error)) ([]byte, error) {
	var renewer sync.WaitGroup
	defer renewer.Wait()
	renewing, stop := context.WithCancel(ctx)
	defer stop()
	renewer.Go(func() {
		for txn.Sleep(renewing, journal.Lease/5) == nil {
			// A lease that lapses costs at most this attempt, as its writes are fenced.
			_ = claim.Renew(renewing, c.dispatcher.Runner.Pool)
		}
	})
	return work(ctx)
}
