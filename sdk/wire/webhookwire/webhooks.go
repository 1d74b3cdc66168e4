// Package webhookwire holds the configuration of outgoing webhooks, and what they send.
package webhookwire

import (
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/eventwire"
)

// Webhook sends events to another system.
type Webhook struct {
	Key         string `json:",omitzero"`
	Description string `json:",omitzero"`
	// URL and the values of Headers may hold ${secret:KEY} and ${variable:KEY}.
	URL     string            `json:"Url"`
	Headers map[string]string `json:",omitempty"`
	// Secrets are the keys of the secrets that sign. Each that can be read does, so that one can replace another.
	Secrets []string
	// UserID names the service user to whose rights it is limited, or is "system" for no limit.
	UserID string `json:"UserId"`
	// Types lists the events. "record" stands for every type that starts with "record.".
	Types []string
	// Context keeps only the events about the records of one definition.
	Context string `json:",omitzero"`
	// IncludeRecord adds the record as it is at the time of sending.
	IncludeRecord bool `json:",omitzero"`
	Disabled      bool `json:",omitzero"`
	// The defaults are 80 attempts of 15 seconds each, and a first pause of 5 seconds.
	Attempts       int     `json:",omitzero"`
	TimeoutSeconds float64 `json:",omitzero"`
	BackoffSeconds float64 `json:",omitzero"`
}

// Payload is the body of a delivery.
type Payload struct {
	eventwire.Event
	// Record is absent unless it was asked for, and once the record is deleted.
	Record *entitywire.Record `json:",omitzero"`
}

// TestEvent is the type of what a test delivery sends.
const TestEvent = "webhook.Test"

// IDHeader holds a text that is the same whenever one event is sent to one webhook.
const IDHeader = "webhook-id"

// RedeliverRequest asks to send again what has failed for good, and not been sent again since.
type RedeliverRequest struct {
	// Since leaves out the deliveries that were made before then.
	Since time.Time `json:",omitzero"`
}

// Redelivery lists the new jobs, in the order of their events.
type Redelivery struct {
	JobIDs []uuid.UUID `json:"JobIds"`
	// HasMore asks for another request.
	HasMore bool
}
