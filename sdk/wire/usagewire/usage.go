// Package usagewire holds what a workspace uses, and how much of it the operator allows.
package usagewire

import "time"

// Usage is the latest count.
type Usage struct {
	// CountedAt is null if there has been none.
	CountedAt *time.Time
	// Records counts those that are not archived, by the keys of their definitions.
	Records Measure
	// Storage counts bytes, by what they hold.
	Storage Measure
}

// Measure is one thing that can be limited.
type Measure struct {
	Used int64
	// Limit is null if there is none.
	Limit   *int64
	Reached bool
	Parts   map[string]int64
}
