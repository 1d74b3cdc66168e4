package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/purlin/purlin/host/hosttest"
)

func TestExportPlanAndApply(t *testing.T) {
	t.Parallel()
	ws := hosttest.New(t).Define(`{Key: a, NumberPrefix: A-, Fields: [{Key: x, Type: Text}, {Key: y, Type: String}]}`)
	ws.Create("a", hosttest.Values{"x": "n/a"})
	m := newMachine(t, "PURLIN_URL="+ws.URL, "PURLIN_TOKEN="+ws.Token)
	says := func(text string, args ...string) {
		t.Helper()
		if printed, ok := m.run(args...); !ok || !strings.Contains(printed, text) {
			t.Errorf("%v: want %q, got %v: %s", args, text, ok, printed)
		}
	}
	file := filepath.Join(m.dir, "w/entities/a.yaml")
	write := func(content string) { hosttest.Equal(t, nil, os.WriteFile(file, []byte(content), 0o600)) }

	says("Exported", "export", "w")
	must(os.Stat(filepath.Join(m.dir, "w/.purlin/definition.schema.json")))
	must(os.Stat(filepath.Join(m.dir, "w/.purlin/.gitignore")))
	says("Changes: 0", "plan", "w")
	exported := string(must(os.ReadFile(file)))

	write(strings.Replace(exported, "Type: Text", "Type: Integer", 1))
	m.refuses("in the way: 1 (A-1)", "plan", "w")
	m.refuses("entities/a.yaml:", "apply", "w")
	m.refuses("--overwrite", "export", "w")
	says("Exported", "export", "w", "--overwrite")
	hosttest.Equal(t, exported, string(must(os.ReadFile(file))))

	write("{Key: a, Fields: [{Key: x, Type: Text}]}")
	says("needs --allow-removal: field a.y", "plan", "w")
	m.refuses("--allow-removal", "apply", "w")
	says("remove field a.y", "apply", "w", "--allow-removal")

	edited := ws.Definition("a")
	edited.DisplayName = "Edited"
	ws.Do("PUT", "admin/entity-definitions/a", edited).OK()
	says("needs --overwrite: definition a", "plan", "w")
	m.refuses("--overwrite", "apply", "w")
	says("Changes: 1", "apply", "w", "--overwrite")
	says("Changes: 0", "plan", "w")

	edited.RowVersion = ""
	ws.Do("PUT", "admin/entity-definitions/a", edited).OK()
	says("Exported", "export", "w", "--overwrite")
	write(strings.Replace(string(must(os.ReadFile(file))), "Edited", "Edited again", 1))
	says("change definition a: DisplayName", "apply", "w")
}
