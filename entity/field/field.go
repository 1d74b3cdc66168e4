// Package field holds the field types, one to a file: the settings that each takes, the values
// that it accepts, and its column.
package field

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The errors that several types share.
var (
	ErrBadDefinition = fault.Refused("definitions.invalid", "The definition is not valid.")
	ErrType          = fault.Refused("field.type", "A value is not of its field's type.")
	ErrRequired      = fault.Refused("field.required", "A required field has no value.")
	ErrReadOnly      = fault.Refused("field.readOnly", "A field cannot be written, at least in this state of its record.")
)

// Errors lists the codes with which a value can be refused.
var Errors = []*fault.Code{
	ErrType, ErrRequired, ErrReadOnly, ErrTooLong, ErrMultiline, ErrPattern, ErrRange, ErrScale, ErrOption, ErrSchema,
	ErrReference, ErrIneligible, ErrRows,
}

// Field is a checked field, a part of one, or a column that the host keeps.
type Field struct {
	entitywire.Field
	Kind value.Kind
	// Slot is the field's place in a row of its shape. Index numbers it within its whole definition.
	Slot, Index int
	// Column is the field's SQL identifier, or "" if it has no column of its own.
	Column string
	// Owner is the table whose rows have this field, if one does.
	Owner *Field
	// Initial is the parsed Default.
	Initial value.Value
	// Places is how many digits a number is written with after its point.
	Places int
	// Literal, if set, reads text that an expression compares with the field.
	Literal func(text string) (value.Value, error)

	// Parts holds what a further name leads to, such as a Money's Amount. A part is kept in a
	// slot of its own, or else Extract takes it from the value in its field's slot.
	Parts   []*Field
	Extract func(value.Value) value.Value
	// Derive, if set, computes this column from the value of Source.
	Derive func(value.Value) value.Value
	Source *Field
	// Rows is the shape of a Table's rows.
	Rows      *Shape
	Numbering *Series

	// The model fills in these.

	// TargetID is the id of Target, and Back the field that Via names there.
	TargetID string
	Back     *Field
	// Levels holds the references that Hierarchy names.
	Levels                             []*Field
	RequiredIf, EditableIf, EligibleIf *expr.Expression
	// Guards holds the ViewRoles of the field, and of each that it belongs to or tells of.
	Guards [][]string

	behaviour *behaviour
	// read, if set, writes the SQL for the field's value from that for its column.
	read func(qualifier string) string
	// limits test a value by the field's own settings.
	limits []func(value.Value) *fault.Error
}

// behaviour is what sets one type apart. Only kind is required.
type behaviour struct {
	kind value.Kind
	// settings names the members of entitywire.Field that only some types take.
	settings []string
	// configure checks those settings, and fills in what follows from them.
	configure func(f *Field) *fault.Error
	// normalise turns a value of the right kind, which is not empty, into the form that is stored.
	normalise func(f *Field, v value.Value) (value.Value, error)
	// check tests such a value.
	check func(f *Field, v value.Value) *fault.Error
	// sqlType replaces the kind's own type for the column.
	sqlType func(f *Field) string
	// unordered keeps the type out of sorts and indexes.
	unordered bool
}

var behaviours = map[entitywire.FieldType]*behaviour{
	entitywire.String:           &stringType,
	entitywire.Text:             &textType,
	entitywire.Markdown:         &markdownType,
	entitywire.Integer:          &integerType,
	entitywire.Decimal:          &decimalType,
	entitywire.Boolean:          {kind: value.Boolean},
	entitywire.JSON:             &jsonType,
	entitywire.Date:             ranged(value.Date),
	entitywire.Time:             ranged(value.Time),
	entitywire.DateTime:         ranged(value.DateTime),
	entitywire.Select:           &selectType,
	entitywire.MultiSelect:      &multiSelectType,
	entitywire.Money:            &moneyType,
	entitywire.Address:          &addressType,
	entitywire.Reference:        &referenceType,
	entitywire.User:             {kind: value.Text},
	entitywire.Role:             {kind: value.Text},
	entitywire.Group:            {kind: value.Text},
	entitywire.Responsibility:   &responsibilityType,
	entitywire.File:             &fileType,
	entitywire.Table:            &tableType,
	entitywire.InverseReference: &inverseType,
}

var typeSettings = []string{
	"MaxLength", "Pattern", "Semantic", "Series", "Scale", "Minimum", "Maximum", "Currency", "Options", "Schema",
	"Target", "Via", "Eligible", "Hierarchy", "Fields", "Single", "AssignCreator",
}

