package functionwire

// Surface is everything that a workspace's code can be written against, and what it publishes now.
type Surface struct {
	Contract int
	// GoMod is the go.mod of a workspace's folder, which names the Go version and the modules that need no download.
	GoMod string
	// Schema is the source of the package workspace/schema for the current definitions.
	Schema string
	// Packages holds, by import path, the exported declarations of the SDK with their comments.
	Packages map[string]string
	Kinds    []KindTerms
	// Operations lists what sdk.Call reaches. The OpenAPI document has their types.
	Operations []Operation
	// Secrets and Variables hold keys, and Roles ids. Permissions are those that the active build asks for.
	Secrets, Variables, Roles, Permissions []string
	Functions                              []CatalogEntry
}

// KindTerms says how the functions of one kind can be declared.
type KindTerms struct {
	Kind           Kind
	DefaultTimeout int64 `json:"DefaultTimeoutMilliseconds"`
	MaxTimeout     int64 `json:"MaxTimeoutMilliseconds"`
	// Options names those that it takes beside sdk.ID, sdk.Described, sdk.DisabledByDefault and sdk.Timeout.
	Options []string
}

// Operation is one that a function can call.
type Operation struct {
	Method, Path, Summary string
	// Access says who may. With sdk.AsSystem, a function always may.
	Access string
	// InHooks is set if a hook may call it too.
	InHooks bool `json:",omitzero"`
}
