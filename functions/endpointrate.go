package functions

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
)

// ErrTooFast reports a caller who has used up an endpoint's rate limit.
var ErrTooFast = fault.TooFast("endpoints.rateLimited", "You call this endpoint too often. Wait as Retry-After says.")

// spendTimeout bounds the wait for a connection and for the caller's other requests.
const spendTimeout = 10 * time.Second

// spend counts a request against its caller's allowance, which all hosts share and which comes back evenly.
func (m *Module) spend(call *op.Call, f *function) error {
	in := &f.Inbound
	if in.Requests == 0 {
		return nil
	}
	period := time.Duration(in.Period) * time.Millisecond
	cost := (period / time.Duration(in.Requests)).Truncate(time.Microsecond)
	rule := fmt.Sprint(f.ID, " ", in.Requests, " ", in.Period) // A changed limit starts afresh.
	var batch pgx.Batch
	var allowed bool
	var owed float64
	batch.Queue(pg.CommitLazily)
	batch.Queue(`
		INSERT INTO purlin.allowances AS a VALUES ($1, $2, clock_timestamp() + $3::bigint * interval '1 microsecond')
		ON CONFLICT (rule, user_id) DO UPDATE SET full_at = greatest(a.full_at, clock_timestamp()) + $3 * interval '1 microsecond'
		WHERE a.full_at <= clock_timestamp() + $4::bigint * interval '1 microsecond'`, rule, call.Caller.ID, cost.Microseconds(), (period - cost).Microseconds(),
	).Exec(func(changed pgconn.CommandTag) error { allowed = changed.RowsAffected() > 0; return nil })
	batch.Queue(`SELECT extract(epoch FROM full_at - clock_timestamp())::float8 FROM purlin.allowances WHERE rule = $1 AND user_id = $2`, rule, call.Caller.ID).
		QueryRow(func(row pgx.Row) error { return row.Scan(&owed) })
	ctx, cancel := context.WithTimeout(context.Background(), spendTimeout)
	defer cancel()
	if err := m.pool.SendBatch(ctx, &batch).Close(); err != nil || allowed {
		return err
	}
	seconds := max(1, int(math.Ceil(owed-(period-cost).Seconds())))
	return ErrTooFast.Msgf("%s takes %d requests in %v. Try again in %d seconds.", f.Key, in.Requests, period, seconds).With(fault.RetryAfter, seconds)
}

func (m *Module) sweepAllowances(ctx context.Context) error {
	_, err := m.pool.Exec(ctx, `DELETE FROM purlin.allowances WHERE full_at < now()`)
	return err
}
