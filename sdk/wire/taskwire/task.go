package taskwire

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// The kinds of resource that a task is, and a definition as the owner of its instructions' files.
const (
	TaskKind       = "Task"
	DefinitionKind = "TaskDefinition"
)

// State is where a task stands.
type State string

// The states. The last two are final.
const (
	Idle       State = "Idle"
	InProgress State = "InProgress"
	Paused     State = "Paused"
	Blocked    State = "Blocked"
	Postponed  State = "Postponed"
	Completed  State = "Completed"
	Cancelled  State = "Cancelled"
)

// Enum lists the states.
func (State) Enum() []State {
	return []State{Idle, InProgress, Paused, Blocked, Postponed, Completed, Cancelled}
}

// Action is something that is done with a task.
type Action string

// The commands of the life cycle.
const (
	Create                         Action = "Create"
	Start                          Action = "Start"
	Stop                           Action = "Stop"
	Pause                          Action = "Pause"
	Resume                         Action = "Resume"
	ReturnToIdle                   Action = "ReturnToIdle"
	Block                          Action = "Block"
	Resolve                        Action = "Resolve"
	Postpone                       Action = "Postpone"
	ReturnFromPostponement         Action = "ReturnFromPostponement"
	ReturnFromPostponementAndStart Action = "ReturnFromPostponementAndStart"
	Complete                       Action = "Complete"
	Cancel                         Action = "Cancel"
)

// The commands that give a task to someone.
const (
	Take              Action = "Take"
	TakeAndStart      Action = "TakeAndStart"
	AssignExecutor    Action = "AssignExecutor"
	AssignResponsible Action = "AssignResponsible"
	AssignOwner       Action = "AssignOwner"
	ReturnToQueue     Action = "ReturnToQueue"
	HandOff           Action = "HandOff"
	Transfer          Action = "Transfer"
)

// The edits.
const (
	EditDetails     Action = "EditDetails"
	ChangeDueDate   Action = "ChangeDueDate"
	ChangePriority  Action = "ChangePriority"
	ChangeRank      Action = "ChangeRank"
	ChangeContext   Action = "ChangeContext"
	EditInputData   Action = "EditInputData"
	EditWorkingData Action = "EditWorkingData"
)

// What a grant can allow beside commands.
const (
	View    Action = "View"
	Comment Action = "Comment"
	Attach  Action = "Attach"
)

// What the host does by itself.
const (
	AutoAssign Action = "AutoAssign"
	AutoReturn Action = "AutoReturn"
	FallDue    Action = "FallDue"
)

// Event returns the type of the action's event, as in "task.Complete". Its data is a Change.
func (a Action) Event() string { return "task." + string(a) }

// Path returns the last segment of the command's route, as in "take-and-start".
func (a Action) Path() string {
	var path strings.Builder
	for i, letter := range a {
		if letter <= 'Z' && i > 0 {
			path.WriteByte('-')
		}
		path.WriteRune(letter)
	}
	return strings.ToLower(path.String())
}

// Long is written as a decimal string, since not every reader of JSON keeps 64 bits. It is read from a number too.
type Long int64

// MarshalText implements [encoding.TextMarshaler].
func (l Long) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(l), 10), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (l *Long) UnmarshalJSON(raw []byte) error {
	n, err := strconv.ParseInt(strings.Trim(string(raw), `"`), 10, 64)
	if *l = Long(n); err != nil && string(raw) != "null" {
		return errors.New("it must be a whole number of 64 bits")
	}
	return nil
}

// Task is a piece of work for a person.
type Task struct {
	ID          uuid.UUID `json:"Id"`
	RowVersion  string
	Number      string
	Definition  string
	Mode        Mode
	State       State
	StateSince  time.Time
	Subject     string
	Description string
	DueAt       *time.Time
	// The higher comes first.
	Priority, SubPriority Long
	Context               *Context

	OwnerWorkerID *string `json:"OwnerWorkerId"`
	// ResponsibleWorkerID performs Direct work, and manages Queue work.
	ResponsibleWorkerID *string `json:"ResponsibleWorkerId"`
	ExecutorWorkerID    *string `json:"ExecutorWorkerId"`
	Queue               *string
	QueueEnteredAt      *time.Time
	QueueManualRank     *Long

	// Reason or Outcome, and Comment, are those with which it came to its state.
	Reason         *Label
	Outcome        *Label
	Comment        string
	PostponedUntil *time.Time
	Postponements  int

	CreatedAt  time.Time
	CreatedBy  string
	UpdatedAt  time.Time
	FinishedAt *time.Time
	// PartRowVersion is in the answer to an edit of a Part.
	PartRowVersion string `json:",omitzero"`
}

// Resource names the task as the owner of comments and files.
func (t Task) Resource() *eventwire.Resource {
	return &eventwire.Resource{Kind: TaskKind, Context: t.Definition, ID: t.ID}
}

// ContextRef names the record that a task is about.
type ContextRef struct {
	Entity string    `json:",omitzero"`
	ID     uuid.UUID `json:"Id,omitzero"`
}

// Context is that record. If the caller may not view it, or it is gone, only Masked is set.
type Context struct {
	ContextRef
	DisplayName string `json:",omitzero"`
	Masked      bool   `json:",omitzero"`
}

// Part names one of a task's two records.
type Part string

// Input holds what the work needs, and Working what comes of it.
const (
	Input   Part = "Input"
	Working Part = "Working"
)

// Enum lists the parts.
func (Part) Enum() []Part { return []Part{Input, Working} }

// PartData is a Part's record, which has its task's id. Until it is first saved, its RowVersion is "0".
type PartData struct {
	entitywire.Record
	Form string
}

// Instructions are those that a task's definition has now. Its files are the attachments of Owner.
type Instructions struct {
	Text  string
	Owner eventwire.Resource
}
