package functions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/purlin/purlin/entity/model"
	"github.com/purlin/purlin/functions/cron"
	"github.com/purlin/purlin/internal/config"
	"github.com/purlin/purlin/internal/fault"
	"github.com/purlin/purlin/internal/op"
	"github.com/purlin/purlin/internal/section"
	"github.com/purlin/purlin/internal/zones"
	"github.com/purlin/purlin/sdk/wire/functionwire"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/settings"
)

// The limits of a schedule.
const (
	DefaultMaxMissed = 100
	MaxMissed        = 1000
	// MaxScheduleArguments is in bytes. Every host keeps them in memory.
	MaxScheduleArguments = 16 << 10
)

// The errors of declaring a schedule.
var (
	ErrBadSchedule = fault.Refused("schedules.invalid", "The schedule is not valid.")
	ErrScheduled   = fault.Conflict("schedules.jobInUse", "A schedule of the configuration does not fit the new code. Change or delete it first, or in the same apply.")
)

// schedulesPart holds the schedules of the configuration. Each takes the place of the code's with its key.
var schedulesPart = config.NewPart[map[string]jobwire.Schedule]("schedules")

// schedulesIn returns the schedules that are in force, by key.
func schedulesIn(snapshot *config.Snapshot) map[string]jobwire.Schedule {
	all := map[string]jobwire.Schedule{}
	maps.Copy(all, part.In(snapshot).cronSchedules())
	maps.Copy(all, schedulesPart.In(snapshot))
	return all
}

// cronSchedules takes a nil build too.
func (a *active) cronSchedules() map[string]jobwire.Schedule {
	if a == nil {
		return nil
	}
	return a.schedules
}

// schedule is one that is in force, with what it names.
type schedule struct {
	jobwire.Schedule
	*cron.Calendar
	f                *function
	inCode, disabled bool
}

// scheduleIn can fail for a key that has a row: the snapshot may be stale, or the schedule may break a
// rule that came after its build. Such a one must not hold up the others.
func scheduleIn(snapshot *config.Snapshot, key string) (*schedule, error) {
	a := part.In(snapshot)
	declared, configured := schedulesPart.In(snapshot)[key]
	if !configured {
		declared = a.cronSchedules()[key]
	}
	if declared.Key == "" {
		return nil, section.ErrNoItem.Msgf("There is no schedule %s.", fault.Quote(key))
	}
	calendar, problem := calendarOf(declared.Cron, &declared.TimeZone)
	if problem != nil {
		return nil, problem
	}
	f := a.byID[declared.Job] // checkScheduledJobs keeps it there.
	return &schedule{Schedule: declared, Calendar: calendar, f: f, inCode: !configured, disabled: !f.isEnabled(snapshot)}, nil
}

// calendarOf also puts the zone's name in its normal form.
func calendarOf(expression string, zoneName *string) (*cron.Calendar, *fault.Error) {
	zone, known := zones.Load(*zoneName)
	if !known {
		return nil, ErrBadSchedule.Msgf("%s is no time zone, such as Europe/Berlin.", fault.Quote(*zoneName)).At("TimeZone")
	}
	calendar, err := cron.Parse(expression, zone)
	if *zoneName = zone.String(); err != nil {
		return nil, ErrBadSchedule.Msgf("%s is no cron expression: %v.", fault.Quote(expression), err).At("Cron")
	}
	return calendar, nil
}

// checkSchedule tests a schedule of the function, and puts it in its normal form.
func (f *function) checkSchedule(s *jobwire.Schedule) *fault.Error {
	s.Job, s.Missed, s.Overlap = f.ID, cmp.Or(s.Missed, jobwire.MissedOnce), cmp.Or(s.Overlap, jobwire.OverlapWait)
	if s.Missed == jobwire.MissedAll {
		s.MaxMissed = cmp.Or(s.MaxMissed, DefaultMaxMissed)
	}
	_, problem := calendarOf(s.Cron, &s.TimeZone)
	switch {
	case problem != nil:
		return problem
	case !slices.Contains(s.Missed.Enum(), s.Missed):
		return ErrBadSchedule.Msgf("Missed is %s.", fault.Choices(s.Missed.Enum())).At("Missed")
	case !slices.Contains(s.Overlap.Enum(), s.Overlap):
		return ErrBadSchedule.Msgf("Overlap is %s.", fault.Choices(s.Overlap.Enum())).At("Overlap")
	case s.MaxMissed < 0 || s.MaxMissed > MaxMissed || s.MaxMissed > 0 && s.Missed != jobwire.MissedAll:
		return ErrBadSchedule.Msgf("MaxMissed is from 1 to %d, and goes with Missed: All.", MaxMissed).At("MaxMissed")
	case s.Missed == jobwire.MissedAll && s.Overlap == jobwire.OverlapSkip:
		return ErrBadSchedule.Msgf("A schedule that runs all missed slots cannot skip those that overlap.").At("Overlap")
	case len(s.Arguments) > MaxScheduleArguments:
		return ErrBadSchedule.Msgf("A schedule's arguments have %d KiB at most.", MaxScheduleArguments>>10).At("Arguments")
	case f.arguments == nil: // That is the function's own mistake.
		return nil
	}
	if problem = fault.From(f.checkArguments(orNoArguments(s.Arguments))); problem != nil {
		return problem.Under("Arguments")
	}
	return nil
}

