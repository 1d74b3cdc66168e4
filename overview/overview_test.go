package overview_test

import (
	"testing"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/overview"
	"github.com/purlin/purlin/sdk/wire/overviewwire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// totals reads an overview, and sums its points.
func totals(ws *Workspace, period string) (all overviewwire.Overview, sum overviewwire.Point) {
	all = Data[overviewwire.Overview](ws.Get("admin/overview?Period=" + period))
	for _, p := range all.Points {
		sum.Answered, sum.Refused, sum.Failed = sum.Answered+p.Answered, sum.Refused+p.Refused, sum.Failed+p.Failed
		sum.FailedRuns, sum.Backlog = sum.FailedRuns+p.FailedRuns, max(sum.Backlog, p.Backlog)
	}
	return all, sum
}

func TestRequestsOfEveryHostAreCountedOnce(t *testing.T) {
	t.Parallel()
	ws := New(t)
	other := ws.Another()
	_, before := totals(ws, "Hour")
	Together(20, func(i int) *Answer { return []*Workspace{ws, other}[i%2].Get("auth/me").OK() })
	other.Get("admin/users/nobody").Fails(404, "users.notFound")
	ws.Get("admin/overview?Period=Year").Fails(400, "request.malformed@Period")
	Equal(t, nil, other.Host.Stop())

	_, after := totals(ws, "Hour")
	Equal(t, overviewwire.Point{Answered: before.Answered + 21, Refused: before.Refused + 2}, after) // The first overview is one of them.
}

func TestEachPeriodHoldsItsOwnMinutesUntilTheyAreSwept(t *testing.T) {
	t.Parallel()
	ws := New(t)
	ws.DB.Run(`
		INSERT INTO purlin.minutes SELECT date_trunc('minute', now() - age::interval), 0, 0, n, n
		FROM (VALUES ('30 minutes', 1), ('5 hours', 10), ('3 days', 100), ('9 days', 1000)) old (age, n)`)
	for period, want := range map[string][3]int64{"Hour": {60, 1, 1}, "Day": {48, 11, 10}, "Week": {56, 111, 100}} {
		all, sum := totals(ws, period)
		Equal(t, want, [3]int64{int64(len(all.Points)), sum.Failed, sum.Backlog})
	}
	Equal(t, nil, ws.Host.Sweep(t.Context()))
	Equal(t, 111, ws.DB.Int(`SELECT sum(failed)::int FROM purlin.minutes`))
}

func TestFailuresAndBacklogAreCountedUpToTheirLimit(t *testing.T) {
	t.Parallel()
	ws := New(t)
	const failed, retried = "00000000-0000-4000-8000-000000000001", "00000000-0000-4000-8000-000000000002"
	ws.DB.Run(`
		INSERT INTO purlin.jobs (id, state, finished_at, lane, max_attempts, kind, name, width, run_at, terms, arguments)
		VALUES ($1, 'Failed', now(), NULL, 2, 'Job', 'digest', 0, now(), '{}', ''), ($2, 'Waiting', NULL, 'one', 2, 'Job', 'digest', 0, now(), '{}', '')`,
		failed, retried)
	addRuns := func(count int, name, code string, job any) {
		ws.DB.Run(`
			INSERT INTO purlin.runs
			SELECT (lpad(to_hex((extract(epoch FROM now()) * 1000)::bigint), 12, '0') || left(md5(random()::text), 20))::uuid, now(), 1, 1,
			       gen_random_uuid(), NULL, $4::uuid, 'Job', $2, 'Job', 'system', '', $3
			FROM generate_series(1, $1)`, count, name, code, job)
	}
	addRuns(5, "fine", "", nil)
	addRuns(2, "digest", "mail.down", failed)
	addRuns(1, "digest", "mail.down", retried)
	addRuns(overview.MaxFailedRuns-3, "noisy", "refused", nil)

	all, sum := totals(ws, "Day")
	Equal(t, [3]int64{overview.MaxFailedRuns, 1, 1}, [3]int64{sum.FailedRuns, sum.Backlog, all.Backlog})
	Equal(t, false, all.Partial)
	Equal(t, 2, len(all.Failing))
	Equal(t, overviewwire.Failing{Kind: "Job", Name: "digest", Runs: 3, Jobs: 1, LastAt: all.Failing[0].LastAt, LastCode: "mail.down"}, all.Failing[0])

	addRuns(1, "noisy", "refused", nil)
	all, sum = totals(ws, "Day")
	Equal(t, true, all.Partial)
	Equal(t, overview.MaxFailedRuns, sum.FailedRuns)
}
