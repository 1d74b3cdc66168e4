package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// unit is a function's body, or the initial values of a file's variables.
type unit struct {
	body      ast.Node
	signature *types.Signature
	// outermost is the declaration that holds the unit, which may be itself.
	outermost *unit
	// callees are the units that it runs itself, and spawned those that it starts as goroutines.
	callees, spawned []*unit
	// escapes is set if it is used as a value, so that anyone may call it.
	escapes bool
	// inCall is set if it may run for a call of a function. Otherwise it runs only while the program starts.
	inCall bool
}

// site is a node with its surroundings.
type site struct {
	node, parent ast.Node
	unit         *unit
}

// graph says which code runs which.
type graph struct {
	units []*unit
	// named holds the units by their function, by the variable that they are assigned to, or by their literal.
	named       map[any]*unit
	sites       []site
	dotImported map[*ast.Ident]string
}

// callsAtOnce lists the packages whose functions are done with a callback when they return.
var callsAtOnce = []string{"slices", "maps", "sort", "strings", "bytes", "io/fs", "path/filepath"}

func (p *program) index() {
	p.named, p.dotImported = map[any]*unit{}, map[*ast.Ident]string{}
	var starts []*unit
	for _, file := range p.files {
		p.resolveDotImports(file)
		starts = append(starts, p.collect(file)...)
	}
	p.link()

	// Whatever the start does not reach, such as a method behind an interface, is taken to run in calls.
	atStart := reach(starts, (*unit).runs)
	inCalls := slices.DeleteFunc(slices.Clone(p.units), func(u *unit) bool { return atStart[u] && !u.escapes })
	for u := range reach(inCalls, (*unit).runs) {
		u.inCall = true
	}
}

// collect lists a file's units and sites, and returns the units with which the program starts.
func (p *program) collect(file *ast.File) (starts []*unit) {
	top := &unit{body: file}
	starts, p.units = append(starts, top), append(p.units, top)
	var within []*unit // For each node on the stack, the unit of its children.
	ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
		if within = within[:len(stack)]; len(stack) == 0 {
			within = append(within, top)
			return true
		}
		u := within[len(within)-1]
		p.sites = append(p.sites, site{node, stack[len(stack)-1], u})
		switch node := node.(type) {
		case *ast.FuncDecl:
			u = p.addUnit(p.object(node.Name), node, p.info.TypeOf(node.Name), nil)
			if node.Recv == nil && (node.Name.Name == "init" || node.Name.Name == "main" && file.Name.Name == "main") {
				starts = append(starts, u)
			}
		case *ast.FuncLit:
			u = p.addUnit(node, node, p.info.TypeOf(node), u.outermost)
		}
		within = append(within, u)
		return true
	})
	return starts
}

func (p *program) addUnit(name any, body ast.Node, t types.Type, outermost *unit) *unit {
	u := &unit{body: body, outermost: outermost}
	if u.signature, _ = t.(*types.Signature); outermost == nil {
		u.outermost = u
	}
	if p.units = append(p.units, u); name != nil {
		p.named[name] = u
	}
	return u
}

// link notes, for each mention of a unit, whether it is called there or escapes.
func (p *program) link() {
	accounted, started := map[ast.Expr]bool{}, map[*ast.CallExpr]bool{}
	for _, s := range p.sites {
		if targets, values := assignment(s.node); len(targets) == len(values) {
			for i, value := range values {
				target, _ := targets[i].(*ast.Ident)
				if literal, ok := value.(*ast.FuncLit); ok && target != nil && p.object(target) != nil && p.named[p.object(target)] == nil {
					p.named[p.object(target)], accounted[literal], accounted[target] = p.named[literal], true, true
				}
			}
		}
	}
	for _, s := range p.sites { // A parent comes before its children.
		switch node := s.node.(type) {
		case *ast.GoStmt:
			started[node.Call] = true
		case *ast.CallExpr:
			called, name := []ast.Expr{node.Fun}, p.foreign(node.Fun)
			if slices.Contains(callsAtOnce, name[:max(strings.LastIndex(name, "."), 0)]) || effects[name] == starts {
				called = append(called, node.Args...)
			}
			for _, e := range called {
				callee := p.unitOf(e)
				if accounted[mention(e)] = true; callee != nil && (started[node] || effects[name] == starts) {
					s.unit.spawned = append(s.unit.spawned, callee)
				} else if callee != nil {
					s.unit.callees = append(s.unit.callees, callee)
				}
			}
		case *ast.FuncLit:
			p.named[node].escapes = !accounted[node] || p.named[node].escapes
		case *ast.Ident:
			if u := p.unitOf(node); u != nil && !accounted[node] && p.info.Uses[node] != nil {
				u.escapes = true
			}
		}
	}
}

// uninstantiated returns a function or a method without its type arguments.
func uninstantiated(e ast.Expr) ast.Expr {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return uninstantiated(e.X)
	case *ast.IndexListExpr:
		return uninstantiated(e.X)
	default:
		return e
	}
}

// mention returns the name or the literal by which an expression gives a function.
func mention(e ast.Expr) ast.Expr {
	e = uninstantiated(e)
	if selection, ok := e.(*ast.SelectorExpr); ok {
		return selection.Sel
	}
	return e
}

// unitOf returns the workspace's function that an expression gives, if that is known.
func (p *program) unitOf(e ast.Expr) *unit {
	if literal, ok := mention(e).(*ast.FuncLit); ok {
		return p.named[literal]
	}
	return p.named[p.object(mention(e))]
}

// assignment returns the two sides of an assignment, or of a declaration of variables.
func assignment(node ast.Node) (targets, values []ast.Expr) {
	switch node := node.(type) {
	case *ast.AssignStmt:
		return node.Lhs, node.Rhs
	case *ast.ValueSpec:
		for _, name := range node.Names {
			targets = append(targets, name)
		}
		return targets, node.Values
	}
	return nil, nil
}

func (u *unit) runs() []*unit { return slices.Concat(u.callees, u.spawned) }

func (u *unit) calls() []*unit { return u.callees }

// reach returns the units, and all that next leads to from them.
func reach(from []*unit, next func(*unit) []*unit) map[*unit]bool {
	reached := map[*unit]bool{}
	for open := slices.Clone(from); len(open) > 0; {
		u := open[len(open)-1]
		if open = open[:len(open)-1]; u != nil && !reached[u] {
			reached[u], open = true, append(open, next(u)...)
		}
	}
	return reached
}
