package section

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"encoding/json/jsontext"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/sdk/wire"
)

// The limits of a YAML file. The parser's work grows faster than its input when brackets nest.
const (
	MaxYAMLSize     = 256 << 10
	maxYAMLBrackets = 10_000
)

// ErrBadFile reports a workspace file that cannot be read.
var ErrBadFile = fault.Refused("workspace.file.invalid", "A workspace file cannot be read.")

// IsYAML reports whether the path names a YAML file.
func IsYAML(name string) bool {
	return strings.EqualFold(path.Ext(name), ".yaml") || strings.EqualFold(path.Ext(name), ".yml")
}

// Document is a YAML file that has been read. It knows the line of each member.
type Document struct {
	name  string
	json  []byte
	lines map[string]int
}

// Decode reads a YAML file by the same rules as a REST body. Numbers keep their digits.
func Decode(name, content string, target any) (*Document, *fault.Error) {
	d := &Document{name: name, lines: map[string]int{"": 1}}
	if len(content) > MaxYAMLSize || strings.Count(content, "[")+strings.Count(content, "{") > maxYAMLBrackets {
		return nil, d.errorAt(1, "The file is over %d KiB, or has over %d brackets.", MaxYAMLSize>>10, maxYAMLBrackets)
	}
	file, err := parser.ParseBytes([]byte(strings.ReplaceAll(strings.TrimPrefix(content, "\uFEFF"), "\r\n", "\n")), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && strings.Contains(syntax.GetMessage(), "\t") {
		return nil, d.errorAt(syntax.GetToken().Position.Line, "YAML is indented with spaces, and this line has a tab.")
	} else if ok {
		return nil, d.errorAt(syntax.GetToken().Position.Line, "This is not valid YAML: %s. Put a whole expression in double quotes if it holds \": \" or starts with a quote or a sign.", syntax.GetMessage())
	} else if err != nil {
		return nil, d.errorAt(1, "This is not valid YAML: %v.", err)
	}
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if d.json != nil {
			return nil, d.errorAt(doc.Body.GetToken().Position.Line, "A file holds one document.")
		}
		if problem := d.convert(doc.Body, "", 0); problem != nil {
			return nil, problem
		}
	}
	if d.json == nil {
		d.json = []byte("null")
	}
	if problem := strictjson.Decode(d.json, target); problem != nil {
		return nil, d.Locate(ErrBadFile.Msgf("%s", problem.Problems[0].Message).At(problem.Problems[0].Field))
	}
	return d, nil
}

// Locate adds the file and line to problems whose fields are paths within the document.
func (d *Document) Locate(e *fault.Error) *fault.Error {
	var located fault.List
	for _, p := range e.Problems {
		member := p.Field
		for d.lines[member] == 0 { // A missing member is reported at what should hold it.
			member = member[:max(strings.LastIndexAny(member, ".["), 0)]
		}
		located.Add(At(&fault.Error{Status: e.Status, Problems: []wire.Problem{p}}, d.name, d.lines[member]))
	}
	return located.Fault()
}

// At places a single problem at a line of a file.
func At(e *fault.Error, file string, line int) *fault.Error {
	e.Problems[0].Message = fmt.Sprintf("%s:%d: %s", file, line, e.Problems[0].Message)
	return e.With("File", file).With("Line", line)
}

func (d *Document) errorAt(line int, format string, args ...any) *fault.Error {
	return At(ErrBadFile.Msgf(format, args...), d.name, line)
}

func (d *Document) convert(node ast.Node, member string, depth int) *fault.Error {
	line := node.GetToken().Position.Line
	if depth > strictjson.MaxDepth {
		return d.errorAt(line, "The file is nested more than %d deep.", strictjson.MaxDepth)
	}
	switch n := node.(type) {
	case *ast.MappingNode:
		d.json = append(d.json, '{')
		for i, pair := range n.Values {
			key := pair.Key.GetToken()
			if pair.Value.GetToken().Type == token.ImplicitNullType { // A half-written "Where:" must not mean "everywhere".
				return d.errorAt(key.Position.Line, "%s has no value. Give it one, or remove it.", fault.Quote(key.Value))
			}
			d.separate(i)
			d.quote(key.Value)
			d.json = append(d.json, ':')
			if problem := d.descend(pair.Value, strictjson.Descend(member, key.Value), key.Position.Line, depth); problem != nil {
				return problem
			}
		}
		d.json = append(d.json, '}')
	case *ast.SequenceNode:
		d.json = append(d.json, '[')
		for i, item := range n.Values {
			d.separate(i)
			if problem := d.descend(item, strictjson.Descend(member, strconv.Itoa(i)), item.GetToken().Position.Line, depth); problem != nil {
				return problem
			}
		}
		d.json = append(d.json, ']')
	case *ast.NullNode:
		d.json = append(d.json, "null"...)
	case *ast.BoolNode:
		d.json = strconv.AppendBool(d.json, n.Value)
	case *ast.LiteralNode:
		d.quote(n.Value.Value)
	case *ast.StringNode, *ast.IntegerNode, *ast.FloatNode, *ast.InfinityNode, *ast.NanNode:
		// A number is what JSON takes for one: 1e30 is, and 00731 is a code.
		word := n.GetToken()
		quoted := word.Type == token.SingleQuoteType || word.Type == token.DoubleQuoteType
		if digits := jsontext.Value(word.Value); !quoted && digits.Kind() == '0' && digits.IsValid() {
			d.json = append(d.json, digits...)
		} else {
			d.quote(word.Value)
		}
	default:
		return d.errorAt(line, "Anchors, aliases and tags are not supported. Put text that starts with &, * or ! in quotes.")
	}
	return nil
}

func (d *Document) descend(node ast.Node, member string, line, depth int) *fault.Error {
	d.lines[member] = line
	return d.convert(node, member, depth+1)
}

func (d *Document) separate(index int) {
	if index > 0 {
		d.json = append(d.json, ',')
	}
}

func (d *Document) quote(text string) {
	d.json, _ = jsontext.AppendQuote(d.json, text) // The file came as JSON text, so it is valid UTF-8.
}
