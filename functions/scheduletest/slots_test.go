package scheduletest

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func TestOneRunADayOverBothClockChangesOnTwoHosts(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "03-13 00:00")
	w.Another()
	for _, now := range []string{"03-13 08:00", "03-14 06:30", "03-14 07:00", "03-14 07:30", "03-15 08:00", "11-06 08:00"} {
		w.pass(now)
	}
	w.add("quarter", "*/15 * * * *", Values{"TimeZone": "America/New_York"})
	for _, now := range []string{"11-07 05:30", "11-07 06:00", "11-07 06:30", "11-07 07:30", "11-08 08:00"} {
		w.pass(now)
	}
	w.ticked("nightly", "03-13 07:30", "03-14 07:00", "03-15 06:30", "11-06 06:30", "11-07 07:30", "11-08 07:30")
	w.ticked("early", "03-13 06:30", "03-14 06:30", "03-15 05:30", "11-06 05:30", "11-07 05:30", "11-08 06:30")
	w.ticked("quarter", "11-07 05:30", "11-07 06:00", "11-07 06:30", "11-07 07:30", "11-08 08:00")

	job := Data[jobwire.Job](w.Get("jobs/" + w.status("early").LastJobID.String()))
	Equal(t, []any{"nightly", "early", instant(t, "11-08 06:30"), wire.SourceSchedule}, []any{job.Name, job.Schedule, job.Slot, job.Origin.Source})
	Equal(t, 0, w.DB.Int(`SELECT count(*) FROM purlin.changes WHERE kind = 'record.Create' AND source <> $1`, wire.SourceSchedule))
}

func TestRestartsAndDowntime(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "06-01 10:01")
	w.add("once", "*/10 * * * *", nil)
	w.add("skip", "*/10 * * * *", Values{"Missed": "Skip"})
	w.add("all", "*/10 * * * *", Values{"Missed": "All"})
	w.add("capped", "*/10 * * * *", Values{"Missed": "All", "MaxMissed": 2})
	w.add("burst", "@every 10m", Values{"Missed": "All", "Overlap": "Allow"})
	for _, now := range []string{"06-01 10:05", "06-01 10:09", "06-01 10:11", "06-01 10:16", "06-01 10:20", "06-01 10:20"} {
		w.restart(now)
	}
	for _, name := range []string{"once", "skip", "all", "capped", "burst"} {
		w.ticked(name, "06-01 10:10", "06-01 10:20")
	}

	w.restart("06-01 11:22")
	w.pass("06-01 11:30")
	over := func(slots ...string) []string {
		return slices.Concat([]string{"06-01 10:10", "06-01 10:20"}, slots, []string{"06-01 11:30"})
	}
	w.ticked("once", over("06-01 11:20")...)
	w.ticked("skip", over()...)
	w.ticked("all", over("06-01 10:30", "06-01 10:40", "06-01 10:50", "06-01 11:00", "06-01 11:10", "06-01 11:20")...)
	w.ticked("capped", over("06-01 11:10", "06-01 11:20")...)
	Equal(t, []int{9, 9}, []int{
		w.DB.Int(`SELECT count(*) FROM purlin.jobs WHERE terms->>'Schedule' = 'burst'`),
		w.DB.Int(`SELECT count(DISTINCT terms->>'Slot') FROM purlin.jobs WHERE terms->>'Schedule' = 'burst'`),
	})

	// A host whose clock is behind changes the configuration, and so takes the last slot for the next.
	behind := w.Another(func(o *host.Options) { o.Clock = func() time.Time { return w.clock().Add(-time.Second) } })
	behind.Do(http.MethodPut, "admin/functions/tick", Values{"Enabled": true}).OK()
	w.pass("06-01 11:31")
	w.ticked("once", over("06-01 11:20")...)
}

