package model

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// maxShown is the most characters that one long value adds to a display name.
const maxShown = 200

var placeholder = regexp.MustCompile(`\{([^{}]*)\}`)

// displayPiece is some fixed text, and then the value of a field if there is one.
type displayPiece struct {
	text  string
	field *field.Field
}

func (c *compiler) compileDisplay() {
	template := c.Declared.DisplayTemplate
	if f := c.ownField("DisplayField", c.Declared.DisplayField); f != nil {
		if c.display = []displayPiece{{field: f}}; template != "" || f.Column == "" {
			c.refuse("DisplayField", "DisplayField must name a field that holds a value, and cannot stand beside a DisplayTemplate.")
		}
		c.refuseID("DisplayField", f)
	}
	c.label("DisplayTemplate", template, MaxLabelLength)
	for template != "" {
		match := placeholder.FindStringSubmatchIndex(template)
		if match == nil {
			c.display = append(c.display, displayPiece{text: template})
			return
		}
		name := template[match[2]:match[3]]
		f := c.own.Plain(name)
		if first, _, _ := strings.Cut(name, "."); !c.refuseID("DisplayTemplate", c.own.Plain(first)) && f == nil {
			c.refuse("DisplayTemplate", "The record has no value %s of its own.", fault.Quote(name))
		}
		c.display, template = append(c.display, displayPiece{template[:match[0]], f}), template[match[1]:]
	}
}

// refuseID refuses a field that would show only an id. The name behind it is another's, which the
// caller may not be allowed to see, so the definition must copy it on purpose.
func (c *compiler) refuseID(member string, f *field.Field) (refused bool) {
	switch {
	case f == nil:
		return false
	case f.Type == entitywire.Reference:
		c.refuse(member, "A display name does not follow the reference %[1]s. Copy the name into a String field, "+
			"as with Changes: [{Field: %[1]s_name, Value: record.%[1]s.name}], and show that field.", f.Key)
	case f.Points() || f.Type == entitywire.File || f == c.Columns[SlotCreatedBy] || f == c.Columns[SlotUpdatedBy]:
		c.refuse(member, "%s holds only an id. Keep the name in a String field, and show that field.", f.Key)
	default:
		return false
	}
	return true
}

// DisplayInputs lists the columns that the display name shows.
func (d *Definition) DisplayInputs() (inputs []*field.Field) {
	for _, piece := range d.display {
		if piece.field != nil {
			inputs = append(inputs, piece.field)
		}
	}
	return inputs
}

// Number returns a record's number as callers see it, or "" before it has one.
func (d *Definition) Number(row Row) string {
	if row[SlotNumber].IsNull() {
		return ""
	}
	return d.Declared.NumberPrefix + strconv.FormatInt(row[SlotNumber].Int(), 10)
}

// DisplayName needs a row that has the DisplayInputs and the number.
func (v *View) DisplayName(row Row) string { return v.displayName(row, v.Number(row)) }

// displayName falls back on the number if none of its fields has a value that the caller may see.
func (v *View) displayName(row Row, number string) string {
	name, hasValue := "", false
	for _, piece := range v.display {
		if name += piece.text; piece.field != nil && v.Sees(piece.field) {
			shown := v.show(piece.field, row)
			name, hasValue = name+shown, hasValue || shown != ""
		}
	}
	if !hasValue {
		return number
	}
	return strings.TrimSpace(name)
}

// show writes a value for people, in the workspace's formats.
func (d *Definition) show(f *field.Field, row Row) string {
	formats, v := d.Catalog.Settings, f.Of(row)
	var pieces []string
	switch {
	case v.IsNull():
		return ""
	case f.Type == entitywire.String:
		return v.Text()
	case f == d.Columns[SlotNumber]:
		return d.Number(row)
	case f.Type == entitywire.Select:
		return f.OptionName(v.Text())
	case f.Type == entitywire.MultiSelect:
		for _, key := range v.Choices() {
			pieces = append(pieces, f.OptionName(key))
		}
	case f.Type == entitywire.Markdown:
		return d.show(f.Parts[0], row)
	case f.Type == entitywire.Money:
		return d.show(f.Parts[0], row) + " " + d.show(f.Parts[1], row)
	case f.Type == entitywire.Address:
		for _, part := range f.Parts {
			if text := part.Of(row); text.Kind() == value.Text {
				pieces = append(pieces, text.Text())
			}
		}
	case v.Kind() == value.Decimal:
		return formats.Number(string(v.AppendText(nil, f.Places)))
	case v.Kind() == value.Date:
		return formats.Date(v.Time())
	case v.Kind() == value.Time:
		return formats.Time(v.Time())
	case v.Kind() == value.DateTime:
		return formats.Instant(v.Time())
	default:
		return strings.Join(strings.Fields(fmt.Sprintf("%.*s", maxShown, v.String())), " ")
	}
	return strings.Join(pieces, ", ")
}
