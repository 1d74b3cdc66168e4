package model

import (
	"strconv"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// RecordRoom is enough for the JSON of a typical record.
const RecordRoom = 768

// AppendRecord writes a row as an entitywire.Record. Reflection would cost more than the query.
func (v *View) AppendRecord(dst []byte, row Row) []byte {
	dst = appendIdentity(dst, row[SlotID], row.Version())
	number := v.Number(row)
	if number != "" { // A hook sees a new record before it has its number.
		dst = value.OfText(number).AppendJSON(append(dst, `,"Number":`...), 0)
	}
	if name := v.displayName(row, number); name != "" {
		dst = value.OfText(name).AppendJSON(append(dst, `,"DisplayName":`...), 0)
	}
	for slot := SlotCreatedAt; slot <= SlotArchivedAt; slot++ {
		dst = row[slot].AppendJSON(AppendName(append(dst, ','), v.keys[slot]), 0)
	}
	for _, own := range v.beside {
		dst = own.field.AppendJSON(AppendName(append(dst, ','), own.key), row[own.field.Slot])
	}
	dst = append(dst, `,"Values":{`...)
	for _, shown := range v.shown {
		dst = v.AppendValue(AppendName(Separate(dst), shown.key), shown.field, shown.field.Of(row))
	}
	return append(dst, "}}"...)
}

// AppendValue writes the value of one field, as a record has it.
func (v *View) AppendValue(dst []byte, f *field.Field, given value.Value) []byte {
	if f.Rows == nil {
		return f.AppendJSON(dst, given)
	}
	dst = append(dst, '[')
	for _, row := range given.Rows() {
		dst = append(row[SlotID].AppendJSON(append(Separate(dst), `{"Id":`...), 0), `,"Values":{`...)
		for _, cell := range f.Rows.Fields {
			if key := v.keys[cell.Index]; key != "" {
				dst = cell.AppendJSON(AppendName(Separate(dst), key), row[cell.Slot])
			}
		}
		dst = append(dst, "}}"...)
	}
	return append(dst, ']')
}

// AppendBare writes an entitywire.Record that holds only its id and version.
func AppendBare(dst []byte, id uuid.UUID, version int64) []byte {
	return append(appendIdentity(dst, value.OfID(id), version), `,"ArchivedAt":null,"Values":{}}`...)
}

func appendIdentity(dst []byte, id value.Value, version int64) []byte {
	dst = id.AppendJSON(append(dst, `{"Id":`...), 0)
	return append(strconv.AppendInt(append(dst, `,"RowVersion":"`...), version, 10), '"')
}

// AppendName writes a member's name, which must be made of keys or ids and so needs no escapes.
func AppendName(dst []byte, name string) []byte {
	return append(append(append(dst, '"'), name...), `":`...)
}

// Separate adds a comma to JSON, unless an object or a list has only just begun.
func Separate(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '{' || last == '[' {
		return dst
	}
	return append(dst, ',')
}

// Extend adds a member to the JSON object that dst ends with.
func Extend(dst []byte, name string, member []byte) []byte {
	return append(append(AppendName(Separate(dst[:len(dst)-1]), name), member...), '}')
}

// AppendSave adds Kind, Reason, Old and New to an open JSON object, and closes it. Either row may be nil.
func (v *View) AppendSave(dst []byte, kind entitywire.SaveKind, reason string, before, after Row) []byte {
	dst = append(append(append(Separate(dst), `"Kind":"`...), kind...), '"')
	if reason != "" {
		dst = value.OfText(reason).AppendJSON(append(dst, `,"Reason":`...), 0)
	}
	if before != nil {
		dst = v.AppendForCode(append(dst, `,"Old":`...), before)
	}
	if after != nil {
		dst = v.AppendForCode(append(dst, `,"New":`...), after)
	}
	return append(dst, '}')
}
