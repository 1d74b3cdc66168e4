package model

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/assignment"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
)

// Row holds a record's values by slot: the system columns, and then the fields.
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
	SlotRank
)

// RankPrefix is the length of the number, in hexadecimal, with which every rank starts.
// A record that was never moved has no stored rank and counts as its own number, so new records
// come last without any lock. A moved one extends the rank of the record before it.
const RankPrefix = 16

// ID returns the record's id.
func (r Row) ID() uuid.UUID { return r[SlotID].UUID() }

// Version returns the record's version, which is 1 when it is made and rises by 1 with each save.
func (r Row) Version() int64 { return r[SlotVersion].Int() }

// Archived reports whether the record is archived.
func (r Row) Archived() bool { return !r[SlotArchivedAt].IsNull() }

func idColumn() *field.Field { return field.System("Id", "id", value.ID, true) }

func systemColumns(numberPrefix string, manualOrder bool) []*field.Field {
	number := field.System("Number", "number", value.Integer, true)
	number.Literal = func(text string) (value.Value, error) {
		return value.Parse(value.Integer, strings.TrimPrefix(text, numberPrefix))
	}
	rank := field.System("Rank", "", value.Text, false)
	if manualOrder {
		rank.Column = "rank"
		rank.ReadAs(func(q string) string { return "COALESCE(" + q + "rank, lpad(to_hex(" + q + "number), 16, '0'))" })
	}
	return []*field.Field{
		idColumn(),
		field.System("RowVersion", "version", value.Integer, true),
		number,
		field.System("CreatedAt", "created_at", value.DateTime, true),
		field.System("CreatedBy", "created_by", value.Text, true),
		field.System("UpdatedAt", "updated_at", value.DateTime, true),
		field.System("UpdatedBy", "updated_by", value.Text, true),
		field.System("ArchivedAt", "archived_at", value.DateTime, false),
		rank,
	}
}

// Selection reads some of a definition's columns into rows. A record and its tables come in one
// statement, and so from one moment.
type Selection struct {
	// SQL is the select list, for the alias r.
	SQL     string
	columns []*field.Field
	width   int
}

// Select makes a selection of the wanted slots.
func (d *Definition) Select(wanted func(slot int) bool) *Selection {
	s := &Selection{width: len(d.Columns)}
	s.columns = slices.DeleteFunc(slices.Clone(d.Columns), func(f *field.Field) bool { return f.Column == "" && f.Kind != value.Rows || !wanted(f.Slot) })
	s.SQL = List(s.columns, func(f *field.Field) string {
		if f.IsResponsibility() {
			return d.Responsibility(f).ListSQL("r")
		} else if f.Rows == nil {
			return f.Kind.SelectAs(f.SQL("r"))
		}
		cells := List(f.Rows.Stored(), func(cell *field.Field) string { return cell.Kind.SelectAs(cell.SQL("t")) })
		return "(SELECT string_agg(record_send(ROW(" + cells + ")), ''::bytea ORDER BY t.position) FROM " + f.Rows.Table + " t WHERE t.owner_id = r.id)"
	})
	return s
}

// Scan decodes a result row that starts with the select list, and returns its size and its other columns.
func (s *Selection) Scan(raw [][]byte) (row Row, size int, rest [][]byte) {
	for _, column := range raw[:len(s.columns)] {
		size += len(column)
	}
	var all strings.Builder // One allocation, which the row's texts share.
	all.Grow(size)
	row = make(Row, s.width)
	for i, f := range s.columns {
		switch start := all.Len(); {
		case raw[i] == nil:
		case f.Rows != nil:
			row[f.Slot] = scanRows(f.Rows, raw[i])
		case f.Kind == value.Rows:
			row[f.Slot] = scanRows(assignmentShape, raw[i])
		default:
			all.Write(raw[i])
			row[f.Slot] = value.Decode(f.Kind, all.String()[start:])
		}
	}
	return row, size, raw[len(s.columns):]
}

// Each makes the reader of a queued query that starts with the select list.
func (s *Selection) Each(found func(row Row, rest [][]byte)) func(pgx.Rows) error {
	return func(rows pgx.Rows) error {
		for rows.Next() {
			row, _, rest := s.Scan(rows.RawValues())
			found(row, rest)
		}
		return rows.Err()
	}
}

// assignmentShape is that of the rows in a Responsibility's value.
var assignmentShape = func() *field.Shape {
	shape := &field.Shape{}
	for _, kind := range assignment.Kinds {
		shape.Add(field.System("", "cell", kind, false))
	}
	return shape
}()

// scanRows reads what record_send wrote: for each row a count, and for each of its columns a type,
// a length and the bytes.
func scanRows(shape *field.Shape, raw []byte) value.Value {
	var rows [][]value.Value
	stored, text := shape.Stored(), string(raw)
	for at := 0; at < len(raw); {
		row := make([]value.Value, len(shape.Columns))
		at += 4
		for _, cell := range stored {
			length := int(int32(binary.BigEndian.Uint32(raw[at+4:])))
			if at += 8; length >= 0 {
				row[cell.Slot] = value.Decode(cell.Kind, text[at:at+length])
				at += length
			}
		}
		rows = append(rows, row)
	}
	return value.OfRows(rows)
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

// ColumnName returns a field's column, for List.
func ColumnName(f *field.Field) string { return f.Column }

// Unnest binds each column of the rows as an array, and returns the select list that gives the rows back.
func Unnest(args *pg.Args, columns []*field.Field, rows [][]value.Value) string {
	return List(columns, func(f *field.Field) string {
		column := pg.NewArray(len(rows))
		for _, row := range rows {
			column.Add(row[f.Slot])
		}
		return args.Unnest(column, f.Kind) + " AS " + f.Column
	})
}
