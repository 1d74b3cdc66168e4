package functions_test

import (
	"archive/zip"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/sumdb/dirhash"
	modzip "golang.org/x/mod/zip"

	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/functionwire"
)

const stale = "security.concurrency.staleRowVersion@RowVersion"

// answering is a program whose command "answer" returns the expression. The declarations start at line 4.
func answering(expression, declarations string, imports ...string) map[string]string {
	var more strings.Builder
	for _, name := range imports {
		fmt.Fprintf(&more, "; %q", name)
	}
	return map[string]string{"main.go": `package main
import ("context"; "github.com/purlin/purlin/sdk"` + more.String() + `)
func main() { sdk.Serve(sdk.Command("answer", func(context.Context, struct{}) (any, error) { return ` + expression + `, nil }, sdk.AnyAuthenticatedUser())) }
` + declarations + "\n"}
}

func answerOf(c *Client) string { return string(c.Post("commands/answer", nil).OK().Data) }

func draftOf(c *Client) functionwire.Draft {
	return Data[functionwire.Draft](c.Get("admin/project/draft"))
}

func saveDraft(c *Client, rowVersion string, files map[string]string) *Answer {
	return c.Do(http.MethodPut, "admin/project/draft", Values{"RowVersion": rowVersion, "Files": files})
}

func revisionsOf(c *Client) (lines []string) {
	for cursor := new(""); cursor != nil; {
		page := Data[wire.Page[functionwire.Revision]](c.Get("admin/project/revisions?Limit=2&Cursor=" + *cursor))
		for _, r := range page.Items {
			lines = append(lines, fmt.Sprint(r.Number, r.Active))
		}
		cursor = page.NextCursor
	}
	return lines
}

func buildsOf(c *Client) []functionwire.Build {
	return Data[wire.Page[functionwire.Build]](c.Get("admin/project/builds?Limit=1000")).Items
}

// goCommand gives a host a go command that first runs a line of shell.
func goCommand(t *testing.T, line string) func(*host.Options) {
	file := filepath.Join(t.TempDir(), "go")
	// Another process writes it: a child forked here while it was open would keep it busy.
	write := exec.CommandContext(t.Context(), "sh", "-c", `cat > "$0" && chmod +x "$0"`, file)
	write.Stdin = strings.NewReader("#!/bin/sh\n" + line + "\nexec go \"$@\"\n")
	Equal(t, nil, write.Run())
	return func(o *host.Options) { o.Functions.GoCommand = file }
}

func withoutGo(o *host.Options) { o.Functions.GoCommand = filepath.Join(o.DataDir, "no-go") }

func TestDraftIsSavedWithoutBuildingAndThenDeployed(t *testing.T) {
	t.Parallel()
	ws := New(t)
	editor := ws.Another(withoutGo)
	deployDraft := func(rowVersion string) *Answer {
		return ws.Post("admin/project/draft/deploy", Values{"RowVersion": rowVersion})
	}
	Equal(t, functionwire.Draft{RowVersion: "0", Files: map[string]string{}}, draftOf(ws.Client))
	deployDraft("0").Fails(422, "project.build.failed").Says("main.go")

	half := map[string]string{"main.go": "package main\nfunc main( {"}
	saveDraft(editor.Client, "", half).Fails(400, "request.rowVersion.required@RowVersion")
	saveDraft(editor.Client, "0", map[string]string{"../a.go": ""}).Fails(422, "project.build.failed").Says("relative path")
	for range 2 {
		Equal(t, "1", Data[functionwire.Draft](saveDraft(editor.Key("first"), "0", half)).RowVersion)
	}
	Equal(t, "1", Data[functionwire.Draft](saveDraft(editor.Client, "1", half)).RowVersion) // Nothing changed.
	Equal(t, []any{half, 0}, []any{draftOf(ws.Client).Files, len(buildsOf(ws.Client))})

	saveDraft(editor.Client, "1", answering("1", "")).OK()
	deployDraft("1").Fails(409, stale)
	deployDraft("2").OK()
	saveDraft(editor.Client, "2", answering("2", "")).OK()
	Equal(t, "1", answerOf(editor.Client))
	Equal(t, []string{"3 false", "2 true", "1 false"}, revisionsOf(ws.Client))
	Equal(t, half, Data[functionwire.RevisionSource](ws.Get("admin/project/revisions/1")).Files)
	ws.Get("admin/project/revisions/4").Fails(404, "project.revision.notFound")
	Equal(t, 3, len(Data[wire.Page[wire.LogEntry]](ws.Get("admin/audit?Kind=revision")).Items))
}

func TestTestsAreSavedAndNotBuilt(t *testing.T) {
	t.Parallel()
	ws, files := New(t), answering("1", "")
	first := Data[functionwire.Build](deploy(ws.Client, files))
	files["main_test.go"] = "package main\nvar _ = missing"
	Equal(t, first, Data[functionwire.Build](deploy(ws.Client, files)))
	Equal(t, []any{files, []string{"2 true", "1 true"}}, []any{draftOf(ws.Client).Files, revisionsOf(ws.Client)})
}

