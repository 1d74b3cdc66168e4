package sdktest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

func moduleRoot() (string, error) {
	dir, err := os.Getwd()
	for ; err == nil; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		} else if dir == filepath.Dir(dir) {
			return "", errors.New("the test is in no folder with a go.mod; name the workspace with StartIn")
		}
	}
	return "", err
}

// mirror fills a new folder with links to a workspace's files. Applying that leaves the workspace
// alone, whose generated files the go command may be compiling just then.
//
// It also looks at each file from within the test program. Otherwise go test would not know that
// a result depends on the YAML, and would repeat a cached one after an edit.
func mirror(dir, into string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		original, link := filepath.Join(dir, name), filepath.Join(into, name)
		hidden := strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			if _, err := os.Stat(filepath.Join(original, "purlin.lock")); name != "." && (err == nil || hidden || entry.Name() == "node_modules") {
				return fs.SkipDir // Large, and never applied.
			}
			return os.Mkdir(link, 0o700)
		case hidden:
			return nil
		}
		_, _ = os.Stat(original) // Applying reports a file that it needs and cannot read.
		return os.Symlink(original, link)
	})
}
