package principalwire

// DirectoryEntry is what a user, a role or a group is called.
type DirectoryEntry struct {
	ID   string `json:"Id"`
	Name string
}

// NamesRequest asks what some users, roles or groups are called.
type NamesRequest struct {
	IDs []string `json:"Ids"`
}

// DirectoryRequest looks for users, roles or groups by a part of their name.
type DirectoryRequest struct {
	Search string `json:",omitzero"`
	Limit  int    `json:",omitzero"`
}
