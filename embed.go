// Package purlin only carries the source that the host builds workspaces against. It sits at
// the root because a package can embed nothing above itself. The public Go API is package sdk.
package purlin

import "embed"

// Source holds the SDK, and the module files that pin its dependencies.
//
//go:embed go.mod go.sum sdk
var Source embed.FS
