package save

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// MaxReasonLength is the most characters in the reason for an archive, restore or delete.
const MaxReasonLength = 1000

// The errors of a reason.
var (
	ErrReasonRequired = fault.Refused("instances.reason.required", "A Reason is required.")
	ErrReasonTooLong  = fault.Refused("instances.reason.tooLong", "A Reason has 1000 characters at most.")
)

// Mutation is one requested change to one record.
type Mutation struct {
	Kind entitywire.SaveKind
	View *model.View
	// ID may be zero for a create.
	ID         uuid.UUID
	RowVersion string
	Values     entitywire.Values
	Reason     string
	// Locate, if set, adds to a refusal which of several mutations it is about.
	Locate func(*fault.Error) *fault.Error

	chosenID bool
	given    []assignment
	// malformed is reported only once the caller is known to have access.
	malformed *fault.Error
}

// assignment is a value for a field, or else why what was given is none.
type assignment struct {
	field   *field.Field
	value   value.Value
	problem *fault.Error
}

// parse does the work that needs no database, before the mutation waits for a batch.
func (m *Mutation) parse() {
	if m.Kind == entitywire.SaveCreate {
		if m.chosenID = m.ID != uuid.Nil; !m.chosenID {
			m.ID = uuid.Must(uuid.NewV7())
		}
	}
	if m.given, m.malformed = readValues(m.View, m.Values); m.malformed != nil {
		return
	}
	switch m.Reason = strings.TrimSpace(m.Reason); {
	case !value.IsStorable(m.Reason):
		m.malformed = op.ErrBadText.New().At("Reason")
	case utf8.RuneCountInString(m.Reason) > MaxReasonLength:
		m.malformed = ErrReasonTooLong.New().At("Reason")
	case m.Reason == "" && !m.Kind.SetsValues():
		m.malformed = ErrReasonRequired.New().At("Reason")
	}
}

// readValues parses values in the order of their fields. Its error is for unknown keys.
func readValues(view *model.View, values entitywire.Values) ([]assignment, *fault.Error) {
	given := make([]assignment, 0, min(len(values), len(view.Fields)))
	for _, f := range view.Fields {
		if key := view.KeyOf(f); key != "" {
			if raw, ok := values[key]; ok {
				v, problem := f.Parse(raw)
				given = append(given, assignment{f, v, problem})
			}
		}
	}
	var unknown fault.List
	if len(given) < len(values) {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			if view.Field(key) == nil {
				unknown.Add(view.Unknown(key).At(key))
			}
		}
	}
	return given, unknown.Fault()
}
