package field

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/value"
)

// MaxMarkdownSize is the most bytes of Markdown source.
const MaxMarkdownSize = 512 << 10

// maxMarkup is the most signs of markup in one parsed piece. On some runs of them the parser's
// work grows with the square of their number.
const maxMarkup = 2000

// PlainPart names a Markdown field's plain-text projection.
const PlainPart = "Text"

var markdownParser = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList)).Parser()

var markdownType = behaviour{
	kind: value.Text, unordered: true,
	configure: func(f *Field) *fault.Error {
		plain := System(PlainPart, "p_"+f.ID, value.Text, false)
		plain.ID, plain.Source, plain.Derive, plain.behaviour.unordered = "", f, plainText, true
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

// plainText returns what a reader sees of Markdown: no markup, link targets or HTML, and a line for each block.
func plainText(markdown value.Value) value.Value {
	if markdown.IsNull() || len(markdown.Text()) > MaxMarkdownSize {
		return value.Value{}
	}
	var plain []byte
	for rest := []byte(markdown.Text()); len(rest) > 0; {
		n := pieceLength(rest)
		plain, rest = appendPlain(plain, rest[:n]), rest[n:]
	}
	return value.OfText(strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(string(plain), "\x00", ""), "")))
}

// pieceLength returns how much to parse at once: everything or, if that has too much markup, up to
// the last blank line before the limit.
func pieceLength(source []byte) int {
	signs := 0
	for i, c := range source {
		if strings.IndexByte("[]()<>*_~`|-+", c) < 0 {
			continue
		}
		if signs++; signs > maxMarkup {
			if blank := bytes.LastIndex(source[:i], []byte("\n\n")); blank > 0 {
				return blank + 1
			}
			return i
		}
	}
	return len(source)
}

func appendPlain(plain, source []byte) []byte {
	_ = ast.Walk(markdownParser.Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			if node.Type() == ast.TypeBlock && !bytes.HasSuffix(plain, []byte("\n")) {
				plain = append(plain, '\n')
			}
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Text:
			words := n.Segment.Value(source)
			if !n.IsRaw() {
				words = util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(words)))
			}
			if plain = append(plain, words...); n.SoftLineBreak() || n.HardLineBreak() {
				plain = append(plain, ' ')
			}
		case *ast.AutoLink:
			plain = append(plain, n.Label(source)...)
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			plain = append(plain, n.Lines().Value(source)...)
		}
		return ast.WalkContinue, nil
	})
	return plain
}
