package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
)

// Database keeps a row for each block. It holds a connection only while it writes or reads one.
type Database struct{ DB pg.Querier }

// Put implements Store.
func (d Database) Put(ctx context.Context, name string, blocks Blocks) error {
	number := -1
	return blocks(func(block []byte) error {
		number++
		_, err := d.DB.Exec(ctx, `INSERT INTO purlin.file_blocks VALUES ($1, $2, $3)`, name, number, block)
		return err
	})
}

// Open implements Store.
func (d Database) Open(ctx context.Context, name string, block int) (io.ReadCloser, error) {
	r := &rowReader{}
	r.next = func() (err error) {
		err = d.DB.QueryRow(ctx, `SELECT bytes FROM purlin.file_blocks WHERE name = $1 AND number = $2`, name, block).Scan(&r.unread)
		block++
		return err
	}
	if err := r.next(); errors.Is(err, pgx.ErrNoRows) {
		return nil, fs.ErrNotExist
	} else if err != nil {
		return nil, err
	}
	return io.NopCloser(r), nil
}

type rowReader struct {
	unread []byte
	next   func() error
}

func (r *rowReader) Read(into []byte) (int, error) {
	if len(r.unread) == 0 {
		if err := r.next(); errors.Is(err, pgx.ErrNoRows) {
			return 0, io.EOF
		} else if err != nil {
			return 0, err
		}
	}
	n := copy(into, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// Delete implements Store.
func (d Database) Delete(ctx context.Context, name string) error {
	_, err := d.DB.Exec(ctx, `DELETE FROM purlin.file_blocks WHERE name = $1`, name)
	return err
}
