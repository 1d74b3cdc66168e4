package main

import (
	"fmt"
	"net/http"
	"slices"
	"syscall"
	"testing"
	"time"

	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// A process has only the real clock, so downtime is made by setting a schedule's place back.
func TestEachSlotRunsOnceOnTwoHosts(t *testing.T) {
	t.Parallel()
	url := pgtest.Database(t)
	db := pgtest.Open(t, url)
	first, owner, another := jobHostsOn(t, url)
	owner = owner.At(another().url)
	add := func(key string, schedule Values) {
		schedule["Job"], schedule["Arguments"] = "script", Values{"Steps": []string{"note " + key}}
		owner.Do(http.MethodPut, "admin/schedules/"+key, schedule).OK()
	}
	slotsOf := func(key string) (slots []time.Time) {
		for _, job := range Data[wire.Page[jobwire.Job]](owner.Get("admin/jobs?Limit=1000&Kind=Job&State=Succeeded")).Items {
			if job.Schedule == key {
				slots = append(slots, job.Slot)
			}
		}
		return slices.SortedFunc(slices.Values(slots), time.Time.Compare)
	}
	settle := func() {
		pgtest.Eventually(t, "the slots", func() bool {
			return db.Int(`SELECT (SELECT count(*) FROM purlin.schedules WHERE NOT paused AND next_slot <= now()) + (SELECT count(*) FROM purlin.jobs WHERE finished_at IS NULL)`) == 0
		})
	}

	add("second", Values{"Cron": "@every 1s", "Missed": "All"})
	for range 3 {
		first.end(syscall.SIGKILL)
		first = another()
	}
	pgtest.Eventually(t, "some slots", func() bool { return len(slotsOf("second")) > 3 })
	owner.Post("admin/schedules/second/pause", nil).OK()
	settle()
	seconds := slotsOf("second")
	for i, slot := range seconds {
		Equal(t, seconds[0].Add(time.Duration(i)*time.Second), slot)
	}
	Equal(t, len(seconds), owner.Count("note"))

	add("hourly", Values{"Cron": fmt.Sprint((time.Now().UTC().Minute()+30)%60, " * * * *"), "TimeZone": "UTC"})
	for _, hour := range []string{"1", "2"} { // A year of slots has both clock changes.
		add("daily"+hour, Values{"Cron": "30 " + hour + " * * *", "TimeZone": "America/New_York", "Missed": "All", "MaxMissed": 366, "Overlap": "Allow"})
	}
	db.Run(`UPDATE purlin.schedules SET next_slot = next_slot - interval '400 days' WHERE NOT paused`)
	settle()
	Equal(t, 1, len(slotsOf("hourly")))
	zone := must(time.LoadLocation("America/New_York"))
	for _, key := range []string{"daily1", "daily2"} {
		slots := slotsOf(key)
		Equal(t, true, len(slots) >= 366)
		year, month, day := slots[0].In(zone).Date()
		for i, slot := range slots {
			Equal(t, time.Date(year, month, day+i, 12, 0, 0, 0, zone).Format(time.DateOnly), slot.In(zone).Format(time.DateOnly))
		}
	}
}
