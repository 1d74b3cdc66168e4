package jobs

import (
	"context"

	"github.com/purlin/purlin/internal/pg"
)

// Backlog counts, up to most, the jobs that are due and have not started. No index holds a job's state, so it
// counts the tickets that are on offer, and the jobs that wait in a lane without one.
func Backlog(ctx context.Context, db pg.Querier, most int) (count int64, err error) {
	err = db.QueryRow(ctx, `
		SELECT count(*) FROM (
			SELECT FROM purlin.river_job WHERE state = 'available' AND scheduled_at <= now()
			UNION ALL
			SELECT FROM purlin.jobs WHERE lane_state = '`+waiting+`'
			LIMIT $1) due`, most).Scan(&count)
	return count, err
}
