package sdk

import (
	"context"
	"net/http"

	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/usagewire"
)

// What a command does to the workspace's usage.
const (
	// Growth is the default. Such a command does not start while a limit is reached.
	Growth = functionwire.Growth
	// Neutral is for a command that neither adds records or files nor removes any.
	Neutral = functionwire.Neutral
	// ReducesUsage is for a command that can only free some.
	ReducesUsage = functionwire.ReducesUsage
)

// Affects declares what a command does to the usage that an operator may limit. Whatever it declares,
// it cannot create or restore a record while a limit is reached.
func Affects(usage functionwire.Usage) Option {
	return func(f *functionwire.Function) { f.Usage = usage }
}

// Usage returns the latest count of the workspace's usage. It needs an administrator's rights.
func Usage(ctx context.Context) (usagewire.Usage, error) {
	return ask[usagewire.Usage](ctx, http.MethodGet, "admin/usage", nil)
}

// CountUsage is [Usage] with a count that is made now.
func CountUsage(ctx context.Context) (usagewire.Usage, error) {
	return ask[usagewire.Usage](ctx, http.MethodPost, "admin/usage/count", nil)
}
