package field

import (
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// MaxMarkdownSize is the most bytes of Markdown source.
const MaxMarkdownSize = 512 << 10

// PlainPart names a Markdown field's plain-text projection.
const PlainPart = "Text"

var markdownType = behaviour{
	kind: value.Text, unordered: true,
	configure: func(f *Field) *fault.Error {
		plain := System(PlainPart, "p_"+f.ID, value.Text, false)
		plain.ID, plain.Source, plain.Derive, plain.behaviour.unordered = "", f, PlainText, true
		f.Parts = []*Field{plain}
		return nil
	},
	check: func(f *Field, v value.Value) *fault.Error {
		if len(v.Text()) > MaxMarkdownSize {
			return ErrTooLong.Msgf("%s may have %d KiB at most.", f.Label(), MaxMarkdownSize>>10)
		}
		return nil
	},
}
