package entitywire

import "github.com/purlin/purlin/sdk/wire"

// Statement allows a role some actions, on the records for which Where holds.
type Statement struct {
	Role  string
	Allow []Action
	Where string `json:",omitzero"`
	// Inherit names a reference. The statement then also needs the caller to have the action As on
	// the record that it points to. By default that is the same action, or Update for Create.
	Inherit string `json:",omitzero"`
	As      Action `json:",omitzero"`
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

// Show is part of the requests that are answered with records.
type Show struct {
	// WithActions adds to each record what the caller may do with it next.
	WithActions bool `json:",omitzero"`
}

// ExplainRequest asks what a user may do with a record.
type ExplainRequest struct {
	UserID string `json:"UserId"`
	// Action, if given, is the only one that is explained.
	Action Action `json:",omitzero"`
}

// Explanation says what a user may do with a record, and why.
type Explanation struct {
	RoleIDs  []string `json:"RoleIds"`
	GroupIDs []string `json:"GroupIds"`
	Actions  []Verdict
	// Fields lists those that the user may not see, or not edit.
	Fields []FieldVerdict
}

// Verdict explains one action.
type Verdict struct {
	Action  Action
	Allowed bool
	Reason  string
	// Statements holds each access statement that allows the action to someone.
	Statements []StatementVerdict
	// Denials holds what invariants say against an action that access allows.
	Denials []wire.Problem `json:",omitzero"`
}

// StatementVerdict says whether a statement applies. Place is its index in Access.
type StatementVerdict struct {
	Place int
	Statement
	Applies bool
	Reason  string
}

// FieldVerdict explains a field that is hidden, or cannot be edited.
type FieldVerdict struct {
	Field   string
	Visible bool
	Reason  string
}
