package functionwire

import (
	"time"

	"github.com/google/uuid"
)

// Severity says whether a diagnostic refuses a deploy.
type Severity string

// The severities.
const (
	Error   Severity = "Error"
	Warning Severity = "Warning"
)

// Enum lists the severities.
func (Severity) Enum() []Severity { return []Severity{Error, Warning} }

// Diagnostic is one finding of the compiler, of the checks of declarations, or of the source checks.
type Diagnostic struct {
	Code     string
	Severity Severity
	// File and Line are missing if the finding has no one place.
	File    string `json:",omitzero"`
	Line    int    `json:",omitzero"`
	Message string
}

// CheckRequest holds the source to check. Without Files, that is the draft.
type CheckRequest struct {
	Files map[string]string `json:",omitzero"`
}

// CheckResult says what a deploy of the source would find.
type CheckResult struct {
	// Passed is set if no diagnostic is an error.
	Passed      bool
	Diagnostics []Diagnostic
	Functions   []Function
}

// Revision is one saved state of the source. The newest is the draft.
type Revision struct {
	// Number counts from 1. The draft of a project that has no revision yet has 0.
	Number int64
	// Active is set if the active build was made from the same files.
	Active    bool
	CreatedAt time.Time `json:",omitzero"`
	CreatedBy string    `json:",omitzero"`
}

// RevisionSource is a revision with its files.
type RevisionSource struct {
	Revision
	Files map[string]string
}

// Draft is the newest revision, with the version that saving or deploying it needs.
type Draft struct {
	Revision
	RowVersion string
	// Files is left out of the answer to a save.
	Files map[string]string `json:",omitzero"`
}

// SaveDraftRequest replaces all of the draft's files.
type SaveDraftRequest struct {
	RowVersion string
	Files      map[string]string
}

// DeployDraftRequest names the draft that the caller means to deploy.
type DeployDraftRequest struct {
	RowVersion string
}

// ProjectStatus says whether the host that answers can run the active build.
type ProjectStatus struct {
	ActiveBuildID *uuid.UUID `json:"ActiveBuildId"`
	Platform      string
	Contract      int
	// Ready is unset while the host has no program of the active build. Problem then says why.
	Ready   bool
	Problem string `json:",omitzero"`
}
