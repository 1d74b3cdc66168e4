package workspace

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/purlin/purlin/functions"
	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/internal/section"
)

// DataMarker is a file that every data folder holds. Such a folder is never read as part of a workspace.
const DataMarker = "purlin.lock"

var errNoWorkspace = errors.New("purlin init writes a starter workspace")

// The starter's files end in .txt, so that its Go is no package of this module. It has the
// package that a host would generate, so that its test runs at once.
//
//go:embed starter
var starter embed.FS

// Read returns the files of a workspace folder that a host may need. It passes over tests and
// their testdata, and over files and folders whose names start with a dot.
func Read(dir string) (map[string]string, error) {
	if info, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s does not exist: %w", dir, errNoWorkspace)
	} else if err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is a file; name the workspace's folder", dir)
	}
	files, folder := map[string]string{}, os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		hidden := strings.HasPrefix(entry.Name(), ".")
		if entry.IsDir() {
			testData := entry.Name() == "testdata" && !functions.IsSource(name) // Under assets/, it may be embedded.
			if _, err := fs.Stat(folder, path.Join(name, DataMarker)); err == nil || hidden || testData || entry.Name() == "node_modules" {
				return fs.SkipDir
			}
			return nil
		}
		if entry.Type() == fs.ModeSymlink && !hidden && isExportable(name+"/") { // Passing over it would read as a removal.
			if info, err := fs.Stat(folder, name); err == nil && info.IsDir() {
				return fmt.Errorf("%s is a link to a folder, which Purlin does not follow", name)
			}
		}
		if hidden || name == build.SchemaFile || strings.HasSuffix(name, "_test.go") || !section.IsYAML(name) && !functions.IsSource(name) {
			return nil
		}
		content, err := fs.ReadFile(folder, name)
		if err == nil && !utf8.Valid(content) {
			err = fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
		}
		files[name] = string(content)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the workspace %s: %w", dir, err)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no workspace files: %w", dir, errNoWorkspace)
	}
	return files, nil
}

// Init writes a starter workspace into a folder. It overwrites nothing.
func Init(dir string) error {
	files, err := build.ModuleFiles(nil, build.EditorSDK)
	if err != nil {
		return err
	}
	files[".gitignore"] = ".purlin/\npurlin-data/\n"
	err = fs.WalkDir(starter, "starter", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, _ := starter.ReadFile(name)
			files[strings.TrimSuffix(strings.TrimPrefix(name, "starter/"), ".txt")] = string(content)
		}
		return err
	})
	if err != nil {
		return err
	}
	for name := range maps.Keys(files) {
		if _, err := os.Lstat(filepath.Join(dir, name)); !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s exists already; choose an empty folder", filepath.Join(dir, name))
		}
	}
	return errors.Join(build.WriteFiles(dir, files), build.WriteSDK(filepath.Join(dir, build.EditorSDK)))
}

// isExportable reports whether an export may replace a file that Read found.
func isExportable(name string) bool {
	stem := strings.TrimSuffix(name, path.Ext(name))
	return functions.IsSource(name) || name == functions.OutdatedFile || strings.HasPrefix(name, "entities/") || stem == "roles" || stem == "settings"
}

// writeEditorFiles updates the generated files. The Go package needs a go.mod to be of any use,
// and the copy of the SDK is kept only if that points to it.
func writeEditorFiles(dir string, generated map[string]string) error {
	mod, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if errors.Is(err, fs.ErrNotExist) {
		delete(generated, build.SchemaFile)
	} else if err != nil {
		return err
	}
	generated[".purlin/.gitignore"] = "*\n"
	if strings.Contains(string(mod), build.EditorSDK) {
		if err := build.WriteSDK(filepath.Join(dir, build.EditorSDK)); err != nil {
			return err
		}
	}
	maps.DeleteFunc(generated, func(name, content string) bool {
		old, _ := os.ReadFile(filepath.Join(dir, name))
		return string(old) == content
	})
	return build.WriteFiles(dir, generated)
}
