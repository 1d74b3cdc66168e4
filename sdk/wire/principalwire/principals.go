// Package principalwire holds the requests and results of sign-in, users and roles.
package principalwire

import "time"

// The built-in roles. Every user holds Everyone.
const (
	Owner        = "owner"
	Admin        = "admin"
	Configurator = "configurator"
	Everyone     = "everyone"
)

// SystemID is the actor of changes that no user makes. No user can have this id.
const SystemID = "system"

// LoginRequest signs a user in.
type LoginRequest struct {
	UserNameOrEmail string
	Password        string
}

// Session is the credential that a sign-in issues.
type Session struct {
	AccessToken string
	UserID      string `json:"UserId"`
	ExpiresAt   time.Time
}

// User is an account.
type User struct {
	ID         string `json:"Id"`
	RowVersion string
	UserName   string
	Email      *string
	RoleIDs    []string `json:"RoleIds"`
	Blocked    bool
	CreatedAt  time.Time
}

// CreateUserRequest makes an account. Without a password it cannot sign in.
type CreateUserRequest struct {
	ID       string `json:"Id,omitzero"`
	UserName string
	Email    string   `json:",omitzero"`
	Password string   `json:",omitzero"`
	RoleIDs  []string `json:"RoleIds,omitzero"`
}

// UpdateUserRequest changes the members that it gives. An empty Email removes the address,
// and RoleIDs replaces the whole list.
type UpdateUserRequest struct {
	RowVersion string
	UserName   *string   `json:",omitzero"`
	Email      *string   `json:",omitzero"`
	Password   *string   `json:",omitzero"`
	RoleIDs    *[]string `json:"RoleIds,omitzero"`
	Blocked    *bool     `json:",omitzero"`
}

// Role is a named set of users, to which statements and permissions give access.
type Role struct {
	ID string `json:"Id,omitzero"`
	// RowVersion, when a change sends it, must be the current one.
	RowVersion string `json:",omitzero"`
	Name       string
	// Permissions are the keys that functions name with sdk.Permission.
	Permissions []string
}
