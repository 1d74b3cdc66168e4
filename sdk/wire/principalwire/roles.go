package principalwire

// The built-in roles. Every user holds Everyone.
const (
	Owner        = "owner"
	Admin        = "admin"
	Configurator = "configurator"
	Everyone     = "everyone"
)

// Role is a part of the workspace's design, to which statements and permissions give access.
type Role struct {
	ID           string `json:"Id,omitzero"`
	RowVersion   string `json:",omitzero"`
	Name         string
	Permissions  []string
	ExtendedData ExtendedData `json:",omitzero"`
}

// Group is a set of users in one installation, such as a team.
type Group struct {
	ID           string `json:"Id,omitzero"`
	RowVersion   string `json:",omitzero"`
	Name         string
	ExtendedData ExtendedData `json:",omitzero"`
}

// UpdateRequest changes the members that it gives, of a role or a group.
type UpdateRequest struct {
	RowVersion   string
	Name         *string      `json:",omitzero"`
	ExtendedData ExtendedData `json:",omitzero"`
}

// PermissionsRequest replaces all of a role's permissions.
type PermissionsRequest struct {
	RowVersion  string
	Permissions []string
}

// Permission is an entry of the catalog.
type Permission struct {
	Key string
	// Operations and Functions list what the permission lets its holder call.
	Operations []string
	Functions  []string
}
