package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"encoding/json/v2"

	"github.com/google/uuid"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/principals"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/transfer/sheet"
)

// several stands for the ids of a name that more than one thing has. groupMark comes before a group's id among users'.
const (
	several   = "\x00"
	groupMark = "\x01"
)

// directory holds the ids behind a column's texts. One that is written exactly so comes before one in another letter case.
type directory struct {
	exact, loose map[string]string
	// whole is set once it has all the texts of the file, and not just those of one piece.
	whole bool
}

func newDirectory() *directory {
	return &directory{exact: map[string]string{}, loose: map[string]string{}}
}

func either(id, other string) string {
	if id == "" || id == other {
		return other
	} else if other == "" {
		return id
	}
	return several
}

func (d *directory) find(text string) string {
	if id := d.exact[text]; id != "" {
		return id
	}
	return d.loose[value.Fold(text)]
}

// points reports whether a cell names a record, a user, a group or a role.
func (c *column) points(cell sheet.Cell) bool {
	return cell.Kind != sheet.Structure && (c.field.Points() || c.field.IsResponsibility() && !c.isStructure(cell))
}

// isID reports whether a text in a reference's column is the id itself.
func (c *column) isID(text string) bool {
	return (c.by == nil || c.by.Slot == model.SlotID) && len(text) == len("00000000-0000-0000-0000-000000000000") && uuid.Validate(text) == nil
}

// namesIn returns the texts of a cell that must be looked up.
func (c *column) namesIn(cell sheet.Cell) []string {
	switch text := c.textOf(cell); {
	case text == "" || cell.Kind == sheet.Broken || !c.points(cell) || !value.IsStorable(text) || isReference(c.field) && c.isID(text):
		return nil
	case c.field.IsResponsibility():
		return splitList(text, func(string) bool { return true })
	default:
		return []string{text}
	}
}

// lookUp fills a column's directory for one piece.
func (im *importer) lookUp(ctx context.Context, call *op.Call, c *column, rows []entry) error {
	if !c.field.Points() && !c.field.IsResponsibility() || c.names != nil && c.names.whole {
		return nil
	}
	var texts []string
	for _, row := range rows {
		texts = append(texts, c.namesIn(im.table.Cell(row.Row, c.place))...)
	}
	slices.Sort(texts)
	if c.names, texts = newDirectory(), slices.Compact(texts); len(texts) == 0 {
		return nil
	} else if !isReference(c.field) {
		return im.lookUpSubjects(ctx, call, c, texts)
	}
	linked := linkedView(call, im.view, c.field)
	if linked == nil {
		return nil
	} else if c.by != nil && (c.by.Unique || c.by.Slot == model.SlotNumber) {
		if err := im.lookUpKeys(ctx, call, c, linked, texts); err != nil || !slices.ContainsFunc(texts, func(text string) bool { return c.names.exact[text] == "" }) {
			return err
		}
	}
	return im.scanNames(ctx, call, c, linked)
}

// lookUpKeys asks the index of a unique field.
func (im *importer) lookUpKeys(ctx context.Context, call *op.Call, c *column, linked *model.View, texts []string) error {
	keys, spellings := pg.NewArray(len(texts)), map[value.Value][]string{}
	for _, text := range texts {
		key, err := value.Parse(c.by.Kind, text)
		if c.by.Literal != nil {
			key, err = c.by.Literal(text)
		}
		if err == nil {
			keys.Add(key)
			spellings[key] = append(spellings[key], text)
		}
	}
	return im.reader.Having(ctx, call, linked, c.by, keys, func(row model.Row) {
		for _, text := range spellings[row[c.by.Slot]] {
			c.names.exact[text] = row.ID().String()
		}
	})
}

// naming lists the fields whose values name a record in a reference's column.
func (c *column) naming(linked *model.View) []*field.Field {
	if c.by != nil {
		return []*field.Field{c.by}
	}
	return slices.DeleteFunc(slices.Clone(linked.Fields), func(f *field.Field) bool {
		return c.path != c.key || !f.Unique || linked.KeyOf(f) == "" || f.Kind != value.Text && f.Kind != value.Integer
	})
}

