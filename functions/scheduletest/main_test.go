// Package scheduletest tests schedules through real hosts, whose clock the tests set.
package scheduletest

import (
	"maps"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/purlin/purlin/host"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/internal/pgtest"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

// world is a workspace with the test program, and a clock that stands still.
type world struct {
	*Workspace
	t   *testing.T
	now *atomic.Int64
}

// Times are written without the year 2027, in UTC.
const layout = "01-02 15:04"

func instant(t *testing.T, text string) time.Time {
	t.Helper()
	at, err := time.Parse("2006 "+layout, "2027 "+text)
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func newWorld(t *testing.T, start string) *world {
	t.Helper()
	w := &world{t: t, now: &atomic.Int64{}}
	w.set(start)
	w.Workspace = New(t, func(o *host.Options) { o.Clock, o.SessionLifetime = w.clock, 100*365*24*time.Hour })
	w.Apply(Files(t, "testdata/app", nil)).OK()
	return w
}

func (w *world) clock() time.Time { return time.Unix(w.now.Load(), 0) }

func (w *world) set(to string) { w.now.Store(instant(w.t, to).Unix()) }

// pass sets the clock, and waits until every slot has been dealt with and every job has ended.
func (w *world) pass(to string) {
	w.t.Helper()
	w.set(to)
	pgtest.Eventually(w.t, "the slots until "+to, func() bool {
		return w.DB.Int(`SELECT (SELECT count(*) FROM purlin.schedules WHERE NOT paused AND next_slot <= $1) +
		                        (SELECT count(*) FROM purlin.jobs WHERE finished_at IS NULL)`, w.clock()) == 0
	})
}

// restart stops the host, and starts another at a later time.
func (w *world) restart(at string) {
	w.t.Helper()
	Equal(w.t, nil, w.Host.Stop())
	w.set(at)
	w.Workspace = w.Another()
	w.pass(at)
}

func (w *world) put(key string, schedule Values) *Answer {
	return w.Do(http.MethodPut, "admin/schedules/"+key, schedule)
}

// add makes a schedule whose ticks have its key as their name.
func (w *world) add(key, cron string, more Values) {
	w.t.Helper()
	schedule := Values{"Job": "tick", "Cron": cron, "Arguments": Values{"Name": key}}
	maps.Copy(schedule, more)
	w.put(key, schedule).OK()
}

func (w *world) status(key string) jobwire.ScheduleStatus {
	w.t.Helper()
	return Data[jobwire.ScheduleStatus](w.Get("admin/schedules/" + key))
}

// ticked fails the test unless the jobs with this name have run for just these slots, in this order.
func (w *world) ticked(name string, want ...string) {
	w.t.Helper()
	var got []string
	for _, text := range w.Column("tick", "slot", Values{"Filter": "record.name == params.name", "Params": Values{"name": name}, "Sort": []string{"Number"}}) {
		slot, _ := time.Parse(time.RFC3339, text)
		got = append(got, slot.Format(layout))
	}
	if !slices.Equal(want, got) {
		w.t.Errorf("%s: want the slots %v, got %v", name, want, got)
	}
}
