// Package overviewwire holds the figures of a workspace's traffic, failures and backlog.
package overviewwire

import "time"

// Period is how far back an overview looks.
type Period string

// The periods. Their steps are a minute, half an hour and three hours.
const (
	Hour Period = "Hour"
	Day  Period = "Day"
	Week Period = "Week"
)

// Enum lists the periods.
func (Period) Enum() []Period { return []Period{Hour, Day, Week} }

// OverviewRequest asks for the figures of a period, by default a day.
type OverviewRequest struct {
	Period Period `json:",omitzero"`
}

// Overview is the figures of all hosts together.
type Overview struct {
	StepSeconds int
	// Points has one for each step, oldest first. The last is still under way.
	Points []Point
	// Backlog counts the jobs that are due now and have not started, up to 100,000.
	Backlog int64
	// Failing lists the 20 functions and webhooks with the most failed jobs, and then runs.
	Failing []Failing
	// Partial is set if the period has over 10,000 failed runs. Only the newest of them are then counted.
	Partial bool
}

// Point is the figures of one step.
type Point struct {
	At time.Time
	// Answered, Refused and Failed count the API's requests, by a status below 400, below 500, or any other.
	Answered, Refused, Failed int64
	FailedRuns                int64
	// Backlog is the longest that was seen.
	Backlog int64
}

// Failing sums up the failed runs of one function or webhook.
type Failing struct {
	Kind, Name string
	Runs       int64
	// Jobs counts those of their jobs that have failed for good.
	Jobs     int64
	LastAt   time.Time
	LastCode string
}
