package op

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/google/uuid"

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
	ID string
	// Roles and Groups are in order.
	Roles, Groups []string
	// Token is the id of the session or the API key, if there is one.
	Token   uuid.UUID
	revoked atomic.Bool
}

// System is the caller of work that no user is behind, or that a function does as the system.
var System = &Caller{ID: principalwire.SystemID, Roles: []string{principalwire.Everyone, principalwire.Owner}}

// Revoke marks what is known of the caller as outdated. Calls that rely on it start again.
func (c *Caller) Revoke() { c.revoked.Store(true) }

// Has reports whether the caller holds the role.
func (c *Caller) Has(role string) bool {
	_, found := slices.BinarySearch(c.Roles, role)
	return found
}

// IsIn reports whether the caller is a member of the group.
func (c *Caller) IsIn(group string) bool {
	_, found := slices.BinarySearch(c.Groups, group)
	return found
}

// Credential finds the caller behind a request.
type Credential func(ctx context.Context) (*Caller, error)

// AsSystem is the credential of System.
func AsSystem(context.Context) (*Caller, error) { return System, nil }

// Access says who may use an operation. Its zero value is refused at registration.
type Access struct {
	Name  string
	roles []string
	// Permissions lists keys, any of which gives the access too.
	Permissions []string
	functions   bool
}

// The levels of access.
var (
	Anyone         = Access{Name: "anyone"}
	SignedIn       = Access{Name: "any signed-in user", roles: []string{principalwire.Everyone}}
	Configurators  = Access{Name: "an owner, administrator or configurator", roles: []string{principalwire.Owner, principalwire.Admin, principalwire.Configurator}}
	Administrators = Access{Name: "an owner or administrator", roles: []string{principalwire.Owner, principalwire.Admin}}
)

// Or extends the access to those who hold one of the permissions.
func (a Access) Or(permissions ...string) Access {
	a.Name, a.Permissions = a.Name+", or a holder of "+strings.Join(permissions, " or "), permissions
	return a
}

// OrFunctions extends the access to deployed code, whoever it runs for.
func (a Access) OrFunctions() Access {
	a.Name, a.functions = a.Name+", or a function", true
	return a
}

// IsPublic reports whether the operation needs no credential.
func (a Access) IsPublic() bool { return a.roles == nil }

// Allows reports whether the caller has this access by a built-in role.
func (a Access) Allows(c *Caller) bool { return slices.ContainsFunc(a.roles, c.Has) }
