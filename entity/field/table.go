package field

import (
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// MaxRows is the most rows in one record's table.
const MaxRows = 1000

// ErrRows reports rows that do not make a table.
var ErrRows = fault.Refused("field.rows.invalid", "A table has too many rows, or two with one id or one value of a unique field.")

// A Table's rows are stored in a table of their own, whose shape the model gives it.
var tableType = behaviour{
	kind: value.Rows, settings: []string{"Fields"}, unordered: true,
	configure: func(f *Field) *fault.Error {
		if f.Column = ""; len(f.Fields) == 0 {
			return invalid("Fields", "A Table needs Fields.")
		}
		return f.refuseSettings("Default", "Computed")
	},
	check: func(f *Field, v value.Value) *fault.Error {
		rows := v.Rows()
		for _, cell := range f.Rows.Columns {
			if !cell.Unique && cell.Slot != SlotID {
				continue
			}
			seen := make(map[value.Value]bool, len(rows))
			for _, row := range rows {
				if seen[row[cell.Slot]] {
					return ErrRows.Msgf("Two rows of %s have the same %s.", f.Label(), cell.Label())
				}
				seen[row[cell.Slot]] = !row[cell.Slot].IsNull()
			}
		}
		return nil
	},
}
