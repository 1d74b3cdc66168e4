package functions

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"strconv"
	"strings"

	"github.com/purlin/purlin/sdk/wire/settingswire"
)

const sdkPackage = "github.com/purlin/purlin/sdk"

// Requires lists the secrets and variables that the Go source among the files reads with a literal key.
func (m *Module) Requires(files map[string]string) (requires settingswire.Requires) {
	readers := map[string]*[]string{"Secret": &requires.Secrets, "Variable": &requires.Variables}
	for name, content := range files {
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution)
		if err != nil { // The build reports it, if the file is a part of the program.
			continue
		}
		qualifier, imported := sdkQualifier(file)
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok && imported && len(call.Args) == 2 && literal(call.Args[1]) != "" {
				if function, ours := strings.CutPrefix(types.ExprString(call.Fun), qualifier); ours && readers[function] != nil {
					*readers[function] = append(*readers[function], literal(call.Args[1]))
				}
			}
		}
	}
	return requires
}

// sdkQualifier returns what a file writes before the names of the SDK.
func sdkQualifier(file *ast.File) (qualifier string, imported bool) {
	for _, spec := range file.Imports {
		if literal(spec.Path) != sdkPackage {
			continue
		}
		if spec.Name == nil {
			return path.Base(sdkPackage) + ".", true
		}
		return strings.TrimPrefix(spec.Name.Name+".", ".."), true
	}
	return "", false
}

// literal returns the text of a string literal, or "" for any other expression.
func literal(expression ast.Expr) (text string) {
	if l, ok := expression.(*ast.BasicLit); ok && l.Kind == token.STRING {
		text, _ = strconv.Unquote(l.Value) // The parser has checked it.
	}
	return text
}
