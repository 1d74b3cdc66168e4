package usage_test

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin/purlin/entity"
	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/pg"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/entitywire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/sdk/wire/usagewire"
	"github.com/purlin/purlin/settings"
	"github.com/purlin/purlin/usage"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

const (
	note    = `{Key: note, Fields: [{Key: code, Type: String, Unique: true}]}`
	notes   = "entity/note/instances"
	tooMany = "usage.records.limitReached"
)

func limited(options usage.Options) func(*host.Options) {
	return func(o *host.Options) { o.Usage = options }
}

func latest(ws *Workspace) usagewire.Usage { return Data[usagewire.Usage](ws.Get("admin/usage")) }

func count(ws *Workspace) usagewire.Usage {
	return Data[usagewire.Usage](ws.Post("admin/usage/count", nil))
}

func outcomes(a *Answer) (all []string) {
	for _, item := range Data[entitywire.BulkResult](a).Items {
		if all = append(all, string(item.Outcome)); item.Errors != nil {
			all[len(all)-1] = item.Errors[0].Code
		}
	}
	return all
}

func imported(archived bool) Values {
	return Values{"Items": []Values{{"Versions": []Values{{"At": "2020-01-01T00:00:00Z", "Archived": archived}}}}}
}

func TestWithoutALimitNothingIsCountedUnlessAsked(t *testing.T) {
	t.Parallel()
	ws := New(t, limited(usage.Options{Interval: time.Millisecond})).Define(note)
	ws.Create("note", Values{})
	ws.User("carl", "configurator").Get("admin/usage").Fails(403, "security.forbidden")
	ctx := sdk.WithClient(t.Context(), &sdk.Client{URL: ws.URL, Token: ws.Token})
	before, reading := sdk.Usage(ctx)
	after, counting := sdk.CountUsage(ctx)
	Equal(t, nil, errors.Join(reading, counting))
	Equal(t, nil, before.CountedAt)
	Equal(t, usagewire.Measure{Used: 1, Parts: map[string]int64{"note": 1}}, after.Records)
	ws.Create("note", Values{})
}

func TestAtTheLimitOnlyGrowthIsRefused(t *testing.T) {
	t.Parallel()
	ws := New(t, limited(usage.Options{MaxRecords: 3}))
	ws.Apply(Files(t, "testdata/app", map[string]string{"schedules.yaml": `[{Key: rare, Job: idle, Cron: "0 0 29 2 *"}]`})).OK()
	archived, kept := ws.Archive(ws.Create("note", Values{})), ws.Create("note", Values{"code": "kept"})
	ws.Key("create").Create("note", Values{})
	ws.Key("command").Post("commands/grow", nil).OK()
	job := "jobs/" + Data[jobwire.Enqueued](ws.Key("job").Post("functions/idle/enqueue", nil)).JobID.String()
	ws.Get(job + "?WaitSeconds=30").OK()
	Equal(t, false, count(ws).Records.Reached)
	ws.Create("note", Values{})
	Equal(t, usagewire.Measure{Used: 3, Limit: new(int64(3)), Reached: true, Parts: map[string]int64{"note": 3}}, count(ws).Records)

	for _, refused := range []*Answer{
		ws.TryCreate("note", Values{}), ws.User("ann").TryCreate("note", Values{}), ws.TryRestore(archived), ws.Another().TryCreate("note", Values{}),
		ws.Post("commands/grow", nil), ws.Post("commands/cheat", nil),
		ws.Post("functions/idle/enqueue", nil), ws.Post(job+"/again", nil), ws.Post("admin/schedules/rare/run", nil),
	} {
		refused.Fails(422, tooMany)
	}
	ws.Composite(CreateStep("note", Values{})).Fails(422, tooMany+"@Steps[0]")
	step := UpdateStep(kept, Values{})
	step["StepId"] = "kept"
	ws.Post("composite-mutations", Values{"Steps": []Values{step}, "With": []Values{{"Path": "functions/idle/enqueue"}}}).Fails(422, tooMany+"@With[0]")
	items := []Values{{"Values": Values{"code": "kept"}}, {"Values": Values{"code": "new"}}}
	Equal(t, []string{tooMany}, outcomes(ws.Post(notes+"/bulk-create", Values{"Items": items[1:]})))
	Equal(t, []string{"Unchanged", tooMany}, outcomes(ws.Post(notes+"/bulk-upsert", Values{"MatchOn": "code", "Items": items})))
	Equal(t, []string{tooMany}, outcomes(ws.Post(notes+"/import-history", imported(false))))
	Equal(t, 3, ws.Count("note"))

	for _, retry := range []*Answer{
		ws.Key("create").TryCreate("note", Values{}), ws.Key("command").Post("commands/grow", nil), ws.Key("job").Post("functions/idle/enqueue", nil),
	} {
		Equal(t, true, retry.OK().Replayed())
	}
	ws.Update(kept, Values{"code": "changed"})
	ws.TryDelete(archived).OK()
	ws.Post("commands/look", nil).OK()
	Equal(t, jobwire.Succeeded, Data[jobwire.Job](ws.Get("jobs/"+Data[string](ws.Post("commands/tidy", nil))+"?WaitSeconds=30")).State)
	Equal(t, false, count(ws).Records.Reached)
	ws.Post("commands/grow", nil).OK()
	ws.Create("note", Values{})
}

