package workspace_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/purlin/purlin/functions/build"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/workspacewire"
	"github.com/purlin/purlin/workspace"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const helpdesk = "../examples/helpdesk"

func changes(a *Answer) []string { return Data[workspacewire.Plan](a).Changes }

func TestHelpdeskExample(t *testing.T) {
	t.Parallel()
	ws := New(t)
	Equal(t, 9, len(changes(ws.Apply(Files(t, helpdesk, nil)))))
	Equal(t, []string{}, changes(ws.Apply(Files(t, helpdesk, nil))))
	committed, _ := os.ReadFile(filepath.Join(helpdesk, build.SchemaFile))
	Equal(t, Data[functionwire.Surface](ws.Get("admin/project/developer-surface")).Schema, string(committed))

	ann, agent := ws.User("ann"), ws.User("alex", "agent")
	ann.Post("commands/ticket.open", Values{"Title": " Printer "}).OK()
	agent.TryCreate("ticket", Values{"title": "Printer"}).Fails(422, "ticket.duplicate@title")
	ticket := ann.Query("ticket", nil).Items[0]
	ticket.Entity = "ticket"
	agent.TryArchive(ticket).Fails(422, "ticket.stillOpen@status")
	ann.Post("commands/ticket.close", Values{"Ticket": ticket.ID}).Fails(403, "security.forbidden")
	agent.Post("commands/ticket.close", Values{"Ticket": ticket.ID, "Amount": "12.50"}).OK()
	Equal(t, false, agent.Archive(agent.Read(ticket)).Text("closed_at") == "null")

	agent.Post("commands/customer.welcome", Values{"Name": "Acme", "Email": "a@example.test"}).OK()
	Equal(t, []any{0, "Open tickets: 1\n"}, []any{ann.Count("ticket"), ann.Get("inbound/backlog").OK().Body})
	suspended := agent.Create("customer", Values{"name": "Late", "suspended": true})
	ann.TryCreate("ticket", Values{"title": "Help", "customer": suspended.ID}).Fails(422, "ticket.customerSuspended@customer")
}

func TestApplyIsAllOrNothing(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(Files(t, helpdesk, map[string]string{"more.go": "package main\nvar _ = missing"})).Fails(422, "project.build.failed").Says("more.go:2:")
	ws.Get("admin/entity-definitions/ticket").Fails(404, "definitions.notFound")
	ws.Get("admin/roles/agent").Fails(404, "roles.notFound")

	ws.Define(`{Key: customer}`).Create("customer", Values{}) // It lacks the name that the files require.
	ws.Apply(Files(t, helpdesk, nil)).Fails(422, "definitions.change.recordsDisagree@Fields[0]")
	ws.Get("admin/roles/agent").Fails(404, "roles.notFound")
	ws.Get("inbound/backlog").Fails(404, "functions.notFound")
	pgtest.Eventually(t, "the unused build to go", func() bool {
		files, _ := os.ReadDir(filepath.Join(ws.Host.DataDir, "epochs"))
		return len(files) == 0
	})
}

func TestDefinitionsMayReferToEachOther(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(`{Key: a, Fields: [{Key: b, Type: Reference, Target: b}]}`, `{Key: b, Fields: [{Key: a, Type: Reference, Target: a}]}`)
	ws.Create("a", Values{"b": ws.Create("b", Values{}).ID})
}

func TestMistakesGiveFileAndLine(t *testing.T) {
	t.Parallel()
	ws := New(t)
	for content, message := range map[string]string{
		"Key: a\nFields:\n  - Key: x\n    Type: Strnig\n":                     `a.yaml:4: "Strnig" is no field type`,
		"Key: a\nFields:\n  - Key: x\n    Type: String\n    required: true\n": `a.yaml:5: There is no member "required"`,
		"Key: a\nFields:\n  - Key: x\n    Type: String\n    Required: yes\n":  "a.yaml:5: Fields[0].Required must be true or false",
		"Key: a\nFields:\n  - Key: x\n    Type: Select\n":                     "a.yaml:3: A Select field has",
		"Key: a\nRules:\n  - Code: r\n    Check: record.x > 1\n":              `a.yaml:4: Rules[0].Check is not valid: there is no field "x"`,
		"Key: a\nKey: b\n":                   "a.yaml:2: This is not valid YAML",
		"Key: a\nFields: [\n":                "a.yaml:2: This is not valid YAML",
		"Key: a\nFields:\n\t- Key: x\n":      "a.yaml:3: YAML is indented with spaces",
		"Key: &k a\n":                        "a.yaml:1: Anchors",
		"Key: a\n---\nKey: b\n":              "a.yaml:3: A file holds one document",
		"":                                   "a.yaml:1: A Key is missing",
		strings.Repeat("[", 20_000):          "a.yaml:1: The file is over",
		strings.Repeat("- ", 100) + "Key: a": "nested more than",
	} {
		answer := ws.Apply(map[string]string{"entities/a.yaml": content}).Says(message)
		Equal(t, 422, answer.Status)
	}
	ws.Apply(map[string]string{"roles.yaml": "- Id: a\n  Name: A\n- Id: b\n"}).Says("roles.yaml:3: Name must")
	Equal(t, []string{"ticket.yaml"}, Data[workspacewire.Plan](ws.Apply(map[string]string{"ticket.yaml": "Key: ticket", "entities/a.yaml": "Key: a"})).Ignored)
	ws.Apply(map[string]string{"ticket.yaml": "Key: ticket"}).Fails(422, "workspace.file.invalid")
}

