package field

import (
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/expr"
	"github.com/purlin/purlin/internal/value"
)

// SlotID is where a record, and a table's row, has its id.
const SlotID = 0

// Shape is the layout of a record, or of a table's row.
type Shape struct {
	// Table is the qualified name of the table that holds them.
	Table string
	// Columns holds everything that has a slot, by slot. Fields holds those that were declared.
	Columns, Fields []*Field
	// Effects lists what sets fields before a save, in the order in which it runs.
	Effects []Effect
	// owned lists the ids of the fields whose values an effect gave, and may therefore replace.
	owned *Field
}

// Effect is a declared change, or a computed field.
type Effect struct {
	Field *Field
	// When is nil if the effect always applies.
	Value, When *expr.Expression
	Computed    bool
}

// NewShape makes a shape that starts with the host's own columns, the first of which is the id.
func NewShape(table string, system ...*Field) *Shape {
	s := &Shape{Table: table, owned: System("Owned", "", value.Text, false)}
	for _, f := range append(system, s.owned) {
		s.place(f)
	}
	return s
}

func (s *Shape) place(f *Field) { f.Slot, s.Columns = len(s.Columns), append(s.Columns, f) }

// Add gives a declared field and its parts their slots.
func (s *Shape) Add(f *Field) {
	s.place(f)
	s.Fields = append(s.Fields, f)
	for _, part := range f.Parts {
		if part.Slot = f.Slot; part.Derive != nil {
			s.place(part)
		}
	}
}

// AddEffect appends an effect.
func (s *Shape) AddEffect(effect Effect) {
	s.Effects, s.owned.Column = append(s.Effects, effect), "owned"
}

// Stored lists the columns that the shape's table has.
func (s *Shape) Stored() []*Field {
	return slices.DeleteFunc(slices.Clone(s.Columns), func(f *Field) bool { return f.Column == "" })
}

// Blank makes a row that holds the defaults. An effect may replace a default.
func (s *Shape) Blank(id value.Value) []value.Value {
	row := make([]value.Value, len(s.Columns))
	row[SlotID] = id
	for _, f := range s.Fields {
		row[f.Slot] = f.Initial
	}
	for _, effect := range s.Effects {
		s.SetOwned(row, effect.Field, !effect.Field.Initial.IsNull())
	}
	return row
}

// Owned is the column that IsOwned reads.
func (s *Shape) Owned() *Field { return s.owned }

// IsOwned reports whether an effect gave the field its value.
func (s *Shape) IsOwned(row []value.Value, f *Field) bool {
	return slices.Contains(strings.Fields(row[s.owned.Slot].Text()), f.ID)
}

// SetOwned notes whether an effect gave the field its value.
func (s *Shape) SetOwned(row []value.Value, f *Field, owned bool) {
	if len(s.Effects) == 0 || s.IsOwned(row, f) == owned {
		return
	}
	ids := slices.DeleteFunc(strings.Fields(row[s.owned.Slot].Text()), func(id string) bool { return id == f.ID })
	if owned {
		ids = append(ids, f.ID)
	}
	if slices.Sort(ids); len(ids) == 0 {
		row[s.owned.Slot] = value.Value{}
	} else {
		row[s.owned.Slot] = value.OfText(strings.Join(ids, " "))
	}
}
