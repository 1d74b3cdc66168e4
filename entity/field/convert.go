package field

import (
	"slices"

	"encoding/json/jsontext"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// ErrLossy reports a stored value that another type cannot hold exactly.
var ErrLossy = fault.Refused("field.notConvertible", "A stored value cannot be converted to its field's new type without loss.")

// Accepts reports whether an expression of the kind can give the field its value.
func (f *Field) Accepts(kind value.Kind) bool {
	return kind == value.Null || kind == f.Kind && kind != value.Rows || kind.IsNumber() && (f.Kind.IsNumber() || f.Type == entitywire.Money && f.Currency != "")
}

// Coerce turns the result of such an expression into a value of the field.
func (f *Field) Coerce(v value.Value) (value.Value, *fault.Error) {
	raw := v.AppendJSON(nil, 0)
	if v.Kind().IsNumber() {
		if raw = v.AppendText(nil, 0); f.Type == entitywire.Money {
			raw = []byte(`{"` + AmountPart + `":` + string(raw) + `}`)
		}
	}
	return f.Parse(raw)
}

// HoldsFreeText reports whether the field takes any text, the empty one included.
func (f *Field) HoldsFreeText() bool {
	return f.Type == entitywire.String || f.Type == entitywire.Text || f.Type == entitywire.Markdown
}

// spellings lists the texts that say exactly what a value of the field says, the usual one first.
func (f *Field) spellings(v value.Value) []string {
	number := func(v value.Value) []string { return []string{string(v.AppendText(nil, f.Places)), v.String()} }
	switch {
	case f.Type == entitywire.Money && f.Parts[1].Extract(v).Text() == f.Currency:
		return append(number(f.Parts[0].Extract(v)), v.Text())
	case f.Type == entitywire.MultiSelect && len(v.Choices()) == 1:
		return []string{v.Choices()[0], v.Text()}
	case v.Kind() == value.JSON:
		if text, err := value.ParseJSON(value.Text, []byte(v.Text())); err == nil {
			return []string{text.Text()}
		}
	}
	return number(v)
}

// Convert turns a value of the field as it was into one of the field as it is. It succeeds only
// if the result says the same: "7" becomes 7, and "007" does not.
func (f *Field) Convert(was *Field, v value.Value) (value.Value, *fault.Error) {
	switch {
	case v.IsNull() || v == value.OfText("") && !f.HoldsFreeText() || was.Type == entitywire.MultiSelect && f.Kind != value.JSON && IsBlank(v):
		return value.Value{}, nil
	case was.Type == f.Type:
		if converted, problem := f.Parse(was.AppendJSON(nil, v)); problem == nil {
			return converted, nil
		}
	}
	spellings := was.spellings(v)
	if was.Type == entitywire.Money && (f.Kind == value.Text || f.Type == entitywire.JSON) {
		spellings = spellings[len(spellings)-1:] // Only as a number may it drop the currency that its field implied.
	}
	for _, text := range spellings {
		quoted := string(value.OfText(text).AppendJSON(nil, 0))
		candidates := []string{quoted, text, "[" + quoted + "]", `{"` + AmountPart + `":` + quoted + `}`}
		if f.Type == entitywire.JSON && was.Kind != value.Text {
			candidates = []string{string(was.AppendJSON(nil, v))}
		}
		for _, raw := range slices.DeleteFunc(candidates, func(raw string) bool { return !jsontext.Value(raw).IsValid() }) {
			if converted, problem := f.Parse([]byte(raw)); problem == nil && !converted.IsNull() && slices.Contains(f.spellings(converted), text) {
				return converted, nil
			}
		}
	}
	return value.Value{}, ErrLossy.Msgf("%s cannot be converted to %s without loss.", f.Label(), f.Type)
}

// anyJSON stands for whatever type a field had when a value was logged.
var anyJSON = System("Logged", "", value.JSON, false)

// Recall reads a value from history, or gives none if the field's type can no longer hold it.
func (f *Field) Recall(raw []byte) value.Value {
	v, problem := f.Parse(raw)
	if logged, err := value.ParseJSON(value.JSON, raw); problem != nil && err == nil {
		v, _ = f.Convert(anyJSON, logged)
	}
	return v
}
