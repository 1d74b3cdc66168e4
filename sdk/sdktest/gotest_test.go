package sdktest_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/purlin/purlin/functions/build"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/sdktest"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

// folder is what purlin init wrote, and a temporary folder for whatever runs in it.
type folder struct {
	t        *testing.T
	dir, tmp string
}

func initFolder(t *testing.T) folder {
	t.Helper()
	f := folder{t, filepath.Join(t.TempDir(), "my workspace"), t.TempDir()}
	Equal(t, nil, exec.CommandContext(t.Context(), program, "init", f.dir).Run())
	return f
}

// run checks how a command ends, and that it leaves nothing. Words with = before it are variables.
func (f folder) run(succeeds bool, says string, words ...string) string {
	f.t.Helper()
	cmd := exec.CommandContext(f.t.Context(), "env", append([]string{"TMPDIR=" + f.tmp, "GOFLAGS=-trimpath", "CGO_ENABLED=0"}, words...)...)
	cmd.Dir, cmd.SysProcAttr = f.dir, &syscall.SysProcAttr{Setpgid: true}
	printed, err := cmd.CombinedOutput()
	if (err == nil) != succeeds || !strings.Contains(string(printed), says) {
		f.t.Fatalf("%v: want %q, got %v:\n%s", words, says, err, printed)
	}
	Equal(f.t, 0, len(must(os.ReadDir(f.tmp))))
	Equal(f.t, false, strings.Contains(string(must(exec.CommandContext(f.t.Context(), "ps", "-A", "-ww", "-o", "args=").Output())), f.tmp))
	return string(printed)
}

func (f folder) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(f.dir, name))))
}

func (f folder) write(name, content string) {
	f.t.Helper()
	Equal(f.t, nil, build.WriteFiles(f.dir, map[string]string{name: content}))
}

// age lets go test cache a result, which it does not while a file is only seconds old.
func (f folder) age() {
	Equal(f.t, nil, filepath.WalkDir(f.dir, func(name string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(name, time.Time{}, time.Now().Add(-time.Hour)))
	}))
}

func TestANewWorkspacePassesItsTest(t *testing.T) {
	t.Parallel()
	f := initFolder(t)
	f.age()
	onPath := []string{sdktest.ProgramVariable + "=", "PATH=" + filepath.Dir(program) + ":" + os.Getenv("PATH"), "go", "test", "-v", "."}
	f.run(true, "--- PASS: TestNotes", onPath...)
	f.run(true, "(cached)", onPath...)

	// An edit of the YAML alone reaches the test, which writes nothing into the folder.
	schema := f.read(build.SchemaFile)
	f.write("entities/note.yaml", strings.Replace(f.read("entities/note.yaml"), "Type: Text", "Type: Text\n    Required: true", 1))
	f.run(false, "field.required", onPath...)
	Equal(t, schema, f.read(build.SchemaFile))
}

func TestTheStarterHasTheHostsSchema(t *testing.T) {
	t.Parallel()
	f := initFolder(t)
	var surface functionwire.Surface
	Equal(t, nil, sdk.Call(sdktest.StartIn(t, f.dir).Owner(t), "GET", "admin/project/developer-surface", nil, &surface))
	Equal(t, surface.Schema, f.read(build.SchemaFile))
}

func TestTestsAreNoPartOfADeploy(t *testing.T) {
	t.Parallel()
	f := initFolder(t)
	f.write("assets/testdata/embedded.txt", "text")
	before := Files(t, f.dir, nil)
	Equal(t, "text", before["assets/testdata/embedded.txt"])
	for _, name := range []string{"main_test.go", "billing/billing_test.go", "testdata/case.yaml", "billing/testdata/old.go"} {
		f.write(name, "neither Go nor UTF-8: \xff")
	}
	Equal(t, before, Files(t, f.dir, nil))
}

func TestWhatKeepsAHostFromStartingFailsTheTest(t *testing.T) {
	t.Parallel()
	f := initFolder(t)
	f.run(true, "", "go", "test", "-c", "-o", "tests")
	f.run(false, "put it on the PATH, or its full path in PURLIN_PROGRAM", sdktest.ProgramVariable+"=", "PATH="+f.tmp, "./tests")
	f.run(false, "/missing", sdktest.ProgramVariable+"="+f.tmp+"/missing", "./tests")
	f.run(false, "PostgreSQL 15 or newer are not installed", "PURLIN_POSTGRES_BIN="+f.tmp, "./tests")
	f.write("entities/note.yaml", "Key: note\nFields:\n  - { Key: title, Type: Strong }\n")
	f.run(false, "entities/note.yaml:3", "./tests")
}

const failingMain = `package main

import (
	"context"
	"errors"

	"github.com/purlin/purlin/sdk"
)

func main() {
	sdk.Serve(sdk.Command("fail", func(context.Context, struct{}) (int, error) { return 0, errors.New("the cause") }, sdk.AnyAuthenticatedUser()))
}
`

func TestNothingIsLeftHoweverATestEnds(t *testing.T) {
	t.Parallel()
	f := initFolder(t)
	f.write("main.go", failingMain)
	f.write("main_test.go", string(must(os.ReadFile("testdata/endings_test.go.txt"))))
	f.run(true, "", "go", "test", "-c", "-o", "tests")
	for _, ending := range []string{"Pass", "Fail", "Panic", "PanicElsewhere", "Exit", "Kill", "Interrupt"} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			passes := ending == "Pass"
			printed := folder{t, f.dir, t.TempDir()}.run(passes, "postgres ", "./tests", "-test.v", "-test.run=^Test"+ending+"$")
			Equal(t, !passes, strings.Contains(printed, "the cause"))
			postgres := regexp.MustCompile(`postgres (\d+) (\S+)`).FindStringSubmatch(printed)
			Equal(t, true, errors.Is(syscall.Kill(must(strconv.Atoi(postgres[1])), 0), syscall.ESRCH))
			_, err := os.Stat(postgres[2])
			Equal(t, true, errors.Is(err, fs.ErrNotExist))
		})
	}
	for _, timeout := range []string{"100ms", "400ms", "900ms", "3s"} { // At various points of the start, and after it.
		t.Run(timeout, func(t *testing.T) {
			t.Parallel()
			folder{t, f.dir, t.TempDir()}.run(false, "test timed out", "./tests", "-test.run=TestHang", "-test.timeout="+timeout)
		})
	}
}
