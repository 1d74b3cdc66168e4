package vet

import (
	"go/ast"
	"go/constant"
	"strings"

	"github.com/purlin/purlin/internal/fault"
)

// forbidden holds, by full name, the functions that change the whole process.
var forbidden = func() map[string]*fault.Code {
	all := map[string]*fault.Code{}
	add := func(code *fault.Code, owner, names string) {
		for name := range strings.FieldsSeq(names) {
			all[owner+"."+name] = code
		}
	}
	add(ErrEnvironment, "os", "Setenv Unsetenv Clearenv Chdir")
	add(ErrExit, "os", "Exit")
	for _, system := range []string{"syscall", "golang.org/x/sys/unix"} {
		add(ErrEnvironment, system, "Setenv Unsetenv Clearenv Chdir Fchdir Chroot Umask Setrlimit Setuid Setgid")
		add(ErrExit, system, "Exit Exec")
	}
	add(ErrExit, "log", "Fatal Fatalf Fatalln")
	add(ErrExit, "(*log.Logger)", "Fatal Fatalf Fatalln")
	add(ErrSignal, "os/signal", "Notify NotifyContext Ignore Reset")
	add(ErrLogger, "log", "SetOutput SetFlags SetPrefix")
	add(ErrLogger, "log/slog", "SetDefault SetLogLoggerLevel")
	add(ErrRuntime, "runtime", "GOMAXPROCS SetDefaultGOMAXPROCS SetBlockProfileRate SetCPUProfileRate SetMutexProfileFraction")
	add(ErrRuntime, "runtime/debug", "SetGCPercent SetMemoryLimit SetMaxStack SetMaxThreads SetTraceback SetCrashOutput")
	return all
}()

// readsBelow holds the setters that only read if their argument is below a number.
var readsBelow = map[string]int64{"runtime.GOMAXPROCS": 1, "runtime.SetMutexProfileFraction": 0, "runtime/debug.SetMemoryLimit": 0}

var advice = map[*fault.Code]string{
	ErrEnvironment: "Pass the value on instead.",
	ErrExit:        "Return an error instead.",
	ErrLogger:      "Make a logger of your own.",
}

func isWatched(name string) bool { return forbidden[name] != nil || effects[name] != 0 }

// checkProcess reports each mention of a forbidden function, whether or not it is called there.
func (p *program) checkProcess() {
	for _, s := range p.sites {
		e, ok := s.node.(ast.Expr)
		if selection, within := s.parent.(*ast.SelectorExpr); !ok || within && selection.Sel == e {
			continue
		}
		name := p.foreign(e)
		if method, ok := e.(*ast.SelectorExpr); ok {
			if call, ok := method.X.(*ast.CallExpr); ok && p.foreign(call.Fun) == "log.Default" {
				name = "log." + method.Sel.Name
			}
		}
		code := forbidden[name]
		call, _ := s.parent.(*ast.CallExpr)
		if call != nil && call.Fun == e && (code == ErrExit && !s.unit.inCall || p.onlyReads(name, call)) {
			continue // A program that cannot start may say so and end.
		}
		if code != nil {
			p.report(e.Pos(), code, advice[code])
		}
	}
}

func (p *program) onlyReads(name string, call *ast.CallExpr) bool {
	bound, can := readsBelow[name]
	if !can || len(call.Args) != 1 || p.info.Types[call.Args[0]].Value == nil {
		return false
	}
	n, exact := constant.Int64Val(constant.ToInt(p.info.Types[call.Args[0]].Value))
	return exact && n < bound
}
