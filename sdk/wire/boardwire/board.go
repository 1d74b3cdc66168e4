// Package boardwire holds the requests and results of boards, their items and their cycles.
package boardwire

import "github.com/purlin/purlin/sdk/wire/entitywire"

// Board is a process over records, or over items that stand by themselves.
type Board struct {
	ID string `json:"Id,omitzero"`
	// RowVersion, when a change sends it, must be the current one.
	RowVersion   string `json:",omitzero"`
	Key          string
	DisplayName  string `json:",omitzero"`
	NumberPrefix string `json:",omitzero"`
	// Targets lists the definitions whose records can have items.
	Targets []string
	Process
	// Fields is the Board Data. It and the rest are as in a definition, but expressions call an item "item", and its target "record".
	Fields     []entitywire.Field
	Indexes    []entitywire.Index
	Search     []string
	Tags       bool `json:",omitzero"`
	Statements []entitywire.NamedStatement
	Access     []entitywire.Statement
}

// Process is what a board has beyond a definition.
type Process struct {
	// SelfContained lets an item have a Subject instead of a target. A board with no Targets always does.
	SelfContained bool `json:",omitzero"`
	// Inactive keeps the items as they are, and governs no record.
	Inactive    bool `json:",omitzero"`
	Statuses    []Status
	Transitions []Transition
	Constraints []Constraint
	Admit       []Admission
	// Relations lists the names by which items can be linked.
	Relations []string
	// ChildrenBlockClosing keeps an item open while one of its children is.
	ChildrenBlockClosing bool `json:",omitzero"`
	// CycleRoles, if it lists any, lets only those roles manage cycles.
	CycleRoles []string
}

// Status is one column of a board.
type Status struct {
	Key         string
	DisplayName string     `json:",omitzero"`
	Kind        StatusKind `json:",omitzero"`
	// Limit, if set, is the most items that it takes.
	Limit int `json:",omitzero"`
	// Responsibility names a field of the Board Data, whose holders answer for an item while it is here.
	Responsibility string `json:",omitzero"`
}

// StatusKind says where in the process a status is.
type StatusKind string

// An item starts in an Initial status, and is closed while it is in a Terminal one. The default is Active.
const (
	Initial  StatusKind = "Initial"
	Active   StatusKind = "Active"
	Terminal StatusKind = "Terminal"
)

// Enum lists the kinds.
func (StatusKind) Enum() []StatusKind { return []StatusKind{Initial, Active, Terminal} }

// AnyOpen as a transition's From stands for every status that is not Terminal.
const AnyOpen = "*"

// Transition lets items move from one status to another.
type Transition struct {
	Key         string `json:",omitzero"`
	DisplayName string `json:",omitzero"`
	From, To    string
	// Roles, if it lists any, lets only those roles take it.
	Roles []string     `json:",omitempty"`
	Links []NeededLink `json:",omitempty"`
}

// NeededLink is links that an item must have to take a transition.
type NeededLink struct {
	Relation  string
	Direction Direction `json:",omitzero"`
	// Count is 1 if it is left out.
	Count int `json:",omitzero"`
}

// Constraint refuses a change unless Check holds.
type Constraint struct {
	Code string
	On   Moment
	// Status or Transition narrows it to one. Target narrows it to the items of one definition.
	Status     string `json:",omitzero"`
	Transition string `json:",omitzero"`
	Target     string `json:",omitzero"`
	Check      string
	Message    string `json:",omitzero"`
}

// Moment says when a constraint is checked.
type Moment string

// The moments. An Invariant holds for as long as an item is in its status or, if it names none, open.
const (
	OnTransition Moment = "Transition"
	OnEntry      Moment = "Entry"
	OnExit       Moment = "Exit"
	Invariant    Moment = "Invariant"
)

// Enum lists the moments.
func (Moment) Enum() []Moment { return []Moment{OnTransition, OnEntry, OnExit, Invariant} }

// Admission gives each new record an item, if When holds or is left out.
type Admission struct {
	Target string `json:",omitzero"`
	When   string `json:",omitzero"`
	// Status is the first Initial one if it is left out.
	Status string `json:",omitzero"`
}

// ReplaceRequest changes a board.
type ReplaceRequest struct {
	Board
	entitywire.Consent
}

// Outline is what everyone who may view items knows of their board.
type Outline struct {
	Key           string
	DisplayName   string `json:",omitzero"`
	Targets       []string
	SelfContained bool
	Inactive      bool
	Statuses      []Status
	Transitions   []Transition
	Relations     []string
	// CanManageCycles is about the caller.
	CanManageCycles bool
}