// New checks a field's declaration. Its errors name members of the declaration.
func New(declared entitywire.Field) (*Field, *fault.Error) {
	b := behaviours[declared.Type]
	if b == nil {
		return nil, invalid("Type", "%s is no field type. The types are %s.", fault.Quote(string(declared.Type)), fault.Choices(declared.Type.Enum()))
	}
	f := &Field{Field: declared, Kind: b.kind, Column: "f_" + declared.ID, behaviour: b}
	if problem := f.refuseSettings(slices.DeleteFunc(slices.Clone(typeSettings), func(s string) bool { return slices.Contains(b.settings, s) })...); problem != nil {
		return nil, problem
	}
	if b.configure != nil {
		if problem := b.configure(f); problem != nil {
			return nil, problem
		}
	}
	if f.Unique && b.unordered {
		return nil, invalid("Unique", "A field of type %s cannot be unique.", f.Type)
	}
	return f, f.readDefault()
}

// refuseSettings makes sure that none of these members of the declaration is set.
func (f *Field) refuseSettings(names ...string) *fault.Error {
	for _, name := range names {
		if setting := reflect.ValueOf(f.Field).FieldByName(name); !setting.IsZero() && (setting.Kind() != reflect.Slice || setting.Len() > 0) {
			return invalid(name, "This field of type %s takes no %s.", f.Type, name)
		}
	}
	return nil
}

// System describes a column that the host keeps. With an empty column, it is not in use.
func System(key, column string, kind value.Kind, required bool) *Field {
	return &Field{ID: key, Key: key, Required: required, Kind: kind, Column: column, behaviour: &behaviour{kind: kind}}
}

// ReadAs makes the field's value that of an SQL expression, whose columns take the qualifier.
func (f *Field) ReadAs(sql func(qualifier string) string) { f.read = sql }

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

// Path returns the field's key, after that of its table if it has one.
func (f *Field) Path() string {
	if f.Owner != nil {
		return f.Owner.Key + "." + f.Key
	}
	return f.Key
}

// Form changes whenever the field's values change their type.
func (f *Field) Form() string { return string(f.Type) + f.TargetID }

// VisibleTo reports whether someone with such roles passes every guard.
func (f *Field) VisibleTo(has func(role string) bool) bool {
	return !slices.ContainsFunc(f.Guards, func(roles []string) bool { return !slices.ContainsFunc(roles, has) })
}

// Ordered reports whether records can be sorted, grouped and indexed by the field.
func (f *Field) Ordered() bool { return !f.behaviour.unordered }

// SQL writes the field's value in the table that has the alias, or with "" for an index.
func (f *Field) SQL(alias string) string {
	if alias != "" {
		alias += "."
	}
	if f.read != nil {
		return f.read(alias)
	}
	return alias + f.Column
}

// Of returns the field's value in a row.
func (f *Field) Of(row []value.Value) value.Value {
	if v := row[f.Slot]; f.Extract == nil || v.IsNull() {
		return v
	}
	return f.Extract(row[f.Slot])
}

// Part finds a part by name. It returns nil if there is none.
func (f *Field) Part(name string) *Field {
	if i := slices.IndexFunc(f.Parts, func(p *Field) bool { return p.Key == name }); i >= 0 {
		return f.Parts[i]
	}
	return nil
}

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

// Parse reads a JSON value of the field's type. Limits are left to Check, which runs after hooks.
func (f *Field) Parse(raw []byte) (value.Value, *fault.Error) {
	if f.IsResponsibility() {
		return f.parseAssignments(raw)
	}
	v, err := value.ParseJSON(f.Kind, raw)
	if err == nil && !v.IsNull() && f.behaviour.normalise != nil {
		v, err = f.behaviour.normalise(f, v)
	}
	if err != nil {
		return value.Value{}, ErrType.Msgf("%s %v.", f.Label(), err)
	}
	return v, nil
}

// IsBlank reports whether a value counts as missing.
func IsBlank(v value.Value) bool {
	return v.IsNull() || v.Kind() == value.Text && strings.TrimSpace(v.Text()) == "" || v.Kind() == value.JSON && v.Text() == "[]"
}

// Missing is the error for a required field that is blank.
func (f *Field) Missing() *fault.Error { return ErrRequired.Msgf("%s is required.", f.Label()) }

// Check tests a value against the field's settings.
func (f *Field) Check(v value.Value) *fault.Error {
	if f.Required && IsBlank(v) {
		return f.Missing()
	}
	if v.IsNull() {
		return nil
	}
	if f.behaviour.check != nil {
		if problem := f.behaviour.check(f, v); problem != nil {
			return problem
		}
	}
	for _, limit := range f.limits {
		if problem := limit(v); problem != nil {
			return problem
		}
	}
	return nil
}

// AppendJSON writes a value of any field but a Table.
func (f *Field) AppendJSON(dst []byte, v value.Value) []byte {
	if f.Kind == value.Rows {
		return appendAssignments(dst, v)
	}
	return v.AppendJSON(dst, f.Places)
}
