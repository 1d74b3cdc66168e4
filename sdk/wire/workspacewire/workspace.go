// Package workspacewire holds the requests and results of a workspace as files.
package workspacewire

import "github.com/purlin/purlin/sdk/wire/entitywire"

// Files holds a workspace's YAML and Go files, by path.
type Files struct {
	Files map[string]string
}

// ApplyRequest brings a host in line with the files.
type ApplyRequest struct {
	Files map[string]string
	// AllowRemoval consents to removing fields and definitions.
	AllowRemoval bool `json:",omitzero"`
	// Overwrite consents to undoing edits that were made on the host since the last apply.
	Overwrite bool `json:",omitzero"`
}

// Plan says what applying files would do, or did. Changes is empty when the host matches them.
type Plan struct {
	entitywire.Preview
	// Edited lists what was edited on the host since the last apply, and would be overwritten.
	Edited []string
	// Missing lists what the settings require, and this installation lacks.
	Missing []string
	// Ignored lists the files that are in no place that Purlin reads.
	Ignored []string
}
