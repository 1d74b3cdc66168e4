package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/uuid"

	"github.com/purlin/purlin/internal/durable"
)

// Disk is a folder.
type Disk struct{ Dir string }

// path spreads ids over 256 folders, by their random end.
func (d Disk) path(name string) string {
	if uuid.Validate(name) != nil {
		return filepath.Join(d.Dir, name)
	}
	return filepath.Join(d.Dir, name[len(name)-2:], name)
}

// Put implements Store.
func (d Disk) Put(_ context.Context, name string, blocks Blocks) error {
	path := d.path(name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err = blocks.writeTo(file); err == nil {
		err = errors.Join(file.Sync(), durable.Flush(filepath.Dir(path)), durable.Flush(filepath.Dir(filepath.Dir(path))))
	}
	return errors.Join(err, file.Close())
}

// Open implements Store.
func (d Disk) Open(_ context.Context, name string, block int) (io.ReadCloser, error) {
	file, err := os.Open(d.path(name))
	if err != nil {
		return nil, err
	}
	if _, err := file.Seek(int64(block)*BlockSize, io.SeekStart); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}

// Delete implements Store.
func (d Disk) Delete(_ context.Context, name string) error {
	if err := os.Remove(d.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
