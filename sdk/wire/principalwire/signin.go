package principalwire

import (
	"time"

	"github.com/google/uuid"
)

// LoginRequest signs a user in.
type LoginRequest struct {
	UserNameOrEmail string
	Password        string
	// DeviceToken is that of an earlier sign-in under this name. With it, the wrong passwords of
	// others at the same address do not count.
	DeviceToken string `json:",omitzero"`
}

// Session is the credential that a sign-in issues.
type Session struct {
	AccessToken string
	UserID      string `json:"UserId"`
	ExpiresAt   time.Time
	DeviceToken string `json:",omitzero"`
}

// Token describes a session or an API key.
type Token struct {
	ID uuid.UUID `json:"Id"`
	// Name is a key's name, or the User-Agent that a session began with.
	Name      string
	Address   string
	CreatedAt time.Time
	ExpiresAt time.Time
	// Current marks the one that the request was made with.
	Current bool
}

// PasswordRequest changes the caller's own password.
type PasswordRequest struct {
	CurrentPassword string
	NewPassword     string
}

// APIKeyRequest issues a key for a service user. By default it lasts a year.
type APIKeyRequest struct {
	Name      string
	ExpiresAt time.Time `json:",omitzero"`
}

// APIKey is a new key. Key is shown once, and a replay lacks it.
type APIKey struct {
	Token
	Key string `json:",omitzero"`
}

// WithoutCredential returns what may be stored of the result.
func (k APIKey) WithoutCredential() any { return APIKey{Token: k.Token} }

// Identity is an account at an identity provider.
type Identity struct {
	Issuer  string
	Subject string
}

// IdentityRequest links a user to an identity.
type IdentityRequest struct {
	RowVersion string
	Identity
}

// Provider is an OpenID Connect provider that people may sign in with.
type Provider struct {
	Key         string `json:",omitzero"`
	DisplayName string `json:",omitzero"`
	Issuer      string
	ClientID    string `json:"ClientId"`
	// ClientSecretKey names the secret that holds the client's password, if it has one.
	ClientSecretKey string `json:",omitzero"`
	// RedirectURIs lists where the provider may send a browser back to. The first is the default.
	RedirectURIs []string `json:"RedirectUris"`
	// RequiredClaims lets in only those whose ID token has each claim with this value, or with a list that holds it.
	RequiredClaims map[string]string `json:",omitzero"`
	// CreateUsers makes a user, with RoleIDs, for anyone whom the provider signs in and no user is linked to.
	CreateUsers bool     `json:",omitzero"`
	RoleIDs     []string `json:"RoleIds,omitzero"`
}

// ProviderChoice is what a sign-in page knows of a provider.
type ProviderChoice struct {
	Key         string
	DisplayName string
}

// StartRequest begins a sign-in with a provider.
type StartRequest struct {
	RedirectURI string `json:"RedirectUri,omitzero"`
}

// Started says where to send the browser. The client keeps Flow to itself until it finishes.
type Started struct {
	AuthorizationURL string `json:"AuthorizationUrl"`
	Flow             string
}

// FinishRequest holds a Flow, and the code and state that the provider sent the browser back with.
type FinishRequest struct {
	Flow  string
	Code  string
	State string
	// Issuer is the iss that came with them, if one did. It keeps one provider's code from being sent to another.
	Issuer string `json:",omitzero"`
}

// LinkRequest links the caller to the identity that a flow proves. It replaces their Password.
type LinkRequest struct {
	FinishRequest
	Password string
}
