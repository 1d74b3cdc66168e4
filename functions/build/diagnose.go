package build

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/section"
)

var (
	// compilerLine matches a message, with the indented lines that continue it.
	compilerLine = regexp.MustCompile(`(?m)^(?:\./)?([^\n:]+\.(?:go|mod)):(\d+)(?::\d+)?: (.*(?:\n\t.*)*)`)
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
		problems.Add(section.At(ErrFailed.Msgf("%s", match[3]), match[1], line))
	}
	if problems.Fault() == nil {
		return ErrFailed.Msgf("%s", strings.TrimSpace(printed))
	}
	return problems.Fault()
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
