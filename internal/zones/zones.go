// Package zones knows the names of time zones, and which are aliases of which.
package zones

import (
	_ "embed" // For the list of names.
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // So that a host needs no zone files.
)

//go:embed zones.txt
var list string

var canonical = sync.OnceValue(func() map[string]string {
	names := map[string]string{}
	for line := range strings.Lines(list) {
		if words := strings.Fields(line); words[0] != "#" {
			names[strings.ToLower(words[0])] = words[len(words)-1]
		}
	}
	return names
})

// Canonical returns the zone that a name or an alias stands for, in any letter case.
func Canonical(name string) (string, bool) {
	zone, ok := canonical()[strings.ToLower(strings.TrimSpace(name))]
	return zone, ok
}

// Load returns the zone that a name or an alias stands for.
func Load(name string) (*time.Location, bool) {
	name, known := Canonical(name)
	zone, err := time.LoadLocation(name)
	return zone, known && err == nil
}
