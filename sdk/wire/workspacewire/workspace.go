// Package workspacewire holds the requests and results of applying a workspace's files.
package workspacewire

// ApplyRequest holds a workspace's YAML and Go files, by path.
type ApplyRequest struct {
	Files map[string]string
}

// ApplyResult says what changed, a line each. It is empty when the host matched the files.
type ApplyResult struct {
	Changes []string
	// Ignored lists the files that are in no place that Purlin reads.
	Ignored []string
}
