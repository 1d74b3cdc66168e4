package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"
)

// mutator matches the names by which sync.Map and sync/atomic change a value.
var mutator = regexp.MustCompile(`^(Add|And|Or|Store|Swap|CompareAnd|LoadOr|LoadAnd|Delete|Clear)`)

// checkWrites reports the writes to other packages' variables, and the workspace's own that calls write.
func (p *program) checkWrites() {
	changesReceiver := map[*unit]bool{}
	for _, s := range p.sites {
		for _, target := range p.targets(s.node, nil) {
			if method := s.unit.outermost; method != nil && method.signature != nil && method.signature.Recv() != nil {
				_, isPointer := method.signature.Recv().Type().(*types.Pointer)
				_, isItem := target.(*ast.IndexExpr)
				if root := p.root(target); root != target && (isPointer || isItem) && p.object(root) == method.signature.Recv() {
					changesReceiver[method] = true
				}
			}
		}
	}
	reported := map[types.Object]bool{}
	for _, s := range p.sites {
		for _, target := range p.targets(s.node, changesReceiver) {
			root := p.root(target)
			if v := p.object(root); p.foreign(root) != "" {
				p.report(target.Pos(), ErrVariable, fmt.Sprintf("Leave %s as it is, and use a value of your own.", types.ExprString(root)))
			} else if isPackageVariable(v) && s.unit.inCall && !reported[v] {
				at := p.placeOf(target.Pos())
				p.report(v.Pos(), WarnState, fmt.Sprintf("%s is written at %s:%d.", v.Name(), at.file, at.line))
				reported[v] = true
			}
		}
	}
}

// targets returns what a node writes to.
func (p *program) targets(node ast.Node, changesReceiver map[*unit]bool) []ast.Expr {
	switch node := node.(type) {
	case *ast.AssignStmt:
		if node.Tok != token.DEFINE {
			return node.Lhs
		}
	case *ast.IncDecStmt:
		return []ast.Expr{node.X}
	case *ast.CallExpr:
		atomic, isAtomic := strings.CutPrefix(p.foreign(node.Fun), "sync/atomic.")
		if len(node.Args) > 0 && (slices.Contains([]string{"delete", "clear", "copy"}, p.builtin(node)) || isAtomic && mutator.MatchString(atomic)) {
			return node.Args[:1]
		}
		if method, ok := uninstantiated(node.Fun).(*ast.SelectorExpr); ok {
			t := p.typeName(method.X)
			if (t == "sync.Map" || strings.HasPrefix(t, "sync/atomic.")) && mutator.MatchString(method.Sel.Name) || changesReceiver[p.unitOf(method)] {
				return []ast.Expr{method.X}
			}
		}
	}
	return nil
}

// root returns the variable through which an expression reaches what it names.
func (p *program) root(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		if _, qualified := p.object(e.X).(*types.PkgName); qualified {
			return e
		}
		return p.root(e.X)
	case *ast.IndexExpr:
		return p.root(e.X)
	case *ast.SliceExpr:
		return p.root(e.X)
	case *ast.StarExpr:
		return p.root(e.X)
	case *ast.UnaryExpr:
		return p.root(e.X)
	case *ast.TypeAssertExpr:
		return p.root(e.X)
	default:
		return e
	}
}
