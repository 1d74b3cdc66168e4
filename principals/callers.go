package principals

import (
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
)

// maxRemembered is how many tokens a host keeps in memory.
const maxRemembered = 100_000

// ErrBadToken reports a bearer token that stands for nobody.
var ErrBadToken = fault.Unauthenticated("auth.invalidToken", "The token is unknown, expired or revoked. Sign in again.")

type tokenHash = [sha256.Size]byte

// bearer is who one token stands for.
type bearer struct {
	caller    op.Caller
	hash      tokenHash
	expiresAt time.Time
}

// tokenSubject names one token in a revocation. No user's id has a space.
func tokenSubject(id uuid.UUID) string { return "token " + id.String() }

func (b *bearer) subjects() [2]string { return [2]string{b.caller.ID, tokenSubject(b.caller.Token)} }

// Credential returns the credential of a bearer token.
func (m *Module) Credential(token string) op.Credential {
	hash := sha256.Sum256([]byte(token))
	return func(ctx context.Context) (*op.Caller, error) {
		b := m.callers.get(hash)
		if b == nil {
			var err error
			if b, err = m.loadBearer(ctx, hash); err != nil {
				return nil, err
			}
		}
		if !m.dispatcher.Clock().Before(b.expiresAt) {
			return nil, ErrBadToken
		}
		return &b.caller, nil
	}
}

func (m *Module) loadBearer(ctx context.Context, hash tokenHash) (*bearer, error) {
	b := &bearer{hash: hash}
	var asOf int64
	err := m.pool.QueryRow(ctx, `
		SELECT u.id, t.id, t.expires_at, `+rolesOfUser+`, `+groupsOfUser+`, (SELECT last_revocation FROM purlin.state)
		FROM purlin.tokens t JOIN purlin.users u ON u.id = t.user_id WHERE t.hash = $1 AND NOT u.blocked`, hash[:],
	).Scan(&b.caller.ID, &b.caller.Token, &b.expiresAt, &b.caller.Roles, &b.caller.Groups, &asOf)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, ErrBadToken
	} else if err != nil {
		return nil, err
	}
	m.dispatcher.Runner.Config.Remember(asOf, func() { b = m.callers.put(b) })
	return b, nil
}

// callerCache remembers bearers until their token or their user is revoked. Its zero value is empty.
type callerCache struct {
	mu        sync.RWMutex
	byHash    map[tokenHash]*bearer
	bySubject map[string][]*bearer
}

func (c *callerCache) get(hash tokenHash) *bearer {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.byHash[hash]
}

// put remembers a bearer, and returns the one that is now remembered for its token.
func (c *callerCache) put(b *bearer) *bearer {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byHash == nil {
		c.byHash, c.bySubject = map[tokenHash]*bearer{}, map[string][]*bearer{}
	}
	if known := c.byHash[b.hash]; known != nil {
		return known
	}
	if len(c.byHash) >= maxRemembered {
		for _, anyOne := range c.byHash {
			c.forget(anyOne)
			break
		}
	}
	c.byHash[b.hash] = b
	for _, subject := range b.subjects() {
		c.bySubject[subject] = append(c.bySubject[subject], b)
	}
	return b
}

func (c *callerCache) drop(subjects []string, all bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if all {
		subjects = slices.Collect(maps.Keys(c.bySubject))
	}
	for _, subject := range subjects {
		dropped := c.bySubject[subject]
		delete(c.bySubject, subject)
		for _, b := range dropped {
			c.forget(b)
		}
	}
}

func (c *callerCache) forget(b *bearer) {
	b.caller.Revoke()
	delete(c.byHash, b.hash)
	for _, subject := range b.subjects() {
		if c.bySubject[subject] = slices.DeleteFunc(c.bySubject[subject], func(other *bearer) bool { return other == b }); len(c.bySubject[subject]) == 0 {
			delete(c.bySubject, subject)
		}
	}
}
