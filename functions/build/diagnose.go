package build

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

var (
	// compilerLine matches a message, with the indented lines that continue it.
	compilerLine = regexp.MustCompile(`(?m)^(?:\./)?([^\n:]+\.(?:go|mod)):(\d+)(?::\d+)?: (.*(?:\n\t.*)*)`)
	// unpinned matches what the go command says of an import that go.mod and go.sum do not cover.
	unpinned = regexp.MustCompile(`^(no required module provides|missing go\.sum entry|cannot find module providing)`)
	// stackFrame matches a workspace file in a stack trace.
	stackFrame = regexp.MustCompile(`(?m)^\t` + Module + `/([^\n:]+):(\d+)`)
)

// Diagnose turns what the toolchain printed into a problem for each place that it names.
func Diagnose(printed string) *fault.Error {
	printed = strings.ToValidUTF8(printed, "?")
	var problems fault.List
	for _, match := range compilerLine.FindAllStringSubmatch(printed, fault.MaxProblems) {
		line, _ := strconv.Atoi(match[2])
		if strings.HasSuffix(match[3], "no matching files found") {
			match[3] += "; a workspace keeps what it embeds under assets/"
		}
		if unpinned.MatchString(match[3]) {
			match[3], _, _ = strings.Cut(match[3], "; to add")
			match[3] += `; run "go mod tidy", and send go.mod and go.sum with the source`
		}
		problems.Add(section.At(ErrFailed.Msgf("%s", match[3]), match[1], line))
	}
	if problems.Fault() == nil {
		return ErrFailed.Msgf("%s", strings.TrimSpace(printed))
	}
	return problems.Fault()
}

// Diagnostics lists problems, which may be nil, with their places apart from their messages.
func Diagnostics(severity functionwire.Severity, found *fault.Error) (all []functionwire.Diagnostic) {
	if found == nil {
		return nil
	}
	for _, p := range found.Problems {
		d := functionwire.Diagnostic{Code: p.Code, Severity: severity}
		d.File, _ = p.Metadata["File"].(string)
		d.Line, _ = p.Metadata["Line"].(int)
		d.Message = strings.TrimPrefix(p.Message, fmt.Sprintf("%s:%d: ", d.File, d.Line))
		all = append(all, d)
	}
	return all
}

// Problem turns a diagnostic that has a place back into a problem.
func Problem(d functionwire.Diagnostic) *fault.Error {
	return section.At(fault.Custom(ErrFailed.Status, d.Code, d.Message), d.File, d.Line)
}

// DiagnoseStart explains a program that built and did not come to serve.
func DiagnoseStart(reason, printed string) *fault.Error {
	cause, _, _ := strings.Cut(printed, "\n\ngoroutine ")
	problem := ErrFailed.Msgf("%s", strings.TrimSpace(reason+" "+cause))
	if frame := stackFrame.FindStringSubmatch(printed); frame != nil {
		line, _ := strconv.Atoi(frame[2])
		return section.At(problem, frame[1], line)
	}
	return problem
}
