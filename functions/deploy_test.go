package functions_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

func deploy(c *Client, files map[string]string) *Answer {
	return c.Post("admin/project/deploy", Values{"Files": files})
}

func source(t *testing.T, version int) map[string]string {
	return map[string]string{"main.go": Files(t, app, nil)["main.go"], "version.go": fmt.Sprintf("package main\n\nconst version = %d\n", version)}
}

func program(body string) map[string]string {
	return map[string]string{"main.go": `package main
import ("context"; "time"; "github.com/purlin/purlin/sdk"; "workspace/schema")
var anyone, item, _ = sdk.AnyAuthenticatedUser(), schema.ItemEntity, time.Now
func run(context.Context, struct{}) (int, error) { return 0, nil }
func hook(context.Context, *sdk.Save[schema.Item]) error { return nil }
func main() {
` + body + "\n}"}
}

func TestTwentyDeploysUnderTrafficFailNoRequest(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	hosts := []*Workspace{ws, ws.Another()}
	var done atomic.Bool
	var created atomic.Int64
	var processes sync.Map
	var traffic sync.WaitGroup
	for i := range 4 {
		traffic.Go(func() {
			for c := hosts[i%2]; !done.Load(); created.Add(2) {
				call := c.Post("commands/process", nil)
				for _, answer := range []*Answer{call, c.TryCreate("item", Values{"name": "a"}), script(c.Key(fmt.Sprint(i, created.Load())), "create b")} {
					if !answer.Success {
						t.Errorf("a request failed: %d %s", answer.Status, answer.Body)
						return
					}
				}
				processes.Store(Data[identity](call).PID, true)
				time.Sleep(20 * time.Millisecond) // Or the traffic would starve the compiler.
			}
		})
	}
	for version := 1; version <= 20; version++ {
		deploy(hosts[version%2].Client, source(t, version)).OK()
		for _, h := range hosts { // It binds the very next call, on both hosts.
			Equal(t, version, process(h.Client).Version)
		}
	}
	done.Store(true)
	traffic.Wait()
	Equal(t, int(created.Load()), ws.Count("item"))

	for _, h := range hosts {
		processes.Delete(process(h.Client).PID)
		files, err := os.ReadDir(filepath.Join(h.Host.DataDir, "epochs"))
		Equal(t, []any{1, nil}, []any{len(files), err})
	}
	old := 0
	processes.Range(func(pid, _ any) bool {
		old++
		pgtest.Eventually(t, "old code to end", func() bool { return !isAlive(pid.(int)) })
		return true
	})
	if old < 20 {
		t.Errorf("the traffic met only %d old processes", old)
	}
}

func TestOldEpochFinishesItsCalls(t *testing.T) {
	t.Parallel()
	ws, slow := newApp(t), newMeeting(t)
	idle := ws.Another()
	old, oldOnIdle := process(ws.Client).PID, process(idle.Client).PID
	running := Later(func() *Answer { return script(ws.Client, "meet "+slow.file, "create late") })
	slow.await()
	deploy(ws.Client, source(t, 1)).OK()
	Equal(t, []any{1, true}, []any{process(ws.Client).Version, isAlive(old)})
	slow.release()
	running().OK()
	pgtest.Eventually(t, "old code to end, also on a host that gets no request", func() bool { return !isAlive(old) && !isAlive(oldOnIdle) })
}

