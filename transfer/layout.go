package transfer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/entity/query"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/transferwire"
	"github.com/purlin/purlin/transfer/sheet"
)

// displayName is the one column that no field holds.
const displayName = "DisplayName"

// layout is the columns of an export, and the query that gives their values.
type layout struct {
	call    *op.Call
	view    *model.View
	query   *query.Export
	format  transferwire.Format
	labels  bool
	columns []exported
	// options holds the labels of each field, by key.
	options map[*field.Field]map[string]string
	// row and line are used again for each record.
	row  []sheet.Cell
	line []byte
}

// exported is one column.
type exported struct {
	path, label string
	cell        cellOf
	// linked is set for a field of a referenced record.
	linked bool
}

// cellOf is given a record, and the values that were asked for with it.
type cellOf func(row model.Row, more []value.Value) sheet.Cell

func newLayout(call *op.Call, req transferwire.ExportRequest) (*layout, error) {
	view, err := viewOf(call)
	if err != nil {
		return nil, err
	}
	paths, own := req.Select, []string(nil)
	switch {
	case len(paths) > sheet.MaxColumns:
		return nil, model.ErrUnknownField.Msgf("Select names %d columns at most.", sheet.MaxColumns).At("Select")
	case len(paths) == 0:
		paths = everyPath(view, req.Archived)
	default:
		own = append(own, displayName)
	}
	for _, path := range req.Select {
		if view.Find(path) != nil || view.Plain(path) != nil {
			own = append(own, path)
		}
	}
	export, err := query.NewExport(call, view, &entitywire.QueryRequest{Match: req.Match, Sort: req.Sort, Select: own})
	if err != nil {
		return nil, err
	}
	l := &layout{call: call, view: view, query: export, format: req.Format, labels: req.Labels, options: map[*field.Field]map[string]string{}}
	for _, path := range paths {
		if !l.add(path) && !l.addTerm(path) {
			return nil, view.Unknown(path).At("Select")
		}
	}
	return l, nil
}

func isReference(f *field.Field) bool { return f != nil && f.Type == entitywire.Reference }

// hasParts reports whether a field takes a column for each of its parts.
func hasParts(f *field.Field) bool { return f.Type == entitywire.Money || f.Type == entitywire.Address }

func everyPath(view *model.View, archived entitywire.Archived) []string {
	paths := []string{"Id", "Number"}
	for _, f := range view.Fields {
		if view.KeyOf(f) != "" && f.Type != entitywire.InverseReference {
			paths = append(paths, view.KeyOf(f))
		}
	}
	if paths = append(paths, "CreatedAt", "CreatedBy", "UpdatedAt", "UpdatedBy"); cmp.Or(archived, entitywire.ExcludeArchived) != entitywire.ExcludeArchived {
		paths = append(paths, "ArchivedAt")
	}
	return paths
}

// add reports whether the path names something that the caller may see.
func (l *layout) add(path string) bool {
	first, rest, goesOn := strings.Cut(path, ".")
	f, column := l.view.Find(first), exported{path: path, label: path}
	switch {
	case path == displayName:
		column.cell = func(row model.Row, _ []value.Value) sheet.Cell { return textCell(l.view.DisplayName(row)) }
	case f == nil, f.Slot == model.SlotRank, goesOn && !isReference(f) && l.view.Find(path) == nil && f.Part(rest) == nil:
		return false
	case isReference(f) && goesOn:
		target := linkedView(l.call, l.view, f)
		if target == nil {
			return false
		}
		column.linked, column.label = true, f.Label()+" "+rest
		if shown := target.Plain(rest); shown != nil {
			column.label, column.cell = f.Label()+" "+shown.Label(), l.through(f, []*field.Field{shown}, func(row model.Row) sheet.Cell { return l.plain(target, shown, row) })
		} else if rest == displayName {
			column.cell = l.nameThrough(f, target)
		} else {
			return false
		}
	case hasParts(f) && !goesOn:
		for _, part := range f.Parts {
			l.add(path + "." + part.Key)
		}
		return true
	case f.Rows != nil: // Select has left the view just those of its fields that were named.
		column.path, column.label, column.cell = first, f.Label(), l.own(f)
	case goesOn:
		column.label, column.cell = f.Label()+" "+rest, l.own(f.Part(rest))
	default:
		column.label, column.cell = f.Label(), l.own(f)
	}
	if !slices.ContainsFunc(l.columns, func(other exported) bool { return other.path == column.path }) {
		l.columns = append(l.columns, column)
	}
	return true
}

// addTerm takes any other path by which a query can sort.
func (l *layout) addTerm(path string) bool {
	at, f, isPath := l.query.Path(path)
	if !isPath {
		return false
	}
	prefix := ""
	if hops, err := l.view.Resolve(path); err == nil && hops[len(hops)-1].Field.Slot == model.SlotNumber {
		prefix = hops[len(hops)-1].View.Declared.NumberPrefix
	}
	l.columns = append(l.columns, exported{path: path, label: path, linked: true, cell: func(_ model.Row, more []value.Value) sheet.Cell {
		if prefix != "" && !more[at].IsNull() {
			return textCell(prefix + more[at].String())
		}
		return l.valueCell(l.view, f, more[at])
	}})
	return true
}

