package sdk

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
)

// Cron enqueues a [Job] on a schedule, as in Cron("30 2 * * *", "Europe/Berlin"). Each slot gets one
// job, however many hosts there are. By default a slot waits until the job before it has ended, and
// of several that were missed only the latest runs.
func Cron(expression, timeZone string, options ...CronOption) Option {
	return func(f *functionwire.Function) {
		schedule := jobwire.Schedule{Cron: expression, TimeZone: timeZone}
		for _, option := range options {
			option(&schedule)
		}
		f.Schedules = append(f.Schedules, schedule)
	}
}

// CronOption changes a schedule.
type CronOption func(*jobwire.Schedule)

// CronKey gives a schedule a key other than its job's id. A job's second schedule needs one.
func CronKey(key string) CronOption { return func(s *jobwire.Schedule) { s.Key = key } }

// CronArguments sets what a schedule's jobs are called with. It panics if that cannot be written as JSON.
func CronArguments(args any) CronOption {
	encoded, err := json.Marshal(args)
	if err != nil {
		panic(fmt.Errorf("sdk.CronArguments: %w", err))
	}
	return func(s *jobwire.Schedule) { s.Arguments = encoded }
}

// SkipMissed runs no slot that is over a minute old.
func SkipMissed() CronOption { return func(s *jobwire.Schedule) { s.Missed = jobwire.MissedSkip } }

// RunAllMissed runs every missed slot, oldest first, or the latest limit of them. [Slot] tells them apart.
func RunAllMissed(limit int) CronOption {
	return func(s *jobwire.Schedule) { s.Missed, s.MaxMissed = jobwire.MissedAll, cmp.Or(limit, -1) }
}

// SkipOverlaps drops a slot that comes before the schedule's last job has ended.
func SkipOverlaps() CronOption { return func(s *jobwire.Schedule) { s.Overlap = jobwire.OverlapSkip } }

// AllowOverlaps runs a slot whether or not the schedule's last job has ended.
func AllowOverlaps() CronOption {
	return func(s *jobwire.Schedule) { s.Overlap = jobwire.OverlapAllow }
}

// Slot returns the instant, in UTC, for which a schedule enqueued the running job, or at which it was
// run by hand. It reports false if no schedule did.
func Slot(ctx context.Context) (time.Time, bool) {
	if i := scopeOf(ctx).invocation; i != nil {
		return i.job.Slot, !i.job.Slot.IsZero()
	}
	return time.Time{}, false
}

// Schedules looks after the schedules of the code and of the configuration. It needs a configurator's rights.
var Schedules schedules

type schedules struct{}

const schedulesPath = "admin/schedules"

// List returns every schedule, by key.
func (schedules) List(ctx context.Context) ([]jobwire.ScheduleStatus, error) {
	return listWhole[jobwire.ScheduleStatus](ctx, schedulesPath)
}

// Get returns one schedule.
func (schedules) Get(ctx context.Context, key string) (jobwire.ScheduleStatus, error) {
	return ask[jobwire.ScheduleStatus](ctx, http.MethodGet, below(schedulesPath, key), nil)
}

// Put adds or replaces a schedule of the configuration.
func (schedules) Put(ctx context.Context, schedule jobwire.Schedule) (jobwire.Schedule, error) {
	return ask[jobwire.Schedule](ctx, http.MethodPut, below(schedulesPath, schedule.Key), schedule)
}

// Delete removes a schedule of the configuration.
func (schedules) Delete(ctx context.Context, key string) error {
	return Call(ctx, http.MethodDelete, below(schedulesPath, key), nil, nil)
}

// Pause drops a schedule's slots until it is resumed.
func (schedules) Pause(ctx context.Context, key string) (jobwire.ScheduleStatus, error) {
	return ask[jobwire.ScheduleStatus](ctx, http.MethodPost, below(schedulesPath, key, "pause"), nil)
}

// Resume lets a schedule go on with its next slot.
func (schedules) Resume(ctx context.Context, key string) (jobwire.ScheduleStatus, error) {
	return ask[jobwire.ScheduleStatus](ctx, http.MethodPost, below(schedulesPath, key, "resume"), nil)
}

// Run enqueues a schedule's job now, and returns its id. The next slot stays as it is.
func (schedules) Run(ctx context.Context, key string) (uuid.UUID, error) {
	result, err := ask[jobwire.Enqueued](ctx, http.MethodPost, below(schedulesPath, key, "run"), nil)
	return result.JobID, err
}

// Slots returns a schedule's coming slots.
func (schedules) Slots(ctx context.Context, key string, request jobwire.SlotsRequest) (jobwire.Slots, error) {
	return query[jobwire.Slots](ctx, below(schedulesPath, key, "slots"), request)
}

// Preview returns the coming slots of any expression.
func (schedules) Preview(ctx context.Context, request jobwire.PreviewRequest) (jobwire.Slots, error) {
	return ask[jobwire.Slots](ctx, http.MethodPost, below(schedulesPath, "preview"), request)
}
