// Package section is how a module takes part in the workspace files: it reads its share of them,
// and plans the change that brings the host in line.
package section

import (
	"context"
	"slices"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
)

// MaxBody is the largest request that carries a workspace's files.
const MaxBody = 16 << 20

// Section is one module's share of the workspace files.
type Section interface {
	// Owns reports whether the file is this section's to read.
	Owns(path string) bool
	// Plan does everything slow and changes nothing. draft holds what the sections before it plan.
	Plan(ctx context.Context, call *op.Call, draft *config.Snapshot, files map[string]string) (Plan, error)
}

// Plan is a change that is ready to be made.
type Plan struct {
	// Draft is the configuration after the change.
	Draft *config.Snapshot
	// Changes says what will change, a line each. With none, Commit is not called.
	Changes []string
	// Commit makes the change, under the exclusive configuration lock.
	Commit func(ctx context.Context, tx *txn.Tx) error
	// Close, if set, frees what the plan holds, whether or not it was committed.
	Close func()
}

// Commit makes the plans' changes in one transaction, as a step of an orchestrating call, and
// closes the plans. It returns result, or the one that an earlier attempt committed with.
func Commit[T any](ctx context.Context, call *op.Call, plans []Plan, result T) (T, error) {
	defer Close(plans)
	changing := slices.DeleteFunc(slices.Clone(plans), func(p Plan) bool { return len(p.Changes) == 0 })
	if len(changing) == 0 {
		return result, nil
	}
	return op.Reconfigure(ctx, call, func(tx *txn.Tx) (T, error) {
		for _, plan := range changing {
			if err := plan.Commit(ctx, tx); err != nil {
				return result, err
			}
		}
		return result, nil
	})
}

// Close frees what the plans hold.
func Close(plans []Plan) {
	for _, plan := range plans {
		if plan.Close != nil {
			plan.Close()
		}
	}
}
