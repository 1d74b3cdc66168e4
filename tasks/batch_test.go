package tasks

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
)

// A transaction does not skip its own locks, so a second draw would give two takers one task.
func TestAGroupAcrossAChangeOfConfigurationDrawsOnce(t *testing.T) {
	before, after := &config.Snapshot{Version: 1}, &config.Snapshot{Version: 2}
	stale, current := &queue{Key: "shop"}, &queue{Key: "shop"}
	taker := func(snapshot *config.Snapshot, q *queue) *command {
		return &command{actor: &actor{Call: &op.Call{Config: snapshot}}, next: q}
	}
	b := &batch{commands: []*command{taker(before, stale), taker(after, current), taker(after, current)}, grouped: true, snapshot: after, tx: &txn.Tx{Batch: &pgx.Batch{}}}
	if b.lockTasks(); b.tx.Batch.Len() != 1 {
		t.Errorf("the queue is drawn from %d times", b.tx.Batch.Len())
	}
}
