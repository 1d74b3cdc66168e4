package vet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/functions/build/vet"
	. "github.com/purlin/purlin/host/hosttest"
)

func findings(files map[string]string) (found []string) {
	errs, warnings := vet.Check(build.Module, files)
	for _, d := range slices.Concat(build.Diagnostics("", errs), build.Diagnostics("", warnings)) {
		found = append(found, fmt.Sprintf("%s:%d %s", d.File, d.Line, strings.TrimPrefix(d.Code, "source.")))
	}
	slices.Sort(found)
	return found
}

func TestRightCodePasses(t *testing.T) {
	t.Parallel()
	for _, dir := range []string{"testdata/right", "../../../examples/helpdesk", "../../../examples/orders"} {
		Equal(t, nil, findings(Files(t, dir, nil)))
	}
}

func TestEachMistakeIsFoundAtItsLine(t *testing.T) {
	t.Parallel()
	files := Files(t, "testdata/wrong", map[string]string{"main_test.go": "package main\nfunc init() { go main() }"})
	var want []string
	for name, content := range files {
		for i, line := range strings.Split(content, "\n") {
			if _, code, found := strings.Cut(line, "// want "); found {
				want = append(want, fmt.Sprintf("%s:%d %s", name, i+1, code))
			}
		}
	}
	slices.Sort(want)
	Equal(t, want, findings(files))
}

func TestAllowCoversOneCodeOnOneLine(t *testing.T) {
	t.Parallel()
	const source = `package main
import "os"
func main() {
	go main() //purlin:allow source.goroutine.background It is a test.
	go main()
	//purlin:allow source.goroutine.background It is a test.
	// purlin:allow source.process.environment So is this.
	go os.Clearenv()
	go os.Clearenv() //purlin:allow source.process.environment It is a test.
	go main() //purlin:allow source.goroutine.background
	go main() //purlin:allow goroutines It is a test.
	go main() //purlin:allow source.process.exit It is a test.
	go print("//purlin:allow source.goroutine.background It is a string.")
}`
	for _, text := range []string{source, "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n")} {
		Equal(t, []string{
			"main.go:10 allow.invalid", "main.go:10 goroutine.background", "main.go:11 allow.invalid", "main.go:11 goroutine.background",
			"main.go:12 allow.unused", "main.go:12 goroutine.background", "main.go:13 goroutine.background",
			"main.go:5 goroutine.background", "main.go:9 goroutine.background",
		}, findings(map[string]string{"main.go": text}))
	}
}