// addSchedules takes those that a job declares with sdk.Cron.
func (a *active) addSchedules(f *function) error {
	f.Schedules = slices.Clone(f.Schedules) // The build's own list stays as it was declared.
	for i := range f.Schedules {
		s := &f.Schedules[i]
		if s.Key = cmp.Or(s.Key, f.ID); !model.CodePattern.MatchString(s.Key) {
			return errors.New("a schedule's key has letters, digits and the signs _.- and starts with a letter")
		} else if _, taken := a.schedules[s.Key]; taken {
			return fmt.Errorf("there are two schedules %s, so one needs sdk.CronKey", s.Key)
		} else if problem := f.checkSchedule(s); problem != nil {
			return fmt.Errorf("its schedule is wrong. %s", strings.TrimSuffix(problem.Problems[0].Message, "."))
		}
		if a.schedules == nil {
			a.schedules = map[string]jobwire.Schedule{}
		}
		a.schedules[s.Key] = *s
	}
	return nil
}

// checkConfigured tests a schedule of the configuration against a build, which may be nil.
func (a *active) checkConfigured(s *jobwire.Schedule) *fault.Error {
	if a == nil || a.byID[s.Job] == nil || a.byID[s.Job].Kind != functionwire.Job {
		return ErrBadSchedule.Msgf("The code has no job %s.", fault.Quote(s.Job)).At("Job")
	}
	if ofCode, exists := a.schedules[s.Key]; exists && ofCode.Job != s.Job {
		return ErrBadSchedule.Msgf("The code has a schedule with this key for another job, %s.", ofCode.Job).At("Key")
	}
	return a.byID[s.Job].checkSchedule(s)
}

// checkScheduledJobs refuses code that would leave a schedule silent or failing.
func checkScheduledJobs(draft *config.Snapshot) error {
	var problems fault.List
	for _, s := range op.PageByKey(schedulesPart.In(draft)).Items {
		if problem := part.In(draft).checkConfigured(&s); problem != nil {
			problems.Add(ErrScheduled.Msgf("The schedule %s does not fit the new code. %s Change or delete the schedule first, or in the same apply.",
				s.Key, problem.Problems[0].Message))
		}
	}
	return problems.Err()
}

// ScheduleSection is the schedules' share of the workspace files. It must come after the code's.
type ScheduleSection struct {
	*section.List[jobwire.Schedule]
}

func (m *Module) newScheduleSection() ScheduleSection {
	return ScheduleSection{&section.List[jobwire.Schedule]{
		Kind: "schedule", Plural: "schedules", Managers: op.Configurators, Part: schedulesPart, Errors: []*fault.Code{ErrBadSchedule, ErrBadArguments},
		Key: func(s *jobwire.Schedule) *string { return &s.Key },
		Check: func(_ *op.Call, draft *config.Snapshot, s *jobwire.Schedule) *fault.Error {
			a := part.In(draft)
			if a != nil && a.byID[s.Job] == nil && a.byKey[s.Job] != nil {
				s.Job = a.byKey[s.Job].ID
			}
			s.TimeZone = cmp.Or(s.TimeZone, settings.Part.In(draft).Zone.String())
			return a.checkConfigured(s)
		},
		Changed: m.reconfigured,
	}}
}

// Plan implements section.Section. It also tests the schedules that stay against the code that comes.
func (s ScheduleSection) Plan(ctx context.Context, request section.Request) (section.Plan, error) {
	plan, err := s.List.Plan(ctx, request)
	if err != nil {
		return plan, err
	}
	return plan, checkScheduledJobs(plan.Draft)
}
