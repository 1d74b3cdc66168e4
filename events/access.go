package events

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/purlin/purlin/internal/op"
)

// rules is a digest of the owners' Rules in one version of the configuration.
type rules struct {
	version int64
	digest  [sha256.Size]byte
}

// access returns a text that changes whenever what the caller may see can have changed with no event.
// It is the same on every host.
func (m *Module) access(call *op.Call) string {
	if op.Administrators.Allows(call.Caller) {
		return "all"
	}
	known := m.rules.Load()
	if known == nil || known.version != call.Config.Version {
		var all []string
		for _, owner := range m.Owners {
			all = append(all, owner.Rules(call.Config)...)
		}
		slices.Sort(all)
		known = &rules{call.Config.Version, sha256.Sum256(fmt.Append(nil, all))}
		m.rules.Store(known)
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, known.digest, call.Caller.Roles, call.Caller.Groups)))
}
