package scheduletest

import (
	"errors"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/purlin/purlin/functions"
	. "github.com/purlin/purlin/host/hosttest"
	"github.com/purlin/purlin/sdk"
	"github.com/purlin/purlin/sdk/wire/jobwire"
	"github.com/purlin/purlin/workspace"
)

func TestMistakesInTheConfigurationAreNamed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "06-01 10:01")
	const invalid = "schedules.invalid@"
	for _, c := range []struct {
		change        Values
		problem, says string
	}{
		{Values{"Job": "absent"}, invalid + "Job", "no job"},
		{Values{"Job": "nothing"}, invalid + "Job", "no job"},
		{Values{"Cron": "0 25 * * *"}, invalid + "Cron", "above maximum"},
		{Values{"Cron": "0 0 30 2 *"}, invalid + "Cron", "no date"},
		{Values{"TimeZone": "Local"}, invalid + "TimeZone", "no time zone"},
		{Values{"Missed": "Some"}, invalid + "Missed", "Once"},
		{Values{"Overlap": "Never"}, invalid + "Overlap", "Wait"},
		{Values{"MaxMissed": 3}, invalid + "MaxMissed", "goes with"},
		{Values{"Missed": "All", "MaxMissed": functions.MaxMissed + 1}, invalid + "MaxMissed", "1000"},
		{Values{"Missed": "All", "Overlap": "Skip"}, invalid + "Overlap", "cannot skip"},
		{Values{"Arguments": Values{"Name": strings.Repeat("x", functions.MaxScheduleArguments)}}, invalid + "Arguments", "16 KiB"},
		{Values{"Arguments": Values{"Name": 7}}, "functions.arguments.invalid@Arguments.Name", "Name"},
	} {
		schedule := Values{"Job": "tick", "Cron": "@daily", "Arguments": Values{"Name": "a"}}
		maps.Copy(schedule, c.change)
		w.put("a", schedule).Fails(422, c.problem).Says(c.says)
	}
	w.put("early", Values{"Job": "tick", "Cron": "@daily"}).Fails(422, invalid+"Key").Says("another job")
	w.Do(http.MethodDelete, "admin/schedules/early", nil).Fails(404, "configuration.notFound")
	w.Get("admin/schedules/a").Fails(404, "configuration.notFound")
	w.Post("admin/schedules/a/run", nil).Fails(404, "configuration.notFound")
	w.Get("admin/schedules/early/slots?Count=101").Fails(400, "schedules.preview.invalid@Count")
	w.Get("admin/schedules/early/slots?After=9999-12-31T00:00:00Z").Fails(400, "schedules.preview.invalid@After")
	w.Post("admin/schedules/preview", Values{"Cron": "often"}).Fails(422, invalid+"Cron")
	w.Post("admin/schedules/preview", Values{"Cron": "0 0 29 2 *", "After": "8999-12-31T00:00:00Z", "Count": functions.MaxSlots}).OK()
	w.add("preview", "@daily", Values{"Missed": "All", "MaxMissed": functions.MaxMissed})
	Equal(t, "preview", w.status("preview").Schedule.Key)
}

func TestMistakesInTheCodeAreNamedAtTheirLines(t *testing.T) {
	t.Parallel()
	a := New(t).Post("admin/project/deploy", Values{"Files": Values{"main.go": `package main
import ("context"; "github.com/purlin/purlin/sdk")
func idle(context.Context, struct{}) error { return nil }
func main() { sdk.Serve(
	sdk.Job("a", idle, sdk.Cron("* * * *", "UTC")),
	sdk.Job("b", idle, sdk.Cron("@daily", "")),
	sdk.Job("c", idle, sdk.Cron("@daily", "UTC"), sdk.Cron("@hourly", "UTC")),
	sdk.Job("d", idle, sdk.Cron("@daily", "UTC", sdk.RunAllMissed(0))),
	sdk.Job("e", func(context.Context, struct{ Days int }) error { return nil }, sdk.Cron("@daily", "UTC")),
	sdk.Command("f", func(context.Context, struct{}) (int, error) { return 0, nil }, sdk.AnyAuthenticatedUser(), sdk.Cron("@daily", "UTC")),
	sdk.Job("g", idle, sdk.Cron("@daily", "UTC", sdk.SkipMissed(), sdk.SkipOverlaps()), sdk.Cron("@daily", "UTC", sdk.CronKey("h"), sdk.RunAllMissed(3), sdk.AllowOverlaps())),
) }`}})
	want := []string{"five fields", "no time zone", "sdk.CronKey", "from 1 to 1000", "Days", "takes no sdk.Cron"}
	Equal(t, len(want), len(a.Errors))
	for i, problem := range a.Errors {
		if !strings.Contains(problem.Message, want[i]) || problem.Metadata["Line"] != float64(5+i) {
			t.Errorf("want %q at line %d, got %v", want[i], 5+i, problem)
		}
	}
}

