package field

import (
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// ErrReference reports a reference to a record that cannot be referred to.
var ErrReference = fault.Refused("field.reference.notFound", "A reference points to a record that does not exist, is archived, or is not visible to you.")

// The pipeline checks the record that a reference points to, and a foreign key keeps it there.
var referenceType = behaviour{
	kind: value.ID, settings: []string{"Target"},
	configure: func(f *Field) *fault.Error {
		if f.Target == "" {
			return invalid("Target", "A Reference field needs the key of a definition as its Target.")
		}
		if len(f.Default) > 0 {
			return invalid("Default", "A Reference field takes no Default.")
		}
		return nil
	},
}

// Dangling is the error for a value of this field that points to nothing usable.
func (f *Field) Dangling() *fault.Error {
	return ErrReference.Msgf("%s points to no active record that you can see.", f.Label())
}
