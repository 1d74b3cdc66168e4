package op

import "slices"

// grounds are the rights by which a keyed function saw what it saw: its caller's roles and groups, and a digest
// of the access of each definition that it relied on.
type grounds struct {
	Roles  []string          `json:",omitempty"`
	Groups []string          `json:",omitempty"`
	Access map[string]string `json:",omitempty"`
}

// ReliesOn notes that a definition's access decided what this call did or saw. A keyed function
// that made the call then has its result withheld from a replay once that access changes.
func (c *Call) ReliesOn(definitionID string) {
	for above := c.Parent; above != nil && c.Caller != System; above = above.Parent {
		if a := above.attempt; a != nil {
			a.mu.Lock()
			if a.relied == nil {
				a.relied = map[string]bool{}
			}
			a.relied[definitionID] = true
			a.mu.Unlock()
		}
	}
}

// grounds returns those of the call's attempt so far.
func (c *Call) grounds() grounds {
	c.attempt.mu.Lock()
	defer c.attempt.mu.Unlock()
	g := grounds{c.Caller.Roles, c.Caller.Groups, map[string]string{}}
	for id := range c.attempt.relied {
		g.Access[id] = c.dispatcher.AccessDigest(c.Config, id)
	}
	return g
}

// standsOn reports whether the caller still has these grounds.
func (c *Call) standsOn(g grounds) bool {
	holds := !slices.ContainsFunc(g.Roles, func(role string) bool { return !c.Caller.Has(role) }) &&
		!slices.ContainsFunc(g.Groups, func(group string) bool { return !c.Caller.IsIn(group) })
	for id, digest := range g.Access {
		holds = holds && (Administrators.Allows(c.Caller) || c.dispatcher.AccessDigest(c.Config, id) == digest)
	}
	return holds
}

// inherit notes that the call shows what was seen on these grounds.
func (c *Call) inherit(g grounds) {
	for id := range g.Access {
		c.ReliesOn(id)
	}
}
