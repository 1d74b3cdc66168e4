package field

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/purlin/purlin/internal/value"
)

// maxMarkup is the most signs of markup in one parsed piece. On some runs of them the parser's
// work grows with the square of their number.
const maxMarkup = 2000

var (
	markdownParser = goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList)).Parser()
	lineEnds       = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	escape         = regexp.MustCompile(`\\[[:punct:]]|&#?\w{1,32};`)
	fenceMark      = regexp.MustCompile("```+|~~~+")
)

// PlainText returns what a reader sees of Markdown: no markup, link targets or HTML, and a line for each block.
func PlainText(markdown value.Value) value.Value {
	if markdown.IsNull() || len(markdown.Text()) > MaxMarkdownSize {
		return value.Value{}
	}
	source, links := tidySource(markdown.Text()), parser.NewContext()
	plain, pieces := readPieces(source, links)
	if pieces > 1 && len(links.References()) > 0 { // A link may be defined in a later piece.
		plain, _ = readPieces(source, links)
	}
	return value.OfText(strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(string(plain), "\x00", ""), "")))
}

// readPieces returns the source's plain text, and adds its link definitions to links.
func readPieces(source []byte, links parser.Context) (plain []byte, pieces int) {
	for fence := []byte(nil); len(source) > 0; pieces++ {
		n := pieceLength(source)
		piece := slices.Concat(fence, source[:n])
		document := markdownParser.Parse(text.NewReader(piece), parser.WithContext(pieceContext{parser.NewContext(), links}))
		plain, fence, source = appendPlain(plain, document, piece), openFence(document, piece), source[n:]
	}
	return plain, pieces
}

// pieceContext is the parser's state for one piece, with the link definitions of all.
type pieceContext struct {
	parser.Context
	links parser.Context
}

func (c pieceContext) AddReference(link parser.Reference) { c.links.AddReference(link) }

func (c pieceContext) Reference(label string) (parser.Reference, bool) {
	return c.links.Reference(label)
}

// tidySource undoes what editors add, and keeps one of each run of blank lines, since the parser
// visits every open list for each of them.
func tidySource(source string) (tidy []byte) {
	afterBlank := false
	for line := range strings.Lines(lineEnds.Replace(strings.TrimPrefix(source, "\uFEFF"))) {
		blank := strings.Trim(line, " \t\v\f>\n") == ""
		if !blank || !afterBlank {
			tidy = append(tidy, line...)
		}
		afterBlank = blank
	}
	return tidy
}

// pieceLength returns how much to parse at once: everything or, if that would cost too much, up to
// the last blank line or line end before the limit. The parser fills up a table's short rows, so
// the cells that it would add must not outnumber the bytes.
func pieceLength(source []byte) int {
	var signs, cells, widest, added int
	for i, c := range source {
		switch {
		case c == '\n' && i > 0 && source[i-1] == '\n':
			widest = 0
		case c == '\n':
			widest = max(widest, cells)
			added, cells = added+widest-cells, 0
		case c == '|':
			signs, cells = signs+1, cells+1
		case strings.IndexByte("[]()<>*_~`-+", c) >= 0:
			signs++
		}
		if signs <= maxMarkup && added <= i {
			continue
		}
		for _, end := range []string{"\n\n", "\n"} {
			if at := bytes.LastIndex(source[:i], []byte(end)); at > 0 {
				return at + len(end)
			}
		}
		return i
	}
	return len(source)
}

// openFence returns the line that lets the next piece go on with the code block that this one ends in, if any.
func openFence(document ast.Node, source []byte) []byte {
	block, isCode := document.LastChild().(*ast.FencedCodeBlock)
	if !isCode || block.Lines().Len() == 0 || block.Lines().At(block.Lines().Len()-1).Stop < len(source) {
		return nil
	}
	before := source[:max(0, bytes.LastIndexByte(source[:block.Lines().At(0).Start], '\n'))]
	return slices.Concat(fenceMark.Find(before[bytes.LastIndexByte(before, '\n')+1:]), []byte("\n"))
}

func unescape(written []byte) []byte {
	return util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences(written)))
}

func appendPlain(plain []byte, document ast.Node, source []byte) []byte {
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			if node.Type() == ast.TypeBlock && !bytes.HasSuffix(plain, []byte("\n")) {
				plain = append(plain, '\n')
			}
			return ast.WalkContinue, nil
		}
		switch n := node.(type) {
		case *ast.Text:
			words := n.Segment.Value(source)
			if !n.IsRaw() && bytes.ContainsAny(words, `\&`) {
				words = escape.ReplaceAllFunc(words, unescape) // One pass, so that no result is read as another escape.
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
