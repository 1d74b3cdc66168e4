package functions

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/link"
)

// ProveBuild compiles the active build's source against this program's SDK, and changes nothing. Without a toolchain, a stored
// program that this host can run will do, unless needsToolchain is set.
//
// It runs before migrations, so it may read only what every released version has.
func ProveBuild(ctx context.Context, db pg.Querier, options Options, needsToolchain bool) error {
	var source build.Source
	var runs bool
	err := db.QueryRow(ctx, `
		SELECT files, schema, EXISTS (SELECT FROM purlin.artifacts WHERE build_id = b.id AND platform = $1 AND contract = $2)
		FROM purlin.builds b WHERE id = (SELECT active_build_id FROM purlin.project)`, build.Platform, link.Contract).Scan(&source.Files, &source.Schema, &runs)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "purlin-proof-")
	if err != nil {
		return err
	}
	if err = build.NewBuilder(dir, cmp.Or(options.GoCommand, "go")).Build(ctx, source, filepath.Join(dir, "program")); errors.Is(err, build.ErrNoToolchain) && runs && !needsToolchain {
		err = nil
	}
	return errors.Join(err, os.RemoveAll(dir))
}
