// Package entitywire holds the requests and results of definitions and records.
package entitywire

import "encoding/json"

// Definition describes a record type.
type Definition struct {
	ID string `json:"Id,omitzero"`
	// RowVersion, when a change sends it, must be the current one.
	RowVersion   string `json:",omitzero"`
	Key          string
	DisplayName  string `json:",omitzero"`
	NumberPrefix string `json:",omitzero"`
	// A record's display name is its DisplayField, or else a template such as "{Number} {title}".
	DisplayField    string `json:",omitzero"`
	DisplayTemplate string `json:",omitzero"`
	// Parent names a reference to this same definition, which then forms a tree with no cycles.
	Parent      string `json:",omitzero"`
	ManualOrder bool   `json:",omitzero"`
	// Tags lets the records take tags.
	Tags    bool `json:",omitzero"`
	Fields  []Field
	Indexes []Index
	// Uniques lists sets of fields whose values, taken together, no two active records share.
	Uniques []Index
	// Search lists the fields and paths in which a search looks.
	Search     []string
	Statements []NamedStatement
	Changes    []Effect
	Rules      []Rule
	Access     []Statement
	// Layout arranges the fields in a form. Those that it leaves out come last.
	Layout []Section `json:",omitempty"`
	// Module is the host's own. No request has it.
	Module *Module `json:",omitzero" schema:"-"`
}

// Module is what the module that a definition belongs to keeps with it.
type Module struct {
	Conditions []Condition
	// Roles holds each role that Settings names, after the member that does.
	Roles    [][2]string
	Settings json.RawMessage
}

// Condition is an expression of a module, which is checked with its definition and follows renames.
type Condition struct {
	Member, Check string
	// Target, if set, is the key of the only definition whose records it is about.
	Target string
	// Lasting is set if it is to hold at all times.
	Lasting bool
}

// Field describes one value of a record, or of a table's row.
type Field struct {
	ID          string `json:"Id,omitzero"`
	Key         string
	DisplayName string `json:",omitzero"`
	Type        FieldType
	Required    bool            `json:",omitzero"`
	Unique      bool            `json:",omitzero"`
	Default     json.RawMessage `json:",omitzero"`

	// Each type takes some of these.

	MaxLength int             `json:",omitzero"`
	Pattern   string          `json:",omitzero"`
	Semantic  Semantic        `json:",omitzero"`
	Series    *Series         `json:",omitzero"`
	Scale     *int            `json:",omitzero"`
	Minimum   json.RawMessage `json:",omitzero"`
	Maximum   json.RawMessage `json:",omitzero"`
	Currency  string          `json:",omitzero"`
	Options   []Option        `json:",omitzero"`
	Schema    json.RawMessage `json:",omitzero"`
	Target    string          `json:",omitzero"`
	// Via names the reference of Target that an InverseReference follows backwards.
	Via string `json:",omitzero"`
	// Eligible is a condition on target and record that a referenced record must meet.
	Eligible string `json:",omitzero"`
	// Hierarchy lists the references that lead up from Target, for pickers.
	Hierarchy []string `json:",omitzero"`
	Fields    []Field  `json:",omitzero"`
	// Single gives a Responsibility one holder at a time. AssignCreator makes that a record's creator by default.
	Single        bool `json:",omitzero"`
	AssignCreator bool `json:",omitzero"`

	// ViewRoles and EditRoles, if they list any, let only those roles see or write the field.
	ViewRoles []string `json:",omitempty"`
	EditRoles []string `json:",omitempty"`

	// These hold expressions, but for ReadOnly.

	Computed     string `json:",omitzero"`
	RequiredWhen string `json:",omitzero"`
	EditableWhen string `json:",omitzero"`
	ReadOnly     bool   `json:",omitzero"`
}

// Semantic says what a String stands for.
type Semantic string

// TimeZone makes a String the canonical IANA name of a zone.
const TimeZone Semantic = "TimeZone"

// Enum lists the semantics.
func (Semantic) Enum() []Semantic { return []Semantic{TimeZone} }

// Series numbers a String field.
type Series struct {
	// Pattern holds {Number} or {Number:5}, and perhaps {Year}.
	Pattern string
	Start   int64 `json:",omitzero"`
	// Yearly starts again each year.
	Yearly bool `json:",omitzero"`
	// Gapless keeps a number from being set by hand, and its record from being deleted.
	Gapless bool `json:",omitzero"`
	// When delays the number until the first save on which it holds.
	When string `json:",omitzero"`
}

// NamedStatement is a condition that other expressions use as statement.key.
type NamedStatement struct {
	Key   string
	Check string
}

// Effect sets a field before each save on which When holds, until someone writes it themselves.
type Effect struct {
	Field string
	Value string
	When  string `json:",omitzero"`
}

// FieldType names the kind of value that a field holds.
type FieldType string

// The field types.
const (
	String           FieldType = "String"
	Text             FieldType = "Text"
	Markdown         FieldType = "Markdown"
	Integer          FieldType = "Integer"
	Decimal          FieldType = "Decimal"
	Boolean          FieldType = "Boolean"
	JSON             FieldType = "Json"
	Date             FieldType = "Date"
	Time             FieldType = "Time"
	DateTime         FieldType = "DateTime"
	Select           FieldType = "Select"
	MultiSelect      FieldType = "MultiSelect"
	Money            FieldType = "Money"
	Address          FieldType = "Address"
	Reference        FieldType = "Reference"
	User             FieldType = "User"
	Role             FieldType = "Role"
	Group            FieldType = "Group"
	Responsibility   FieldType = "Responsibility"
	File             FieldType = "File"
	Table            FieldType = "Table"
	InverseReference FieldType = "InverseReference"
)

// Enum lists the field types.
func (FieldType) Enum() []FieldType {
	return []FieldType{
		String, Text, Markdown, Integer, Decimal, Boolean, JSON, Date, Time, DateTime, Select, MultiSelect,
		Money, Address, Reference, User, Role, Group, Responsibility, File, Table, InverseReference,
	}
}

// Option is one choice of a Select field.
type Option struct {
	Key         string
	DisplayName string `json:",omitzero"`
}

// Index speeds up filters and sorts on its fields. A leading "-" makes a field descending.
type Index struct {
	Fields []string
}

// Rule refuses a create or an update unless Check holds.
type Rule struct {
	Code    string
	Check   string
	Field   string `json:",omitzero"`
	Message string
}