func TestEditorsDoNotOverwriteEachOther(t *testing.T) {
	t.Parallel()
	ws := New(t)
	answers := Together(10, func(i int) *Answer { return saveDraft(ws.Client, "0", answering(fmt.Sprint(i), "")) })
	Equal(t, map[int]int{200: 1, 409: 9}, Statuses(answers))
	for i, answer := range answers {
		if answer.Success {
			Equal(t, answering(fmt.Sprint(i), ""), draftOf(ws.Client).Files)
		}
	}
	deploy(ws.Client, answering("10", "")).OK()
	saveDraft(ws.Client, "1", answering("11", "")).Fails(409, stale)
	ws.Apply(answering("12", "")).OK()
	saveDraft(ws.Client, "2", answering("11", "")).Fails(409, stale)

	saveDraft(ws.Client, "3", answering("13", "")).OK()
	files := answering("12", "")
	files["entities/a.yaml"] = "Key: a" // It builds the same code again, which is no reason to displace the draft.
	ws.Apply(files).OK()
	Equal(t, []string{"4 false", "3 true", "2 false", "1 false"}, revisionsOf(ws.Client))
}

func TestFailedDeployKeepsItsRevisionAndItsDiagnostics(t *testing.T) {
	t.Parallel()
	ws, broken := New(t), answering("1", "var _ = missing")
	deploy(ws.Client, answering("1", "")).OK()
	deploy(ws.Client, broken).Fails(422, "project.build.failed")
	Equal(t, broken, draftOf(ws.Client).Files)
	failed := buildsOf(ws.Client)[0]
	Equal(t, []any{true, false}, []any{failed.Failed, failed.Active})
	Equal(t, []functionwire.Diagnostic{{Code: "project.build.failed", Severity: "Error", File: "main.go", Line: 4, Message: "undefined: missing"}}, failed.Diagnostics)
	Equal(t, functionwire.BuildSource{Build: failed, Files: broken}, Data[functionwire.BuildSource](ws.Get("admin/project/builds/"+failed.ID.String())))
	ws.Post("admin/project/builds/"+failed.ID.String()+"/activate", nil).Fails(409, "project.build.neverActive")

	ws.Post("admin/workspace/plan", Values{"Files": answering("absent", "")}).Fails(422, "project.build.failed")
	ws.Apply(answering("absent", "")).Fails(422, "project.build.failed")
	Equal(t, []any{3, []string{"2 false", "1 true"}}, []any{len(buildsOf(ws.Client)), revisionsOf(ws.Client)})

	deploy(ws.Another(withoutGo).Client, answering("3", "")).Fails(422, "project.build.noToolchain")
	Equal(t, []any{3, answering("3", ""), "1"}, []any{len(buildsOf(ws.Client)), draftOf(ws.Client).Files, answerOf(ws.Client)})
}

func TestProjectKeepsABoundedPast(t *testing.T) {
	t.Parallel()
	ws := New(t)
	active := Data[functionwire.Build](deploy(ws.Client, answering("1", "")))
	for n := 1; n <= functions.KeptRevisions; n++ {
		saveDraft(ws.Client, fmt.Sprint(n), answering(fmt.Sprint(-n), "")).OK()
	}
	ws.DB.Run(`
		INSERT INTO purlin.builds (id, created_at, created_by, digest, files, schema, names, manifest, failed, diagnostics, used_at)
		SELECT gen_random_uuid(), created_at, n::text, digest, files, schema, names, manifest, f, diagnostics, used_at + n * interval '1 s'
		FROM purlin.builds, generate_series(1, $1::int + 1) n, unnest('{t,f}'::bool[]) f`, functions.KeptBuilds)
	ws.DB.Run(`
		INSERT INTO purlin.artifacts SELECT id, used_at, platform, 1, '' FROM purlin.builds, unnest('{a,b}'::text[]) platform
		WHERE NOT failed AND id <> $1`, active.ID)
	Equal(t, nil, ws.Host.Sweep(t.Context()))

	ws.Get("admin/project/revisions/1").Fails(404, "project.revision.notFound")
	Equal(t, functions.KeptRevisions, len(revisionsOf(ws.Client)))
	Equal(t, []int{2*functions.KeptBuilds + 1, 0, 2*functions.KeptArtifacts + 1}, []int{
		len(buildsOf(ws.Client)), ws.DB.Int(`SELECT count(*) FROM purlin.builds WHERE created_by = '1'`), ws.DB.Int(`SELECT count(*) FROM purlin.artifacts`),
	})
	Equal(t, "1", answerOf(ws.Another(withoutGo).Client))
}

// unpack downloads a ZIP into a new folder.
func unpack(t *testing.T, c *Client, path string) string {
	answer, dir := c.Get("admin/project/"+path+"/download").OK(), t.TempDir()
	Equal(t, "application/zip", answer.Header.Get("Content-Type"))
	archive, err := zip.NewReader(strings.NewReader(answer.Body), int64(len(answer.Body)))
	if err != nil {
		t.Fatal(err)
	}
	Equal(t, nil, os.CopyFS(dir, archive))
	return dir
}

