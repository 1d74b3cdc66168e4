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
	DisplayField string `json:",omitzero"`
	Fields       []Field
	Indexes      []Index
	Rules        []Rule
	Access       []Statement
}

// Field describes one value of a record.
type Field struct {
	ID          string `json:"Id,omitzero"`
	Key         string
	DisplayName string `json:",omitzero"`
	Type        FieldType
	Required    bool            `json:",omitzero"`
	Unique      bool            `json:",omitzero"`
	Default     json.RawMessage `json:",omitzero"`
	MaxLength   int             `json:",omitzero"`
	Scale       *int            `json:",omitzero"`
	Options     []Option        `json:",omitzero"`
	Target      string          `json:",omitzero"`
}

// FieldType names the kind of value that a field holds.
type FieldType string

// The field types.
const (
	String    FieldType = "String"
	Text      FieldType = "Text"
	Integer   FieldType = "Integer"
	Decimal   FieldType = "Decimal"
	Boolean   FieldType = "Boolean"
	Date      FieldType = "Date"
	DateTime  FieldType = "DateTime"
	Select    FieldType = "Select"
	Reference FieldType = "Reference"
)

// Enum lists the field types.
func (FieldType) Enum() []FieldType {
	return []FieldType{String, Text, Integer, Decimal, Boolean, Date, DateTime, Select, Reference}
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

// Statement allows a role some actions, on the records for which Where holds.
type Statement struct {
	Role  string
	Allow []Action
	Where string `json:",omitzero"`
}

// Action is something that a caller does to a record.
type Action string

// The actions that a statement can allow.
const (
	View        Action = "View"
	Create      Action = "Create"
	Update      Action = "Update"
	Archive     Action = "Archive"
	Restore     Action = "Restore"
	Delete      Action = "Delete"
	Merge       Action = "Merge"
	ViewHistory Action = "ViewHistory"
	Export      Action = "Export"
	Comment     Action = "Comment"
	Attach      Action = "Attach"
	Tag         Action = "Tag"
	Assign      Action = "Assign"
)

// Enum lists the actions.
func (Action) Enum() []Action {
	return []Action{
		View, Create, Update, Archive, Restore, Delete, Merge, ViewHistory, Export, Comment, Attach, Tag, Assign,
	}
}
