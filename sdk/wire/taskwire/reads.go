package taskwire

import (
	"time"

	"github.com/purlin/purlin/sdk/wire"
)

// QueryRequest asks for a page of tasks. Each member that is given narrows it.
type QueryRequest struct {
	// Scope Available needs a Queue.
	Scope       Scope    `json:",omitzero"`
	Queue       string   `json:",omitzero"`
	Definitions []string `json:",omitzero"`
	States      []State  `json:",omitzero"`
	Unfinished  bool     `json:",omitzero"`
	// Mine keeps the tasks that the caller performs.
	Mine              bool        `json:",omitzero"`
	PerformerWorkerID string      `json:"PerformerWorkerId,omitzero"`
	Context           *ContextRef `json:",omitzero"`
	// DueFrom is inclusive, and DueTo exclusive.
	DueFrom time.Time `json:",omitzero"`
	DueTo   time.Time `json:",omitzero"`
	// Search is words, all of which the number, the subject or the description must hold.
	Search string `json:",omitzero"`
	// Sort is Number, Queue, QueueEntry, Priority or DueAt, with a minus sign for the highest first.
	Sort  string `json:",omitzero"`
	Count bool   `json:",omitzero"`
	wire.PageRequest
}

// Scope says which tasks a list is drawn from.
type Scope string

// Visible, the default, is those that the caller may view, and Available those that they could take now.
const (
	Visible   Scope = "Visible"
	Available Scope = "Available"
)

// Enum lists the scopes.
func (Scope) Enum() []Scope { return []Scope{Visible, Available} }

// Options says what the caller may do with a task now.
type Options struct {
	RowVersion string
	Commands   []Option
	// The versions are those of the Parts that the task has a form for.
	InputRowVersion   string `json:",omitzero"`
	WorkingRowVersion string `json:",omitzero"`
	// Postponement has the attempts that are left.
	Postponement *Postponement
	// These hold for a finished task too.
	CanComment, CanAttach bool
	Policy
}

// Option is one command. Unless it is Enabled, Code and Message are those of the error that it would give.
type Option struct {
	Action  Action
	Enabled bool
	Code    string `json:",omitzero"`
	Message string `json:",omitzero"`
	// ReasonRequired is set if it needs a Reason, a Comment or one of its Choices.
	ReasonRequired bool     `json:",omitzero"`
	Choices        []Choice `json:",omitzero"`
}

// Policy is what a definition asks of a task's details.
type Policy struct {
	Subject, DueAt, Context Need
	Contexts                []string
}

// Outline is a definition as those know it who can create its tasks.
type Outline struct {
	Key         string
	DisplayName string `json:",omitzero"`
	Mode        Mode
	// Queues lists those in which the caller can create one.
	Queues []string
}

// FormRequest names the people that a new task is to have.
type FormRequest struct {
	Queue               string `json:",omitzero"`
	OwnerWorkerID       string `json:"OwnerWorkerId,omitzero"`
	ResponsibleWorkerID string `json:"ResponsibleWorkerId,omitzero"`
}

// CreateForm is all that it takes to ask someone for a new task.
type CreateForm struct {
	Outline
	Policy
	Responsible    Need
	Input, Working *Form
	// MayFillWorking says whether the request may have Working values, with those people.
	MayFillWorking bool
	Instructions   Instructions
	// Workers lists who can be its Responsible.
	Workers []Label
}

// CandidatesRequest searches the records of one definition that a task could be about.
type CandidatesRequest struct {
	Entity string
	Search string `json:",omitzero"`
	wire.PageRequest
}

// QueueOutline is a queue as those know it who work with it.
type QueueOutline struct {
	Key         string
	DisplayName string `json:",omitzero"`
	State       QueueState
	Order       Order
	Acquisition Acquisition
	// Unfinished counts the tasks that the caller may view.
	Unfinished                               int64
	CanAcquire, CanDispatch, CanViewWorkload bool
}

// Workload is what one worker has now, in all queues and directly.
type Workload struct {
	WorkerID                       string `json:"WorkerId"`
	DisplayName                    string `json:",omitzero"`
	Assigned, Executing, Postponed int
	Profile                        Profile
	// Overloaded is set if a count is past its limit.
	Overloaded bool
}

// AssigneesRequest searches the workers that a command could give a task to, or for Transfer the queues.
type AssigneesRequest struct {
	Action Action
	Search string `json:",omitzero"`
	Limit  int    `json:",omitzero"`
}

// WorkerNamesRequest asks what some workers are called.
type WorkerNamesRequest struct {
	IDs []string `json:"Ids"`
}

// WorkerName is what anyone who has a worker's id may know of them.
type WorkerName struct {
	ID   string `json:"Id"`
	Name string
}
