package sheet

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"encoding/json/jsontext"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/sdk/wire/transferwire"
)

// startsJSON does not match a header such as "[name]". It passes comments, so that their error is one of JSON.
var startsJSON = regexp.MustCompile(`\A\s*((//|/\*|#|\x60{3}).*\s+)*(\{\s*["}]|\[\s*[]{\["])`)

// readJSON reads objects that follow each other, or stand in an array. Each name that any of them has is a column.
func (t *Table) readJSON(text io.Reader) error {
	t.Format, t.Header = transferwire.JSONLines, []string{}
	ration := &rationed{source: text}
	decoder, places := jsontext.NewDecoder(ration), map[string]int{}
	var cells []Cell
	for number := 1; !t.isPastEnd(number); {
		var err error
		switch kind := decoder.PeekKind(); {
		case kind == '[' && decoder.StackDepth() == 0, kind == ']', kind == jsontext.KindInvalid:
			if _, err = decoder.ReadToken(); err == io.EOF { //nolint:errorlint // Only a clean end is not wrapped.
				return nil
			}
		case kind != '{':
			return ErrUnreadable.Msgf("Item %d of the JSON is not an object.", number)
		default:
			cells = cells[:0]
			err = readMembers(decoder, true, func(name string, c Cell) error {
				place, known := places[name]
				if !known {
					place, places[name], t.Header = len(t.Header), len(t.Header), append(t.Header, strings.Clone(name))
				}
				if place >= MaxColumns {
					return tooManyColumns(number)
				}
				for len(cells) <= place {
					cells = append(cells, Cell{Kind: Absent})
				}
				if cells[place].Kind != Absent {
					c = Cell{Broken, "stands both in Values and beside it"}
				}
				cells[place] = c
				return nil
			})
			if ration.ended(number); err == nil {
				err, number = t.keep(number, cells), number+1
			}
		}
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && fault.From(err) == nil {
			return ErrUnreadable.Msgf("The JSON is not well-formed in or before item %d, at byte %d: %v.", number, syntax.ByteOffset, syntax.Err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// readMembers visits those of the next value, which is an object. Those of a member Values count as its own.
func readMembers(decoder *jsontext.Decoder, outermost bool, visit func(name string, c Cell) error) error {
	_, err := decoder.ReadToken()
	for err == nil {
		var token jsontext.Token
		if token, err = decoder.ReadToken(); err != nil || token.Kind() == '}' {
			break
		}
		name := token.String()
		if outermost && name == "Values" && decoder.PeekKind() == '{' {
			err = readMembers(decoder, false, visit)
			continue
		}
		var raw jsontext.Value
		if raw, err = decoder.ReadValue(); err == nil {
			err = visit(name, jsonCell(raw))
		}
	}
	return err
}

// jsonCell makes a cell of well-formed JSON.
func jsonCell(raw jsontext.Value) Cell {
	switch raw.Kind() {
	case 'n':
		return Cell{Kind: Null}
	case 't', 'f':
		return Cell{Boolean, string(raw)}
	case '0':
		return Cell{Number, string(raw)}
	case '"':
		var small [128]byte
		text, _ := jsontext.AppendUnquote(small[:0], raw)
		return Cell{Verbatim, string(text)}
	default:
		return Cell{Structure, string(raw)}
	}
}
