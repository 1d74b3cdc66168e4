package functions

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/purlin/purlin/functions/cron"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/txn"
	"github.com/purlin/purlin/sdk/wire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/settings"
)

// How many slots a preview has.
const (
	DefaultSlots = 10
	MaxSlots     = 100
)

// The errors of managing a schedule.
var (
	ErrStillRunning = fault.Conflict("schedules.running", "The schedule's last job has not ended, and the schedule allows no overlap.")
	ErrBadPreview   = fault.Malformed("schedules.preview.invalid", "Count is from 1 to 100, and After is in the years 1980 to 8999.")
)

func (m *Module) scheduleOperations() []*op.Operation {
	spec := func(name, method, path, summary string, errs ...*fault.Code) op.Spec {
		return op.Spec{Name: "schedules." + name, Method: method, Path: "admin/schedules" + path, Access: op.Configurators, Summary: summary, Errors: errs}
	}
	return append(m.Schedules.Writes(),
		op.Read(spec("list", http.MethodGet, "", "List the schedules of the code and of the configuration, and how they stand"),
			func(ctx context.Context, call *op.Call, _ wire.None) (wire.Page[jobwire.ScheduleStatus], error) {
				return m.statuses(ctx, call, `true`)
			}),
		op.Read(spec("get", http.MethodGet, "/{key}", "Get a schedule, and how it stands", section.ErrNoItem), m.getSchedule),
		op.Read(spec("slots", http.MethodGet, "/{key}/slots", "List a schedule's coming slots", section.ErrNoItem, ErrBadPreview),
			func(_ context.Context, call *op.Call, req jobwire.SlotsRequest) (jobwire.Slots, error) {
				s, err := scheduleIn(call.Config, call.Param("key"))
				if err != nil {
					return jobwire.Slots{}, err
				}
				return preview(s.Calendar, s.TimeZone, req, call.Now)
			}),
		op.Read(spec("preview", http.MethodPost, "/preview", "List the coming slots of any cron expression", ErrBadSchedule, ErrBadPreview),
			func(_ context.Context, call *op.Call, req jobwire.PreviewRequest) (jobwire.Slots, error) {
				zone := cmp.Or(req.TimeZone, settings.Part.In(call.Config).Zone.String())
				calendar, problem := calendarOf(req.Cron, &zone)
				if problem != nil {
					return jobwire.Slots{}, problem
				}
				return preview(calendar, zone, req.SlotsRequest, call.Now)
			}),
		op.Transactional(spec("pause", http.MethodPost, "/{key}/pause", "Drop a schedule's slots until it is resumed", section.ErrNoItem), setPaused(true, "schedule.Pause")),
		op.Transactional(spec("resume", http.MethodPost, "/{key}/resume", "Let a schedule go on with its next slot", section.ErrNoItem), setPaused(false, "schedule.Resume")),
		op.Transactional(spec("run", http.MethodPost, "/{key}/run", "Enqueue a schedule's job now", section.ErrNoItem, ErrDisabled, ErrStillRunning), m.runNow),
	)
}

func (s *schedule) status(p *place) jobwire.ScheduleStatus {
	status := jobwire.ScheduleStatus{
		Schedule: s.Schedule, InCode: s.inCode, Paused: p.Paused, Disabled: s.disabled, LastJobID: p.LastJobID, LastJobState: p.LastJobState,
	}
	if p.NextSlot != nil && !p.Paused {
		status.NextSlot = new(p.NextSlot.UTC())
	}
	if p.LastSlot != nil {
		status.LastSlot = new(p.LastSlot.UTC())
	}
	return status
}

func (m *Module) statuses(ctx context.Context, call *op.Call, condition string, args ...any) (page wire.Page[jobwire.ScheduleStatus], _ error) {
	places, err := readPlaces(ctx, m.pool, condition, args...)
	for _, p := range places {
		if s, err := scheduleIn(call.Config, p.Key); err == nil {
			page.Items = append(page.Items, s.status(&p))
		}
	}
	return page, err
}

