package wire

import "time"

// Assignment gives a responsibility to a user, or to the members of a group, for a period.
type Assignment struct {
	UserID  string `json:"UserId,omitzero"`
	GroupID string `json:"GroupId,omitzero"`
	// EffectiveFrom, if left out, is the start that the subject has already, or else now.
	EffectiveFrom time.Time `json:",omitzero"`
	// EffectiveTo is the first instant at which it no longer holds.
	EffectiveTo time.Time `json:",omitzero"`
}

// AssignRequest replaces the present and future assignments of one responsibility.
type AssignRequest struct {
	// RowVersion is that of the resource's assignments, and not its own. At first it is "0".
	RowVersion string
	Subjects   []Assignment
	Reason     string
}

// Assigned holds the version of a resource's assignments after a change.
type Assigned struct {
	RowVersion string
}

// AssignmentsRequest asks for a page of a resource's assignments, newest first.
type AssignmentsRequest struct {
	// Closed asks for those that have ended too.
	Closed bool `json:",omitzero"`
	PageRequest
}

// Assignments is such a page. All of a resource's responsibilities share the one version.
type Assignments struct {
	RowVersion string
	Page[AssignmentEntry]
}

// AssignmentEntry is an assignment, and how it came about.
type AssignmentEntry struct {
	Responsibility string
	Assignment
	Closed     bool
	AssignedBy string
	Reason     string
}
