package vet

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
)

// outlines stand in for the packages whose types the checks must know. Every other package is
// taken as empty, and the errors that follow are ignored: the compiler has passed the source.
// Reading the real ones would take a second run of the go command, and one of the host's own version.
var outlines = map[string]string{
	"sync": `
		type WaitGroup struct{}
		func (*WaitGroup) Go(func()); func (*WaitGroup) Done(); func (*WaitGroup) Wait()
		type Map struct{}`,
	"sync/atomic": `
		type (Bool struct{}; Int32 struct{}; Int64 struct{}; Uint32 struct{}; Uint64 struct{}; Value struct{}; Pointer[T any] struct{})`,
	"golang.org/x/sync/errgroup": `
		type Group struct{}
		func WithContext(any) (*Group, any)
		func (*Group) Go(func() error); func (*Group) TryGo(func() error) bool; func (*Group) Wait() error`,
	"time": `
		type (Timer struct{}; Ticker struct{})
		func (*Timer) Stop() bool; func (*Ticker) Stop()`,
	"log": `
		type Logger struct{}
		func New(...any) *Logger; func Default() *Logger
		func (*Logger) Fatal(...any); func (*Logger) Fatalf(...any); func (*Logger) Fatalln(...any)`,
}

// program is the main package and those of the workspace that it imports.
type program struct {
	module    string
	source    map[string]string
	folders   map[string][]string
	positions *token.FileSet
	packages  map[string]*types.Package
	own       map[*types.Package]bool
	files     []*ast.File
	info      *types.Info

	graph
	findings []finding
}

func load(module string, files map[string]string) *program {
	p := &program{
		module: module, source: files, folders: map[string][]string{}, positions: token.NewFileSet(),
		packages: map[string]*types.Package{}, own: map[*types.Package]bool{},
		info: &types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{}},
	}
	target := build.Default
	target.CgoEnabled = false
	target.OpenFile = func(name string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(files[name])), nil }
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			continue
		}
		if built, _ := target.MatchFile(path.Split(name)); built {
			importPath := path.Join(module, path.Dir(name))
			p.folders[importPath] = append(p.folders[importPath], name)
		}
	}
	_, _ = p.Import(module)
	return p
}

// packageName finds, in an import path, the name that its package has by custom.
var packageName = regexp.MustCompile(`(?:^|/)(?:go-)?(\w+)[^/]*?(?:/v\d+)?$`)

// Import implements types.Importer.
func (p *program) Import(importPath string) (*types.Package, error) {
	if known := p.packages[importPath]; known != nil {
		return known, nil
	}
	var files []*ast.File
	parse := func(name, text string) {
		if file, err := parser.ParseFile(p.positions, name, text, parser.ParseComments|parser.SkipObjectResolution); err == nil {
			files = append(files, file)
		}
	}
	for _, name := range p.folders[importPath] {
		parse(name, p.source[name])
	}
	pkg := types.NewPackage(importPath, "")
	p.packages[importPath], p.own[pkg], p.files = pkg, files != nil, append(p.files, files...)
	if match := packageName.FindStringSubmatch(importPath); files == nil && match != nil {
		parse("", "package "+match[1]+"\n"+outlines[importPath])
	}
	_ = types.NewChecker(&types.Config{Importer: p, Error: func(error) {}}, p.positions, pkg, p.info).Files(files)
	return pkg, nil
}

// object returns what a name or a selection stands for, if that is known.
func (p *program) object(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return p.object(e.Sel)
	case *ast.Ident:
		switch object := p.info.ObjectOf(e).(type) {
		case *types.Func:
			return object.Origin()
		case *types.Var:
			return object.Origin()
		default:
			return object
		}
	}
	return nil
}

// foreign returns the full name of what belongs to another package, as in "os.Exit" or
// "(*sync.WaitGroup).Wait", and "" for anything else.
func (p *program) foreign(e ast.Expr) string {
	if f, ok := p.object(e).(*types.Func); ok && f.Pkg() != nil && !p.own[f.Pkg()] {
		return f.FullName()
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if name, ok := p.object(e.X).(*types.PkgName); ok && !p.own[name.Imported()] {
			return name.Imported().Path() + "." + e.Sel.Name
		}
	case *ast.Ident:
		return p.dotImported[e]
	}
	return ""
}

// resolveDotImports names what a file takes from a package that it imports with a dot.
func (p *program) resolveDotImports(file *ast.File) {
	var from []string
	for _, spec := range file.Imports {
		if importPath := strings.Trim(spec.Path.Value, "\"`"); spec.Name != nil && spec.Name.Name == "." && p.folders[importPath] == nil {
			from = append(from, importPath)
		}
	}
	if from == nil {
		return
	}
	members := map[ast.Expr]bool{}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
			members[node.Sel] = true
		case *ast.KeyValueExpr:
			members[node.Key] = true
		case *ast.Ident:
			if node.IsExported() && !members[node] && p.object(node) == nil {
				i := slices.IndexFunc(from, func(importPath string) bool { return isWatched(importPath + "." + node.Name) })
				p.dotImported[node] = from[max(i, 0)] + "." + node.Name
			}
		}
	}
}

// typeName returns the full name of an expression's type, or of the type that it points to.
func (p *program) typeName(e ast.Expr) string {
	t := types.Unalias(p.info.TypeOf(e))
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path() + "." + named.Obj().Name()
	}
	return ""
}

func isPackageVariable(object types.Object) bool {
	v, ok := object.(*types.Var)
	return ok && v.Kind() == types.PackageVar
}
