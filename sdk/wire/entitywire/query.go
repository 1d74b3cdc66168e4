package entitywire

import (
	"encoding/json"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire"
)

// Archived says which records a query considers.
type Archived string

// The choices of Archived. The default is ExcludeArchived.
const (
	ExcludeArchived Archived = "Exclude"
	IncludeArchived Archived = "Include"
	OnlyArchived    Archived = "Only"
)

// Enum lists the choices.
func (Archived) Enum() []Archived { return []Archived{ExcludeArchived, IncludeArchived, OnlyArchived} }

// Match says which records a query or an aggregate is about.
type Match struct {
	Filter   string                     `json:",omitzero"`
	Params   map[string]json.RawMessage `json:",omitzero"`
	Search   string                     `json:",omitzero"`
	Tree     *Tree                      `json:",omitzero"`
	Archived Archived                   `json:",omitzero"`
}

// Tree keeps the records that stand in a relation to one record.
type Tree struct {
	Relation Relation
	// Of is zero for the Children of nothing, which are the roots.
	Of uuid.UUID `json:",omitzero"`
}

// Relation is a place in a tree, seen from one record.
type Relation string

// The relations. A subtree includes its own top.
const (
	Children  Relation = "Children"
	Ancestors Relation = "Ancestors"
	Subtree   Relation = "Subtree"
)

// Enum lists the relations.
func (Relation) Enum() []Relation { return []Relation{Children, Ancestors, Subtree} }

// QueryRequest asks for a page of records.
type QueryRequest struct {
	Match
	Sort    []string `json:",omitzero"`
	Select  []string `json:",omitzero"`
	Include []string `json:",omitzero"`
	Count   bool     `json:",omitzero"`
	wire.PageRequest
	Show
}

// GetRequest asks for one record.
type GetRequest struct {
	// At, in RFC 3339, asks for the record as it was then.
	At string `json:",omitzero"`
	// Include lists paths, with commas between them.
	Include string `json:",omitzero"`
	Show
}

// CandidatesRequest asks for the records that a reference may point to.
type CandidatesRequest struct {
	// ID names the record being edited, if it exists, and Values holds what its form has now.
	ID     uuid.UUID `json:"Id,omitzero"`
	Values Values    `json:",omitzero"`
	// Level, with a Hierarchy, asks for one level of it. 0 is the top.
	Level *int `json:",omitzero"`
	// Under is the record that was chosen on the level above.
	Under uuid.UUID `json:",omitzero"`
	QueryRequest
}

// AggregateRequest asks for figures about the matching records.
type AggregateRequest struct {
	Match
	// Rows names a table. Its rows are then counted, and paths may start with its key.
	Rows     string     `json:",omitzero"`
	GroupBy  []GroupKey `json:",omitzero"`
	Measures []Measure  `json:",omitzero"`
	// TimeZone is where buckets begin. The default is the workspace's.
	TimeZone string `json:",omitzero"`
}

// GroupKey is something that an aggregate is grouped by.
type GroupKey struct {
	Field  string
	Bucket Bucket `json:",omitzero"`
}

// Bucket is a period that dates are grouped into. A group's key is its first day.
type Bucket string

// The buckets. A week starts on Monday.
const (
	Day     Bucket = "Day"
	Week    Bucket = "Week"
	Month   Bucket = "Month"
	Quarter Bucket = "Quarter"
	Year    Bucket = "Year"
)

// Enum lists the buckets.
func (Bucket) Enum() []Bucket { return []Bucket{Day, Week, Month, Quarter, Year} }

// Measure is one figure of each group. Only Count may have no Field.
type Measure struct {
	Function Function
	Field    string `json:",omitzero"`
}

// Function turns many values into one. It passes over empty ones.
type Function string

// The functions.
const (
	Count         Function = "Count"
	CountDistinct Function = "CountDistinct"
	Sum           Function = "Sum"
	Average       Function = "Average"
	Min           Function = "Min"
	Max           Function = "Max"
)

// Enum lists the functions.
func (Function) Enum() []Function { return []Function{Count, CountDistinct, Sum, Average, Min, Max} }

// AggregateResult holds the groups, in the order of their keys.
type AggregateResult struct {
	Items []AggregateRow
}

// AggregateRow is one group, in the order of GroupBy and Measures.
type AggregateRow struct {
	Keys   []json.RawMessage
	Values []json.RawMessage
}

// Capabilities says what the caller can do with a definition's records.
type Capabilities struct {
	DefinitionVersion string
	Actions           []Action
	Fields            []Capability
	Statements        []string
	Search            []string
	Tree, ManualOrder bool
	Tags              bool
}

// Capability says what a query can do with a path.
type Capability struct {
	Path string
	Type FieldType `json:",omitzero"`
	// Target is the definition whose own paths may follow this one.
	Target                string `json:",omitzero"`
	Filter, Sort, Include bool
}
