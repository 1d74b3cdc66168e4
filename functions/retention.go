package functions

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// How much of the project's past is kept. The active build and its programs always are.
const (
	KeptRevisions = 100
	// KeptBuilds counts the builds that were last active, and apart from them the failed ones.
	KeptBuilds = 100
	// KeptArtifacts is how many builds keep their compiled programs.
	KeptArtifacts = 20
)

// sweepProject removes the revisions, builds and programs that are no longer kept.
func (m *Module) sweepProject(ctx context.Context) error {
	var batch pgx.Batch
	batch.Queue(`DELETE FROM purlin.revisions WHERE number <= (SELECT draft FROM purlin.project) - $1`, KeptRevisions)
	batch.Queue(`
		DELETE FROM purlin.builds b
		USING (SELECT id, used_at, row_number() OVER (PARTITION BY failed ORDER BY used_at DESC) AS place FROM purlin.builds) old
		WHERE b.id = old.id AND b.used_at = old.used_at AND old.place > $1
		  AND b.id IS DISTINCT FROM (SELECT active_build_id FROM purlin.project)`, KeptBuilds)
	batch.Queue(`
		DELETE FROM purlin.artifacts a
		USING (SELECT build_id, max(used_at) AS used_at FROM purlin.artifacts GROUP BY build_id ORDER BY 2 DESC OFFSET $1) old
		WHERE a.build_id = old.build_id AND a.used_at <= old.used_at
		  AND a.build_id IS DISTINCT FROM (SELECT active_build_id FROM purlin.project)`, KeptArtifacts)
	return m.pool.SendBatch(ctx, &batch).Close()
}
