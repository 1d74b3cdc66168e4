// Package settingswire holds the requests and results of a workspace's settings and variables.
package settingswire

// Settings says how the workspace writes dates and numbers, and what it needs of an installation.
type Settings struct {
	// Locale is a language tag such as "de-CH". It chooses the separators in numbers.
	Locale string `json:",omitzero"`
	// TimeZone is the zone of "today", of display names and of yearly number series.
	TimeZone string `json:",omitzero"`
	// The formats use yyyy, yy, MM, M, dd, d, HH, H, hh, h, mm, ss and tt.
	DateFormat string   `json:",omitzero"`
	TimeFormat string   `json:",omitzero"`
	Requires   Requires `json:",omitzero"`
}

// Formats is the part of the settings that anyone who is signed in may read.
type Formats struct {
	Locale, TimeZone, DateFormat, TimeFormat string
}

// Requires names what stays outside the workspace files, so that a plan can say what is missing.
type Requires struct {
	Variables []string `json:",omitzero"`
	Secrets   []string `json:",omitzero"`
	Users     []string `json:",omitzero"`
	Groups    []string `json:",omitzero"`
}

// Variable is a text that differs between installations, such as a partner's address.
type Variable struct {
	Key   string `json:",omitzero"`
	Value string
}
