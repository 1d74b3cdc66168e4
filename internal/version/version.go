// Package version says which Purlin this is.
package version

import "runtime/debug"

// String returns the module's version as Go stamps it: the tag, or else the time and the hash of the commit.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