func TestOverlap(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "06-01 10:01")
	for _, rule := range []string{"Wait", "Skip", "Allow"} {
		w.add(rule, "*/10 * * * *", Values{"Job": "hold", "Overlap": rule, "Arguments": Values{"Name": "release"}})
	}
	slotsOf := func(key string) (slots []string) {
		for _, job := range slices.Backward(Data[wire.Page[jobwire.Job]](w.Get("admin/jobs")).Items) {
			if job.Schedule == key {
				slots = append(slots, job.Slot.Format("15:04"))
			}
		}
		return slots
	}
	for i, now := range []string{"06-01 10:10", "06-01 10:20", "06-01 10:30"} {
		w.set(now)
		pgtest.Eventually(t, "the slot", func() bool { return len(slotsOf("Allow")) > i })
	}
	Equal(t, [][]string{{"10:10"}, {"10:10"}}, [][]string{slotsOf("Wait"), slotsOf("Skip")})
	w.Post("admin/schedules/Wait/run", nil).Fails(409, "schedules.running")
	w.Post("admin/schedules/Skip/run", nil).Fails(409, "schedules.running")
	w.Post("admin/schedules/Allow/run", nil).OK()

	// A deploy leaves the slot that waits in its place.
	w.Apply(Files(t, "testdata/app", map[string]string{"more.go": "package main\n"})).OK()
	Equal(t, instant(t, "06-01 10:20"), *w.status("Wait").NextSlot)
	Equal(t, false, w.status("Wait").LastJobState.IsFinal())

	w.Create("tick", Values{"name": "release"})
	w.pass("06-01 10:30")
	w.pass("06-01 10:40")
	Equal(t, []string{"10:10", "10:30", "10:40"}, slotsOf("Wait"))
	Equal(t, []string{"10:10", "10:40"}, slotsOf("Skip"))
	Equal(t, []string{"10:10", "10:20", "10:30", "10:30", "10:40"}, slotsOf("Allow"))
}

func TestNothingPilesUpWhilePausedOrDisabled(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "06-01 10:01")
	w.add("all", "*/10 * * * *", Values{"Missed": "All"})

	paused := Data[jobwire.ScheduleStatus](w.Post("admin/schedules/all/pause", nil))
	Equal(t, []any{true, (*time.Time)(nil)}, []any{paused.Paused, paused.NextSlot})
	w.add("all", "*/10 * * * *", Values{"Missed": "All", "MaxMissed": 50})
	w.restart("06-01 10:35")
	first, again := w.Key("k").Post("admin/schedules/all/run", nil), w.Key("k").Post("admin/schedules/all/run", nil)
	Equal(t, Data[jobwire.Enqueued](first), Data[jobwire.Enqueued](again))
	Equal(t, "owner", Data[jobwire.Job](w.Get("jobs/"+Data[jobwire.Enqueued](first).JobID.String()+"?WaitSeconds=30")).Origin.ActorID)
	Equal(t, instant(t, "06-01 10:40"), *Data[jobwire.ScheduleStatus](w.Post("admin/schedules/all/resume", nil)).NextSlot)
	w.pass("06-01 10:40")
	w.ticked("all", "06-01 10:35", "06-01 10:40")

	w.Do(http.MethodPut, "admin/functions/tick", Values{"Enabled": false}).OK()
	w.Post("admin/schedules/all/run", nil).Fails(409, "functions.disabled")
	w.Post("admin/schedules/all/pause", nil).OK()
	resumed := Data[jobwire.ScheduleStatus](w.Post("admin/schedules/all/resume", nil))
	Equal(t, []any{true, (*time.Time)(nil)}, []any{resumed.Disabled, resumed.NextSlot})
	w.set("06-01 11:35")
	w.Do(http.MethodPut, "admin/functions/tick", Values{"Enabled": true}).OK()
	w.pass("06-01 11:40")
	w.ticked("all", "06-01 10:35", "06-01 10:40", "06-01 11:40")

	// A new expression counts from now, and not from the last slot.
	w.set("06-01 11:47")
	w.add("all", "* * * * *", Values{"Missed": "All"})
	Equal(t, instant(t, "06-01 11:48"), *w.status("all").NextSlot)

	var audited []string
	for _, entry := range slices.Backward(Data[wire.Page[wire.LogEntry]](w.Get("admin/audit?Kind=schedule")).Items) {
		audited = append(audited, entry.Kind[len("schedule."):])
	}
	Equal(t, []string{"Set", "Pause", "Set", "Run", "Resume", "Pause", "Resume", "Set"}, audited)
}
