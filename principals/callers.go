package principals

import (
	"sync"
	"time"

	"github.com/purlin/purlin/internal/op"
)

// maxRemembered is how many sessions a host keeps in memory.
const maxRemembered = 100_000

type session struct {
	caller    op.Caller
	expiresAt time.Time
}

// callerCache remembers sessions until their user is revoked. Its zero value is empty.
type callerCache struct {
	mu     sync.RWMutex
	byHash map[string]*session
	byUser map[string][]*session
}

func (c *callerCache) get(hash string) *session {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.byHash[hash]
}

// put remembers a session, and returns the one that is now remembered for its token.
func (c *callerCache) put(s *session) *session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byHash == nil {
		c.byHash, c.byUser = map[string]*session{}, map[string][]*session{}
	}
	if known := c.byHash[s.caller.Session]; known != nil {
		return known
	}
	for anyUser := range c.byUser {
		if len(c.byHash) < maxRemembered {
			break
		}
		c.dropUser(anyUser)
	}
	c.byHash[s.caller.Session] = s
	c.byUser[s.caller.ID] = append(c.byUser[s.caller.ID], s)
	return s
}

func (c *callerCache) drop(users []string, all bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, id := range users {
		c.dropUser(id)
	}
	if all {
		for id := range c.byUser {
			c.dropUser(id)
		}
	}
}

func (c *callerCache) dropUser(id string) {
	for _, s := range c.byUser[id] {
		s.caller.Revoke()
		delete(c.byHash, s.caller.Session)
	}
	delete(c.byUser, id)
}
