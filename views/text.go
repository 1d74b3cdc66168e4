package views

import (
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/expr"
)

// text is an expression or a path that knows the ids of the fields that it names. So it follows
// one that is renamed, and never takes a new field for a removed one of the same key.
type text struct {
	Source string
	// Mentions has the last one first.
	Mentions []mention `json:",omitempty"`
}

// mention is a field's key within a source. From and To count characters, and may include quotes.
type mention struct {
	From, To                   int
	Key, DefinitionID, FieldID string
}

func pinned(catalog *model.Catalog, source string, uses []expr.Use) text {
	t, all := text{Source: source}, catalog.All()
	slices.SortFunc(uses, func(a, b expr.Use) int { return b.From - a.From })
	for _, use := range slices.CompactFunc(uses, func(a, b expr.Use) bool { return a.From == b.From }) {
		f, isField := use.Field.(*field.Field)
		if !isField || f.Type == "" { // Members and parts keep their names.
			continue
		}
		if at := slices.IndexFunc(all, func(d *model.Definition) bool { return d.ColumnByID(f.ID) == f }); at >= 0 {
			t.Mentions = append(t.Mentions, mention{use.From, use.To, f.Key, all[at].ID, f.ID})
		}
	}
	return t
}

// today writes the source with today's keys. It is not whole if one of its fields is gone.
func (t text) today(catalog *model.Catalog) (_ string, whole bool) {
	source := []rune(t.Source)
	for _, m := range t.Mentions {
		d := catalog.ByID(m.DefinitionID)
		if d == nil || d.ColumnByID(m.FieldID) == nil {
			return "", false
		}
		renamed := strings.Replace(string(source[m.From:m.To]), m.Key, d.ColumnByID(m.FieldID).Key, 1)
		source = slices.Replace(source, m.From, m.To, []rune(renamed)...)
	}
	return string(source), true
}
