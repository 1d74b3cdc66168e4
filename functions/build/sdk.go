package build

import (
	"crypto/sha256"
	"fmt"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/purlin/purlin"
)

const (
	sdkModule = "github.com/purlin/purlin"
	// Module is the name of every workspace's Go module.
	Module = "workspace"
)

// sdkDependencies are the only modules that the embedded SDK imports.
var sdkDependencies = []string{"github.com/google/uuid", "github.com/shopspring/decimal"}

// embedded is the SDK as a module of its own, with only the dependencies that it needs.
type embedded struct {
	files     map[string]string
	digest    string
	requires  []*modfile.Require
	goVersion string
}

var sdk = sync.OnceValue(func() embedded {
	e := embedded{files: map[string]string{}}
	read := func(name string) string {
		data, _ := purlin.Source.ReadFile(name) // An embedded file cannot fail to be read.
		return string(data)
	}
	_ = fs.WalkDir(purlin.Source, "sdk", func(name string, _ fs.DirEntry, _ error) error {
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(name, "sdk/actor/pgstore/") { // That needs pgx.
			e.files[name] = read(name)
		}
		return nil
	})
	own, err := modfile.ParseLax("go.mod", []byte(read("go.mod")), nil)
	if err != nil {
		panic(err) // The toolchain read this very file to build the program.
	}
	e.goVersion = own.Go.Version
	e.files["go.mod"] = "module " + sdkModule + "\n\ngo " + e.goVersion + "\n\n"
	for _, required := range own.Require {
		if !slices.Contains(sdkDependencies, required.Mod.Path) {
			continue
		}
		e.requires = append(e.requires, required)
		e.files["go.mod"] += "require " + required.Mod.Path + " " + required.Mod.Version + "\n"
		for line := range strings.Lines(read("go.sum")) {
			if strings.HasPrefix(line, required.Mod.Path+" "+required.Mod.Version) {
				e.files["go.sum"] += line
			}
		}
	}
	e.digest = digest(e.files)
	return e
})

func digest(files map[string]string, more ...string) string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		more = append(more, name, files[name])
	}
	for _, part := range more {
		_, _ = fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// WriteSDK writes the embedded SDK into a folder, as a module.
func WriteSDK(dir string) error { return WriteFiles(dir, sdk().files) }

// ModuleFiles returns a workspace's go.mod and go.sum, with the SDK taken from sdkDir. They are
// based on those among the files, if there are any.
func ModuleFiles(files map[string]string, sdkDir string) (map[string]string, error) {
	source, ok := files["go.mod"]
	if !ok {
		source = "module " + Module + "\n"
	}
	mod, err := modfile.Parse("go.mod", []byte(source), nil)
	if err != nil {
		return nil, err
	}
	if mod.Module == nil || mod.Module.Mod.Path != Module {
		return nil, fmt.Errorf("go.mod:1: the module must be named %s", Module)
	}
	// The build may not change go.mod, so whatever is older than the SDK needs is raised here.
	if mod.Go == nil || version.Compare("go"+mod.Go.Version, "go"+sdk().goVersion) < 0 {
		if err := mod.AddGoStmt(sdk().goVersion); err != nil {
			return nil, err
		}
		mod.DropToolchainStmt()
	}
	for _, required := range sdk().requires {
		if !slices.ContainsFunc(mod.Require, func(r *modfile.Require) bool {
			return r.Mod.Path == required.Mod.Path && semver.Compare(r.Mod.Version, required.Mod.Version) >= 0
		}) {
			if err := mod.AddRequire(required.Mod.Path, required.Mod.Version); err != nil {
				return nil, err
			}
		}
	}
	if err := mod.AddRequire(sdkModule, "v0.0.0"); err != nil {
		return nil, err
	}
	if err := mod.AddReplace(sdkModule, "", sdkDir, ""); err != nil {
		return nil, err
	}
	mod.Cleanup()
	formatted, err := mod.Format()
	sums := strings.FieldsFunc(sdk().files["go.sum"]+files["go.sum"], func(r rune) bool { return r == '\n' || r == '\r' })
	slices.Sort(sums)
	return map[string]string{"go.mod": string(formatted), "go.sum": strings.Join(slices.Compact(sums), "\n") + "\n"}, err
}

// WriteFiles writes files below a folder, by their slash-separated paths. None can land outside it.
func WriteFiles(dir string, files map[string]string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for name, content := range files {
		if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			return err
		}
		if err := root.WriteFile(name, []byte(content), 0o644); err != nil {
			return err
		}
	}
	return nil
}