func TestFailedDeploySaysWhereAndChangesNothing(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	before := process(ws.Client).PID
	for body, cause := range map[string]string{
		`undefined()`:                       "undefined",
		`sdk.Serve(sdk.Command("a", run))`:  "who may call it",
		`sdk.Serve(sdk.Endpoint("a", nil))`: "who may call it",
		`sdk.Serve(sdk.Command("a", run, anyone, sdk.Permission("a.b")))`:                                     "who may call it",
		`sdk.Serve(sdk.Command("a", run, anyone), sdk.Command("a", run, anyone))`:                             "another function",
		`sdk.Serve(sdk.Command("a", run, anyone, sdk.Timeout(30)))`:                                           "time-out",
		`sdk.Serve(sdk.Command("a", func(context.Context, chan int) (int, error) { return 0, nil }, anyone))`: "no JSON form",
		`sdk.Serve(sdk.BeforeSave("a", item, hook, sdk.On(sdk.Delete)))`:                                      "cannot run on",
		`panic("at start")`: "at start",
	} {
		answer := deploy(ws.Client, program(body)).Fails(422, "project.build.failed").Says(cause).Says("main.go:7: ")
		Equal(t, map[string]any{"File": "main.go", "Line": 7.0}, answer.Errors[0].Metadata)
	}
	deploy(ws.Client, program(``)).Fails(422, "project.build.failed").Says("before it called sdk.Serve")
	for _, name := range []string{"../escape.go", "/etc/a.go", "schema/own.go", "main.go/a.go", "a\x00.go"} {
		files := program(`sdk.Serve()`)
		files[name] = "package main"
		deploy(ws.Client, files).Fails(422, "project.build.failed")
	}
	deploy(ws.Client, map[string]string{"main.go": "package library"}).Fails(422, "project.build.failed").Says("main")
	deploy(ws.Client, nil).Fails(422, "project.build.failed").Says("main.go")
	Equal(t, before, process(ws.Client).PID)
	Equal(t, 1, ws.DB.Int(`SELECT count(*) FROM purlin.builds WHERE NOT failed`))
}

func TestRollback(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	second := Data[functionwire.Build](deploy(ws.Client, source(t, 2)))
	Equal(t, second, Data[functionwire.Build](deploy(ws.Client, source(t, 2)))) // Nothing changed, so nothing is built.
	builds := Data[wire.Page[functionwire.Build]](ws.Get("admin/project/builds")).Items
	Equal(t, []bool{true, false}, []bool{builds[0].Active, builds[1].Active})
	activate := func(b functionwire.Build) *Answer {
		return ws.Post("admin/project/builds/"+b.ID.String()+"/activate", nil)
	}

	activate(builds[1]).OK()
	Equal(t, 0, process(ws.Another().Client).Version)
	ws.DB.Run(`DELETE FROM purlin.artifacts`) // As for an old build, which is then compiled again.
	activate(second).OK()
	Equal(t, 2, process(ws.Client).Version)
	Equal(t, source(t, 2), Data[functionwire.BuildSource](ws.Get("admin/project/builds/"+second.ID.String())).Files)
	activate(functionwire.Build{}).Fails(404, "project.build.notFound")
}

func TestBuildKeepsItsOwnNames(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	ws.DB.Run(`UPDATE purlin.definitions SET document = replace(replace(document::text, '"qty"', '"amount"'), '"RowVersion":"1"', '"RowVersion":"2"')::json`)
	ws.DB.Run(`UPDATE purlin.state SET config_version = config_version + 1`)
	ws.TryCreate("item", Values{"name": "a", "amount": -1}).Fails(422, "item.negative@amount")
	ws.Post("commands/furnish", 5).OK()
	Equal(t, []string{"5"}, ws.Column("item", "amount", nil))
}

func TestGeneratedNamesNeverCollide(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`
Key: type
Fields:
  - {Key: id, Type: String, Required: true}
  - {Key: row_version, Type: Integer}
  - {Key: a_b, Type: Date, Required: true}
  - {Key: a__b, Type: Boolean}
  - {Key: entity, Type: Select, Options: [{Key: a}, {Key: a_}, {Key: "1"}]}`, `{Key: type_entity}`)
	surface := Data[functionwire.Surface](ws.Get("admin/project/developer-surface"))
	for _, want := range []string{"ID_ ", "RowVersion_ ", "AB_ ", "type TypeEntity struct", "var TypeEntity_ ="} {
		Equal(t, true, strings.Contains(surface.Schema, want))
	}
	deploy(ws.Client, map[string]string{"main.go": `package main
import ("context"; "github.com/purlin/purlin/sdk"; "workspace/schema")
func main() {
	sdk.Serve(sdk.Command("make", func(ctx context.Context, day sdk.Date) (schema.Type, error) {
		return schema.TypeEntity_.Create(ctx, schema.Type{ID_: "own", AB: day})
	}, sdk.AnyAuthenticatedUser()))
}`}).OK()
	Equal(t, "own", Data[Values](ws.Post("commands/make", `"2027-07-01"`))["ID_"])
}
