// Package vet finds what a workspace's source must not do in a process that all of its functions
// share, and that the host ends at will: work that outlives its call, and changes of the process.
//
// It catches accidents, and is no sandbox. It reads only the source that it is given.
package vet

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/section"
)

// The findings that refuse a deploy.
var (
	ErrUnawaited   = fault.Refused("source.goroutine.unawaited", "Nothing waits for this goroutine, so it can outlive its call and be cut off by a deploy.")
	ErrBackground  = fault.Refused("source.goroutine.background", "This goroutine starts with the program and runs outside any call, once on every host.")
	ErrCallback    = fault.Refused("source.timer.callback", "This callback is never stopped, so it can run after its call has ended, or not at all.")
	ErrTicker      = fault.Refused("source.timer.ticker", "This ticker is never stopped.")
	ErrEnvironment = fault.Refused("source.process.environment", "This changes the environment or the working folder of every function.")
	ErrExit        = fault.Refused("source.process.exit", "This ends the process, and with it every call that is running.")
	ErrSignal      = fault.Refused("source.process.signal", "Signals are for the host, which starts and ends the process.")
	ErrVariable    = fault.Refused("source.process.variable", "This changes a variable of another package for every function.")
	ErrLogger      = fault.Refused("source.process.logger", "This changes the logging of every function.")
	ErrRuntime     = fault.Refused("source.process.runtime", "This changes the Go runtime for every function.")
	ErrBadAllow    = fault.Refused("source.allow.invalid", "Write //purlin:allow, the code of a source check, and the reason.")
)

// The findings that do not.
var (
	WarnState       = fault.Warning("source.state.mutable", "Functions write this package variable. Calls share it while they run at once, each host has its own, and a deploy empties it.")
	WarnUnusedAllow = fault.Warning("source.allow.unused", "This //purlin:allow allows nothing.")
)

var allowable = []*fault.Code{
	ErrUnawaited, ErrBackground, ErrCallback, ErrTicker, ErrEnvironment, ErrExit, ErrSignal, ErrVariable, ErrLogger, ErrRuntime, WarnState,
}

// Codes lists everything that Check may report.
func Codes() []*fault.Code { return append(slices.Clone(allowable), ErrBadAllow, WarnUnusedAllow) }

type place struct {
	file string
	line int
}

type finding struct {
	place
	code *fault.Code
	// advice follows the code's meaning.
	advice string
}

// Check reads the packages of source that compiles as the module. Either result is nil if there is no such finding.
func Check(module string, files map[string]string) (errs, warnings *fault.Error) {
	p := load(module, files)
	p.index()
	p.checkLifetimes()
	p.checkProcess()
	p.checkWrites()
	p.applyAllows(files)

	slices.SortStableFunc(p.findings, func(a, b finding) int {
		return cmp.Or(strings.Compare(a.file, b.file), a.line-b.line, strings.Compare(a.code.Name, b.code.Name))
	})
	var refusing, warning fault.List
	for _, f := range slices.Compact(p.findings) {
		list := &refusing
		if f.code.Status == WarnState.Status {
			list = &warning
		}
		list.Add(section.At(f.code.Msgf("%s", strings.TrimSpace(f.code.Meaning+" "+f.advice)), f.file, f.line))
	}
	return refusing.Fault(), warning.Fault()
}

func (p *program) placeOf(pos token.Pos) place {
	position := p.positions.PositionFor(pos, false)
	return place{position.Filename, position.Line}
}

func (p *program) report(pos token.Pos, code *fault.Code, advice string) {
	p.findings = append(p.findings, finding{p.placeOf(pos), code, advice})
}
