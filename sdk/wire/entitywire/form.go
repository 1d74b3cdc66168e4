package entitywire

// Section is a part of a definition's form.
type Section struct {
	Title string `json:",omitzero"`
	// Columns is how many fields stand side by side on a wide screen, from 1 to 3. The default is 2.
	Columns int `json:",omitzero"`
	Fields  []string
}

// RecordType names a definition to someone who may use it.
type RecordType struct {
	Key         string
	DisplayName string `json:",omitzero"`
	// Actions lists what the caller may do with at least some records.
	Actions []Action
}

// RecordForm is what a client needs to show and edit records. It has only the fields that the caller
// may see, with no expressions or roles. A field that they can never write is ReadOnly.
type RecordForm struct {
	RecordType
	DefinitionVersion string
	DisplayField      string `json:",omitzero"`
	Parent            string `json:",omitzero"`
	Fields            []Field
	Layout            []Section
	// Derived has the paths of the fields that a Computed, a change or a series fills, as in "lines.price".
	// A copy of a record leaves them out, since writing such a field takes it over.
	Derived []string `json:",omitempty"`
}
