package jobs

import (
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// Every job gets a ticket, so that enqueuing takes no lock. A job whose lane is full when its ticket
// is used waits without one, until the end of another job releases it. Starts and ends take turns on
// one lock, or a job could begin to wait just after the last one before it had looked.
const lockLanes = `SELECT pg_advisory_xact_lock($1, 0)`

// startSQL takes the ids and the turns of tickets, the time, and which of them are unsure. A job may be Running
// already: by an unsure start, whose attempt is counted, or because the database failed its last attempt's end.
const startSQL = `
	WITH offered AS (
		SELECT j.id, j.lane, j.width, j.place, j.state, j.began_at IS NULL AS is_first, row_number() OVER (PARTITION BY j.lane ORDER BY j.place) AS rank,
		       t.unsure AND j.state = 'Running' AS counted
		FROM purlin.jobs j JOIN unnest($1::uuid[], $2::bigint[], $4::boolean[]) AS t (id, turn, unsure) ON t.id = j.id AND t.turn = j.turn
		WHERE j.id = ANY($1) AND j.state IN ('Queued', 'Running')),
	judged AS MATERIALIZED (
		SELECT id, is_first, counted, CASE
			WHEN lane IS NULL OR state = 'Running' THEN true
			WHEN width > 0 THEN rank + (SELECT count(*) FROM purlin.jobs WHERE lane = o.lane AND lane_state = 'Running') <= width
			ELSE NOT EXISTS (SELECT FROM purlin.jobs WHERE lane = o.lane AND lane_state IN ('Queued', 'Waiting', 'Running') AND place < o.place)
			END AS starts
		FROM offered o),
	changed AS (
		UPDATE purlin.jobs j SET state = CASE WHEN starts THEN 'Running' ELSE 'Waiting' END, attempt = attempt + (starts AND NOT counted)::integer,
		       began_at = COALESCE(began_at, CASE WHEN starts THEN $3::timestamptz END)
		FROM judged WHERE j.id = ANY($1) AND j.id = judged.id AND j.finished_at IS NULL
		RETURNING j.id, kind, name, lane, attempt, max_attempts, terms, arguments, began_at, is_first, starts)
	SELECT id, kind, name, COALESCE(lane, ''), attempt, max_attempts, terms, arguments, began_at, is_first FROM changed WHERE starts`

// release gives a ticket to the first job that waits in a lane, for each time that the lane is
// listed. The transaction must hold the lanes' lock.
func (q *Queue) release(tx *txn.Tx, lanes []string) {
	if len(lanes) == 0 {
		return
	}
	tx.Batch.Queue(`
		WITH due AS (
			UPDATE purlin.jobs SET state = 'Queued', turn = turn + 1
			WHERE id = ANY(ARRAY(
				SELECT first.id FROM (SELECT lane, count(*) FROM unnest($1::text[]) lane GROUP BY 1) freed, LATERAL (
					SELECT id FROM purlin.jobs WHERE lane = freed.lane AND lane_state = 'Waiting' ORDER BY place LIMIT freed.count) first))
			RETURNING id, kind, turn, run_at, place),
		issued AS (`+issueTickets+`)
		SELECT DISTINCT kind FROM due`, lanes,
	).Query(func(rows pgx.Rows) error {
		var kind jobwire.Kind
		_, err := pgx.ForEachRow(rows, []any{&kind}, func() error { q.wakeAfter(tx, kind); return nil })
		return err
	})
}
