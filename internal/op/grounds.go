package op

import (
	"slices"
	"sync"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/purlin/purlin/internal/fault"
)

// WarnWithheld marks a result that the caller may not see.
var WarnWithheld = fault.Warning("security.resultWithheld", "The write is done, but you may not see its result now.")

// reliance holds the ids of the definitions whose access decided something for a call's functions.
type reliance struct {
	mu  sync.Mutex
	ids map[string]bool
}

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
		if r := &above.relied; above.Key != nil || above.attempt != nil {
			r.mu.Lock()
			if r.ids == nil {
				r.ids = map[string]bool{}
			}
			r.ids[definitionID] = true
			r.mu.Unlock()
		}
	}
}

// grounds returns those of the call so far.
func (c *Call) grounds() grounds {
	c.relied.mu.Lock()
	defer c.relied.mu.Unlock()
	g := grounds{c.Caller.Roles, c.Caller.Groups, map[string]string{}}
	for id := range c.relied.ids {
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

// grounded is the receipt of a function's result. That is the workspace's own and
// cannot be filtered, so it is shown again only while its grounds hold.
type grounded struct {
	Grounds grounds
	Result  jsontext.Value
}

// ReceiptOf returns the receipt for the result of a function that has run for this call.
func (c *Call) ReceiptOf(result []byte) ([]byte, error) {
	return json.Marshal(grounded{c.grounds(), result})
}

// Replay returns the result in such a receipt, or null and a warning.
func (c *Call) Replay(receipt []byte) ([]byte, error) {
	var s grounded
	if err := json.Unmarshal(receipt, &s); err != nil {
		return nil, err
	}
	c.Replayed = true
	c.inherit(s.Grounds)
	if !c.standsOn(s.Grounds) {
		c.Warn(WarnWithheld.New())
		return []byte("null"), nil
	}
	return s.Result, nil
}
