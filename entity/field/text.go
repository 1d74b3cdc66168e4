package field

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The most characters that a field holds, and its MaxLength if it states none.
const (
	MaxStringLength = 4000
	MaxTextLength   = 1_000_000
)

// The errors of text.
var (
	ErrTooLong   = fault.Refused("field.tooLong", "A value is longer than its field allows.")
	ErrMultiline = fault.Refused("field.multiline", "A String holds one line, with no control characters but the tab.")
)

var stringType = behaviour{
	kind: value.Text, settings: []string{"MaxLength"}, configure: configureLength,
	check: func(f *Field, v value.Value) *fault.Error {
		if strings.ContainsFunc(v.Text(), breaksLine) {
			return ErrMultiline.Msgf("%s must be one line, with no control characters.", f.Label())
		}
		return checkLength(f, v)
	},
}

var textType = behaviour{
	kind: value.Text, settings: []string{"MaxLength"}, configure: configureLength, check: checkLength, unordered: true,
}

func breaksLine(r rune) bool {
	return unicode.IsControl(r) && r != '\t' || r == '\u2028' || r == '\u2029'
}

func (f *Field) typeLength() int {
	if f.Type == entitywire.String {
		return MaxStringLength
	}
	return MaxTextLength
}

// Length returns the most characters that a text field holds.
func (f *Field) Length() int { return cmp.Or(f.MaxLength, f.typeLength()) }

func configureLength(f *Field) *fault.Error {
	if f.MaxLength < 0 || f.MaxLength > f.typeLength() {
		return invalid("MaxLength", "MaxLength must be from 1 to %d for a field of type %s.", f.typeLength(), f.Type)
	}
	return nil
}

func checkLength(f *Field, v value.Value) *fault.Error {
	if limit := f.Length(); len(v.Text()) > limit && utf8.RuneCountInString(v.Text()) > limit {
		return ErrTooLong.Msgf("%s may have %d characters at most.", f.Label(), limit).With("MaxLength", limit)
	}
	return nil
}
