package op

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk/wire/principalwire"
)

// The errors of a caller who may not use an operation.
var (
	ErrUnauthenticated = fault.Unauthenticated("auth.required", "Sign in, and send the token as \"Authorization: Bearer TOKEN\".")
	ErrForbidden       = fault.Forbidden("security.forbidden", "You are not allowed to do this.")
)

// Caller is who a call acts as. Hosts remember callers between requests.
type Caller struct {
	ID    string
	Roles []string
	// Session identifies the sign-in, if there is one.
	Session string
	revoked atomic.Bool
}

// System is the caller of work that no user is behind, or that a function does as the system.
var System = &Caller{ID: principalwire.SystemID, Roles: []string{principalwire.Owner, principalwire.Everyone}}

// Revoke marks what is known of the caller as outdated. Calls that rely on it start again.
func (c *Caller) Revoke() { c.revoked.Store(true) }

// Has reports whether the caller holds the role.
func (c *Caller) Has(role string) bool { return slices.Contains(c.Roles, role) }

// Credential finds the caller behind a request.
type Credential func(ctx context.Context) (*Caller, error)

// AsSystem is the credential of System.
func AsSystem(context.Context) (*Caller, error) { return System, nil }

// Access says who may use an operation. Its zero value is refused at registration.
type Access struct {
	Name  string
	roles []string
}

// The levels of access.
var (
	Anyone         = Access{Name: "anyone"}
	SignedIn       = Access{"any signed-in user", []string{principalwire.Everyone}}
	Configurators  = Access{"an owner, administrator or configurator", []string{principalwire.Owner, principalwire.Admin, principalwire.Configurator}}
	Administrators = Access{"an owner or administrator", []string{principalwire.Owner, principalwire.Admin}}
)

// IsPublic reports whether the operation needs no credential.
func (a Access) IsPublic() bool { return a.roles == nil }

// Allows reports whether the caller has this access.
func (a Access) Allows(c *Caller) bool { return slices.ContainsFunc(a.roles, c.Has) }