func TestOneHostCountsForAll(t *testing.T) {
	t.Parallel()
	ws := New(t, limited(usage.Options{MaxRecords: 1, Interval: time.Hour})).Define(note)
	pgtest.Eventually(t, "the first count", func() bool { return latest(ws).CountedAt != nil })
	ws.DB.Run(`
		CREATE TABLE counts (at timestamptz);
		CREATE RULE noted AS ON UPDATE TO purlin.usage WHERE new.counted_at <> old.counted_at DO ALSO INSERT INTO counts VALUES (now())`)
	hosts := []*Workspace{ws, ws.Another(), ws.Another()}
	ws.Create("note", Values{})
	ws.DB.Run(`UPDATE purlin.usage SET claimed_at = claimed_at - interval '1 hour'`)
	for _, h := range hosts {
		pgtest.Eventually(t, "the limit", func() bool { return slices.Contains(h.TryCreate("note", Values{"code": "a"}).Problems(), tooMany) })
	}
	Equal(t, 1, ws.DB.Int(`SELECT count(*) FROM counts`))
}

func TestTheLimitOfStorage(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(note)
	before := count(ws).Storage
	ws = ws.Another(limited(usage.Options{MaxStorage: before.Used + 1<<20, Interval: 100 * time.Millisecond}))
	first := ws.Create("note", Values{})
	pgtest.Eventually(t, "the limit", func() bool {
		return outcomes(ws.Post(notes+"/bulk-create", Values{"Items": slices.Repeat([]Values{{"Values": Values{}}}, 100)}))[0] != "Created"
	})
	ws.TryCreate("note", Values{}).Fails(422, "usage.storage.limitReached")
	ws.TryDelete(ws.Archive(first)).OK()
	after := latest(ws).Storage
	Equal(t, []bool{true, true, true}, []bool{after.Reached, after.Parts["Records"] > before.Parts["Records"], after.Parts["History"] > before.Parts["History"]})
}

func TestAnotherModuleAddsItsBytes(t *testing.T) {
	t.Parallel()
	pool, err := pg.Open(t.Context(), pgtest.Database(t), 2)
	Equal(t, nil, err)
	defer pool.Close()
	runner := &txn.Runner{Pool: pool, Config: config.NewStore(pool)}
	settings.New(runner.Config)
	limits, err := usage.New(t.Context(), &op.Dispatcher{Runner: runner, Log: slog.New(slog.DiscardHandler)}, entity.New(runner, time.Now), usage.Options{MaxStorage: 10 << 30})
	Equal(t, nil, err)
	limits.Stores["Files"] = func(context.Context, pg.Querier) (int64, error) { return 9 << 30, nil }
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	running.Go(func() { limits.Run(ctx) })
	pgtest.Eventually(t, "the count", func() bool { return errors.Is(limits.MayStore(1<<30), usage.ErrStorage) })
	Equal(t, nil, errors.Join(limits.MayStore(1<<29), limits.MayGrow()))
}

// Counts that follow the change log, and scans, race with saves of every kind. The tables are the checker.
func TestTheCountNeverDrifts(t *testing.T) {
	t.Parallel()
	ws := New(t, limited(usage.Options{MaxRecords: 1 << 40, Interval: 10 * time.Millisecond})).Define(note, `{Key: memo, Fields: [{Key: code, Type: String}]}`)
	other := ws.Another()
	for round := range 6 {
		var finished atomic.Bool
		rescans := Later(func() *Answer {
			for !finished.Load() {
				if round%2 == 1 {
					ws.DB.Run(`UPDATE purlin.usage SET tally = '{}'`)
				}
				other.Post("admin/usage/count", nil)
			}
			return nil
		})
		Together(4, func(i int) *Answer {
			random := rand.New(rand.NewPCG(uint64(round), uint64(i)))
			for range 10 {
				switch r := ws.Create([]string{"note", "memo"}[random.IntN(2)], Values{}); random.IntN(6) {
				case 0:
					ws.Archive(r)
				case 1:
					ws.TryRestore(ws.Archive(r)).OK()
				case 2:
					ws.TryDelete(ws.Archive(r)).OK()
				case 3:
					ws.Post(notes+"/import-history", imported(random.IntN(2) == 0)).OK()
				case 4:
					item := func(r Record) Values { return Values{"Id": r.ID, "RowVersion": r.RowVersion} }
					ws.Post("entity/"+r.Entity+"/instances/merge", Values{"Target": item(r), "Sources": []Values{item(ws.Create(r.Entity, Values{}))}, "Reason": "Twins"}).OK()
				}
			}
			return nil
		})
		finished.Store(true)
		rescans()
		Equal(t, map[string]int64{"note": int64(ws.Count("note")), "memo": int64(ws.Count("memo"))}, count(ws).Records.Parts)
	}
	memos := ws.Definition("memo").ID
	ws.Do(http.MethodDelete, "admin/entity-definitions/memo?AllowRemoval=true", nil).OK()
	Equal(t, int64(ws.Count("note")), count(ws).Records.Used)
	ws.Post("admin/removed/"+memos+"/restore", Values{}).OK()
	Equal(t, int64(ws.Count("note")+ws.Count("memo")), count(ws).Records.Used)
}

func TestTablesAreScannedOnlyOnceADay(t *testing.T) {
	t.Parallel()
	ws := New(t).Define(note)
	ws.Create("note", Values{})
	count(ws)
	table, _ := ws.Table("note")
	ws.DB.Run(`DELETE FROM ` + table)
	ws.Create("note", Values{})
	Equal(t, 2, count(ws).Records.Used)
	ws.DB.Run(`UPDATE purlin.usage SET tally = jsonb_set(tally::jsonb, '{ScannedAt}', to_jsonb(now() - interval '25 hours'))`)
	Equal(t, 1, count(ws).Records.Used)
}
