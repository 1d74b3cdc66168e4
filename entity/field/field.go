// Package field holds the field types, one to a file: the settings that each takes, the values
// that it accepts, and its column.
package field

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The errors that several types share.
var (
	ErrBadDefinition = fault.Refused("definitions.invalid", "The definition is not valid.")
	ErrType          = fault.Refused("field.type", "A value is not of its field's type.")
	ErrRequired      = fault.Refused("field.required", "A required field has no value.")
)

// Errors lists the codes with which a value can be refused.
var Errors = []*fault.Code{ErrType, ErrRequired, ErrTooLong, ErrMultiline, ErrRange, ErrScale, ErrOption}

// Field is a checked field, or one of the columns that every record has.
type Field struct {
	entitywire.Field
	Kind value.Kind
	// Slot is the field's place in a row, and Column its SQL identifier.
	Slot   int
	Column string
	// Initial is the parsed Default.
	Initial value.Value
	// Places is how many digits a Decimal is written with after its point.
	Places int
	// TargetID is the id of the definition that a Reference points to.
	TargetID string
	// Literal, if set, reads text that an expression compares with the field.
	Literal func(text string) (value.Value, error)

	behaviour *behaviour
}

// behaviour is what sets one type apart. Only kind is required.
type behaviour struct {
	kind value.Kind
	// settings names the members of entitywire.Field that only some types take.
	settings []string
	// configure checks those settings, and fills in what follows from them.
	configure func(f *Field) *fault.Error
	// check tests a value that is of the right kind and not empty.
	check func(f *Field, v value.Value) *fault.Error
	// sqlType replaces the kind's own type for the column.
	sqlType func(f *Field) string
	// unordered keeps the type out of sorts and indexes.
	unordered bool
}

var behaviours = map[entitywire.FieldType]*behaviour{
	entitywire.String:    &stringType,
	entitywire.Text:      &textType,
	entitywire.Integer:   &integerType,
	entitywire.Decimal:   &decimalType,
	entitywire.Boolean:   {kind: value.Boolean},
	entitywire.Date:      {kind: value.Date},
	entitywire.DateTime:  {kind: value.DateTime},
	entitywire.Select:    &selectType,
	entitywire.Reference: &referenceType,
}

var typeSettings = []string{"MaxLength", "Scale", "Options", "Target"}

// New checks a field's declaration. Its errors name members of the declaration.
func New(declared entitywire.Field, slot int) (*Field, *fault.Error) {
	b := behaviours[declared.Type]
	if b == nil {
		return nil, invalid("Type", "%s is no field type. The types are %s.", fault.Quote(string(declared.Type)), fault.Choices(declared.Type.Enum()))
	}
	f := &Field{Field: declared, Kind: b.kind, Slot: slot, Column: "f_" + declared.ID, behaviour: b}
	for _, name := range typeSettings {
		if !reflect.ValueOf(declared).FieldByName(name).IsZero() && !slices.Contains(b.settings, name) {
			return nil, invalid(name, "A field of type %s takes no %s.", f.Type, name)
		}
	}
	if f.Unique && b.unordered {
		return nil, invalid("Unique", "A field of type %s cannot be unique.", f.Type)
	}
	if b.configure != nil {
		if problem := b.configure(f); problem != nil {
			return nil, problem
		}
	}
	return f, f.readDefault()
}

// System describes a column that every record has.
func System(key, column string, kind value.Kind, slot int, required bool) *Field {
	return &Field{
		Field: entitywire.Field{ID: key, Key: key, Required: required},
		Kind:  kind, Slot: slot, Column: column, behaviour: &behaviour{kind: kind},
	}
}

func (f *Field) readDefault() (problem *fault.Error) {
	if len(f.Default) == 0 {
		return nil
	}
	if f.Initial, problem = f.Parse(f.Default); problem == nil && !f.Initial.IsNull() {
		problem = f.Check(f.Initial)
	}
	if problem != nil {
		return invalid("Default", "The default does not fit: %s", problem.Problems[0].Message)
	}
	if f.Default = nil; !f.Initial.IsNull() {
		f.Default = f.AppendJSON(nil, f.Initial)
	}
	return nil
}

func invalid(member, format string, args ...any) *fault.Error {
	return ErrBadDefinition.Msgf(format, args...).At(member)
}

// Label names the field in a message.
func (f *Field) Label() string {
	return cmp.Or(f.DisplayName, strings.ToUpper(f.Key[:1])+strings.ReplaceAll(f.Key[1:], "_", " "))
}

// Ordered reports whether records can be sorted and indexed by the field.
func (f *Field) Ordered() bool { return !f.behaviour.unordered }

// SQLType returns the type of the field's column.
func (f *Field) SQLType() string {
	if f.behaviour.sqlType != nil {
		return f.behaviour.sqlType(f)
	}
	if f.Kind == value.Text {
		return `text COLLATE "C"` // Code point order, which Go shares and no upgrade of a locale changes.
	}
	return f.Kind.SQLType()
}

// Parse reads a JSON value of the field's kind. Limits are left to Check, which runs after hooks.
func (f *Field) Parse(raw []byte) (value.Value, *fault.Error) {
	v, err := value.ParseJSON(f.Kind, raw)
	if err != nil {
		return v, ErrType.Msgf("%s %v.", f.Label(), err)
	}
	return v, nil
}

// Check tests a value against the field's settings.
func (f *Field) Check(v value.Value) *fault.Error {
	if f.Required && (v.IsNull() || f.Kind == value.Text && strings.TrimSpace(v.Text()) == "") {
		return ErrRequired.Msgf("%s is required.", f.Label())
	}
	if v.IsNull() || f.behaviour.check == nil {
		return nil
	}
	return f.behaviour.check(f, v)
}

// AppendJSON writes a value of the field.
func (f *Field) AppendJSON(dst []byte, v value.Value) []byte { return v.AppendJSON(dst, f.Places) }
