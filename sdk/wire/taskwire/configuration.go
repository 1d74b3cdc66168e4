// Package taskwire holds the requests and results of tasks, and of their definitions, queues and workers.
package taskwire

import "github.com/purlin/purlin/sdk/wire/entitywire"

// Profile limits the work of each worker who has it. A limit that is left out is none.
type Profile struct {
	Key         string
	DisplayName string `json:",omitzero"`
	// MaxAssigned counts every unfinished task that a worker performs, and the other two those in progress and postponed.
	MaxAssigned  *int `json:",omitzero"`
	MaxExecuting *int `json:",omitzero"`
	MaxPostponed *int `json:",omitzero"`
	// AllowOverride lets a dispatcher go past MaxAssigned.
	AllowOverride bool `json:",omitzero"`
}

// Worker is a user who can be given tasks.
type Worker struct {
	ID          string `json:"Id"`
	UserID      string `json:"UserId"`
	DisplayName string `json:",omitzero"`
	Profile     string `json:",omitzero"`
	// Inactive keeps new work from them. They can finish what they have.
	Inactive bool `json:",omitzero"`
}

// Pool is some workers by id, and all who have one of some profiles.
type Pool struct {
	Workers  []string
	Profiles []string
}

// Definition is a kind of task.
type Definition struct {
	Key          string
	DisplayName  string `json:",omitzero"`
	NumberPrefix string `json:",omitzero"`
	Mode         Mode   `json:",omitzero"`
	// Inactive refuses new tasks.
	Inactive bool `json:",omitzero"`
	// Each of these says whether a task has that member. Responsible is for Queue work, since Direct work always has one.
	Subject     Need `json:",omitzero"`
	DueAt       Need `json:",omitzero"`
	Context     Need `json:",omitzero"`
	Responsible Need `json:",omitzero"`
	// Contexts lists the definitions whose records a task can be about.
	Contexts []string
	// Input and Working each name a form. WorkingStates, if it lists any, has the only states in which the second can be edited.
	Input         string `json:",omitzero"`
	Working       string `json:",omitzero"`
	WorkingStates []State
	// Instructions is Markdown.
	Instructions string `json:",omitzero"`
	// Pool, if it names any, has the only workers who can be given Direct work.
	Pool
	// Administrators lists roles, which are granted everything.
	Administrators []string
	Grants         []Grant
	Reasons        []Reason
	Outcomes       []Choice
	// Postponement is nil if its tasks cannot be postponed.
	Postponement *Postponement `json:",omitzero"`
}

// Mode says how a task finds the worker who performs it.
type Mode string

// Direct work, the default, is given to its Responsible. Queue work waits for an Executor.
const (
	Direct Mode = "Direct"
	Queued Mode = "Queue"
)

// Enum lists the modes.
func (Mode) Enum() []Mode { return []Mode{Direct, Queued} }

// Need says whether something must be given, may be, or must not be.
type Need string

// The needs. The default is Optional.
const (
	Required Need = "Required"
	Optional Need = "Optional"
	Unused   Need = "None"
)

// Enum lists the needs.
func (Need) Enum() []Need { return []Need{Required, Optional, Unused} }

// Grant gives actions to some parties and roles. An action that any grant names loses its default.
type Grant struct {
	Allow []Action
	To    []Party  `json:",omitempty"`
	Roles []string `json:",omitempty"`
}

// Party is how someone stands to a task.
type Party string

// The parties.
const (
	Creator     Party = "Creator"
	Owner       Party = "Owner"
	Responsible Party = "Responsible"
	// Performer is the Responsible of Direct work, and the Executor of Queue work.
	Performer  Party = "Performer"
	Dispatcher Party = "Dispatcher"
	// PoolWorker is any worker in the pool of the task's queue, and AnyWorker any active one.
	PoolWorker Party = "Pool"
	AnyWorker  Party = "Worker"
	// Reporter is who blocked the task, while it is blocked.
	Reporter Party = "Reporter"
)

// Enum lists the parties.
func (Party) Enum() []Party {
	return []Party{Creator, Owner, Responsible, Performer, Dispatcher, PoolWorker, AnyWorker, Reporter}
}

