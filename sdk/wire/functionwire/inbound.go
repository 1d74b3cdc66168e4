package functionwire

import "github.com/purlin/purlin/sdk/signature"

// Inbound is how an endpoint takes requests.
type Inbound struct {
	// Partners has one at most in a valid declaration.
	Partners []Partner `json:",omitzero"`
	// The operation key is the first of these headers, or else of these members of the body, that a request has.
	KeyHeaders []string `json:",omitzero"`
	KeyPaths   []string `json:",omitzero"`
	// MaxBody is in bytes.
	MaxBody int64 `json:",omitzero"`
	// Each caller may make Requests within Period.
	Requests int   `json:",omitzero"`
	Period   int64 `json:"PeriodMilliseconds,omitzero"`
}

// Partner is a caller who has no token, and shows that they know a secret.
type Partner struct {
	// UserID names the service user whom they act as.
	UserID string `json:"UserId"`
	// Secrets are keys of secrets, any of which will do.
	Secrets []string
	// Header holds the secret itself. With a Signature instead, it is never sent.
	Header    string            `json:",omitzero"`
	Signature *signature.Scheme `json:",omitzero"`
}