// own gives a value of the record itself. With labels, what it points to is named, as far as the caller may know.
func (l *layout) own(f *field.Field) cellOf {
	plain := func(row model.Row, _ []value.Value) sheet.Cell { return l.plain(l.query.Shown(), f, row) }
	var name cellOf
	switch isUser := f.Type == entitywire.User || f.Slot == model.SlotCreatedBy || f.Slot == model.SlotUpdatedBy; {
	case !l.labels:
		return plain
	case isReference(f) && l.view.Linked(f) != nil:
		name = l.nameThrough(f, l.view.Linked(f))
	case isUser && op.Administrators.Allows(l.call.Caller):
		at := l.query.Also(value.Text, func(*pg.Args) string { return principals.UserNameSQL(f.SQL("r")) })
		name = func(_ model.Row, more []value.Value) sheet.Cell { return textCell(more[at].Text()) }
	default:
		return plain
	}
	return func(row model.Row, more []value.Value) sheet.Cell {
		if cell := name(row, more); cell.Text != "" {
			return cell
		}
		return plain(row, more)
	}
}

func (l *layout) nameThrough(reference *field.Field, target *model.View) cellOf {
	return l.through(reference, nameInputs(target), func(row model.Row) sheet.Cell { return textCell(target.DisplayName(row)) })
}

// nameInputs lists the columns of which a record's display name is made.
func nameInputs(view *model.View) []*field.Field {
	inputs := []*field.Field{view.Columns[model.SlotNumber]}
	for _, f := range view.DisplayInputs() {
		if view.Sees(f) {
			inputs = append(append(inputs, f), f.Parts...)
		}
	}
	return inputs
}

// through gives a cell that is made of some fields of a referenced record. They are empty if the caller may not view it.
func (l *layout) through(reference *field.Field, fields []*field.Field, cell func(model.Row) sheet.Cell) cellOf {
	target := l.view.Target(reference)
	places, linked := map[int]int{}, make(model.Row, len(target.Columns))
	for _, f := range fields {
		if _, asked := places[f.Slot]; !asked {
			stored := target.Columns[f.Slot]
			places[f.Slot] = l.query.Also(stored.Kind, func(args *pg.Args) string {
				return "(SELECT " + stored.SQL("linked") + " FROM " + l.view.From(l.call, reference, "r", "linked", args) + ")"
			})
		}
	}
	return func(_ model.Row, more []value.Value) sheet.Cell {
		for slot, at := range places {
			linked[slot] = more[at]
		}
		return cell(linked)
	}
}

func textCell(text string) sheet.Cell {
	if text == "" {
		return sheet.Cell{}
	}
	return sheet.Cell{Kind: sheet.Text, Text: text}
}

var cellKinds = [...]sheet.Kind{
	value.Boolean: sheet.Boolean, value.Integer: sheet.Number, value.Decimal: sheet.Number, value.Text: sheet.Text, value.ID: sheet.Text,
	value.Date: sheet.Moment, value.DateTime: sheet.Moment, value.Time: sheet.Moment, value.JSON: sheet.Structure,
}

// plain gives a value as a record has it. For JSON Lines, that is its JSON.
func (l *layout) plain(view *model.View, f *field.Field, row model.Row) sheet.Cell {
	if f.Slot == model.SlotNumber {
		return textCell(view.Number(row))
	}
	return l.valueCell(view, f, f.Of(row))
}

func (l *layout) valueCell(view *model.View, f *field.Field, v value.Value) sheet.Cell {
	switch {
	case v.IsNull():
		return sheet.Cell{}
	case f.Kind == value.Rows, l.format == transferwire.JSONLines:
		return sheet.Cell{Kind: sheet.Structure, Text: string(view.AppendValue(nil, f, v))}
	case f.Type == entitywire.MultiSelect:
		keys := v.Choices()
		for i, key := range keys {
			keys[i] = l.option(f, key)
		}
		return textCell(strings.Join(keys, "; "))
	case f.Type == entitywire.Select:
		return textCell(l.option(f, v.Text()))
	case v.Kind() == value.Text:
		return textCell(v.Text())
	default:
		l.line = v.AppendText(l.line[:0], f.Places)
		return sheet.Cell{Kind: cellKinds[v.Kind()], Text: string(l.line)}
	}
}

// option gives a label only if an import would come back to the same option by it.
func (l *layout) option(f *field.Field, key string) string {
	if !l.labels {
		return key
	} else if l.options[f] == nil {
		l.options[f] = optionsOf(f).labels()
	}
	return cmp.Or(l.options[f][key], key)
}

// header gives a label only if no other column could be taken for its field.
func (l *layout) header() []sheet.Cell {
	cells, named := make([]sheet.Cell, len(l.columns)), map[string]int{}
	for _, c := range l.columns {
		if named[loosely(c.label)]++; loosely(c.path) != loosely(c.label) {
			named[loosely(c.path)]++
		}
	}
	for i, c := range l.columns {
		if cells[i] = textCell(c.path); l.labels && named[loosely(c.label)] == 1 {
			cells[i] = textCell(c.label)
		}
	}
	return cells
}

// cells gives a record's row, which holds until the next call.
func (l *layout) cells(row model.Row, more []value.Value) []sheet.Cell {
	if l.row = l.row[:0]; l.format != transferwire.JSONLines {
		for _, c := range l.columns {
			l.row = append(l.row, c.cell(row, more))
		}
		return l.row
	}
	l.line = l.query.Shown().AppendRecord(l.line[:0], row)
	for _, c := range l.columns {
		if !c.linked {
			continue
		}
		cell := c.cell(row, more)
		member := []byte(cmp.Or(cell.Text, "null"))
		if cell.Kind == sheet.Text {
			member = quoted(cell.Text)
		}
		l.line = append(model.Extend(l.line[:len(l.line)-1], c.path, member), '}') // It goes into Values.
	}
	l.row = append(l.row, sheet.Cell{Kind: sheet.Structure, Text: string(l.line)})
	return l.row
}
