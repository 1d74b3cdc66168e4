package functions

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/functions/build"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/link"
)

// ErrNoBuild reports an id that no build has.
var ErrNoBuild = fault.NotFound("project.build.notFound", "There is no such build.")

// storedBuild is a row of the table of builds.
type storedBuild struct {
	functionwire.Build
	source build.Source
	digest string
	names  *op.Names
}

func readBuild(ctx context.Context, db pg.Querier, id uuid.UUID) (b storedBuild, err error) {
	err = db.QueryRow(ctx, `
		SELECT id, created_at, created_by, manifest, failed, diagnostics, files, schema, digest, names FROM purlin.builds WHERE id = $1`, id,
	).Scan(&b.ID, &b.CreatedAt, &b.CreatedBy, &b.Functions, &b.Failed, &b.Diagnostics, &b.source.Files, &b.source.Schema, &b.digest, &b.names)
	if b.CreatedAt = b.CreatedAt.UTC(); errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoBuild
	}
	return b, err
}

// queue stores the build if it is new, and notes its use.
func (b *storedBuild) queue(batch *pgx.Batch) {
	batch.Queue(`
		INSERT INTO purlin.builds (id, created_at, created_by, manifest, failed, diagnostics, files, schema, digest, names)
		VALUES ($1, $2, $3, COALESCE($4::json, '[]'), $5, COALESCE($6::json, '[]'), $7, $8, $9, $10)
		ON CONFLICT (id) DO UPDATE SET manifest = excluded.manifest, used_at = now()`,
		b.ID, b.CreatedAt, b.CreatedBy, b.Functions, b.Failed, b.Diagnostics, b.source.Files, b.source.Schema, b.digest, b.names)
}

// queueActivation makes the build the active one.
func (b *storedBuild) queueActivation(batch *pgx.Batch) {
	b.queue(batch)
	batch.Queue(`UPDATE purlin.project SET active_build_id = $1`, b.ID)
}

func storeFailure(ctx context.Context, db pg.Querier, b storedBuild) error {
	var batch pgx.Batch
	b.queue(&batch)
	return db.SendBatch(ctx, &batch).Close()
}

func (m *Module) newArtifactPath() string {
	return filepath.Join(m.artifacts, "workspace-"+uuid.NewString())
}

// fetchArtifact writes a build's program to a file, if one is stored that this host can run.
func fetchArtifact(ctx context.Context, db pg.Querier, id uuid.UUID, file string) (found bool, err error) {
	var content []byte
	err = db.QueryRow(ctx, `SELECT content FROM purlin.artifacts WHERE build_id = $1 AND platform = $2 AND contract = $3`,
		id, build.Platform, link.Contract).Scan(&content)
	if errors.Is(err, pgx.ErrNoRows) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	// A child that is forked while the file is open would keep it "busy" and unable to run.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return true, os.WriteFile(file, content, 0o700)
}

func storeArtifact(ctx context.Context, db pg.Querier, id uuid.UUID, file string) error {
	content, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	_, err = db.Exec(ctx, `
		INSERT INTO purlin.artifacts (build_id, platform, contract, content) VALUES ($1, $2, $3, $4)
		ON CONFLICT (build_id, platform, contract) DO UPDATE SET used_at = now()`,
		id, build.Platform, link.Contract, content)
	return err
}

// Sweep removes what is no longer kept.
func (m *Module) Sweep(ctx context.Context) error {
	return errors.Join(m.sweepProject(ctx), m.sweepAllowances(ctx))
}
