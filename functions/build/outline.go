package build

import (
	"go/ast"
	"go/doc"
	"go/format"
	"go/parser"
	"go/printer"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// Outlines returns, by import path, what each package of the SDK exports, as Go source with no
// function bodies. It leaves out the protocol between host and program.
var Outlines = sync.OnceValue(func() map[string]string {
	positions, byDir := token.NewFileSet(), map[string][]*ast.File{}
	for _, name := range slices.Sorted(maps.Keys(sdk().files)) {
		if dir := path.Dir(name); path.Ext(name) == ".go" && dir != "sdk/wire/link" && !strings.Contains(dir, "testdata") {
			file, _ := parser.ParseFile(positions, name, sdk().files[name], parser.ParseComments) // The host was compiled from it.
			byDir[dir] = append(byDir[dir], file)
		}
	}
	outlines := map[string]string{}
	for dir, files := range byDir {
		o := outline{positions: positions}
		// A variable such as Jobs has its methods on a type that is not exported.
		p, _ := doc.NewFromFiles(positions, files, sdkModule+"/"+dir, doc.AllDecls) // The files are Go.
		o.add(p.Doc, nil)
		o.WriteString("package " + p.Name + "\n\n")
		o.addAll(slices.Concat(p.Consts, p.Vars), p.Funcs)
		for _, t := range p.Types {
			if ast.IsExported(t.Name) {
				o.addExported(t.Doc, t.Decl)
			}
			if o.addAll(slices.Concat(t.Consts, t.Vars), t.Funcs); ast.IsExported(t.Name) || slices.ContainsFunc(t.Vars, hasExportedName) {
				o.addAll(nil, t.Methods)
			}
		}
		outlines[p.ImportPath] = o.String()
	}
	return outlines
})

func hasExportedName(v *doc.Value) bool { return slices.ContainsFunc(v.Names, ast.IsExported) }

type outline struct {
	strings.Builder
	positions *token.FileSet
}

func (o *outline) addAll(values []*doc.Value, functions []*doc.Func) {
	for _, v := range values {
		o.addExported(v.Doc, v.Decl)
	}
	for _, f := range functions {
		o.addExported(f.Doc, f.Decl)
	}
}

func (o *outline) addExported(comment string, declaration ast.Decl) {
	if file := (&ast.File{Decls: []ast.Decl{declaration}}); ast.FileExports(file) {
		o.add(comment, declaration)
	}
}

func (o *outline) add(comment string, declaration ast.Decl) {
	for line := range strings.Lines(comment) {
		o.WriteString(strings.TrimSpace("// "+line) + "\n")
	}
	if declaration != nil {
		_ = format.Node(o, o.positions, &printer.CommentedNode{Node: declaration}) // A Builder takes everything.
		o.WriteString("\n\n")
	}
}
