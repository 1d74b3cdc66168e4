package resource

import (
	"slices"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
)

// MaxRoles is how many roles an Audience may name.
const MaxRoles = 20

// Audience keeps something internal: beside administrators, only the holders of one of these roles
// see it. With no roles, all do who see its resource.
type Audience []string

// Includes reports whether the caller is in the audience.
func (a Audience) Includes(caller *op.Caller) bool {
	return len(a) == 0 || op.Administrators.Allows(caller) || slices.ContainsFunc(a, caller.Has)
}

// Within returns those of its roles that another audience has too. Where it has none, it stands for all of them.
func (a Audience) Within(other Audience) Audience {
	return slices.DeleteFunc(slices.Clone(other), func(role string) bool { return len(a) > 0 && !slices.Contains(a, role) })
}

// IncludesSQL is Includes for a column of type text[].
func IncludesSQL(column string, caller *op.Caller, args *pg.Args) string {
	if op.Administrators.Allows(caller) {
		return "TRUE"
	}
	return "(cardinality(" + column + ") = 0 OR " + column + " && " + args.Bind(caller.Roles, "text[]") + ")"
}

// ErrBadAudience reports roles that cannot make an Audience.
var ErrBadAudience = fault.Refused("resources.roles.invalid", "Roles lists up to 20 roles that exist, and you must hold one of them.")

// NewAudience checks the roles of a request, and puts them in order. The result is never nil.
func NewAudience(caller *op.Caller, roles []string, exists func(role string) bool) (Audience, error) {
	a := append(Audience{}, slices.Compact(slices.Sorted(slices.Values(roles)))...)
	if len(a) > MaxRoles || !a.Includes(caller) || slices.ContainsFunc(a, func(role string) bool { return !exists(role) }) {
		return nil, ErrBadAudience.New().At("Roles")
	}
	return a, nil
}
