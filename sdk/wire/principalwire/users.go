// Package principalwire holds the requests and results of sign-in, users, roles and groups.
package principalwire

import (
	"time"

	"github.com/purlin/purlin/sdk/wire"
)

// SystemID is the actor of changes that no user makes. No user can have this id.
const SystemID = "system"

// ExtendedData holds an integration's own notes on a principal. In a change, nil keeps what is
// stored and an empty map clears it.
type ExtendedData map[string]string

// UserKind says how a user signs in.
type UserKind string

// A Person has a password or a linked identity, and a Service has API keys.
const (
	Person  UserKind = "Person"
	Service UserKind = "Service"
)

// Enum lists the kinds.
func (UserKind) Enum() []UserKind { return []UserKind{Person, Service} }

// User is an account.
type User struct {
	ID           string `json:"Id"`
	RowVersion   string
	Kind         UserKind
	UserName     string
	DisplayName  string
	Email        *string
	RoleIDs      []string `json:"RoleIds"`
	GroupIDs     []string `json:"GroupIds"`
	Blocked      bool
	HasPassword  bool
	Identity     *Identity
	ExtendedData ExtendedData
	CreatedAt    time.Time
	DeletedAt    *time.Time
}

// Me is the caller's own account, with the permissions that its roles give.
type Me struct {
	User
	Permissions []string
}

// CreateUserRequest makes an account. The default Kind is Person.
type CreateUserRequest struct {
	ID           string   `json:"Id,omitzero"`
	Kind         UserKind `json:",omitzero"`
	UserName     string
	DisplayName  string       `json:",omitzero"`
	Email        string       `json:",omitzero"`
	Password     string       `json:",omitzero"`
	RoleIDs      []string     `json:"RoleIds,omitzero"`
	GroupIDs     []string     `json:"GroupIds,omitzero"`
	Blocked      bool         `json:",omitzero"`
	ExtendedData ExtendedData `json:",omitzero"`
}

// UpdateUserRequest changes the members that it gives. An empty Email removes the address, and
// RoleIDs and GroupIDs each replace the whole list.
type UpdateUserRequest struct {
	RowVersion   string
	UserName     *string      `json:",omitzero"`
	DisplayName  *string      `json:",omitzero"`
	Email        *string      `json:",omitzero"`
	Password     *string      `json:",omitzero"`
	RoleIDs      *[]string    `json:"RoleIds,omitzero"`
	GroupIDs     *[]string    `json:"GroupIds,omitzero"`
	Blocked      *bool        `json:",omitzero"`
	ExtendedData ExtendedData `json:",omitzero"`
}

// DeleteRequest deletes a user, a role or a group.
type DeleteRequest struct {
	RowVersion string
}

// UsersRequest asks for a page of users, by id.
type UsersRequest struct {
	// Search is the start of a user name or an address.
	Search  string `json:",omitzero"`
	RoleID  string `json:"RoleId,omitzero"`
	GroupID string `json:"GroupId,omitzero"`
	// Deleted asks for the deleted users instead of the others.
	Deleted bool `json:",omitzero"`
	wire.PageRequest
}
