package field

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
	"github.com/purlin/purlin/internal/zones"
	"github.com/purlin/purlin/sdk/wire/entitywire"
)

// The most characters that a field holds, and its MaxLength if it states none.
const (
	MaxStringLength = 4000
	MaxTextLength   = 1_000_000
)

const maxRegexpLength = 1000

// The errors of text.
var (
	ErrTooLong   = fault.Refused("field.tooLong", "A value is longer than its field allows.")
	ErrPattern   = fault.Refused("field.pattern", "A value does not match its field's pattern.")
	ErrMultiline = fault.Refused("field.multiline", "A String holds one line, with no control characters but the tab.")
)

var stringType = behaviour{
	kind: value.Text, settings: []string{"MaxLength", "Pattern", "Semantic", "Series"},
	configure: func(f *Field) *fault.Error {
		if f.Semantic != "" && f.Semantic != entitywire.TimeZone {
			return invalid("Semantic", "Semantic must be one of %s.", fault.Choices(f.Semantic.Enum()))
		}
		if f.Semantic == entitywire.TimeZone {
			f.Literal = zoneLiteral
		}
		return cmp.Or(configureText(f), configureSeries(f))
	},
	normalise: func(f *Field, v value.Value) (value.Value, error) {
		if f.Series != nil && IsBlank(v) { // As a form sends it. It would keep the number from being drawn.
			return value.Value{}, nil
		} else if f.Semantic != entitywire.TimeZone {
			return v, nil
		}
		zone, known := zones.Canonical(v.Text())
		if !known && !IsBlank(v) {
			return v, errors.New("must be an IANA time zone, such as Europe/Berlin")
		} else if !known {
			return value.Value{}, nil
		}
		return value.OfText(zone), nil
	},
	check: func(f *Field, v value.Value) *fault.Error {
		if strings.ContainsFunc(v.Text(), breaksLine) {
			return ErrMultiline.Msgf("%s must be one line, with no control characters.", f.Label())
		}
		return checkLength(f, v)
	},
}

var textType = behaviour{
	kind: value.Text, settings: []string{"MaxLength", "Pattern"}, configure: configureText, check: checkLength, unordered: true,
}

// zoneLiteral lets a filter find a zone by any of its names.
func zoneLiteral(text string) (value.Value, error) {
	zone, _ := zones.Canonical(text)
	return value.OfText(cmp.Or(zone, text)), nil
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

func configureText(f *Field) *fault.Error {
	if f.MaxLength < 0 || f.MaxLength > f.typeLength() {
		return invalid("MaxLength", "MaxLength must be from 1 to %d for a field of type %s.", f.typeLength(), f.Type)
	}
	if f.Pattern == "" {
		return nil
	}
	if len(f.Pattern) > maxRegexpLength {
		return invalid("Pattern", "Pattern may have %d bytes at most.", maxRegexpLength)
	}
	_, err := regexp.Compile(f.Pattern)
	whole, wholeErr := regexp.Compile(`^(?:` + f.Pattern + `)$`)
	if err = cmp.Or(err, wholeErr); err != nil {
		return invalid("Pattern", "Pattern must be a regular expression: %.200v.", err)
	}
	f.limits = append(f.limits, func(v value.Value) *fault.Error {
		if v.Text() != "" && !whole.MatchString(v.Text()) {
			return ErrPattern.Msgf("%s must match %s.", f.Label(), f.Pattern)
		}
		return nil
	})
	return nil
}

// SearchSQL writes the text in which a search looks, or "" if the field has none.
func (f *Field) SearchSQL(alias string) string {
	switch f.Type {
	case entitywire.String, entitywire.Text:
		return f.SQL(alias)
	case entitywire.Markdown:
		return f.Parts[0].SQL(alias)
	case entitywire.Address:
		texts := make([]string, len(addressTexts))
		for i := range texts {
			texts[i] = "COALESCE(" + f.Parts[i].SQL(alias) + ", '')"
		}
		return strings.Join(texts, " || ' ' || ")
	}
	return ""
}

func checkLength(f *Field, v value.Value) *fault.Error {
	if limit := cmp.Or(f.MaxLength, f.typeLength()); len(v.Text()) > limit && utf8.RuneCountInString(v.Text()) > limit {
		return ErrTooLong.Msgf("%s may have %d characters at most.", f.Label(), limit).With("MaxLength", limit)
	}
	return nil
}