// goIn runs a go command in a folder, and returns what it printed.
func goIn(t *testing.T, dir, command string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command, args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off", "GOPROXY=off")
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

func TestDownloadBuildsWithoutAHost(t *testing.T) {
	t.Parallel()
	ws := newApp(t)
	first := buildsOf(ws.Client)[0]
	ws.Post("admin/entity-definitions", Values{"Key": "later"}).OK()
	saveDraft(ws.Client, "1", answering("schema.Later{}", "", "workspace/schema")).OK()
	ofDraft, ofBuild, ofRevision := unpack(t, ws.Client, "draft"), unpack(t, ws.Client, "builds/"+first.ID.String()), unpack(t, ws.Client, "revisions/1")

	deploy(ws.Client, Files(t, ofDraft, nil)).OK() // What came out goes back in.
	broken := map[string]string{"main.go": "package main", "go.mod": "no module"}
	saveDraft(ws.Client, draftOf(ws.Client).RowVersion, broken).OK()
	Equal(t, broken, Files(t, unpack(t, ws.Client, "draft"), nil))

	Equal(t, nil, ws.Host.Stop())
	for dir, knowsLater := range map[string]bool{ofDraft: true, ofBuild: false, ofRevision: true} {
		goIn(t, dir, "go", "build", "-trimpath", "./...")
		schema, _ := os.ReadFile(filepath.Join(dir, build.SchemaFile))
		Equal(t, knowsLater, strings.Contains(string(schema), "LaterEntity"))
	}
}

// publish puts a module into a folder that serves as a module proxy, and returns its lines of go.sum.
func publish(t *testing.T, proxy string, m module.Version, code string) string {
	source, at := t.TempDir(), m.Path+"/@v/"+m.Version
	mod := "module " + m.Path + "\n\ngo 1.27\n"
	var packed strings.Builder
	Equal(t, nil, build.WriteFiles(source, map[string]string{"go.mod": mod, "code.go": code}))
	Equal(t, nil, modzip.CreateFromDir(&packed, m, source))
	Equal(t, nil, build.WriteFiles(proxy, map[string]string{
		m.Path + "/@v/list": m.Version, at + ".info": `{"Version": "` + m.Version + `"}`, at + ".mod": mod, at + ".zip": packed.String(),
	}))
	zipSum, zipErr := dirhash.HashZip(filepath.Join(proxy, at+".zip"), dirhash.Hash1)
	Equal(t, nil, os.Remove(filepath.Join(source, "code.go")))
	modSum, modErr := dirhash.HashDir(source, "", dirhash.Hash1)
	Equal(t, []error{nil, nil}, []error{zipErr, modErr})
	return fmt.Sprintf("%[1]s %[2]s %[3]s\n%[1]s %[2]s/go.mod %[4]s\n", m.Path, m.Version, zipSum, modSum)
}

func TestThirdPartyModulesArePinned(t *testing.T) {
	t.Parallel()
	proxy := t.TempDir()
	// Its goroutine would be an error in the workspace's own code.
	const code = "package greet\nfunc init() { go func() {}() }\nconst Word = %q\n"
	sums := publish(t, proxy, module.Version{Path: "example.test/greet", Version: "v1.0.0"}, fmt.Sprintf(code, "pinned"))
	newer := publish(t, proxy, module.Version{Path: "example.test/greet", Version: "v1.1.0"}, fmt.Sprintf(code, "newest"))
	// The machine's module cache is the proxy for what the SDK imports.
	ws := New(t, goCommand(t, fmt.Sprintf(`export GOPROXY='file://%s,file://%s/cache/download' GOMODCACHE='%s' GOFLAGS=-modcacherw GOSUMDB=off`,
		proxy, goIn(t, ".", "go", "env", "GOMODCACHE"), t.TempDir())))
	with := func(moduleFiles map[string]string) map[string]string {
		files := answering("greet.Word", "", "example.test/greet")
		maps.Copy(files, moduleFiles)
		return files
	}
	const mod = "module workspace\r\n\r\ngo 1.22\r\n\r\nrequire example.test/greet v1.0.0\r\nrequire github.com/google/uuid v1.0.0\r\n"

	deploy(ws.Client, with(nil)).Fails(422, "project.build.failed").Says("main.go:2: ").Says("example.test/greet").Says("go mod tidy")
	deploy(ws.Client, with(map[string]string{"go.mod": mod})).Fails(422, "project.build.failed").Says("go.sum")
	deploy(ws.Client, with(map[string]string{"go.mod": mod, "go.sum": strings.ReplaceAll(newer, "v1.1.0", "v1.0.0")})).Fails(422, "project.build.failed").Says("checksum mismatch")
	deploy(ws.Client, with(map[string]string{"go.mod": "module other"})).Fails(422, "project.build.failed").Says("go.mod:1: ")
	deploy(ws.Client, with(map[string]string{"go.mod": mod, "go.sum": strings.ReplaceAll(sums, "\n", "\r\n")})).OK()
	Equal(t, `"pinned"`, answerOf(ws.Client))
	goIn(t, unpack(t, ws.Client, "draft"), ws.Host.Functions.GoCommand, "build", "-trimpath", "./...")
}
