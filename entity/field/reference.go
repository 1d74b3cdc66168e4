package field

import (
	"strings"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The errors of a Reference, a User, a Role or a Group.
var (
	ErrReference  = fault.Refused("field.reference.notFound", "A value points to something that does not exist, is archived, or is not visible to you.")
	ErrIneligible = fault.Refused("field.reference.notEligible", "A referenced record does not meet its field's condition.")
)

// The pipeline checks what a reference points to, and a foreign key keeps it there.
var referenceType = behaviour{
	kind: value.ID, settings: []string{"Target", "Eligible", "Hierarchy"},
	configure: func(f *Field) *fault.Error {
		if f.Target == "" {
			return invalid("Target", "A Reference field needs the key of a definition as its Target.")
		}
		return f.refuseSettings("Default")
	},
}

// Points reports whether the field's values are the ids of records, users, roles or groups.
func (f *Field) Points() bool {
	return f.Type == entitywire.Reference || f.Type == entitywire.User || f.Type == entitywire.Role || f.Type == entitywire.Group
}

// Dangling is the error for a value of such a field that points to nothing usable.
func (f *Field) Dangling() *fault.Error {
	if f.IsResponsibility() {
		return ErrReference.Msgf("%s names a user or a group that does not exist.", f.Label())
	} else if f.Type != entitywire.Reference {
		return ErrReference.Msgf("%s names no %s.", f.Label(), strings.ToLower(string(f.Type)))
	}
	return ErrReference.Msgf("%s points to no active record that you can see.", f.Label())
}
