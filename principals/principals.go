// Package principals owns users, roles and sign-in. It tells the rest of the host who a token
// stands for, and which roles exist.
package principals

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
)

// MaxNameLength is the most characters in a user name, an address or a role's name.
const MaxNameLength = 254

// The tables that other modules' foreign keys may point to.
const (
	UsersTable = "purlin.users"
	RolesTable = "purlin.roles"
)

// The errors that users and roles share.
var (
	ErrInvalid   = fault.Refused("principals.invalid", "A member of a user or role is missing or not valid.")
	ErrDuplicate = fault.Conflict("principals.duplicate", "Another user or role has this id, name or address.")
)

// Module is the host's principals.
type Module struct {
	pool    *pgxpool.Pool
	config  *config.Store
	clock   func() time.Time
	callers callerCache
	// hashing holds a token for each password being hashed, which bounds their memory.
	hashing chan struct{}
}

// New makes the module, and registers its part of the configuration.
func New(pool *pgxpool.Pool, store *config.Store, clock func() time.Time) *Module {
	m := &Module{pool: pool, config: store, clock: clock, hashing: make(chan struct{}, concurrentHashes)}
	config.Register(store, RolesPart, loadRoles)
	store.OnRevoked(m.callers.drop)
	return m
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return slices.Concat(m.sessionOperations(), m.userOperations(), roleOperations())
}

var idPattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.:@-]{0,127}$`)

func checkID(id string) *fault.Error {
	if idPattern.MatchString(id) {
		return nil
	}
	return ErrInvalid.Msgf("An Id has 1 to 128 letters, digits or signs of _.:@- and starts with a letter or digit.").At("Id")
}

func checkName(member, name string) *fault.Error {
	if strings.TrimSpace(name) == "" || utf8.RuneCountInString(name) > MaxNameLength || strings.ContainsFunc(name, unicode.IsControl) {
		return ErrInvalid.Msgf("%s must be one line of 1 to %d characters.", member, MaxNameLength).At(member)
	}
	return nil
}
