package purlin_test

import (
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

// layers lists the top-level packages. Each may import only those after it.
var layers = []string{
	"cmd", "host", "backup", "api", "console", "workspace", "actors", "tasks", "boards", "transfer", "views", "comments", "tags", "attachments", "usage", "overview", "webhooks", "functions", "entity", "events",
	"principals", "settings", "secrets", "migrations", "internal", "sdk", "",
}

// apart lists the packages that no host imports, and that may use any other.
var apart = []string{"pgtest", "pgstore"}

func TestImportsPointDown(t *testing.T) {
	t.Parallel()
	const module = "github.com/purlin/purlin"
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layerOf := func(path string) int {
		top, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(path, module), "/"), "/")
		if !slices.Contains(layers, top) {
			t.Fatalf("%s has no place among the layers.", top)
		}
		return slices.Index(layers, top)
	}
	for line := range strings.Lines(string(listed)) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module) && layerOf(imported) < layerOf(paths[0]) && !slices.Contains(apart, path.Base(paths[0])) {
				t.Errorf("%s imports %s, which is above it.", paths[0], imported)
			}
		}
	}
}
