package overview

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/runs"
	"github.com/purlin/purlin/internal/strictjson"
	"github.com/purlin/purlin/sdk/wire/overviewwire"
)

// The most failed runs that an overview reads, and the most functions that it lists as failing.
const (
	MaxFailedRuns = 10_000
	MaxFailing    = 20
)

var periods = map[overviewwire.Period]struct {
	step   time.Duration
	points int
}{
	overviewwire.Hour: {time.Minute, 60},
	overviewwire.Day:  {30 * time.Minute, 48},
	overviewwire.Week: {3 * time.Hour, 56},
}

// Operations lists the module's operations.
func (m *Module) Operations() []*op.Operation {
	return []*op.Operation{op.Read(op.Spec{
		Name: "overview.get", Method: http.MethodGet, Path: "admin/overview", Access: op.Configurators,
		Summary: "Get the requests, the failed runs and the backlog of jobs over the last hour, day or week",
	}, m.report)}
}

// chart is an overview that is being filled.
type chart struct {
	overviewwire.Overview
	from time.Time
	step time.Duration
}

// at returns the point of an instant. The last takes what a host with a clock that is ahead has written.
func (c *chart) at(instant time.Time) *overviewwire.Point {
	return &c.Points[min(max(int(instant.Sub(c.from)/c.step), 0), len(c.Points)-1)]
}

func (m *Module) report(ctx context.Context, _ *op.Call, req overviewwire.OverviewRequest) (overviewwire.Overview, error) {
	period, known := periods[cmp.Or(req.Period, overviewwire.Day)]
	if !known {
		return overviewwire.Overview{}, strictjson.ErrMalformed.Msgf("Period is one of %s.", fault.Choices(req.Period.Enum())).At("Period")
	}
	now := time.Now().UTC()
	c := &chart{step: period.step, from: now.Truncate(period.step).Add(-time.Duration(period.points-1) * period.step)}
	c.StepSeconds = int(period.step.Seconds())
	for i := range period.points {
		c.Points = append(c.Points, overviewwire.Point{At: c.from.Add(time.Duration(i) * period.step)})
	}
	var err error
	if c.Backlog, err = m.flush(ctx, now.Truncate(time.Minute)); err == nil {
		err = m.addMinutes(ctx, c)
	}
	if err == nil {
		err = m.addFailures(ctx, c)
	}
	return c.Overview, err
}

func (m *Module) addMinutes(ctx context.Context, c *chart) error {
	var sum overviewwire.Point
	rows, _ := m.pool.Query(ctx, `
		SELECT date_bin($2, minute, $1), sum(answered)::bigint, sum(refused)::bigint, sum(failed)::bigint, max(backlog)
		FROM purlin.minutes WHERE minute >= $1 GROUP BY 1`, c.from, c.step)
	_, err := pgx.ForEachRow(rows, []any{&sum.At, &sum.Answered, &sum.Refused, &sum.Failed, &sum.Backlog}, func() error {
		p := c.at(sum.At)
		p.Answered, p.Refused, p.Failed, p.Backlog = p.Answered+sum.Answered, p.Refused+sum.Refused, p.Failed+sum.Failed, max(p.Backlog, sum.Backlog)
		return nil
	})
	return err
}

func (m *Module) addFailures(ctx context.Context, c *chart) error {
	var (
		run       overviewwire.Failing
		failedJob uuid.UUID
		read      int
		places    = map[[2]string]int{}
		counted   = map[uuid.UUID]bool{uuid.Nil: true}
	)
	rows, _ := m.pool.Query(ctx, `
		SELECT kind, name, started_at, failure_code, COALESCE((SELECT id FROM purlin.jobs WHERE id = r.job_id AND state = 'Failed'), $3)
		FROM purlin.runs r WHERE failure_code <> '' AND id >= $1 ORDER BY id DESC LIMIT $2`, runs.FirstID(c.from), MaxFailedRuns+1, uuid.Nil)
	_, err := pgx.ForEachRow(rows, []any{&run.Kind, &run.Name, &run.LastAt, &run.LastCode, &failedJob}, func() error {
		if read++; read > MaxFailedRuns {
			c.Partial = true
			return nil
		}
		c.at(run.LastAt).FailedRuns++
		place, seen := places[[2]string{run.Kind, run.Name}]
		if !seen {
			place, run.LastAt = len(c.Failing), run.LastAt.UTC()
			places[[2]string{run.Kind, run.Name}], c.Failing = place, append(c.Failing, run)
		}
		if c.Failing[place].Runs++; !counted[failedJob] {
			counted[failedJob] = true
			c.Failing[place].Jobs++
		}
		return nil
	})
	// Those with failed jobs come first, so that a flood of refusals cannot push them off the list.
	slices.SortStableFunc(c.Failing, func(a, b overviewwire.Failing) int {
		return cmp.Or(cmp.Compare(b.Jobs, a.Jobs), cmp.Compare(b.Runs, a.Runs))
	})
	c.Failing = c.Failing[:min(len(c.Failing), MaxFailing)]
	return err
}
