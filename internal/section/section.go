// Package section is how a module takes part in the workspace files: it reads and writes its share
// of them, and plans the change that brings the host in line.
package section

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// MaxBody is the largest request that carries a workspace's files.
const MaxBody = 16 << 20

// Section is one module's share of the workspace files.
type Section interface {
	// Owns reports whether the file is this section's to read.
	Owns(path string) bool
	// Plan works out the change. It alters nothing that a request could notice.
	Plan(ctx context.Context, request Request) (Plan, error)
	// Items lists what the section holds, by ids that no other section uses.
	Items(snapshot *config.Snapshot) map[string]Item
	// Export writes the files from which Plan would make the same configuration.
	Export(ctx context.Context, snapshot *config.Snapshot) (map[string]string, error)
	// Schemas gives the type of each kind of YAML file, by the name that Encode is given.
	Schemas() map[string]reflect.Type
}

// Item is one thing that a section holds. An edit of it shows as another State.
type Item struct {
	Name  string
	State any
	// File is where Export puts it, if not in the section's first YAML or Go file.
	File string
}

// Request is what a section plans from.
type Request struct {
	Call *op.Call
	// Draft holds what the sections before this one plan.
	Draft *config.Snapshot
	Files map[string]string
	// Applied reports whether an item came from files before. If these files lack it, it is to go.
	Applied func(id string) bool
	// Preview is set if the plan will only be shown.
	Preview bool
}

// Plan is a change that is ready to be made.
type Plan struct {
	entitywire.Preview
	// Draft is the configuration after the change.
	Draft *config.Snapshot
	// Managed lists the ids of the items that the files hold.
	Managed []string
	// Each of these may be nil. Prepare does the slow part of the change while requests go on.
	// Commit makes it, under the exclusive configuration lock. Close frees what the plan holds,
	// whether or not it was committed.
	Prepare func(ctx context.Context) error
	Commit  func(ctx context.Context, tx *txn.Tx) error
	Close   func()
	// Review, if set, is given the configuration that all sections plan, and returns further notes.
	Review func(final *config.Snapshot) []string
}

// Commit prepares the plans, and makes their changes in one transaction as a step of an
// orchestrating call. It returns result, or the one that an earlier attempt committed with.
func Commit[T any](ctx context.Context, call *op.Call, plans []Plan, result T) (T, error) {
	plans = slices.DeleteFunc(slices.Clone(plans), func(p Plan) bool { return p.Commit == nil })
	if len(plans) == 0 {
		return result, nil
	}
	for _, plan := range plans {
		if plan.Prepare != nil {
			if err := plan.Prepare(ctx); err != nil {
				return result, err
			}
		}
	}
	return op.Reconfigure(ctx, call, func(tx *txn.Tx) (T, error) {
		for _, plan := range plans {
			if err := plan.Commit(ctx, tx); err != nil {
				return result, err
			}
		}
		return result, nil
	})
}

// ErrConsent reports a removal that the request has not consented to.
var ErrConsent = fault.Conflict("definitions.removal.consentRequired", "Removing a field or a definition needs AllowRemoval.")

// RequireConsent refuses removals that are not allowed.
func RequireConsent(removals []string, allowed bool) error {
	if len(removals) == 0 || allowed {
		return nil
	}
	return ErrConsent.Msgf("This would remove: %s. Its values can be restored for 30 days. To go on, give AllowRemoval (--allow-removal).",
		strings.Join(removals, ", ")).With("Removals", removals)
}

// Close frees what the plans hold.
func Close(plans ...Plan) {
	for _, plan := range plans {
		if plan.Close != nil {
			plan.Close()
		}
	}
}
