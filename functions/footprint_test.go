package functions_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
)

type footprint struct{ Descriptors, Goroutines, Children, Programs int }

func footprintOf(t *testing.T, ws *Workspace) (f footprint) {
	listed, err := exec.CommandContext(t.Context(), "ps", "-A", "-o", "ppid=").Output()
	for parent := range strings.FieldsSeq(string(listed)) { // Zombies too.
		if parent == fmt.Sprint(os.Getpid()) {
			f.Children++
		}
	}
	descriptors, descriptorsErr := os.ReadDir("/dev/fd")
	programs, programsErr := os.ReadDir(filepath.Join(ws.Host.DataDir, "epochs"))
	Equal(t, []error{nil, nil, nil}, []error{err, descriptorsErr, programsErr})
	f.Descriptors, f.Goroutines, f.Programs = len(descriptors), runtime.NumGoroutine(), len(programs)
	return f
}

// It counts for the whole process, so it does not run beside other tests.
func TestActivationsLeaveNothingBehind(t *testing.T) {
	ws := New(t, func(o *host.Options) { o.Connections = 2 })
	round := func(n int) {
		deploy(ws.Client, answering(fmt.Sprint(n), "")).OK()
		deploy(ws.Client, answering("0", `func init() { panic("at start") }`)).Fails(422, "project.build.failed")
		ws.Post("admin/project/check", Values{"Files": answering("0", "")}).OK()
	}
	round(0)
	round(1)
	builds := buildsOf(ws.Client)
	pgtest.Eventually(t, "the old programs to go", func() bool { return footprintOf(t, ws).Programs == 1 })
	before := footprintOf(t, ws)
	for n := range 36 {
		ws.Post("admin/project/builds/"+builds[3-n%2*2].ID.String()+"/activate", nil).OK()
		Equal(t, fmt.Sprint(n%2), answerOf(ws.Client))
	}
	for n := range 3 {
		round(n)
	}
	var after footprint
	defer func() { t.Logf("before: %+v, after: %+v", before, after) }()
	pgtest.Eventually(t, "the host to be as small as before", func() bool {
		after = footprintOf(t, ws)
		// The pool may have opened its second connection since, and River its services. A leak would be 36 or more.
		return after.Descriptors <= before.Descriptors+1 && after.Goroutines <= before.Goroutines+15 && after.Children <= before.Children && after.Programs == 1
	})
}

const hoarding = `
func hoard(megabytes int, keep bool) int {
	var kept [][]byte
	for range megabytes {
		if kept = append(kept, bytes.Repeat([]byte{1}, 1<<20)); !keep && len(kept) > 80 {
			kept[len(kept)-81] = nil
		}
	}
	if keep {
		time.Sleep(20 * time.Second)
	}
	runtime.KeepAlive(kept)
	return os.Getpid()
}`

func TestFunctionPastTheMemoryLimitCostsOnlyItsProcess(t *testing.T) {
	t.Parallel()
	ws := New(t, func(o *host.Options) { o.Functions.Memory = 160 }).Define(`{Key: item, Fields: [{Key: size, Type: Integer, Required: true}]}`)
	files := map[string]string{"main.go": `package main
import ("bytes"; "context"; "os"; "runtime"; "time"; "github.com/purlin/purlin/sdk"; "workspace/schema")
func main() {
	sdk.Serve(
		sdk.Command("keep", func(_ context.Context, n int) (int, error) { return hoard(n, true), nil }, sdk.AnyAuthenticatedUser()),
		sdk.Command("churn", func(_ context.Context, n int) (int, error) { return hoard(n, false), nil }, sdk.AnyAuthenticatedUser()),
		sdk.Validation("item", schema.ItemEntity, func(_ context.Context, save *sdk.Save[schema.Item]) error {
			hoard(int(save.New.Size), save.New.Size > 0)
			return nil
		}, sdk.Timeout(30*time.Second)),
	)
}` + hoarding}
	deploy(ws.Client, files).OK()
	first := Data[int](ws.Post("commands/churn", 0))
	Equal(t, first, Data[int](ws.Post("commands/churn", 1000))) // Garbage does not count.

	ws.Post("commands/keep", 200).Fails(500, "functions.outOfMemory")
	ws.TryCreate("item", Values{"size": 200}).Fails(500, "functions.outOfMemory")
	pgtest.Eventually(t, "the log to name the cause", func() bool { return strings.Contains(ws.Log(), "memory limit of 160 MiB") })
	ws.Create("item", Values{"size": 0})
	Equal(t, []bool{false, true}, []bool{isAlive(first), isAlive(Data[int](ws.Post("commands/churn", 0)))})

	files["main.go"] += "\nvar _ = hoard(200, true)"
	deploy(ws.Client, files).Fails(422, "project.build.failed").Says("memory limit of 160 MiB")
}
