package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// effect is what a function of another package means for the lifetime of work.
type effect int

const (
	// starts runs its argument as a goroutine of its receiver.
	starts effect = iota + 1
	finishes
	awaits
	stops
	// pipes returns two ends, of which one waits for the other to be closed.
	pipes
	// callsLater and ticks go on until their result is stopped.
	callsLater
	ticks
)

var effects = map[string]effect{
	"(*sync.WaitGroup).Go": starts, "(*sync.WaitGroup).Done": finishes, "(*sync.WaitGroup).Wait": awaits,
	"(*golang.org/x/sync/errgroup.Group).Go": starts, "(*golang.org/x/sync/errgroup.Group).TryGo": starts,
	"(*golang.org/x/sync/errgroup.Group).Wait": awaits,
	"(*time.Timer).Stop":                       stops, "(*time.Ticker).Stop": stops,
	"io.Pipe": pipes, "time.AfterFunc": callsLater, "context.AfterFunc": callsLater, "time.NewTicker": ticks, "time.Tick": ticks,
}

// goroutine is one place that starts goroutines.
type goroutine struct {
	site
	// runs holds the units that it executes.
	runs map[*unit]bool
	// signals are the groups of aliases by which it tells that it is done.
	signals []any
}

// lifetimes is what the program does with each group of aliases.
type lifetimes struct {
	*aliases
	goroutines []*goroutine
	signals    map[*unit][]any
	waiters    map[any][]*unit
	stopped    map[any]bool
}

// checkLifetimes reports the goroutines that nothing awaits, and the timers that nothing stops.
func (p *program) checkLifetimes() {
	l := &lifetimes{aliases: p.aliases(), signals: map[*unit][]any{}, waiters: map[any][]*unit{}, stopped: map[any]bool{}}
	for _, s := range p.sites {
		l.observe(s)
	}
	for _, g := range l.goroutines {
		switch {
		case l.isAwaited(g):
		case g.unit.inCall:
			p.report(g.node.Pos(), ErrUnawaited, "Wait for it with a sync.WaitGroup or an errgroup, or receive its result from a channel.")
		default:
			p.report(g.node.Pos(), ErrBackground, "Do the work in a function.")
		}
	}
	for _, s := range p.sites {
		if call, ok := s.node.(*ast.CallExpr); ok && !l.stopped[l.of(call)] {
			if effect := effects[p.foreign(call.Fun)]; effect == callsLater {
				p.report(call.Pos(), ErrCallback, "Stop it before the function returns.")
			} else if effect == ticks {
				p.report(call.Pos(), ErrTicker, "Use time.NewTicker, and defer its Stop.")
			}
		}
	}
}

func (l *lifetimes) signal(s site, e ast.Expr) {
	l.signals[s.unit] = append(l.signals[s.unit], l.of(e))
}

func (l *lifetimes) await(s site, e ast.Expr) {
	l.waiters[l.of(e)] = append(l.waiters[l.of(e)], s.unit)
}

func (l *lifetimes) observe(s site) {
	switch node := s.node.(type) {
	case *ast.GoStmt:
		l.goroutines = append(l.goroutines, &goroutine{s, reach([]*unit{l.unitOf(node.Call.Fun)}, (*unit).calls), l.handedOver(node.Call)})
	case *ast.SendStmt:
		l.signal(s, node.Chan)
	case *ast.UnaryExpr:
		if node.Op == token.ARROW {
			l.await(s, node.X)
		}
	case *ast.RangeStmt:
		if l.isChannel(node.X) {
			l.await(s, node.X)
		}
	case *ast.CallExpr:
		l.observeCall(s, node)
	}
}

func (l *lifetimes) observeCall(s site, call *ast.CallExpr) {
	var receiver ast.Expr
	method, isMethod := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if isMethod {
		receiver = method.X
	}
	switch effect := effects[l.foreign(call.Fun)]; {
	case effect == starts && len(call.Args) == 1:
		l.goroutines = append(l.goroutines, &goroutine{s, reach([]*unit{l.unitOf(call.Args[0])}, (*unit).calls), []any{l.of(receiver)}})
	case effect == finishes:
		l.signal(s, receiver)
	case effect == awaits:
		l.await(s, receiver)
	case effect == pipes:
		l.await(s, call)
	case effect == stops, isMethod && method.Sel.Name == "Stop":
		l.stopped[l.of(receiver)] = true
	case isMethod && (method.Sel.Name == "Close" || method.Sel.Name == "CloseWithError"):
		l.signal(s, receiver)
	case l.builtin(call) == "close" && len(call.Args) == 1:
		l.signal(s, call.Args[0])
	default:
		l.stopped[l.of(call.Fun)] = true // That is how the result of context.AfterFunc is used.
		l.signals[s.unit] = append(l.signals[s.unit], l.handedOver(call)...)
	}
}

// handedOver returns the channels and wait groups that a call gives to code that is not known, and that may signal by them.
func (l *lifetimes) handedOver(call *ast.CallExpr) (groups []any) {
	for _, argument := range call.Args {
		if l.unitOf(call.Fun) == nil && (l.isChannel(argument) || l.typeName(argument) == "sync.WaitGroup") {
			groups = append(groups, l.of(argument))
		}
	}
	return groups
}

// isChannel is also true if the type is unknown, as that of a channel of another package's values can be.
func (l *lifetimes) isChannel(e ast.Expr) bool {
	t := l.info.TypeOf(e)
	if t == nil || t.Underlying() == types.Typ[types.Invalid] {
		return true
	}
	_, ok := t.Underlying().(*types.Chan)
	return ok
}

// isAwaited reports whether other code waits for one of a goroutine's signals.
func (l *lifetimes) isAwaited(g *goroutine) bool {
	awaited := func(signal any) bool {
		return signal != nil && slices.ContainsFunc(l.waiters[signal], func(waiter *unit) bool {
			// What waits at a package variable elsewhere belongs to another call, as does a function that waits for work of the start.
			elsewhere := l.shared[signal] && waiter.outermost != g.unit.outermost || !g.unit.inCall && waiter.inCall && waiter.escapes
			return !elsewhere && (!g.runs[waiter] || waiter == g.unit)
		})
	}
	for u := range g.runs {
		if slices.ContainsFunc(l.signals[u], awaited) {
			return true
		}
	}
	return slices.ContainsFunc(g.signals, awaited)
}
