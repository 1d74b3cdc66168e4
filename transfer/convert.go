package transfer

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"encoding/json/jsontext"
	"encoding/json/v2"

	"golang.org/x/text/currency"

	"github.com/purlin/purlin/entity/field"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/transferwire"
	"github.com/purlin/purlin/transfer/sheet"
	"github.com/purlin/purlin/transfer/spelling"
)

// These complete a sentence that starts with a cell's text.
var (
	errNotNumber  = errors.New("is no number, or not written as the column's others are")
	errNotBoolean = errors.New("is neither yes nor no")
	errNotDate    = errors.New("is no date, or not written as the column's others are")
	errNotClock   = errors.New("is no time of day, such as 09:30")
	errHasClock   = errors.New("has a time of day, while the field holds just a date")
	errFarYear    = errors.New("has a year whose century is not clear; give FirstYear")
	errNotJSON    = errors.New("is not well-formed JSON")
	errNotWhole   = errors.New("is not one value")
	errUnits      = errors.New("has a unit or a currency that the field cannot keep")
)

func quoted(text string) []byte {
	encoded, _ := jsontext.AppendQuote(make([]byte, 0, len(text)+2), text) // The file was decoded, and its text is valid.
	return encoded
}

// textOf trims what was typed. The spaces around several lines may be meant, as in Markdown.
func (c *column) textOf(cell sheet.Cell) string {
	keepsLines := c.field.Type == entitywire.Text || c.field.Type == entitywire.Markdown
	if isText := keepsLines || c.field.Type == entitywire.String; cell.Kind == sheet.Verbatim && isText || keepsLines && strings.Contains(cell.Text, "\n") {
		return cell.Text
	}
	return strings.TrimSpace(cell.Text)
}

// isStructure reports whether a cell holds the JSON that the API takes for the column's field.
func (c *column) isStructure(cell sheet.Cell) bool {
	kind, text := c.field.Kind, strings.TrimSpace(cell.Text)
	return c.part == nil && (kind == value.JSON || kind == value.Rows) && text != "" && (text[0] == '{' || text[0] == '[') && jsontext.Value(text).IsValid()
}

// convert gives the JSON for a cell that is not empty and points to nothing. Whether the field takes it is the pipeline's to say.
func (im *importer) convert(c *column, cell sheet.Cell) ([]byte, error) {
	f, text := c.valued(), c.textOf(cell)
	switch {
	case f.Type == entitywire.JSON && cell.Kind == sheet.Verbatim && im.table.Format == transferwire.JSONLines:
		return quoted(cell.Text), nil
	case f.Type == entitywire.JSON && jsontext.Value(text).IsValid(), c.isStructure(cell):
		return []byte(text), nil
	case f.Type == entitywire.JSON, f.Rows != nil:
		return nil, errNotJSON
	case f.Type == entitywire.Address:
		return nil, fmt.Errorf("is not in parts; give it columns such as %s.Line1 and %[1]s.City", c.key)
	case cell.Kind == sheet.Structure:
		return nil, errNotWhole
	case f.Type == entitywire.Select, f.Type == entitywire.MultiSelect:
		return c.choose(text)
	case f.Type == "" && f.Literal != nil: // The record's number.
		v, err := f.Literal(text)
		if err != nil {
			return nil, errNotNumber
		}
		return v.AppendJSON(nil, 0), nil
	case f.Kind.IsNumber():
		return c.number(cell.Kind, text)
	case f.Kind == value.Boolean:
		if meaning, known := spelling.Boolean(text); known {
			return strconv.AppendBool(nil, meaning), nil
		}
		return nil, errNotBoolean
	case f.Kind == value.Date, f.Kind == value.DateTime, f.Kind == value.Time:
		text, err := im.moment(c, text)
		return quoted(text), err
	}
	return quoted(text), nil
}