// scanNames reads the target's records once, as no index has their names, and keeps those that the file mentions.
func (im *importer) scanNames(ctx context.Context, call *op.Call, c *column, linked *model.View) error {
	names := newDirectory()
	err := im.each(ctx, func(row entry) error {
		for _, text := range c.namesIn(im.table.Cell(row.Row, c.place)) {
			if _, known := names.exact[text]; !known {
				text = strings.Clone(text)
				names.exact[text], names.loose[value.Fold(text)] = "", ""
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	offer := func(row model.Row, name string) {
		if other, wanted := names.loose[value.Fold(name)]; wanted {
			id := row.ID().String()
			names.loose[value.Fold(name)] = either(other, id)
			if other, wanted = names.exact[name]; wanted {
				names.exact[name] = either(other, id)
			}
		}
	}
	fields := c.naming(linked)
	err = im.reader.Scan(ctx, call, linked, append(nameInputs(linked), fields...), func(row model.Row) {
		for _, f := range fields {
			if v := f.Of(row); !v.IsNull() {
				offer(row, string(v.AppendText(nil, f.Places)))
			}
		}
		if c.by == nil {
			offer(row, linked.DisplayName(row))
		}
		if c.by == nil && linked.Declared.NumberPrefix != "" || c.by != nil && c.by.Slot == model.SlotNumber {
			offer(row, linked.Number(row))
		}
	})
	c.names, names.whole = names, err == nil
	return err
}

// lookUpSubjects finds users, groups and roles. Only administrators may list them, so for anyone else a text is an id.
func (im *importer) lookUpSubjects(ctx context.Context, call *op.Call, c *column, texts []string) (err error) {
	note := func(mark string) func(text, id string, exact bool) {
		return func(text, id string, exact bool) {
			if exact {
				c.names.exact[text] = either(c.names.exact[text], mark+id)
			} else {
				c.names.loose[value.Fold(text)] = either(c.names.loose[value.Fold(text)], mark+id)
			}
		}
	}
	switch db := im.dispatcher.Runner.Pool; {
	case !op.Administrators.Allows(call.Caller):
		for _, text := range texts {
			c.names.exact[text] = text
		}
	case c.field.Type == entitywire.Role:
		principals.RolesPart.In(call.Config).Find(texts, note(""))
	case c.field.Type == entitywire.Group:
		err = principals.FindGroups(ctx, db, texts, note(""))
	default:
		if err = principals.FindUsers(ctx, db, texts, note("")); err == nil && c.field.IsResponsibility() {
			err = principals.FindGroups(ctx, db, texts, note(groupMark))
		}
	}
	return err
}

// pointer gives the JSON for a cell that points. It is nil if a dry run would have made that record.
func (im *importer) pointer(c *column, text string) ([]byte, error) {
	if c.field.IsResponsibility() {
		return c.assignments(text)
	}
	id, kind := text, strings.ToLower(string(c.field.Type))
	if !isReference(c.field) || !c.isID(text) {
		id = c.names.find(text)
	}
	if isReference(c.field) {
		kind = "active record that you can see"
	}
	switch inFile, imagined := im.kin.find(c, text); {
	case imagined && (id == "" || id == inFile):
		return nil, nil
	case id == "" && inFile == "":
		return nil, errors.New("names no " + kind)
	case either(id, inFile) != several:
		return quoted(either(id, inFile)), nil
	case isReference(c.field):
		return nil, fmt.Errorf("names several records; name a unique field in the header, as in %s.Number", c.key)
	}
	return nil, fmt.Errorf("names more than one %s; write the id", kind)
}

func (c *column) assignments(text string) ([]byte, error) {
	var list []wire.Assignment
	for _, name := range c.namesIn(sheet.Cell{Kind: sheet.Text, Text: text}) {
		id := c.names.find(name)
		if group, isGroup := strings.CutPrefix(id, groupMark); isGroup {
			list = append(list, wire.Assignment{GroupID: group})
		} else if id != "" && id != several {
			list = append(list, wire.Assignment{UserID: id})
		} else {
			return nil, errors.New("has a name that is not that of one user or group")
		}
	}
	return json.Marshal(list)
}