func (m *Module) getSchedule(ctx context.Context, call *op.Call, _ wire.None) (status jobwire.ScheduleStatus, _ error) {
	if _, err := scheduleIn(call.Config, call.Param("key")); err != nil {
		return status, err
	}
	page, err := m.statuses(ctx, call, `key = $1`, call.Param("key"))
	if len(page.Items) == 0 {
		return status, cmp.Or(err, config.ErrStale)
	}
	return page.Items[0], err
}

func preview(calendar *cron.Calendar, zone string, req jobwire.SlotsRequest, now time.Time) (jobwire.Slots, error) {
	result, slot := jobwire.Slots{TimeZone: zone}, cmp.Or(req.After, now)
	if req.Count < 0 || req.Count > MaxSlots {
		return result, ErrBadPreview.New().At("Count")
	} else if slot.Year() < 1980 || slot.Year() > 8999 { // Beyond them, RFC 3339 cannot write every slot.
		return result, ErrBadPreview.New().At("After")
	}
	for range cmp.Or(req.Count, DefaultSlots) {
		slot = calendar.Next(slot)
		result.Slots = append(result.Slots, slot)
	}
	return result, nil
}

// lockSchedule returns the schedule in the call's path, whose place nobody else can then change.
func lockSchedule(ctx context.Context, call *op.Call, tx *txn.Tx) (*schedule, *place, error) {
	s, err := scheduleIn(call.Config, call.Param("key"))
	if err != nil {
		return nil, nil, err
	}
	if _, err = tx.DB().Exec(ctx, `SELECT FROM purlin.schedules WHERE key = $1 FOR UPDATE`, s.Key); err != nil {
		return nil, nil, err
	}
	places, err := readPlaces(ctx, tx.DB(), `key = $1`, s.Key)
	if len(places) == 0 {
		return nil, nil, cmp.Or(err, config.ErrStale)
	}
	return s, &places[0], err
}

func setPaused(paused bool, audited string) func(context.Context, *op.Call, *txn.Tx, wire.None) (jobwire.ScheduleStatus, error) {
	return func(ctx context.Context, call *op.Call, tx *txn.Tx, none wire.None) (jobwire.ScheduleStatus, error) {
		s, p, err := lockSchedule(ctx, call, tx)
		if err != nil {
			return jobwire.ScheduleStatus{}, err
		} else if p.Paused == paused {
			return s.status(p), nil
		}
		if p.Paused = paused; !s.disabled {
			p.NextSlot = new(s.Next(call.Now))
		}
		tx.Batch.Queue(`UPDATE purlin.schedules SET paused = $2, next_slot = $3 WHERE key = $1`, p.Key, p.Paused, p.NextSlot)
		return s.status(p), call.Audit(tx, audited, p.Key, none)
	}
}

func (m *Module) runNow(ctx context.Context, call *op.Call, tx *txn.Tx, _ wire.None) (result jobwire.Enqueued, _ error) {
	s, p, err := lockSchedule(ctx, call, tx)
	switch {
	case err != nil:
		return result, err
	case s.disabled:
		return result, ErrDisabled.Msgf("The function %s is disabled.", s.f.Key)
	case p.isBusy() && s.Overlap != jobwire.OverlapAllow:
		return result, ErrStillRunning.New().With("JobId", p.LastJobID)
	}
	if err := m.mayEnqueue(call); err != nil {
		return result, err
	}
	job := s.newJob(call.Cause(), call.Now)
	m.queue.Enqueue(tx, job)
	tx.Batch.Queue(`UPDATE purlin.schedules SET last_job_id = $2 WHERE key = $1`, p.Key, job.ID)
	result.JobID = job.ID
	return result, call.Audit(tx, "schedule.Run", p.Key, result)
}