func (c *column) choose(text string) ([]byte, error) {
	if c.options == nil {
		c.options = optionsOf(c.field)
	}
	if c.field.Type == entitywire.Select {
		key, err := c.options.find(text)
		return quoted(key), err
	}
	keys, err := c.options.findAll(text)
	if err != nil {
		return nil, err
	}
	return json.Marshal(keys)
}

func (c *column) number(kind sheet.Kind, text string) ([]byte, error) {
	digits, unit := text, ""
	if kind != sheet.Number {
		var readings spelling.Readings
		readings, unit = spelling.Number(text)
		digits, _ = readings.Under(c.conventions)
	}
	v, err := value.ParseNumber(digits)
	if digits == "" {
		return nil, errNotNumber
	} else if err != nil {
		return nil, err
	}
	encoded := v.AppendJSON(nil, 0)
	switch isMoney := c.field.Type == entitywire.Money; {
	case isMoney && c.part == nil && unit == "":
		return fmt.Appendf(nil, `{"%s":%s}`, field.AmountPart, encoded), nil
	case isMoney && c.part == nil:
		code, err := currencyOf(unit, c.field.Currency)
		return fmt.Appendf(nil, `{"%s":%s,"%s":%s}`, field.AmountPart, encoded, field.CurrencyPart, quoted(code)), err
	case unit != "" && (isMoney || c.mixedUnits || !strings.ContainsFunc(unit, unicode.IsSymbol)):
		return nil, errUnits
	}
	return encoded, nil
}

// currencyOf reads a code, or a sign that is the euro's or that of the field's own currency.
func currencyOf(unit, own string) (string, error) {
	if !strings.ContainsFunc(unit, unicode.IsSymbol) {
		return unit, nil
	} else if unit == "€" {
		return "EUR", nil
	} else if known, err := currency.ParseISO(own); err == nil && (unit == fmt.Sprint(currency.NarrowSymbol(known)) || unit == fmt.Sprint(currency.Symbol(known))) {
		return own, nil
	}
	return "", errors.New("has a sign that does not tell its currency; write a code, such as USD")
}

// moment gives a date, a time or both as the API takes them.
func (im *importer) moment(c *column, text string) (string, error) {
	m := spelling.ReadMoment(text, im.firstYear())
	day, _ := m.Date.Under(c.conventions)
	switch {
	case c.field.Kind == value.Time && (m.Clock == "" || m.Offset != "" || m.Date.Valid() != 0):
		return "", errNotClock
	case c.field.Kind == value.Time:
		return m.Clock, nil
	case day == "":
		return "", errNotDate
	case m.ShortYear && im.isFar(day):
		return "", errFarYear
	case c.field.Kind == value.Date && m.Clock != "" && m.Clock != midnight:
		return "", errHasClock
	case c.field.Kind == value.Date:
		return day, nil
	case m.Clock == "":
		m.Clock = midnight
	case m.Offset != "":
		return day + "T" + m.Clock + m.Offset, nil
	}
	wall, err := time.Parse(time.DateTime, day+" "+m.Clock)
	if err != nil {
		return "", errNotDate
	}
	return instantOf(wall, im.zone)
}

const midnight = "00:00:00"

// instantOf finds the one moment at which a zone's clocks show a time.
func instantOf(wall time.Time, zone *time.Location) (instant string, _ error) {
	for _, near := range []time.Duration{-24 * time.Hour, 24 * time.Hour} {
		_, offset := wall.Add(near).In(zone).Zone()
		at := wall.Add(-time.Duration(offset) * time.Second)
		if _, actual := at.In(zone).Zone(); actual != offset {
			continue
		} else if instant != "" && instant != at.Format(time.RFC3339Nano) {
			return "", fmt.Errorf("comes twice in %s, as the clocks go back; add its offset", zone)
		}
		instant = at.Format(time.RFC3339Nano)
	}
	if instant == "" {
		return "", fmt.Errorf("does not exist in %s, as the clocks go forward; add its offset, or give another TimeZone", zone)
	}
	return instant, nil
}
