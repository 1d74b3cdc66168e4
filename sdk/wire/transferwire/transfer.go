// Package transferwire holds the requests and results of importing and exporting records.
package transferwire

import (
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// Format is a kind of file.
type Format string

// The formats. An import reads a JSON array as it does JSON Lines.
const (
	CSV       Format = "Csv"
	XLSX      Format = "Xlsx"
	JSONLines Format = "JsonLines"
)

// Enum lists the formats.
func (Format) Enum() []Format { return []Format{CSV, XLSX, JSONLines} }

// DateOrder is the order of the day, the month and the year in a date such as 04/05/27.
type DateOrder string

// The orders.
const (
	DayFirst   DateOrder = "DMY"
	MonthFirst DateOrder = "MDY"
	YearFirst  DateOrder = "YMD"
)

// Enum lists the orders.
func (DateOrder) Enum() []DateOrder { return []DateOrder{DayFirst, MonthFirst, YearFirst} }

// ImportRequest says how to import a file. It travels in the query string, as the file is the body.
type ImportRequest struct {
	// MatchOn names a unique field, Id or Number. A row updates the record that has its value, if one does.
	MatchOn string `json:",omitzero" query:"MatchOn"`
	// DryRun checks every row, and writes nothing.
	DryRun bool `json:",omitzero" query:"DryRun"`
	// Mapping gives the field for a header, or for a place such as "#3". With "", the column is skipped.
	Mapping map[string]string `json:",omitzero" query:"Mapping"`
	// SkipUnknown skips the columns that name no field.
	SkipUnknown bool `json:",omitzero" query:"SkipUnknown"`
	// SkipEmpty keeps an empty cell from clearing the value of a matched record.
	SkipEmpty bool `json:",omitzero" query:"SkipEmpty"`
	// Quiet, for administrators, keeps the saves from starting triggers and webhooks.
	Quiet bool `json:",omitzero" query:"Quiet"`

	// The rest settles what a file leaves open.

	Encoding  string `json:",omitzero" query:"Encoding"`
	Separator string `json:",omitzero" query:"Separator"`
	Sheet     string `json:",omitzero" query:"Sheet"`
	HeaderRow int    `json:",omitzero" query:"HeaderRow"`
	// LastRow leaves out the rows below it, such as notes. Every row down to it is taken for a record.
	LastRow int `json:",omitzero" query:"LastRow"`
	// DecimalSeparator is "." or ",".
	DecimalSeparator string    `json:",omitzero" query:"DecimalSeparator"`
	DateOrder        DateOrder `json:",omitzero" query:"DateOrder"`
	// FirstYear is the first of the hundred years in which a year of two digits lies.
	FirstYear int `json:",omitzero" query:"FirstYear"`
	// TimeZone is that of times with no offset. The default is the workspace's.
	TimeZone string `json:",omitzero" query:"TimeZone"`
}

// File says how a file was read.
type File struct {
	Format    Format
	Separator string `json:",omitzero"`
	Sheet     string `json:",omitzero"`
	HeaderRow int    `json:",omitzero"`
}

// Column says what became of one column.
type Column struct {
	Header string
	// Field is a path such as "due", "total.Amount" or "customer.code". It is "" if the column is not imported.
	Field string
	// Samples holds its first values.
	Samples []string
	// These are set where a value could have been read in another way.
	DecimalSeparator string    `json:",omitzero"`
	DateOrder        DateOrder `json:",omitzero"`
	TimeZone         string    `json:",omitzero"`
}

// Progress counts the rows of an import.
type Progress struct {
	Rows, Done int
	// Each row that is done has one of these outcomes.
	Created, Updated, Unchanged, Archived, Refused int
	// Resumed counts those that an earlier request under the same operation key had done.
	Resumed int
}

// RowError is one reason for which a row was refused.
type RowError struct {
	// Row is the number that a spreadsheet shows. In JSON, it counts the objects from 1.
	Row int
	// Column is a header. It is "" if the problem is with no one column.
	Column string `json:",omitzero"`
	wire.Problem
}

// PreviewRow is what a dry run makes of a row.
type PreviewRow struct {
	Row     int
	Outcome entitywire.Outcome
	Values  entitywire.Values
}

// ImportResult is the outcome of an import. A refused row is no error of the call.
type ImportResult struct {
	Progress
	DryRun  bool
	File    File
	Columns []Column
	// Errors holds the first 1,000.
	Errors []RowError
	// Preview holds the first 20 rows of a dry run.
	Preview []PreviewRow `json:",omitzero"`
}

// Report is what an import tells after each piece.
type Report struct {
	Progress
	// Errors holds all of that piece.
	Errors []RowError `json:",omitzero"`
}

// Ending is the answer of an import that reports its progress.
type Ending struct {
	// Status is the one that the answer would otherwise have.
	Status int
	wire.Envelope
}

// The server-sent events of an import. The data of the first is a Report, and of the last an Ending.
const (
	ProgressEvent = "progress"
	ResultEvent   = "result"
)

// ExportRequest asks for every record that a query matches, as a file.
type ExportRequest struct {
	// Format is Csv by default.
	Format Format `json:",omitzero"`
	entitywire.Match
	Sort []string `json:",omitzero"`
	// Select lists the columns, in order.
	Select []string `json:",omitzero"`
	// Labels writes names for people in the place of keys. It is not for JSON Lines.
	Labels bool `json:",omitzero"`
}
