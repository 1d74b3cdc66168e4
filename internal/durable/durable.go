// Package durable writes files that outlast a failure of power.
package durable

import (
	"errors"
	"os"
	"path/filepath"
)

// WriteFile leaves the whole file or none. Only its owner can read it.
func WriteFile(name string, content []byte) error {
	if err := errors.Join(os.WriteFile(name+".new", content, 0o600), Flush(name+".new")); err != nil {
		return err
	}
	return errors.Join(os.Rename(name+".new", name), Flush(filepath.Dir(name)))
}

// Flush makes a file's bytes durable, or a folder's entries.
func Flush(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
