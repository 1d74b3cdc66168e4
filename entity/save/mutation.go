package save

import (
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

// MaxReasonLength is the most characters in the reason for a save.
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
	entitywire.Expect
	// Locate, if set, adds to a refusal which of several mutations it is about.
	Locate func(*fault.Error) *fault.Error
	// Refusal, if set, is the outcome. Nothing is read or written.
	Refusal *fault.Error

	// The rest serves particular commands.

	// Action, if set, is what access must allow, instead of the kind of save.
	Action entitywire.Action
	// Match marks an update by an upsert. It takes any version, and writes nothing if no value
	// changes or the record is archived. Match is what a caller who may not see the record is told.
	Match *fault.Error
	// Repoint, if set, replaces the references to some records of a definition, in any version and
	// state of this record.
	Repoint *Repoint
	// Rank is the record's new place in a manual order.
	Rank value.Value
	// Past, for a create, holds the record's versions in another system, instead of Values.
	Past []entitywire.PastVersion
	// Command is what a module wants of one of its own records. Only its Governor reads it.
	Command any
	// AnyVersion takes the record as it is. Granted is set if its module has judged the access to it.
	AnyVersion, Granted bool
	// Rests makes an update write nothing if no value changes.
	Rests bool

	chosenID bool
	given    []model.Given
	past     [][]model.Given
	// malformed is reported only once the caller is known to have access.
	malformed *fault.Error
}

// Repoint says which references a merge replaces.
type Repoint struct {
	Definition string
	From       []uuid.UUID
	To         uuid.UUID
}

// parse does the work that needs no database, before the mutation waits for a batch.
func (m *Mutation) parse() {
	if m.Kind == entitywire.SaveCreate {
		if m.chosenID = m.ID != uuid.Nil; !m.chosenID {
			m.ID = uuid.Must(uuid.NewV7())
		}
	}
	var problems fault.List
	m.given, m.malformed = m.View.Read(m.Values)
	problems.Add(m.malformed)
	if m.Reason = strings.TrimSpace(m.Reason); m.Kind.SetsValues() || m.Kind == entitywire.SaveAssert {
		problems.Add(checkReason(m.Reason))
	} else {
		problems.Add(RequireReason(m.Reason))
	}
	problems.Add(m.parsePast())
	m.malformed = problems.Fault()
}

// RequireReason checks a reason that must be given.
func RequireReason(reason string) *fault.Error {
	if reason == "" {
		return ErrReasonRequired.New().At("Reason")
	}
	return checkReason(reason)
}

func checkReason(reason string) *fault.Error {
	switch {
	case !value.IsStorable(reason):
		return op.ErrBadText.New().At("Reason")
	case utf8.RuneCountInString(reason) > MaxReasonLength:
		return ErrReasonTooLong.New().At("Reason")
	}
	return nil
}

// Gave reports whether the request itself has this value for the field, and not just logic or a hook.
func (m *Mutation) Gave(f *field.Field, v value.Value) (given bool) {
	m.eachValue(func(_ model.Path, g model.Given) { given = given || g.Field == f && g.Value == v })
	return given
}

// eachValue visits every value that the request gives.
func (m *Mutation) eachValue(visit func(model.Path, model.Given)) {
	model.EachValue(m.given, visit)
	for _, given := range m.past {
		model.EachValue(given, visit)
	}
}
