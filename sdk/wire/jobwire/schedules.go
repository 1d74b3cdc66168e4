package jobwire

import (
	"encoding/json"
	"time"

	"github.com/google/uuid"
)

// Schedule enqueues a job at each slot of a cron expression.
type Schedule struct {
	Key string `json:",omitzero"`
	// Job is the id of the function, which is its key unless it has sdk.ID.
	Job       string
	Arguments json.RawMessage `json:",omitzero"`
	Cron      string
	// TimeZone, if it is left out, is set to the workspace's.
	TimeZone string `json:",omitzero"`
	Missed   Missed `json:",omitzero"`
	// MaxMissed goes with MissedAll.
	MaxMissed int     `json:",omitzero"`
	Overlap   Overlap `json:",omitzero"`
}

// Missed says what becomes of slots that passed with no job, as while no host ran.
type Missed string

// The rules for missed slots.
const (
	// MissedOnce runs the latest of them. It is the default.
	MissedOnce Missed = "Once"
	// MissedSkip runs no slot that is over a minute old.
	MissedSkip Missed = "Skip"
	// MissedAll runs the latest MaxMissed of them, oldest first.
	MissedAll Missed = "All"
)

// Enum lists the rules.
func (Missed) Enum() []Missed { return []Missed{MissedOnce, MissedSkip, MissedAll} }

// Overlap says what becomes of a slot that comes before the schedule's last job has ended.
type Overlap string

// The rules for overlap.
const (
	// OverlapWait holds it back until then, when it counts as missed. It is the default.
	OverlapWait Overlap = "Wait"
	// OverlapSkip drops it.
	OverlapSkip Overlap = "Skip"
	// OverlapAllow runs it.
	OverlapAllow Overlap = "Allow"
)

// Enum lists the rules.
func (Overlap) Enum() []Overlap { return []Overlap{OverlapWait, OverlapSkip, OverlapAllow} }

// ScheduleStatus is a schedule, and how it stands.
type ScheduleStatus struct {
	Schedule Schedule
	// InCode is set if it is the one that sdk.Cron declares, and not one of the configuration.
	InCode bool
	Paused bool
	// Disabled is set if its function is.
	Disabled bool
	// NextSlot is null while it is paused or disabled, and in the past while it waits for its last job.
	NextSlot *time.Time
	// LastSlot is the latest that got a job.
	LastSlot *time.Time
	// LastJobID may be that of a run by hand. LastJobState is left out once that job is no longer kept.
	LastJobID    *uuid.UUID `json:"LastJobId"`
	LastJobState State      `json:",omitzero"`
}

// SlotsRequest asks for the Count slots, by default 10, that follow After, by default now.
type SlotsRequest struct {
	After time.Time `json:",omitzero"`
	Count int       `json:",omitzero"`
}

// PreviewRequest asks for the slots of an expression that need not be any schedule's.
type PreviewRequest struct {
	Cron     string
	TimeZone string `json:",omitzero"`
	SlotsRequest
}

// Slots holds instants, each with the offset that the zone has then.
type Slots struct {
	TimeZone string
	Slots    []time.Time
}