func TestSchedulesTravelAsFiles(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "06-01 10:01")
	files := Files(t, "testdata/app", map[string]string{
		"settings.yaml": "TimeZone: Asia/Tokyo",
		"schedules.yaml": `
- {Key: held, Job: hold, Cron: "*/5 * * * *", Arguments: {Name: x}}
- {Key: early, Job: nightly, Cron: 0 4 * * *, TimeZone: utc, Arguments: {Name: moved}}`,
	})
	w.Post("admin/schedules/early/pause", nil).OK()
	w.Apply(files).OK()
	held, early := w.status("held").Schedule, w.status("early")
	Equal(t, []string{"holder", "Asia/Tokyo"}, []string{held.Job, held.TimeZone})
	Equal(t, []any{"0 4 * * *", false, true}, []any{early.Schedule.Cron, early.InCode, early.Paused})
	for _, again := range []map[string]string{files, Data[struct{ Files map[string]string }](w.Get(workspace.ExportPath)).Files} {
		if plan := w.Post(workspace.PlanPath, Values{"Files": again}).OK().Body; strings.Contains(plan, "schedule") {
			t.Errorf("the plan is not empty: %s", plan)
		}
	}

	// Code that drops a job is refused for as long as a schedule names it.
	source := files["main.go"]
	files["main.go"] = strings.Replace(source, `sdk.Job("hold", hold, sdk.ID("holder")),`, "", 1)
	w.Post("admin/project/deploy", Values{"Files": Values{"main.go": files["main.go"]}}).Fails(409, "schedules.jobInUse").Says("held")
	w.Post(workspace.PlanPath, Values{"Files": files}).Fails(422, "schedules.invalid@[0].Job")
	files["schedules.yaml"] = "- {Key: held, Job: holder, Cron: \"*/5 * * * *\", TimeZone: Asia/Tokyo, Missed: Once, Overlap: Wait, Arguments: {Name: x}}"
	w.Post(workspace.PlanPath, Values{"Files": files}).Fails(409, "schedules.jobInUse")
	w.Post("commands/nothing", nil).OK()

	// One apply moves a schedule from the code to the file, which keeps its state.
	w.Post("admin/schedules/nightly/pause", nil).OK()
	files["main.go"] = strings.Replace(files["main.go"], `sdk.Cron("30 2 * * *", "America/New_York", sdk.CronArguments(args{"nightly"})),`, "", 1)
	files["schedules.yaml"] = "- Key: nightly\n  Job: nightly\n  Cron: 0 99 * * *\n  Arguments: {Name: x}"
	w.Apply(files).Fails(422, "schedules.invalid@[0].Cron").Says("schedules.yaml:3")
	files["schedules.yaml"] = strings.Replace(files["schedules.yaml"], "99", "9", 1)
	w.Apply(files).OK()
	w.Get("admin/schedules/held").Fails(404, "configuration.notFound")
	early, nightly := w.status("early"), w.status("nightly")
	Equal(t, []any{"30 1 * * *", true, false, true}, []any{early.Schedule.Cron, early.InCode, nightly.InCode, nightly.Paused})
}

func TestTheSDKManagesSchedules(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "06-01 10:01")
	ctx := sdk.WithClient(t.Context(), &sdk.Client{URL: w.URL, Token: w.Token})
	local := func(slots jobwire.Slots, err error) (texts []string) {
		Equal(t, nil, err)
		for _, slot := range slots.Slots {
			texts = append(texts, slot.Format(time.RFC3339))
		}
		return texts
	}
	Equal(t, []string{"2027-03-14T03:00:00-04:00", "2027-03-15T02:30:00-04:00"},
		local(sdk.Schedules.Slots(ctx, "nightly", jobwire.SlotsRequest{After: instant(t, "03-14 00:00"), Count: 2})))
	hourly := local(sdk.Schedules.Preview(ctx, jobwire.PreviewRequest{Cron: "@hourly"}))
	Equal(t, []any{functions.DefaultSlots, "2027-06-01T11:00:00Z"}, []any{len(hourly), hourly[0]})

	stored, putting := sdk.Schedules.Put(ctx, jobwire.Schedule{Key: "own", Job: "tick", Cron: "@weekly", Arguments: []byte(`{"Name":"own"}`)})
	paused, pausing := sdk.Schedules.Pause(ctx, "own")
	id, running := sdk.Schedules.Run(ctx, "own")
	_, waiting := sdk.Jobs.Wait(ctx, id)
	resumed, resuming := sdk.Schedules.Resume(ctx, "own")
	got, getting := sdk.Schedules.Get(ctx, "own")
	deleting := sdk.Schedules.Delete(ctx, "own")
	left, listing := sdk.Schedules.List(ctx)
	Equal(t, nil, errors.Join(putting, pausing, running, waiting, resuming, getting, deleting, listing))
	Equal(t, []any{stored, true, resumed, jobwire.Succeeded}, []any{got.Schedule, paused.Paused, got, got.LastJobState})
	Equal(t, []any{2, "early", "America/New_York"}, []any{len(left), left[0].Schedule.Key, left[0].Schedule.TimeZone})
	w.ticked("own", "06-01 10:01")
}
