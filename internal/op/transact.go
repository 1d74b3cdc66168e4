package op

import (
	"context"

	"encoding/json/v2"

	"github.com/purlin/purlin/internal/journal"
	"github.com/purlin/purlin/internal/txn"
)

// transact runs work in one transaction, unless the journal has its result under the key.
func (c *Call) transact(ctx context.Context, key *journal.Key, configures bool, work func(*txn.Tx) ([]byte, error)) (result []byte, replayed bool, err error) {
	options := txn.Options{Snapshot: c.Config}
	if key != nil {
		options.Keys = []*journal.Key{key}
	}
	runner := c.dispatcher.Runner
	run := runner.Run
	if configures {
		run = runner.Configure
	}
	err = run(ctx, options, func(tx *txn.Tx) (err error) {
		if err = tx.Flush(ctx); err != nil {
			return err
		}
		if err = c.Confirm(c.Config.Version); err != nil {
			return err
		}
		result, err = tx.Replay(key)
		if replayed = result != nil; replayed || err != nil {
			return err
		}
		if result, err = work(tx); err != nil {
			return err
		}
		tx.Receipt(key, result)
		return nil
	})
	if err == nil && configures {
		// The next request would load the change anyway. Loading it now makes that one quick.
		if failed := runner.Config.Confirm(); failed != nil {
			c.dispatcher.Log.Warn("the new configuration is not loaded yet", "error", failed)
		}
	}
	return result, replayed, err
}

// Reconfigure is the step by which an orchestrating operation changes the configuration. If an
// earlier attempt committed it, work does not run again and that attempt's result is returned.
func Reconfigure[T any](ctx context.Context, c *Call, work func(*txn.Tx) (T, error)) (result T, err error) {
	var key *journal.Key
	if c.attempt != nil {
		key = c.attempt.takeStep(c.dispatcher.Hasher.Sum(nil, "reconfigure")).key
	}
	data, _, err := c.transact(ctx, key, true, func(tx *txn.Tx) ([]byte, error) { return encode(work(tx)) })
	if err != nil {
		return result, err
	}
	err = json.Unmarshal(data, &result)
	return result, err
}
