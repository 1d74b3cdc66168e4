package model

import (
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/value"
)

// Row holds a record's values by slot: the system columns, then the fields in order.
type Row []value.Value

// The slots of the system columns.
const (
	SlotID = iota
	SlotVersion
	SlotNumber
	SlotCreatedAt
	SlotCreatedBy
	SlotUpdatedAt
	SlotUpdatedBy
	SlotArchivedAt
	firstFieldSlot
)

// ID returns the record's id.
func (r Row) ID() uuid.UUID { return r[SlotID].UUID() }

// Version returns the record's version, which is 1 when it is made and rises by 1 with each save.
func (r Row) Version() int64 { return r[SlotVersion].Int() }

// Archived reports whether the record is archived.
func (r Row) Archived() bool { return !r[SlotArchivedAt].IsNull() }

func systemColumns(numberPrefix string) []*field.Field {
	number := field.System("Number", "number", value.Integer, SlotNumber, true)
	number.Literal = func(text string) (value.Value, error) {
		return value.Parse(value.Integer, strings.TrimPrefix(text, numberPrefix))
	}
	return []*field.Field{
		field.System("Id", "id", value.ID, SlotID, true),
		field.System("RowVersion", "version", value.Integer, SlotVersion, true),
		number,
		field.System("CreatedAt", "created_at", value.DateTime, SlotCreatedAt, true),
		field.System("CreatedBy", "created_by", value.Text, SlotCreatedBy, true),
		field.System("UpdatedAt", "updated_at", value.DateTime, SlotUpdatedAt, true),
		field.System("UpdatedBy", "updated_by", value.Text, SlotUpdatedBy, true),
		field.System("ArchivedAt", "archived_at", value.DateTime, SlotArchivedAt, false),
	}
}

// Selection reads some of a definition's columns into rows.
type Selection struct {
	// SQL is the select list.
	SQL     string
	columns []*field.Field
	width   int
}

func (d *Definition) selection(wanted func(slot int) bool) *Selection {
	s := &Selection{width: len(d.Columns)}
	s.columns = slices.DeleteFunc(slices.Clone(d.Columns), func(f *field.Field) bool { return !wanted(f.Slot) })
	s.SQL = List(s.columns, func(f *field.Field) string { return f.Kind.SelectAs(f.Column) })
	return s
}

// Scan decodes a result row that starts with the select list.
func (s *Selection) Scan(raw [][]byte) Row {
	row, _ := s.scan(raw)
	return row
}

// ScanPage decodes up to limit rows, or fewer once they hold maxBytes, and reports if more follow.
func (s *Selection) ScanPage(rows pgx.Rows, limit, maxBytes int) (page []Row, more bool) {
	page = make([]Row, 0, limit)
	for rows.Next() {
		if len(page) == limit || maxBytes <= 0 {
			return page, true
		}
		row, size := s.scan(rows.RawValues())
		page, maxBytes = append(page, row), maxBytes-size
	}
	return page, false
}

func (s *Selection) scan(raw [][]byte) (row Row, size int) {
	for _, column := range raw[:len(s.columns)] {
		size += len(column)
	}
	var all strings.Builder // One allocation, which the row's texts share.
	all.Grow(size)
	row = make(Row, s.width)
	for i, f := range s.columns {
		if start := all.Len(); raw[i] != nil {
			all.Write(raw[i])
			row[f.Slot] = value.Decode(f.Kind, all.String()[start:])
		}
	}
	return row, size
}

// List writes a piece of SQL for each item, with commas between them.
func List[T any](items []T, sql func(T) string) string {
	var list strings.Builder
	for i, item := range items {
		if i > 0 {
			list.WriteString(", ")
		}
		list.WriteString(sql(item))
	}
	return list.String()
}