func TestFilesAsPeopleSaveThemMeanTheSame(t *testing.T) {
	t.Parallel()
	const clean = `Key: a
Fields:
  - { Key: code, Type: String, Default: 00731 }
  - { Key: price, Type: Decimal, Scale: 4, Default: 987654321098765432.1098 }
  - { Key: day, Type: Date, Default: 2027-07-01 }
  - Key: notes
    Type: Text
    Default: |
      one
      two
`
	ws := New(t).Define(clean)
	record := ws.Create("a", Values{})
	Equal(t, []string{"00731", "987654321098765432.1098", "2027-07-01", `one\ntwo\n`},
		[]string{record.Text("code"), record.Text("price"), record.Text("day"), record.Text("notes")})
	for _, saved := range []string{"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "# A title\n---\n" + clean + "\n\n", "%YAML 1.2\n---\n" + clean} {
		Equal(t, []string{}, changes(ws.Apply(map[string]string{"entities/a.yml": saved})))
	}
}

func TestReadSendsOnlyTheWorkspace(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	Equal(t, nil, workspace.Init(dir))
	Equal(t, nil, build.WriteFiles(dir, map[string]string{
		".env": "x", "notes.txt": "x", "main_test.go": "x", "assets/mail.html": "x", "data/purlin.lock": "", "data/build/main.go": "x",
	}))
	Equal(t, []string{"assets/mail.html", "entities/note.yaml", "go.mod", "go.sum", "main.go"}, slices.Sorted(maps.Keys(Files(t, dir, nil))))
	if err := workspace.Init(dir); err == nil {
		t.Error("Init overwrote a workspace")
	}
}

func TestReadRefusesWhatItWouldMisread(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	Equal(t, nil, build.WriteFiles(dir, map[string]string{"roles.yaml": "[]"}))
	Equal(t, nil, os.Symlink(t.TempDir(), filepath.Join(dir, "notes")))
	Equal(t, 1, len(Files(t, dir, nil)))
	Equal(t, nil, os.Symlink(t.TempDir(), filepath.Join(dir, "entities")))
	for name, message := range map[string]string{".": "entities is a link to a folder", "roles.yaml": "is a file"} {
		if _, err := workspace.Read(filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("want %q, got %v", message, err)
		}
	}
}

func TestPlanSaysWhatChangesAndWhatStays(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.Apply(files{"roles.yaml": "[{Id: clerk, Name: Clerk}]", "entities/a.yaml": "{Key: a, Fields: [{Key: x, Type: String}, {Key: y, Type: String}]}"}).OK()
	ws.Post("admin/entity-definitions", Values{"Key": "b"}).OK()
	got := plan(ws, files{"roles.yaml": "[]", "entities/a.yaml": `{Key: a, Access: [{Role: everyone, Allow: [View]}],
		Fields: [{Key: x, Type: String, Required: true, MaxLength: 9}, {Key: y, Type: String}]}`})
	Equal(t, []string{"delete role clerk", "change definition a: Access", "change field a.x: MaxLength, Required"}, got.Changes)
	Equal(t, []string{"The files leave out definition b, which stays as it is."}, got.Notes)
}

func TestHalfWrittenAccessIsRefused(t *testing.T) {
	t.Parallel()
	ws := New(t)
	for rule, message := range map[string]string{
		"Where:":                        `a.yaml:5: "Where" has no value`,
		`Where: "'clrk' in user.Roles"`: `There is no role "clrk"`,
	} {
		ws.Apply(map[string]string{"entities/a.yaml": "Key: a\nAccess:\n  - Role: everyone\n    Allow: [View]\n    " + rule}).Says(message)
	}
}
