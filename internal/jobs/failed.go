package jobs

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// StillFailed returns the failed jobs of one name that were enqueued since a time, and after which no other with
// the same arguments was. They come in the order in which those arguments were first enqueued.
func StillFailed(ctx context.Context, db pg.Querier, kind jobwire.Kind, name string, since time.Time, limit int) ([]Stored, error) {
	rows, _ := db.Query(ctx, selectJobs("arguments")+`
		JOIN (SELECT (array_agg(id ORDER BY place DESC))[1] AS last, min(place) AS first FROM purlin.jobs WHERE name = $2 AND kind = $1
		      GROUP BY arguments HAVING bool_or(state = 'Failed')) tried ON id = last
		WHERE state = 'Failed' AND created_at >= $3 ORDER BY first LIMIT $4`, kind, name, since, limit)
	return pgx.CollectRows(rows, scanJob)
}