// Label names a reason or an outcome.
type Label struct {
	Key         string
	DisplayName string `json:",omitzero"`
}

// Choice is an outcome, or a reason.
type Choice struct {
	Label
	NeedsComment bool `json:",omitzero"`
}

// Reason is one that can be given For some of Pause, Block, Postpone and Cancel.
type Reason struct {
	Choice
	For []Action
}

// Postponement is the fixed delay of a definition's tasks, and how often each can have it.
type Postponement struct {
	Seconds  int
	Attempts int
}

// Queue holds tasks until a worker of its Pool performs them.
type Queue struct {
	Key         string
	DisplayName string     `json:",omitzero"`
	State       QueueState `json:",omitzero"`
	Definitions []string
	Pool
	// Dispatchers lists the ids of workers or of users.
	Dispatchers     []string
	DispatcherRoles []string
	Order           Order        `json:",omitzero"`
	Acquisition     Acquisition  `json:",omitzero"`
	Assignment      Assignment   `json:",omitzero"`
	Return          ReturnPolicy `json:",omitzero"`
	// MaxPostponed is how many of its tasks one worker may have postponed.
	MaxPostponed *int `json:",omitzero"`
}

// QueueState says whether a queue takes tasks, and serves them.
type QueueState string

// An Active queue, the default, does both. A Draining one serves what it holds, and an Inactive one holds no unfinished task.
const (
	Active   QueueState = "Active"
	Draining QueueState = "Draining"
	Inactive QueueState = "Inactive"
)

// Enum lists the states.
func (QueueState) Enum() []QueueState { return []QueueState{Active, Draining, Inactive} }

// Order is that of a queue's tasks. Equal ones keep the order in which they entered.
type Order string

// The orders: by entry, which is the default; the highest priority first; the earliest due first; the lowest manual rank first.
const (
	ByEntry    Order = "Entry"
	ByPriority Order = "Priority"
	ByDueAt    Order = "DueAt"
	Manually   Order = "Manual"
)

// Enum lists the orders.
func (Order) Enum() []Order { return []Order{ByEntry, ByPriority, ByDueAt, Manually} }

// Acquisition says which of a queue's waiting tasks can be taken.
type Acquisition string

// The default is Any.
const (
	Any   Acquisition = "Any"
	First Acquisition = "First"
	Last  Acquisition = "Last"
)

// Enum lists the kinds.
func (Acquisition) Enum() []Acquisition { return []Acquisition{Any, First, Last} }

// Assignment says how the host itself gives out a queue's waiting tasks.
type Assignment string

// By default it gives out none.
const (
	NoAssignment Assignment = "None"
	RoundRobin   Assignment = "RoundRobin"
	LeastLoaded  Assignment = "LeastLoaded"
)

// Enum lists the ways.
func (Assignment) Enum() []Assignment { return []Assignment{NoAssignment, RoundRobin, LeastLoaded} }

// ReturnPolicy says whether an executor can give a task back.
type ReturnPolicy string

// The default is NotAllowed.
const (
	NotAllowed        ReturnPolicy = "NotAllowed"
	AllowedWithReason ReturnPolicy = "AllowedWithReason"
)

// Enum lists the policies.
func (ReturnPolicy) Enum() []ReturnPolicy { return []ReturnPolicy{NotAllowed, AllowedWithReason} }

// FormPrefix goes before a form's key, to name it wherever a definition's key could stand too.
const FormPrefix = "form:"

// Form describes a Part of tasks. Its members are as in a definition of records.
type Form struct {
	ID          string `json:"Id,omitzero"`
	RowVersion  string `json:",omitzero"`
	Key         string
	DisplayName string `json:",omitzero"`
	Fields      []entitywire.Field
	Uniques     []entitywire.Index
	Statements  []entitywire.NamedStatement
	Changes     []entitywire.Effect
	Rules       []entitywire.Rule
}

// ReplaceFormRequest changes a form.
type ReplaceFormRequest struct {
	Form
	entitywire.Consent
}
