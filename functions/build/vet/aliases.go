package vet

import (
	"go/ast"
	"go/token"
	"go/types"
)

// aliases groups the variables, fields and results that may hold the same channel, group or timer.
// It ignores the order of statements, and takes a slice or a map for its items. So it errs towards
// "the same", which lets a mistake pass and never refuses right code.
type aliases struct {
	*program
	parent map[any]any
	// shared holds the groups that include a package variable.
	shared map[any]bool
}

// result is one of the values of a call into another package.
type result struct {
	call  *ast.CallExpr
	index int
}

func (p *program) aliases() *aliases {
	a := &aliases{program: p, parent: map[any]any{}, shared: map[any]bool{}}
	for _, s := range p.sites {
		targets, values := assignment(s.node)
		for i, target := range targets {
			a.join(a.of(target), a.nth(values, i))
		}
		switch node := s.node.(type) {
		case *ast.RangeStmt:
			a.join(a.of(node.Value), a.of(node.X))
		case *ast.ReturnStmt:
			for i := 0; s.unit.signature != nil && i < s.unit.signature.Results().Len(); i++ {
				a.join(a.find(s.unit.signature.Results().At(i)), a.nth(node.Results, i))
			}
		case *ast.CompositeLit:
			a.joinMembers(node)
		case *ast.CallExpr:
			a.joinArguments(node)
		}
	}
	for _, object := range p.info.Defs {
		if isPackageVariable(object) {
			a.shared[a.find(object)] = true
		}
	}
	return a
}

func (a *aliases) joinMembers(literal *ast.CompositeLit) {
	var structure *types.Struct
	if t := a.info.TypeOf(literal); t != nil {
		structure, _ = t.Underlying().(*types.Struct)
	}
	for i, member := range literal.Elts {
		holder := a.of(literal)
		if pair, ok := member.(*ast.KeyValueExpr); ok {
			if member = pair.Value; structure != nil {
				holder = a.of(pair.Key)
			}
		} else if structure != nil && i < structure.NumFields() {
			holder = a.find(structure.Field(i).Origin())
		}
		a.join(holder, a.of(member))
	}
}

func (a *aliases) joinArguments(call *ast.CallExpr) {
	if callee := a.unitOf(call.Fun); callee != nil && callee.signature != nil {
		parameters := callee.signature.Params()
		for i := 0; parameters.Len() > 0 && i < len(call.Args); i++ {
			a.join(a.find(parameters.At(min(i, parameters.Len()-1))), a.of(call.Args[i]))
		}
		if method, ok := uninstantiated(call.Fun).(*ast.SelectorExpr); ok && callee.signature.Recv() != nil {
			a.join(a.find(callee.signature.Recv()), a.of(method.X))
		}
	} else if a.builtin(call) == "append" || a.info.Types[call.Fun].IsType() {
		for _, argument := range call.Args {
			a.join(a.of(call), a.of(argument))
		}
	} else if effects[a.foreign(call.Fun)] == pipes {
		a.join(a.find(result{call, 0}), a.find(result{call, 1}))
	}
}

func (p *program) builtin(call *ast.CallExpr) string {
	if builtin, ok := p.object(call.Fun).(*types.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// nth returns the group of one among the values, which may all come from one call.
func (a *aliases) nth(values []ast.Expr, i int) any {
	if len(values) == 1 {
		if call, ok := ast.Unparen(values[0]).(*ast.CallExpr); ok {
			return a.resultOf(call, i)
		}
	}
	if i < len(values) {
		return a.of(values[i])
	}
	return nil
}

func (a *aliases) resultOf(call *ast.CallExpr, i int) any {
	if callee := a.unitOf(call.Fun); callee != nil && callee.signature != nil && i < callee.signature.Results().Len() {
		return a.find(callee.signature.Results().At(i))
	}
	return a.find(result{call, i})
}

// of returns the group of an expression, or nil if it has none.
func (a *aliases) of(e ast.Expr) any {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		return a.resultOf(e, 0)
	case *ast.CompositeLit:
		return a.find(e)
	case *ast.StarExpr:
		return a.of(e.X)
	case *ast.IndexExpr:
		return a.of(e.X)
	case *ast.SliceExpr:
		return a.of(e.X)
	case *ast.TypeAssertExpr:
		return a.of(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return a.of(e.X)
		}
	case *ast.Ident, *ast.SelectorExpr:
		if v, ok := a.object(e).(*types.Var); ok {
			return a.find(v)
		}
	}
	return nil
}

func (a *aliases) find(member any) any {
	root := member
	for a.parent[root] != nil {
		root = a.parent[root]
	}
	for member != root {
		next := a.parent[member]
		a.parent[member], member = root, next
	}
	return root
}

func (a *aliases) join(one, other any) {
	if one != nil && other != nil && one != other {
		a.parent[one] = other
	}
}
