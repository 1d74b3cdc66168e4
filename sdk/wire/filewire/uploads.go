package filewire

import (
	"time"

	"github.com/google/uuid"
)

// StartRequest begins a resumable upload, or finds the one that its caller began under the Key.
type StartRequest struct {
	Key  string
	Size int64
	Placement
}

// Upload is one attempt at a resumable upload.
type Upload struct {
	ID        uuid.UUID `json:"Id"`
	Key, Name string
	State     UploadState
	Size      int64
	// Every part but the last has PartSize bytes. They count from 0, and Missing lists those still to be sent.
	PartSize  int64
	Missing   []int
	ExpiresAt time.Time
	// AttachmentID is set once it is Available, and FailureCode once it has ended otherwise.
	AttachmentID uuid.UUID `json:"AttachmentId,omitzero"`
	FailureCode  string    `json:",omitzero"`
}

// CompleteRequest asks for an upload to be published.
type CompleteRequest struct {
	// SHA256, if given, is that of the bytes which the sender has now. If those that arrived have another, the attempt expires.
	SHA256 string `json:"Sha256,omitzero"`
}

// UploadState says how an upload stands.
type UploadState string

// The states. Only an upload that has Expired can be begun again under its key.
const (
	Uploading UploadState = "Uploading"
	Verifying UploadState = "Verifying"
	Published UploadState = "Available"
	Rejected  UploadState = "Rejected"
	Aborted   UploadState = "Aborted"
	Expired   UploadState = "Expired"
)

// Enum lists the states.
func (UploadState) Enum() []UploadState {
	return []UploadState{Uploading, Verifying, Published, Rejected, Aborted, Expired}
}

// IsOpen reports whether an upload in this state can still become Available.
func (s UploadState) IsOpen() bool { return s == Uploading || s == Verifying }

// Capabilities says what the caller can upload now.
type Capabilities struct {
	// Storage is disk, database or s3.
	Storage                         string
	MaxFileSize, PartSize           int64
	MaxParallelParts                int
	Checksum                        string
	ActiveUploads, MaxActiveUploads int
	ReservedBytes, MaxReservedBytes int64
	// RetryAfterSeconds is set while the caller can begin no further upload.
	RetryAfterSeconds int `json:",omitzero"`
	// An upload expires after IdleSeconds without a part, and after LifetimeSeconds in any case.
	IdleSeconds, LifetimeSeconds int
	FileTypeRules                []TypeRule
	FileTypePolicyVersion        int64
	FileTypePolicyHash           string
}

// TypeRule allows the files that have one of its extensions, and are declared as one of its media types.
type TypeRule struct {
	Key string `json:",omitzero"`
	// Extensions have no leading dot. "" stands for none, and "*" for any that no rule names.
	Extensions []string
	// MediaTypes may end in *, as "image/*" does. With none, the rule refuses its extensions.
	MediaTypes []string
}
